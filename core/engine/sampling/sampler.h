// Decides what to measure and when to stop: survey the sizes, refine them, then sample until each is settled.
#pragma once

#include "core/engine/sampling/rounds.h"

namespace mpilens
{

/// Sends every record between the start and the end record to `sink`. Passes on what the backend throws.
void sample(Backend& backend, const Workload& workload, const RecordSink& sink);

} // namespace mpilens
