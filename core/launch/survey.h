// The benchmarks of 'mpilens survey', which together describe a machine in about a minute.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// Where to run, and for how long. They have no defaults, as in a plan.
std::vector<Option> surveyOptions();

/// "survey-20260131-120000".
std::string surveyName();

/// For the runs behind a report: beside it, and named after it. It goes again if it stays empty.
class SurveyFolder
{
public:
    /// Throws InputError if it cannot be made, or holds an earlier survey.
    explicit SurveyFolder(const std::string& reportPath);
    SurveyFolder(const SurveyFolder&) = delete;
    SurveyFolder& operator=(const SurveyFolder&) = delete;
    ~SurveyFolder();

    const std::string& path() const { return m_path; }

private:
    std::string m_path;
};

/// A job for each benchmark, the ping-pong first, saved in `folder`. Throws InputError.
std::vector<Job> surveyJobs(const Settings& userOptions, const std::string& folder);

} // namespace mpilens
