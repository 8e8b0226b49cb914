// A comparison of two maps of pairs, as sentences and a table.
#pragma once

#include "core/analysis/pairmapcomparison.h"
#include "core/base/text.h"

namespace mpilens
{

/// "cn3 is 2.10 times worse in bandwidth (5.00 GB/s, and 10.5 GB/s before)".
std::string describe(const PairChange& change);
/// The first few of them, as sentences.
std::string describe(std::span<const PairChange> changes);
/// How far the comparison can see, and the typical pair on both sides.
std::string describeTypicalPair(const PairMapComparison& maps);
/// The verdict's grounds.
std::string describe(const PairMapComparison& maps);
/// "slower: cn3 and 2 more".
std::string briefVerdictOf(const PairMapComparison& maps);
TextTable pairChangeTable(const PairMapComparison& maps);

} // namespace mpilens
