// Turns a schedule's synthetic jobs into launches of the engine, and their runs back into kernel times.
// Only numbers reach the engine: no name, path or script from the file does.
#pragma once

#include "core/plan/plan.h"
#include "core/schedule/replay/measured.h"

namespace mpilens::schedule
{

struct ReplayLaunch {
    Plan plan;
    std::vector<Slice> slices; ///< Its kernels, in the order run.
};

struct Replay {
    std::vector<ReplayLaunch> launches;
    std::size_t jobs = 0;
    std::size_t kernels = 0;
    std::size_t externalJobs = 0; ///< These are not replayed.
    int ranks = 0;                ///< The most at once.
    double memoryBytes = 0;       ///< The most at once, over all ranks.
    double diskBytes = 0;         ///< The most at once, over all ranks.
    double writtenBytes = 0;      ///< The total.
};

/// Where and how to launch a calibration. They have no defaults, so the caller can tell whether any was given.
std::vector<Option> calibrationOptions();
/// Where and how to launch a replay. The rank count is not among them, since it comes from the jobs.
std::vector<Option> replayOptions();

/// --scale and --max-ranks. The two functions below expect their defaults filled in.
std::vector<Option> scaleOptions();
/// "1% of the work, on at most 2 ranks"; empty if they change nothing.
std::string scalingText(const Settings& settings);
Schedule scaled(Schedule schedule, const Settings& settings);

/// Jobs with the same rank count share a launch, one after another. `userOptions` holds replayOptions(). Throws
/// InputError.
Replay planReplay(const Schedule& schedule, std::span<const Slice> selection, const Settings& userOptions);

/// Sentences on what the replay needs, and what it leaves out.
std::vector<std::string> describe(const Replay& replay, const Schedule& schedule);

/// `runs` are those of the launches, in order, and may be unfinished. Repeats give each kernel its median.
Measured measuredBy(const Replay& replay, std::span<const Run> runs);

} // namespace mpilens::schedule
