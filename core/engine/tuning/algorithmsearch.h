// The engine's part of 'mpilens tune': asks the library for its algorithms, and has them timed in one launch.
#pragma once

#include "core/engine/samplingplan.h"
#include "core/result/run.h"

namespace mpilens::tuning
{

/// Call it before MPI starts: Open MPI lets no algorithm be chosen otherwise.
void allowChoosingAlgorithms();

/// Collective. Adds the library's Control to the options of `launch`, which are those of algorithmsTask(). Where each
/// candidate needs a launch of its own, the plan measures nothing. Throws InputError on all ranks.
SamplingPlan planSearch(const World& world, Launch& launch);

} // namespace mpilens::tuning
