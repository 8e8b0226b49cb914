// Adds sizes to surveyed curves: on each side of a step, and where a curve bends.
#pragma once

#include "core/analysis/curve.h"
#include "core/engine/sampling/rounds.h"

namespace mpilens
{

/// Slower than both neighbours and well above their line: more often a disturbance than the machine's nature.
bool isSpike(const Curve& curve, std::size_t index);

void addStepSizes(Backend& backend, const Workload& workload, Rounds& rounds);

/// Whether it added any.
bool addBendSizes(const Workload& workload, Rounds& rounds);

} // namespace mpilens
