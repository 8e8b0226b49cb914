// One launch of the engine, from its arguments to its end record.
#pragma once

#include "core/engine/sampling/rounds.h"
#include "core/engine/world.h"
#include "core/plan/membership.h"

namespace mpilens
{

struct EngineJob {
    const Benchmark& benchmark;
    Settings userOptions;
    std::string command;
    /// Whether the records go to standard output, where a deadline must then leave an end record too.
    bool streamsRecords = true;
    std::optional<Membership> membership; ///< If it takes turns with other launches.
    std::optional<bool> usesCopyOfRules;  ///< See tuning::provideRulesFiles.
};

/// Collective. Rank 0 sends all records to `sink`, and alone learns of corrupt data, as a RunError.
/// A plan that is refused throws InputError on all ranks, and makes no record.
void runEngine(const World& world, const EngineJob& job, const RecordSink& sink);

// Other benchmarks' command lines and output, in front of runEngine().
std::string mpptestHelp();
void runMpptest(const World& world, std::span<const std::string> words);
std::string ctfHelp();
void runCtf(const World& world, std::span<const std::string> words);

/// The whole of mpilens-engine. Returns the exit status.
int engineMain(const std::vector<std::string>& commandLine);

} // namespace mpilens
