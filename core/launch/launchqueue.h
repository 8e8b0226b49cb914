// The order of a run's launches, and which of them are measured together.
#pragma once

#include "core/launch/hosts/placement.h"
#include "core/launch/job.h"
#include "core/result/records.h"

namespace mpilens
{

struct QueuedLaunch {
    std::size_t job = 0;
    PlannedLaunch launch;
    LaunchContext context;
};

/// A pair of an A/B run, one pass of a sweep, or a launch alone.
struct LaunchGroup {
    std::string name;
    std::vector<QueuedLaunch> launches;
    bool takesTurns = false; ///< This is the plan. It may turn out that they cannot.
    int completesPass = 0;   ///< In a sequential A/B run, the number of pairs that are done after it, or else 0.
};

struct LaunchQueue {
    std::vector<LaunchGroup> groups;
    bool mustTakeTurns = false;
    std::string notice; ///< Says why launches that are compared do not all take turns, unless the user chose that.
    std::size_t launchCount = 0;
};

/// The launches of an A/B run are paired, in an order that follows from `seed`, which also names the groups. Those of
/// other jobs alternate, A B B A, so that drift favours none. An empty seed, as in a batch job that was submitted by
/// version 0.1, groups nothing. Throws InputError.
LaunchQueue queueLaunches(const Work& work, std::span<const PlacedPlan> placed, const std::string& seed);

/// The notice that launches ran one after the other, for this reason.
std::string alternationNotice(const std::string& reason);

} // namespace mpilens
