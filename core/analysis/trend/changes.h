// Finds the lasting changes and the single bad nights in the times of many nights at many sizes.
// docs/trends.md gives the method and its error rates.
#pragma once

#include "core/analysis/trend/segmentation.h"

#include <optional>

namespace mpilens
{

/// For each night, the seconds at each size; NaN where it has none.
using NightlyTimes = std::vector<std::vector<double>>;

/// How the times of a range of sizes moved. Sizes are indices, and both ends are included.
struct LevelShift {
    std::size_t fromSize = 0;
    std::size_t toSize = 0;
    double ratio = 1; ///< The geometric mean over the range, of the later time over the earlier.
    std::size_t worstSize = 0;
    double worstRatio = 1;      ///< The farthest from 1.
    bool othersUnclear = false; ///< The sizes next to the range vary so much that they may have moved too.
};

/// One step may be two of these, as when small messages get faster and large ones slower.
struct LastingChange {
    Boundary step;
    std::size_t begin = 0; ///< The first night at the level before it.
    std::size_t end = 0;   ///< One past the last night at the level after it.
    LevelShift shift;
};

struct OutlyingNight {
    std::size_t night = 0;
    LevelShift shift;
};

struct FoundChanges {
    std::vector<LastingChange> changes; ///< By rising night, like the outliers.
    std::vector<OutlyingNight> outliers;
    /// For each size, its usual time before the first change.
    std::vector<double> firstSeconds;
    /// Without a change: the least step at all sizes, as a share, that would have shown after `detectableNights`. None
    /// with too few nights.
    std::optional<double> detectable;
    int detectableNights = 0;
    bool tooNoisy = false; ///< `detectable` is so large that finding no change says little.
};

struct ChangeOptions {
    double leastEffect = 0.05; ///< A share.
    /// Rising. Of several nights that explain a step nearly as well, it takes one of these, on which software changed.
    std::vector<std::size_t> likelyNights;
    /// For each size, the share by which rounding alone can move it. Empty for none.
    std::vector<double> rounding;
};

FoundChanges findChanges(const NightlyTimes& times, const ChangeOptions& options = {});

} // namespace mpilens
