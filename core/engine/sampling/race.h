// Races a collective's algorithms against the library's default. All share their rounds, clear losers drop out early,
// and sizes are added where the winner changes.
#pragma once

#include "core/engine/sampling/rounds.h"

namespace mpilens::tuning
{

/// The workload's first variant is the default, and each other has the settings of a Candidate. Throws CorruptData and
/// NothingMeasured.
void race(Backend& backend, const Workload& workload, double margin, const RecordSink& sink);

} // namespace mpilens::tuning
