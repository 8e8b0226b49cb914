#include "core/result/pairmap.h"

#include <algorithm>

namespace mpilens
{

int roundsOfPairs(int ends)
{
    return ends % 2 == 0 ? ends - 1 : ends;
}

std::vector<std::pair<int, int>> disjointPairs(int ends, int round)
{
    // The circle method: an odd number of seats turn, and the one left over meets the last end or sits out.
    const int seats = roundsOfPairs(ends);
    std::vector<std::pair<int, int>> pairs;
    if (seats < ends)
        pairs.emplace_back(round, seats);
    for (int step = 1; step <= seats / 2; ++step)
        pairs.emplace_back(std::minmax((round + step) % seats, (round - step + seats) % seats));
    return pairs;
}

} // namespace mpilens
