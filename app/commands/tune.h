// What 'mpilens attach' needs of 'mpilens tune'.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// Goes on with the tuning that `work` was a stage of, prints its answer, and returns the exit status.
int continueTuning(const Work& work, WorkResult result, bool asJson);

} // namespace mpilens
