// Decides which benchmarks of a sequential run need no further pairs of launches.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

/// For each of the design's benchmarks. `runs` has one for each job.
std::vector<bool> settledBenchmarks(const AbDesign& design, std::span<const Run* const> runs);

} // namespace mpilens
