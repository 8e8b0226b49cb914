// Where a tuning's settings hold, and what they can break, in sentences.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

/// The correct programs that the chosen algorithms can break, as sentences.
std::vector<std::string> caveatsOf(const Tuning& tuning);
/// Those, and where the settings reach beyond what was checked.
std::vector<std::string> warningsOf(const Tuning& tuning);
/// A candidate's caveat as a clause: "is wrong for a reduction whose operation does not commute". Empty if it has none.
std::string caveatClause(Caveat caveat);
/// "Open MPI v4.1.4 through TCP over eth0, with 6 ranks on 6 nodes", for each number of ranks.
std::vector<std::string> layoutsOf(const Tuning& tuning);
/// Names the variables that steered MPI during the tuning and are not written. Empty if there are none.
std::string conditionsOf(const Tuning& tuning);

} // namespace mpilens::tuning
