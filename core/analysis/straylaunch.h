// Finds a launch that is far slower than the others of its side. It may have run on other nodes, so a mean must not
// hide it.
#pragma once

#include "core/analysis/compare.h"

namespace mpilens
{

struct StrayLaunch {
    const Run* run = nullptr;
    const Series* series = nullptr;
    double ratio = 1; ///< Over the median launch, in the third of the sizes where that is highest.
};

/// The slowest launch of the comparison's series among these runs. None with fewer than three launches.
std::optional<StrayLaunch> slowestLaunchOf(const SeriesComparison& compared, std::span<const Run> runs);

} // namespace mpilens
