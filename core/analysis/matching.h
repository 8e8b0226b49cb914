// Matches the series of the two sides of a comparison.
#pragma once

#include "core/analysis/pooling.h"

namespace mpilens
{

struct SeriesPair {
    PooledSeries base;
    PooledSeries changed;
};

/// Throws InputError if no series has a counterpart. Adds what has none to `comparison.unjudged`, and whatever is
/// doubtful to its warnings.
std::vector<SeriesPair> matchSeries(const ComparedSide& base, const ComparedSide& changed, Comparison& comparison);

} // namespace mpilens
