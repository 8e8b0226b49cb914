#include "core/launch/ranklayout.h"

#include "core/launch/hosts/placement.h"

namespace mpilens
{
namespace
{

/// Inside a batch job, the launcher has the whole allocation.
bool staysOnSite(const PlannedLaunch& launch, const SiteFacts& facts)
{
    return !launch.launcher.has("nodes") && !facts.inAllocation && !facts.submits &&
           facts.launcherKind != LauncherKind::Srun;
}

void mapRanks(RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    Nodes& nodes = layout.nodes;
    const std::string placement = launcher.text("placement");
    const bool stated = launcher.has("ranks-per-node");
    if (stated)
        layout.perNode = launcher.integer("ranks-per-node");
    else if (nodes.count > 0)
        layout.perNode = (layout.ranks + nodes.count - 1) / nodes.count;
    // Spreading over all nodes would put fewer ranks on each than were asked for.
    if (stated && layout.ranks % layout.perNode == 0 && layout.nodesFilled() < std::ssize(nodes.named)) {
        nodes.count = layout.nodesFilled();
        nodes.named.resize(nodes.count);
    }
    layout.leavesNodesFree =
        stated && nodes.named.empty() && layout.nodesFilled() != std::max(nodes.count, facts.allocatedNodes);
    long slotCount = nodes.named.empty() ? static_cast<long>(nodes.count) * layout.perNode : 0;
    for (Node& node : nodes.named) {
        if (node.slotCount == 0 || stated)
            node.slotCount = layout.perNode;
        slotCount += node.slotCount;
    }
    if (nodes.count > 0 && slotCount < layout.ranks && (stated || !layout.oversubscribes))
        throw InputError("{} ranks do not fit in the {} slots of these nodes. Use fewer ranks, or more nodes or slots.",
                         layout.ranks, slotCount);
    if (launcher.has("map-by"))
        layout.mapping = launcher.text("map-by");
    else if (placement == "other-socket")
        layout.mapping = "socket";
    else if (placement != "same-socket" && (nodes.count > 0 || stated || facts.allocatedNodes > 1))
        layout.mapping = "node";
}

/// Open MPI 5 refuses to bind a rank to something wider than what it is mapped to.
void widenMapping(RankLayout& layout, const Settings& launcher)
{
    const auto widthOf = [](const std::string& level) { return std::ranges::find(bindingLevels, level); };
    if (layout.binding == "none" || widthOf(layout.binding) <= widthOf(layout.mapping))
        return;
    if (launcher.has("map-by"))
        throw InputError("Open MPI 5 cannot bind to {} while it maps by {}, which is narrower. Leave out --map-by, or "
                         "choose a wider one.",
                         layout.binding, layout.mapping);
    layout.mapping = layout.binding;
}

} // namespace

RankLayout layoutOf(const PlannedLaunch& launch, const SiteFacts& facts)
{
    const Settings& launcher = launch.launcher;
    RankLayout layout{.ranks = launch.ranks,
                      .threads = mostThreads(launch.engine),
                      .nodes = nodesUsedBy(launch),
                      .oversubscribes = launcher.has("oversubscribe")};
    const bool here = staysOnSite(launch, facts);
    layout.lacksCores = here && facts.cores > 0 && launch.ranks > facts.cores;
    if (layout.lacksCores && !layout.oversubscribes)
        throw TooFewCores("{} ranks need {} cores, and {} has {}. {} --oversubscribe to let ranks share a "
                          "core; the times then measure the scheduler too, and are marked so.",
                          launch.ranks, launch.ranks, launcher.has("ssh") ? launcher.text("ssh") : "this machine",
                          facts.cores, facts.cores > 1 ? "Use fewer ranks, or add" : "Add");
    if (here && facts.sockets == 1 && launcher.text("placement") == "other-socket")
        throw InputError("--placement other-socket needs two sockets, and there is one. Run it on another machine.");
    mapRanks(layout, launcher, facts);
    if (facts.submits && layout.oversubscribes && facts.slurm.nodeCpus > 0)
        layout.lacksCores = (layout.perNode > 0 ? layout.perNode : layout.ranks) > facts.slurm.nodeCpus;
    if (launcher.has("bind-to"))
        layout.binding = launcher.text("bind-to");
    else if (layout.lacksCores || layout.threads > 1)
        layout.binding = "none";
    else if (layout.mapping == "hwthread")
        layout.binding = "hwthread";
    if (facts.launcherKind == LauncherKind::OpenMpi5)
        widenMapping(layout, launcher);
    return layout;
}

} // namespace mpilens
