// Works out where a plan runs: its saved host, its nodes, and how many ranks those imply.
#pragma once

#include "core/launch/hosts/site.h"
#include "core/plan/plan.h"

namespace mpilens
{

struct Node {
    std::string name;
    int slotCount = 0; ///< 0 where none are stated.
};

/// The value of --nodes. Under Slurm it may be a count, without names.
struct Nodes {
    std::vector<Node> named;
    int count = 0;

    std::string names() const;
    std::string withSlots() const; ///< "a:2,b".
};

/// Throws InputError.
Nodes nodesOf(const Settings& launcher);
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
