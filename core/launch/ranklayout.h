// Decides where a launch's ranks go and what they are bound to, before any launcher's flags are chosen.
#pragma once

#include "core/launch/hosts/nodelist.h"
#include "core/launch/hosts/sitefacts.h"
#include "core/plan/plan.h"

namespace mpilens
{

/// The error for a launch that --oversubscribe would allow.
struct TooFewCores : InputError {
    using InputError::InputError;
};

/// Mapping and binding are in Open MPI 4's terms.
struct RankLayout {
    int ranks = 0;
    int threads = 1; ///< In each rank.
    Nodes nodes;     ///< Each named node has its slot count filled in.
    int perNode = 0; ///< 0 if it is left to the launcher.
    std::string mapping = "core";
    std::string binding = "core";
    bool oversubscribes = false;  ///< It may have more ranks than cores.
    bool lacksCores = false;      ///< It is known to have.
    bool leavesNodesFree = false; ///< With perNode ranks on each, it may need only some of the job's unnamed nodes.

    bool isEven() const
    {
        return std::ranges::all_of(nodes.named, [&](const Node& node) { return node.slotCount == perNode; });
    }
    int nodesFilled() const { return (ranks + perNode - 1) / perNode; }
};

/// Throws InputError for a launch that does not fit the site.
RankLayout layoutOf(const PlannedLaunch& launch, const SiteFacts& facts);

} // namespace mpilens
