// Pools the launches of one side of a comparison, by series.
#pragma once

#include "core/analysis/compare.h"

namespace mpilens
{

/// Tools print three or four digits, so real launches may well agree at a few sizes.
constexpr std::size_t leastSizesOfCopy = 8;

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
    std::set<Bytes> askedSizes;      ///< All but those that the engine added by itself, which are left to chance.
    std::set<Bytes> unreachedSizes;  ///< Asked for, but beyond the last that a run's budget allowed.
    std::vector<std::string> faults; ///< Sentences on what rules out Same, such as a run that ended early.
    std::vector<const Series*> members;
    bool returnsAtOnce = false; ///< In some launch, its 0 B call sends nothing.
};

/// Throws InputError if the side has no times. Adds what has none to `comparison.unjudged`, and whatever is doubtful
/// to its warnings. `side` is "base" or "new".
std::vector<PooledSeries> poolSide(const ComparedSide& runs, const ComparedSide& otherSide, std::string_view side,
                                   Comparison& comparison);

/// Halves round trips, or doubles one-way times. It changes nothing for any other two spans.
void convertSpan(LaunchTimes& launch, Span from, Span to);

/// Empty if the two measure the same thing, as far as is known. `one` is the base.
std::string whyUnlike(const Series& one, const Series& other);
/// A log's second table of one heading is named "heading (2)".
std::string_view headingOf(std::string_view name);
/// Whether two tables have one heading and the same settings, wherever in their logs each stands.
bool isSameTable(const Series& one, const Series& other);
/// Equal for launches that agree in every digit at so many sizes that one must be a copy. Empty for fewer sizes.
std::vector<double> fingerprintOf(const LaunchTimes& launch);

} // namespace mpilens
