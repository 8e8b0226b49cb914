// The collectives for which MPI libraries offer a choice of algorithm, and how Open MPI's rules see each.
#pragma once

#include "core/plan/catalogue.h"

namespace mpilens
{

/// The size that Open MPI holds against the thresholds of a rule.
enum class RuleSize {
    Block,     ///< The size that a benchmark prints; 0 for the barrier.
    AllBlocks, ///< That size times the number of ranks.
    Unequal,   ///< It comes from arguments that MPI ignores on some ranks, so the ranks may see different sizes.
    Unseen,    ///< It does not depend on the call's counts.
};

struct Tunable {
    std::string benchmark;
    std::string name;  ///< In the libraries' variables, in lower case: "reduce_scatter_block".
    int openMpiId = 0; ///< In the rules file.
    RuleSize ruleSize = RuleSize::Block;
    bool hanTakesIt = false; ///< Open MPI's hierarchical component has algorithms for it.
};

/// By rising Tunable::openMpiId.
const std::vector<Tunable>& tunables();
/// Null if libraries offer no choice for this benchmark.
const Tunable* findTunable(std::string_view benchmark);

/// The eager limit is tuned on this benchmark.
const Benchmark& eagerLimitBenchmark();
/// It must not slow this one either.
const Benchmark& eagerLimitGuard();

/// What the engine does for 'mpilens tune'. It launches like a benchmark, but is not listed among them.
const Benchmark& algorithmsTask();

/// Open MPI reads a rules file on every node. With this in front of the name of the variable that names such a file,
/// the engine gets the file's words, and uses them on a node that cannot read it.
constexpr std::string_view fileCopyPrefix = "MPILENS_COPY_OF_";
/// The words of a rules file without its comments, separated by commas.
std::string wordsOfRules(std::string_view text);

} // namespace mpilens
