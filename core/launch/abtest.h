// The two jobs of an A/B run.
#pragma once

#include "core/launch/runner.h"

namespace mpilens
{

/// Launches a side, unless the plan says otherwise.
constexpr int abLaunches = 8;

/// Each side is `common` with its own flags on top. Only sizes that both sides measured can be compared, so none are
/// added unless the plan asks for it. An empty `stem` saves in runsFolder(). Throws InputError.
std::vector<Job> abJobs(const Plan& common, const std::string& baseFlags, const std::string& newFlags,
                        const std::string& stem);

} // namespace mpilens
