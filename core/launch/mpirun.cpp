#include "core/launch/mpirun.h"

#include "core/base/text.h"
#include "core/launch/hosts/placing.h"
#include "core/launch/siteprogram.h"

#include <algorithm>

namespace mpilens
{
namespace
{

using Command = std::vector<std::string>;

/// Where the ranks go, in Open MPI 4's words.
struct Layout {
    int ranks = 0;
    Nodes nodes;     ///< Those that are named all have their slots.
    int perNode = 0; ///< 0 if it is left to the launcher.
    std::string mapping;
    std::string binding;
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
    return !launch.launcher.has("nodes") && !facts.inAllocation && !facts.submits && facts.dialect != Dialect::Srun;
}

void spread(Layout& layout, const Settings& launcher)
{
    Nodes& nodes = layout.nodes;
    const std::string placement = launcher.text("placement");
    const bool stated = launcher.has("ranks-per-node");
    layout.perNode = stated            ? launcher.integer("ranks-per-node")
                     : nodes.count > 0 ? (layout.ranks + nodes.count - 1) / nodes.count
                                       : 0;
    long room = nodes.named.empty() ? static_cast<long>(nodes.count) * layout.perNode : 0;
    for (Node& node : nodes.named)
        room += node.slotCount = node.slotCount == 0 || stated ? layout.perNode : node.slotCount;
    if (nodes.count > 0 && room < layout.ranks && (stated || !layout.oversubscribes))
        throw InputError("{} ranks do not fit in the {} slots of these nodes. Use fewer ranks, or more nodes or slots.",
                         layout.ranks, room);
    layout.mapping = launcher.has("map-by")        ? launcher.text("map-by")
                     : placement == "other-socket" ? "socket"
                     : placement == "same-socket"  ? "core"
                     : nodes.count > 0 || stated   ? "node"
                                                   : "core";
}

Layout layoutOf(const PlannedLaunch& launch, const SiteFacts& facts)
{
    const Settings& launcher = launch.launcher;
    Layout layout{.ranks = launch.ranks,
                  .nodes = nodesUsedBy(launch),
                  .oversubscribes = launcher.has("oversubscribe"),
                  .parameters = launcher.list("mca")};
    const bool here = staysOnSite(launch, facts);
    const bool overfull = here && facts.cores > 0 && launch.ranks > facts.cores;
    if (overfull && !layout.oversubscribes)
        throw TooFewCores("{} ranks need {} cores, and {} has {}. {} --oversubscribe to let ranks share a "
                          "core; the times then measure the scheduler too, and are marked so.",
                          launch.ranks, launch.ranks, launcher.has("ssh") ? launcher.text("ssh") : "this machine",
                          facts.cores, facts.cores > 1 ? "Use fewer ranks, or add" : "Add");
    if (here && facts.sockets == 1 && launcher.text("placement") == "other-socket")
        throw InputError("--placement other-socket needs two sockets, and there is one. Run it on another machine.");
    spread(layout, launcher);
    layout.binding = launcher.has("bind-to") ? launcher.text("bind-to") : overfull ? "none" : "core";
    // Open MPI yields by itself only if it sees the shortage, which it does not under taskset.
    if (overfull && facts.dialect != Dialect::Mpich &&
        launcher.text("mca").find("mpi_yield_when_idle") == std::string::npos)
        layout.parameters.insert(layout.parameters.begin(), "mpi_yield_when_idle=1");
    return layout;
}

std::string slotList(const Nodes& nodes)
{
    std::vector<std::string> words;
    words.reserve(nodes.named.size());
    for (const Node& node : nodes.named)
        words.push_back(fmt::format("{}:{}", node.name, node.slotCount));
    return joined(words, ",");
}

/// A node that is cut off from mpirun then ends its ranks after 25 s, and not after Open MPI's eight minutes.
Command keepAlive(const Layout& layout)
{
    if (joined(layout.parameters, " ").find("oob_tcp_keepalive") != std::string::npos)
        return {};
    return {"--mca", "oob_tcp_keepalive_time",   "10", "--mca", "oob_tcp_keepalive_intvl", "5",
            "--mca", "oob_tcp_keepalive_probes", "3"};
}

Command openMpiCommand(const Layout& layout, const PlannedLaunch& launch, const SiteFacts& facts)
{
    const bool five = facts.dialect == Dialect::OpenMpi5;
    const auto level = [&](const std::string& name) { return five && name == "socket" ? "package" : name; };
    Command words = {facts.launcher, "-np", std::to_string(layout.ranks)};
    if (facts.root)
        append(words, {"--allow-run-as-root"});
    std::string mapping = level(layout.mapping);
    if (launch.launcher.text("placement") == "other-socket") {
        // Unlike "socket", this fails where there is only one.
        mapping = "ppr:1:" + mapping;
    }
    if (!layout.nodes.named.empty()) {
        append(words, {"--host", slotList(layout.nodes)});
        if (!five && !facts.inAllocation && !facts.submits)
            std::ranges::copy(keepAlive(layout), std::back_inserter(words));
    } else if (layout.perNode > 0 && !launch.launcher.text("placement").ends_with("socket")) {
        if (mapping != "node" && mapping != "core")
            throw InputError("--map-by {} needs the nodes by name. Name them with --nodes, or map by node or core.",
                             layout.mapping);
        append(words, {"--rank-by", mapping == "node" ? "node" : "slot"});
        mapping = fmt::format("ppr:{}:node", layout.perNode);
    }
    if (layout.oversubscribes && !five)
        append(words, {"--oversubscribe"});
    append(words,
           {"--map-by", mapping + (layout.oversubscribes && five ? ":OVERSUBSCRIBE" : ""), "--bind-to",
            level(layout.binding) + (layout.oversubscribes && layout.binding != "none" ? ":overload-allowed" : "")});
    for (const auto& setting : layout.parameters)
        append(words, {"--mca", setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1)});
    return words;
}

Command mpichCommand(const Layout& layout, const SiteFacts& facts)
{
    if (!layout.parameters.empty())
        throw InputError("--mca is Open MPI's, and {} is MPICH's launcher. Export MPIR_CVAR variables instead.",
                         facts.launcher);
    Command words = {facts.launcher, "-n", std::to_string(layout.ranks)};
    // Hydra deals out each host's slots in turn and then starts over, so one slot each is a mapping by node.
    const bool even = layout.isEven();
    if (!layout.nodes.named.empty())
        append(words, {"-hosts", even ? layout.nodes.names() : slotList(layout.nodes)});
    if (even && (layout.perNode > 0 || layout.mapping == "node"))
        append(words, {"-ppn", std::to_string(layout.mapping == "node" ? 1 : layout.perNode)});
    append(words, {"-bind-to", layout.binding});
    if (layout.binding != "none")
        append(words, {"-map-by", layout.mapping == "node" ? layout.binding : layout.mapping});
    return words;
}

Command srunCommand(const Layout& layout, const SiteFacts& facts)
{
    static const std::map<std::string, std::string> bindings = {
        {"core", "cores"}, {"hwthread", "threads"}, {"socket", "sockets"}, {"numa", "ldoms"}, {"none", "none"}};
    static const std::map<std::string, std::string> mappings = {
        {"core", "block:block"}, {"socket", "block:cyclic"}, {"node", "cyclic:block"}};
    if (!bindings.contains(layout.binding))
        throw InputError("srun cannot bind to {}. Choose another --bind-to, or use mpirun.", layout.binding);
    if (!mappings.contains(layout.mapping))
        throw InputError("srun cannot map by {}. Choose core, socket or node, or use mpirun.", layout.mapping);
    // Equal slots need not be filled.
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
    const Layout layout = layoutOf(launch, facts);
    Command words = facts.dialect == Dialect::Mpich  ? mpichCommand(layout, facts)
                    : facts.dialect == Dialect::Srun ? srunCommand(layout, facts)
                                                     : openMpiCommand(layout, launch, facts);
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
    if (membership && (facts.inAllocation || facts.dialect == Dialect::Srun))
        words.insert(words.begin(), {"env", overlapSetting});
    return words;
}

std::vector<std::string> mpirunCommand(const PlannedLaunch& launch)
{
    return launchCommand(launch, inspectHere(launch.launcher));
}

} // namespace mpilens
