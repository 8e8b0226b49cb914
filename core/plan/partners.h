// Who talks to whom, from a variant's settings. A choice that cannot be met throws InputError.
#pragma once

#include "core/plan/option.h"

namespace mpilens
{

using RankPair = std::pair<int, int>;

/// Stands for a partner that is not there.
constexpr int noRank = -1;

/// One message out and one in.
struct Shift {
    int to = noRank;
    int from = noRank;
};

/// The greatest --distance at which rank 0 has a partner.
int greatestDistance(const Settings& settings, int ranks);

/// From --pair, or else rank 0 and its partner.
RankPair talkingPair(const Settings& settings, int ranks);

/// Each free rank, lowest first, with its partner if that is free too; as many as --pairs asks for.
std::vector<RankPair> bisectionPairs(const Settings& settings, int ranks);

/// One shift for each direction, in the same order on all ranks.
std::vector<Shift> haloShifts(const Settings& settings, int rank, int ranks);

/// The first and last rank of --subset.
RankPair subsetOf(const Settings& settings, int ranks);

/// Round `round` of a tournament in which each two of `ends` meet once, and nobody twice in a round.
std::vector<RankPair> disjointPairs(int ends, int round);
int roundsOfPairs(int ends);

} // namespace mpilens
