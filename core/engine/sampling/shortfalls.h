// Says what a launch was asked to measure and did not, or did only in part.
#pragma once

#include "core/engine/sampling/rounds.h"

namespace mpilens
{

/// Sends a warning for each kind of shortfall. Throws NothingMeasured if no size has a sample.
void reportShortfalls(const Rounds& rounds, std::span<const Slot> asked, const Settings& settings,
                      const RecordSink& sink);

} // namespace mpilens
