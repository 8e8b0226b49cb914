// Writes a recording as a Kronos schedule of one job.
#pragma once

#include "core/schedule/recording/breakdown.h"

namespace mpilens::recording
{

/// Stands in for a machine's own rate of Kronos's multiply-add loop.
constexpr double nominalIterationSeconds = 1e-9;

/// Computation becomes as many iterations as take the busiest rank's time on `profile`, which may be null.
/// Throws InputError if ranks are missing.
std::string kronosScheduleText(const Breakdown& breakdown, const schedule::Profile* profile);

} // namespace mpilens::recording
