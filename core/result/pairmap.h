// What the pairs benchmark measures: a latency and a bandwidth between each two nodes, or each two ranks.
#pragma once

#include "core/base/units.h"

#include <vector>

namespace mpilens
{

/// A matrix of this side takes 200 MB.
constexpr int maxPairEnds = 4096;

struct PairReading {
    int from = 0; ///< Index into PairMap::names.
    int to = 0;
    double latencySeconds = 0;
    double bytesPerSecond = 0;
};

/// Of one launch.
struct PairMap {
    std::string name;               ///< Unique within its run.
    bool ofNodes = true;            ///< Otherwise the ends are ranks.
    std::vector<std::string> names; ///< Of the ends.
    std::vector<int> hosts;         ///< For each end, an index into Environment::hosts.
    Bytes latencyBytes = 0;
    Bytes bandwidthBytes = 0;
    std::vector<PairReading> readings; ///< In the order taken. A pair that was measured again is here twice.
};

/// Round `round` of a tournament in which each two of `ends` meet once, and nobody twice in a round.
std::vector<std::pair<int, int>> disjointPairs(int ends, int round);
int roundsOfPairs(int ends);

} // namespace mpilens
