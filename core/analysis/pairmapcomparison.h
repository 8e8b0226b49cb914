// Compares two maps of pairs: the typical pair, and each node and link with its own earlier values.
#pragma once

#include "core/analysis/pairmatrix.h"
#include "core/analysis/verdict.h"

#include <array>
#include <memory>
#include <span>

namespace mpilens
{

/// Of a link, of a node if `to` is empty, or of the typical pair if `from` is empty too.
struct PairChange {
    std::string from;
    std::string to;
    PairMetric metric = PairMetric::Bandwidth;
    double baseValue = 0;
    double newValue = 0;
    double ratio = 1;      ///< Of the times, new over base.
    bool confirmed = true; ///< False for a link whose slower side was measured only once.
};

struct PairMapComparison {
    Verdict verdict = Verdict::Undecided;
    /// Pairs within a host depend on which cores the ranks got. They are compared only where there are no others, and
    /// are then called neither slower nor faster.
    bool acrossHosts = true;
    long commonPairs = 0;
    long unsharedPairs = 0; ///< Those that only one side has.
    double linkFactor = slowLinkFactor;
    std::array<PairChange, 2> typical; ///< By PairMetric.
    std::vector<PairChange> changes;   ///< All that are beyond slowFactorOf, the slowest first.
    bool rulesOutSlower = false;
    /// For each common pair, the ratio of the times in place of the latency, and its inverse in place of the bandwidth.
    std::shared_ptr<const PairMap> ratios;
};

/// Ends are matched by name, and a pair that several maps of one side have counts with its best values. It takes
/// `linkFactor` to be slower or faster, and all pairs within `leastEffect` to be the same. Throws InputError if the
/// maps were not measured alike.
PairMapComparison comparePairMaps(std::span<const PairMap* const> base, std::span<const PairMap* const> changed,
                                  double leastEffect, double linkFactor);

} // namespace mpilens
