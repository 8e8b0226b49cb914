// Works out where a plan runs: its saved host, its nodes, and how many ranks those imply.
#pragma once

#include "core/launch/hosts/nodelist.h"
#include "core/launch/hosts/site.h"
#include "core/plan/plan.h"

namespace mpilens
{

/// The nodes that one launch uses. With --placement, that is only the first or the first two.
Nodes nodesUsedBy(const PlannedLaunch& launch);

/// Throws InputError if the options that say where to run are malformed, contradict each other or have no effect.
void requireValidPlace(const Settings& launcher);

struct PlacedPlan {
    Plan plan; ///< With the saved host's options, the hostfile as --nodes, and the number of ranks.
    Site site;

    /// Whether mpirun can be started from this process, with no shell in between.
    bool direct() const { return site == Site() && !plan.userOptions.has("slurm"); }
};

/// Throws InputError.
PlacedPlan place(const Plan& plan);

} // namespace mpilens
