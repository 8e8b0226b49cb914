// A schedule's measured times in a workspace.
#pragma once

#include "core/view/workspace/workspacefile.h"

namespace mpilens
{

/// Changes with any job's rank count or any kernel's work, and is the same in every release.
std::string fingerprintOf(const schedule::Schedule& schedule);

void keepTimes(SavedSchedule& saved, const schedule::Measured& measured);
/// Throws InputError, naming `source`, for times that are not of this schedule's kernels.
schedule::Measured keptTimes(const SavedSchedule& saved, const schedule::Schedule& schedule, const std::string& source);

} // namespace mpilens
