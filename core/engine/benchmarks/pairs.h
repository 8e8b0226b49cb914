// The pairs benchmark: a ping-pong between each two nodes or ranks. It makes a map, not a curve, so it has its own
// loop.
#pragma once

#include "core/engine/clock.h"
#include "core/engine/sampling/rounds.h"
#include "core/engine/world.h"

namespace mpilens
{

/// Collective. Rank 0 sends all records, from the start to the end, to `sink`.
/// Throws InputError on all ranks for a plan that cannot be met, and RunError on rank 0 for corrupt data.
void measurePairs(const World& world, const Clock& clock, const Launch& launch, const RecordSink& sink);

} // namespace mpilens
