// The benchmarks of 'mpilens survey', which together describe a machine in about a minute.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// The options that say where to run, and for how long. As in a plan, they have no defaults.
std::vector<Option> surveyOptions();

/// A name such as "survey-20260131-120000".
std::string surveyName();

/// The folder for a survey's runs. It is beside the report and named after it, and is removed if it stays empty.
class SurveyFolder
{
public:
    /// Throws InputError if it cannot be made, or holds an earlier survey.
    explicit SurveyFolder(std::string reportPath);
    SurveyFolder(const SurveyFolder&) = delete;
    SurveyFolder& operator=(const SurveyFolder&) = delete;
    ~SurveyFolder();

    const std::string& reportPath() const { return m_reportPath; }
    const std::string& path() const { return m_path; }

private:
    std::string m_reportPath;
    std::string m_path;
};

/// A job for each benchmark, the ping-pong first. Of `userOptions`, only surveyOptions() are used. Throws InputError.
Work surveyWork(const Settings& userOptions, const std::string& reportPath);

} // namespace mpilens
