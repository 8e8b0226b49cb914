// The sentences about a recording, other than its findings.
#pragma once

#include "core/view/recording/analysis.h"

namespace mpilens::recording
{

/// "lmp on 4 ranks of 2 hosts, recorded by mpilens".
std::string describe(const Recording& recording);
/// "3.20 s, 12% of it in MPI. Load balance 0.93, communication efficiency 0.95."
std::string summaryOf(const Breakdown& breakdown);
/// How waiting was told from transfer.
std::string waitingMethodOf(const Breakdown& breakdown);

/// One for each machine, with its speed-up, or else the problem. Empty without a machine.
std::vector<std::string> predictionSentences(const Analysis& analysis);
/// The cautions of all machines, and what any prediction from totals leaves out.
std::vector<std::string> predictionNotes(const Analysis& analysis);
/// Empty without a second recording.
std::vector<std::string> comparisonSentences(const Analysis& analysis);

} // namespace mpilens::recording
