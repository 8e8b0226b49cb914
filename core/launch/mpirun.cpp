#include "core/launch/mpirun.h"

#include "core/base/text.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/siteprogram.h"

#include <algorithm>

namespace mpilens
{
namespace
{

using Command = std::vector<std::string>;

/// Where the ranks go, in Open MPI 4's terms.
struct RankLayout {
    int ranks = 0;
    Nodes nodes;     ///< Each named node has its slot count filled in.
    int perNode = 0; ///< 0 if it is left to the launcher.
    std::string mapping = "core";
    std::string binding = "core";
    bool oversubscribes = false;
    std::vector<std::string> parameters; ///< NAME=VALUE.

    bool isEven() const
    {
        return std::ranges::all_of(nodes.named, [&](const Node& node) { return node.slotCount == perNode; });
    }
};

void append(Command& command, std::initializer_list<std::string> more)
{
    command.insert(command.end(), more);
}

/// Inside a batch job, the launcher has the whole allocation.
bool staysOnSite(const PlannedLaunch& launch, const SiteFacts& facts)
{
    return !launch.launcher.has("nodes") && !facts.inAllocation && !facts.submits &&
           facts.launcherKind != LauncherKind::Srun;
}

void mapRanks(RankLayout& layout, const Settings& launcher)
{
    Nodes& nodes = layout.nodes;
    const std::string placement = launcher.text("placement");
    const bool stated = launcher.has("ranks-per-node");
    if (stated)
        layout.perNode = launcher.integer("ranks-per-node");
    else if (nodes.count > 0)
        layout.perNode = (layout.ranks + nodes.count - 1) / nodes.count;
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
    else if (placement != "same-socket" && (nodes.count > 0 || stated))
        layout.mapping = "node";
}

RankLayout layoutOf(const PlannedLaunch& launch, const SiteFacts& facts)
{
    const Settings& launcher = launch.launcher;
    RankLayout layout{.ranks = launch.ranks,
                      .nodes = nodesUsedBy(launch),
                      .oversubscribes = launcher.has("oversubscribe"),
                      .parameters = launcher.list("mca")};
    const bool here = staysOnSite(launch, facts);
    const bool lacksCores = here && facts.cores > 0 && launch.ranks > facts.cores;
    if (lacksCores && !layout.oversubscribes)
        throw TooFewCores("{} ranks need {} cores, and {} has {}. {} --oversubscribe to let ranks share a "
                          "core; the times then measure the scheduler too, and are marked so.",
                          launch.ranks, launch.ranks, launcher.has("ssh") ? launcher.text("ssh") : "this machine",
                          facts.cores, facts.cores > 1 ? "Use fewer ranks, or add" : "Add");
    if (here && facts.sockets == 1 && launcher.text("placement") == "other-socket")
        throw InputError("--placement other-socket needs two sockets, and there is one. Run it on another machine.");
    mapRanks(layout, launcher);
    if (launcher.has("bind-to"))
        layout.binding = launcher.text("bind-to");
    else if (lacksCores)
        layout.binding = "none";
    // Open MPI yields by itself only if it sees the shortage, which it does not under taskset.
    if (lacksCores && facts.launcherKind != LauncherKind::Mpich &&
        launcher.text("mca").find("mpi_yield_when_idle") == std::string::npos)
        layout.parameters.insert(layout.parameters.begin(), "mpi_yield_when_idle=1");
    return layout;
}

/// A node that is cut off from mpirun then ends its ranks after 25 s, and not after Open MPI's eight minutes.
Command keepAlive(const RankLayout& layout)
{
    if (joined(layout.parameters, " ").find("oob_tcp_keepalive") != std::string::npos)
        return {};
    return {"--mca", "oob_tcp_keepalive_time",   "10", "--mca", "oob_tcp_keepalive_intvl", "5",
            "--mca", "oob_tcp_keepalive_probes", "3"};
}

Command openMpiCommand(const RankLayout& layout, const PlannedLaunch& launch, const SiteFacts& facts)
{
    const bool isVersion5 = facts.launcherKind == LauncherKind::OpenMpi5;
    const auto level = [&](const std::string& name) { return isVersion5 && name == "socket" ? "package" : name; };
    Command words = {facts.launcher, "-np", std::to_string(layout.ranks)};
    if (facts.root)
        append(words, {"--allow-run-as-root"});
    std::string mapping = level(layout.mapping);
    if (launch.launcher.text("placement") == "other-socket")
        mapping = "ppr:1:" + mapping; // Unlike "socket", this fails where there is only one.
    if (!layout.nodes.named.empty()) {
        append(words, {"--host", layout.nodes.withSlots()});
        if (!isVersion5 && !facts.inAllocation && !facts.submits)
            std::ranges::copy(keepAlive(layout), std::back_inserter(words));
    } else if (layout.perNode > 0 && !launch.launcher.text("placement").ends_with("socket")) {
        if (mapping != "node" && mapping != "core")
            throw InputError("--map-by {} needs the nodes by name. Name them with --nodes, or map by node or core.",
                             layout.mapping);
        append(words, {"--rank-by", mapping == "node" ? "node" : "slot"});
        mapping = fmt::format("ppr:{}:node", layout.perNode);
    }
    if (layout.oversubscribes && !isVersion5)
        append(words, {"--oversubscribe"});
    append(words,
           {"--map-by", mapping + (layout.oversubscribes && isVersion5 ? ":OVERSUBSCRIBE" : ""), "--bind-to",
            level(layout.binding) + (layout.oversubscribes && layout.binding != "none" ? ":overload-allowed" : "")});
    for (const auto& setting : layout.parameters)
        append(words, {"--mca", setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1)});
    return words;
}

Command mpichCommand(const RankLayout& layout, const SiteFacts& facts)
{
    if (!layout.parameters.empty())
        throw InputError("--mca is only for Open MPI, and {} is MPICH's launcher. Export MPIR_CVAR variables instead.",
                         facts.launcher);
    Command words = {facts.launcher, "-n", std::to_string(layout.ranks)};
    // Hydra fills each host's slots in turn and then starts again, so one slot for each host maps by node.
    const bool even = layout.isEven();
    if (!layout.nodes.named.empty())
        append(words, {"-hosts", even ? layout.nodes.names() : layout.nodes.withSlots()});
    if (even && (layout.perNode > 0 || layout.mapping == "node"))
        append(words, {"-ppn", std::to_string(layout.mapping == "node" ? 1 : layout.perNode)});
    append(words, {"-bind-to", layout.binding});
    if (layout.binding != "none")
        append(words, {"-map-by", layout.mapping == "node" ? layout.binding : layout.mapping});
    return words;
}

Command srunCommand(const RankLayout& layout, const SiteFacts& facts)
{
    static const std::map<std::string, std::string> bindings = {
        {"core", "cores"}, {"hwthread", "threads"}, {"socket", "sockets"}, {"numa", "ldoms"}, {"none", "none"}};
    static const std::map<std::string, std::string> mappings = {
        {"core", "block:block"}, {"socket", "block:cyclic"}, {"node", "cyclic:block"}};
    if (!bindings.contains(layout.binding))
        throw InputError("srun cannot bind to {}. Choose another --bind-to, or use mpirun.", layout.binding);
    if (!mappings.contains(layout.mapping))
        throw InputError("srun cannot map by {}. Choose core, socket or node, or use mpirun.", layout.mapping);
    // Slot counts that are equal are accepted even if the ranks do not fill them.
    const auto& named = layout.nodes.named;
    if (std::ranges::adjacent_find(named, std::not_equal_to(), &Node::slotCount) != named.end())
        throw InputError(
            "srun gives every node the same number of ranks. Leave out the slots of --nodes, or use mpirun.");
    Command words = {facts.launcher,
                     facts.pmix ? "--mpi=pmix" : "--mpi=pmi2",
                     fmt::format("--ntasks={}", layout.ranks),
                     "--kill-on-bad-exit=1",
                     "--cpu-bind=" + bindings.at(layout.binding),
                     "--distribution=" + mappings.at(layout.mapping)};
    if (layout.nodes.count > 0)
        append(words, {fmt::format("--nodes={}", std::min(layout.nodes.count, layout.ranks))});
    if (!layout.nodes.named.empty() && layout.nodes.count <= layout.ranks)
        append(words, {"--nodelist=" + layout.nodes.names()});
    if (layout.perNode > 0)
        append(words, {fmt::format("--ntasks-per-node={}", layout.perNode)});
    if (layout.oversubscribes)
        append(words, {"--overcommit"});
    if (!layout.parameters.empty())
        append(words, {"env"});
    for (const auto& setting : layout.parameters)
        append(words, {"OMPI_MCA_" + setting});
    return words;
}

} // namespace

std::vector<std::string> launchCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                       const std::optional<Membership>& membership)
{
    const RankLayout layout = layoutOf(launch, facts);
    Command words;
    if (facts.launcherKind == LauncherKind::Mpich)
        words = mpichCommand(layout, facts);
    else if (facts.launcherKind == LauncherKind::Srun)
        words = srunCommand(layout, facts);
    else
        words = openMpiCommand(layout, launch, facts);
    append(words, {facts.program});
    if (launch.launcher.has("program")) {
        std::ranges::copy(siteProgramArguments(launch), std::back_inserter(words));
        return words;
    }
    append(words, {launch.benchmark});
    std::ranges::copy(toArguments(engineOptions(benchmarkNamed(launch.benchmark)), launch.engine),
                      std::back_inserter(words));
    if (membership)
        append(words, {"--" + membershipOption().name, formatMembership(*membership)});
    if (membership && (facts.inAllocation || facts.launcherKind == LauncherKind::Srun))
        words.insert(words.begin(), {"env", overlapSetting});
    return words;
}

} // namespace mpilens
