// Pools each side's launches by series, and matches the series of the two sides of a comparison.
#pragma once

#include "core/analysis/compare.h"

namespace mpilens
{

/// The index of a run on its side, and of a launch in that run.
using LaunchId = std::pair<std::size_t, int>;

/// What one launch measured of one series.
struct LaunchTimes {
    struct OfSize {
        double seconds = 0; ///< The median.
        std::map<int, double> secondsByRound;
    };

    std::map<Bytes, OfSize> sizes;
    Pairing pairing;
    std::string origin; ///< Its file and its number there; empty if the launch has no record.
};

struct PooledSeries {
    Series series; ///< The identity of the first one pooled.
    std::map<LaunchId, LaunchTimes> launches;
    std::set<Bytes> askedSizes;     ///< All but those that the engine added by itself, which are left to chance.
    std::set<Bytes> unreachedSizes; ///< Asked for, but beyond the last that a run's budget allowed.
    std::vector<const Run*> runs;
    std::vector<const Series*> members;
    bool returnsAtOnce = false; ///< In some launch, its 0 B call sends nothing.
};

struct SeriesPair {
    PooledSeries base;
    PooledSeries changed;
};

/// Throws InputError if no series has a counterpart. Adds what has none to `comparison.unjudged`, and whatever is
/// doubtful to its warnings.
std::vector<SeriesPair> matchSeries(const ComparedSide& base, const ComparedSide& changed, Comparison& comparison);

} // namespace mpilens
