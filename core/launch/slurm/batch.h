// A run as one Slurm batch job: its script, and the commands that submit, follow and cancel it.
#pragma once

#include "core/launch/places/sitefacts.h"
#include "core/result/plan.h"

namespace mpilens
{

/// The job prints this, and the launcher's exit status, after each launch.
constexpr std::string_view exitMarker = "mpilens-exit ";
/// The follower prints this, and Slurm's state and reason, on standard error.
constexpr std::string_view stateMarker = "mpilens-state ";

struct SitedLaunch {
    PlannedLaunch launch;
    Site site;
    SiteFacts facts;
};

/// All launches in one allocation, in order. Throws InputError if they ask Slurm for different things.
std::string batchScript(const std::vector<SitedLaunch>& launches);

struct BatchJob {
    std::string id;
    std::string cluster; ///< Empty but in a federation.
    std::string output;  ///< The path of its output at the site.
};

// These block, need connectTo() first, and throw RunError.
BatchJob submitBatch(const Site& site, const std::string& script);
/// What Slurm would do with the script, which is not submitted.
std::string testSubmission(const Site& site, const std::string& script);
void cancelBatch(const Site& site, const BatchJob& job);

/// Prints the job's output from its start and as it grows, until the job is over or descriptor 3 closes.
std::string followScript(const BatchJob& job);

} // namespace mpilens
