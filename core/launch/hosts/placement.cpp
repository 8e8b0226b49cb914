#include "core/launch/hosts/placement.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/open.h"
#include "core/launch/hosts/hosts.h"

#include <QRegularExpression>

#include <algorithm>

namespace mpilens
{
namespace
{

QRegularExpressionMatch wholeMatch(const char* pattern, const std::string& text)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)))
        .match(QString::fromStdString(text));
}

/// Reads Open MPI's and MPICH's formats. A name that is listed again, as in a PBS node file, gets another slot.
std::string nodesInHostfile(const std::string& path)
{
    std::vector<Node> nodes;
    int number = 0;
    for (const auto& whole : split(loadText(path), '\n')) {
        ++number;
        const std::string line = split(whole, '#').front();
        if (line.empty())
            continue;
        const auto match = wholeMatch(R"((\w[\w.-]*)(?:(?::|\s+slots=)([1-9]\d{0,3}))?(?:\s+max[_-]slots=\d+)?)", line);
        if (!match.hasMatch())
            throw InputError("{}: line {}: '{}' is not a node. Write NAME, NAME slots=N or NAME:N.", path, number,
                             line);
        const Node node{match.captured(1).toStdString(), match.captured(2).toInt()};
        if (const auto known = std::ranges::find(nodes, node.name, &Node::name); known != nodes.end())
            known->slotCount = std::max(known->slotCount, 1) + std::max(node.slotCount, 1);
        else
            nodes.push_back(node);
    }
    if (nodes.empty())
        throw InputError("{} names no node. List one on each line.", path);
    return Nodes{nodes}.withSlots();
}

int impliedRanks(const Settings& userOptions)
{
    const Nodes nodes = nodesOf(userOptions);
    const int each = userOptions.has("ranks-per-node") ? userOptions.integer("ranks-per-node") : 1;
    long ranks = nodes.named.empty() ? static_cast<long>(std::max(nodes.count, 1)) * each : 0;
    for (const Node& node : nodes.named)
        ranks += node.slotCount > 0 && !userOptions.has("ranks-per-node") ? node.slotCount : each;
    return static_cast<int>(std::min(ranks, 1'000'001L));
}

void requireValidPlacement(const Settings& launcher, const Nodes& nodes)
{
    const auto placements = launcher.list("placement");
    for (const char* other : {"map-by", "ranks-per-node"})
        if (launcher.has(other))
            throw InputError("--placement decides where the ranks go, so --{} has no effect. Leave one out.", other);
    if (launcher.has("ranks") && launcher.text("ranks") != "2")
        throw InputError("--placement places two ranks. Leave out -n, or use --map-by.");
    if (launcher.text("bind-to") == "none" && placements != std::vector<std::string>{"other-node"})
        throw InputError("an unbound rank does not stay on its socket. Leave out --bind-to none, or --placement.");
    const bool fromSlurm = nodes.count == 0 && (launcher.has("slurm") || qEnvironmentVariableIsSet("SLURM_JOB_ID"));
    if (std::ranges::count(placements, "other-node") > 0 && nodes.count < 2 && !fromSlurm)
        throw InputError("--placement other-node needs two nodes. Name them with --nodes, or add --slurm.");
}

} // namespace

std::string Nodes::names() const
{
    return joined(named, ",", std::mem_fn(&Node::name));
}

std::string Nodes::withSlots() const
{
    return joined(named, ",", [](const Node& node) {
        return node.name + (node.slotCount > 0 ? fmt::format(":{}", node.slotCount) : "");
    });
}

Nodes nodesOf(const Settings& launcher)
{
    const std::string text = launcher.text("nodes");
    if (!launcher.has("nodes"))
        return {};
    if (wholeMatch(R"(\d+)", text).hasMatch()) {
        if (!launcher.has("slurm") || !wholeMatch(R"([1-9]\d{0,5})", text).hasMatch())
            throw InputError("--nodes: '{}' is not a valid value. Give host names, or with --slurm a count from 1.",
                             text);
        return {.count = std::stoi(text)};
    }
    Nodes nodes;
    for (const auto& word : split(text, ',')) {
        const auto match = wholeMatch(R"((\w[\w.-]*)(?::([1-9]\d{0,3}))?)", word);
        if (!match.hasMatch())
            throw InputError("--nodes: '{}' is not a host name. Give names separated by commas.", word);
        if (launcher.has("slurm") && std::ranges::count(nodes.named, match.captured(1).toStdString(), &Node::name) > 0)
            throw InputError("--nodes: Slurm ignores a name that is repeated, as '{}' is. Write NAME:SLOTS.", word);
        nodes.named.push_back({match.captured(1).toStdString(), match.captured(2).toInt()});
    }
    nodes.count = static_cast<int>(nodes.named.size());
    return nodes;
}

Nodes nodesUsedBy(const PlannedLaunch& launch)
{
    Nodes nodes = nodesOf(launch.launcher);
    if (!launch.launcher.has("placement"))
        return nodes;
    nodes.count = launch.launcher.text("placement") == "other-node" ? 2 : 1;
    nodes.named.resize(std::min<std::size_t>(nodes.named.size(), nodes.count));
    for (Node& node : nodes.named)
        node.slotCount = 0;
    return nodes;
}

void requireValidPlace(const Settings& launcher)
{
    if (launcher.has("ssh"))
        requireDestination(launcher.text("ssh"));
    for (const char* option : {"partition", "account", "time", "exclusive"})
        if (launcher.has(option) && !launcher.has("slurm"))
            throw InputError("--{} has an effect only with --slurm. Add that, or leave it out.", option);
    // These go into #SBATCH lines, which have no dependable quoting.
    for (const char* option : {"partition", "account"})
        if (launcher.has(option) && !wholeMatch(R"(\w[\w.,@+-]*)", launcher.text(option)).hasMatch())
            throw InputError("--{}: '{}' is not a name that Slurm takes. Use letters, digits and . , @ + - _.", option,
                             launcher.text(option));
    if (launcher.has("time") && !wholeMatch(R"((\d+-)?\d+(:\d+){0,2})", launcher.text("time")).hasMatch())
        throw InputError("--time: '{}' is not a time limit. Give minutes, H:M:S or DAYS-H:M:S.", launcher.text("time"));
    for (const char* option : {"mpirun", "engine", "program"})
        if (launcher.has(option) && (launcher.text(option).empty() || launcher.text(option).front() == '-'))
            throw InputError("--{}: '{}' is not a program. Write a name that begins with a dash as ./NAME.", option,
                             launcher.text(option));
    const Nodes nodes = nodesOf(launcher);
    if (launcher.has("placement"))
        requireValidPlacement(launcher, nodes);
}

PlacedPlan place(const Plan& plan)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    PlacedPlan placed{plan};
    Settings& userOptions = placed.plan.userOptions;
    if (userOptions.has("hostfile")) {
        if (userOptions.has("nodes"))
            throw InputError("--hostfile and --nodes both name the nodes. Leave one out.");
        userOptions.set("nodes", nodesInHostfile(userOptions.text("hostfile")));
    }
    if (userOptions.has("host")) {
        const SavedHost host = savedHost(userOptions.text("host"));
        placed.site = host.site();
        // The host's MPI parameters stay, but for those that the run sets itself.
        auto own = userOptions.list("mca");
        own.push_back(userOptions.text("sweep-mca"));
        for (const auto& setting : host.options.list("mca")) {
            const std::string name = setting.substr(0, setting.find('=') + 1);
            if (std::ranges::none_of(own, [&](const std::string& other) { return other.starts_with(name); }))
                userOptions.values["mca"].push_back(setting);
        }
        for (const auto& option : host.options.values)
            if (option.first != "mca" && (option.first != "engine" || !userOptions.has("program")))
                userOptions.values.insert(option);
    }
    // Inside an allocation, a map of the links is wanted for all of its nodes.
    if (benchmark.mapsPairs && userOptions.has("slurm") && qEnvironmentVariableIntValue("SLURM_JOB_NUM_NODES") > 1 &&
        !userOptions.has("ssh") && !userOptions.has("nodes") && !userOptions.has("placement"))
        userOptions.set("nodes", std::to_string(qEnvironmentVariableIntValue("SLURM_JOB_NUM_NODES")));
    userOptions = checked(planOptions(benchmark), userOptions);
    requireValidPlace(userOptions);
    placed.site.destination = userOptions.text("ssh");
    if (!userOptions.has("ranks") && userOptions.has("placement"))
        userOptions.set("ranks", "2");
    if (!userOptions.has("ranks"))
        userOptions.set("ranks", std::to_string(std::max(benchmark.usualRanks(), impliedRanks(userOptions))));
    return placed;
}

} // namespace mpilens
