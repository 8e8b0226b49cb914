// What the user asked to have measured, and the launches that this takes.
#pragma once

#include "core/plan/variants.h"

namespace mpilens
{

struct Plan {
    std::string benchmark;
    Settings userOptions; ///< Launch options and engine options, without defaults.
};

/// The launch options, then the engine's.
std::vector<Option> planOptions(const Benchmark& benchmark);

/// Only those of the values that belong to these options.
Settings restrictedTo(std::span<const Option> options, Settings settings);

/// `own` over `base`. Of --mca and --env, only the names that `own` sets or sweeps are replaced. The words of
/// --sbatch-arg and the like add up.
Settings overlaid(Settings base, const Settings& own);

/// The launch options as they may be recorded. What was hidden is added to `secrets`, if that is given.
Settings withoutSecrets(Settings options, std::vector<std::string>* secrets = nullptr);

/// "mpilens run pingpong -n 4".
std::string commandOf(const Plan& plan);
/// The same for a file or a title: without secrets, and without --install, which says nothing of what was measured.
std::string recordedCommandOf(Plan plan);
/// "pingpong -n 4" of such a command, and nothing of any other.
std::string benchmarkPartOf(const std::string& command);

/// One start of the engine.
struct PlannedLaunch {
    std::string benchmark;
    int ranks = 0;
    Settings launcher; ///< Launch options, with this launch's ranks and its value of a swept parameter.
    Settings engine;   ///< Engine options, without defaults.
    bool refines = false;
    std::string label; ///< What sets it apart in a sweep over launches; the same in each repeat.
    std::string mca;   ///< The NAME=VALUE of --sweep-mca.
    std::string env;   ///< That of --sweep-env.
};

/// In order: all of a sweep, then all of it again for each repeat. Throws InputError for anything wrong in the plan.
std::vector<PlannedLaunch> launchesOf(const Plan& plan);

/// Makes a repeat measure the sizes that an earlier launch settled on, so that every size is in every launch.
void fixSizes(PlannedLaunch& launch, std::span<const Bytes> sizes);

} // namespace mpilens
