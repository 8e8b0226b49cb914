// The benchmarks of 'mpilens survey', which together describe a machine in about a minute.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// The options that say where to run, and for how long. As in a plan, they have no defaults.
std::vector<Option> surveyOptions();

/// A name such as "survey-20260131-120000".
std::string surveyName();

/// A job for each benchmark, the ping-pong first. Of `userOptions`, only surveyOptions() are used. Throws InputError,
/// also if the folder for the runs cannot be made or holds an earlier survey.
Work surveyWork(const Settings& userOptions, const std::string& reportPath);

} // namespace mpilens
