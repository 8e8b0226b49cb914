// Pools each side's launches by series, and pairs the series of the two sides of a comparison.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// The index of a run on its side, and of a launch in that run.
using LaunchId = std::pair<std::size_t, int>;

struct PooledSeries {
    Series series;                                        ///< The identity of the first one pooled.
    std::map<LaunchId, std::map<Bytes, double>> launches; ///< Each launch's median seconds.
};

struct SeriesPair {
    PooledSeries base;
    PooledSeries changed;
};

/// Throws InputError if no series has a counterpart. Whatever is left out or doubtful is added to `warnings`.
std::vector<SeriesPair> matchSeries(std::span<const Run> base, std::span<const Run> changed,
                                    std::vector<std::string>& warnings);

} // namespace mpilens
