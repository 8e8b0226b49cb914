// Adds sizes to surveyed curves: on each side of a step, and where a curve bends.
#pragma once

#include "core/engine/sampling/rounds.h"

namespace mpilens
{

void addStepSizes(Backend& backend, const Workload& workload, Rounds& rounds);

/// Whether there was any bend to add sizes at.
bool addBendSizes(const Workload& workload, Rounds& rounds);

} // namespace mpilens
