// A run as one Slurm batch job: its script, and the commands that submit, follow and cancel it.
#pragma once

#include "core/launch/hosts/engineinstall.h"
#include "core/launch/launchqueue.h"

namespace mpilens
{

/// The job prints this, and the launcher's exit status, after each launch.
constexpr std::string_view exitMarker = "mpilens-exit ";
/// The follower prints this, and Slurm's state and reason, on standard error.
constexpr std::string_view stateMarker = "mpilens-state ";

/// Begins each line of a launch that takes turns, followed by its member number and a colon.
constexpr std::string_view memberMarker = "mpilens-member-";
/// The job prints this line when the budget of a sequential A/B run has ended.
constexpr std::string_view budgetMarker = "mpilens-budget-ended";

/// A script that runs all launches in order, in one allocation. `placed` and `facts` have an element for each job.
/// Throws InputError if the launches ask Slurm for different things.
std::string batchScript(const LaunchQueue& queue, std::span<const PlacedPlan> placed, std::span<const SiteFacts> facts,
                        const std::optional<AbDesign>& ab);
/// The script for one plan, which the user can submit.
std::string batchScript(const PlacedPlan& placed, const SiteFacts& facts);
/// The same, after connecting to the plan's site to find its launcher. It blocks, and throws InputError or RunError.
std::string batchScriptOf(const Plan& plan, const InstallProgress& progress);

/// A script that runs these lines of a user's program, whose time limit is the partition's unless --time is given.
std::string programBatchScript(const PlannedLaunch& launch, const Site& site, const SiteFacts& facts,
                               const std::string& lines);

struct JobRefused : RunError {
    using RunError::RunError;
};

struct BatchJob {
    std::string id;
    std::string cluster; ///< Empty except in a federation.
    std::string output;  ///< The path of its output at the site.
};

// These block, need connectTo() first, and throw RunError.
BatchJob submitBatch(std::span<const PlacedPlan> placed, const std::string& script);
/// What Slurm would do with the script, which is not submitted. `arguments` are those of --sbatch-arg.
std::string testSubmission(const Site& site, const std::string& script, const std::vector<std::string>& arguments);
/// See supervised() for `warnsRanks`.
void cancelBatch(const Site& site, const BatchJob& job, bool warnsRanks);
void removeBatchOutput(const Site& site, const BatchJob& job);

/// Prints the job's output from its start and as it grows, until the job is over or descriptor 3 closes.
std::string followScript(const BatchJob& job);

} // namespace mpilens
