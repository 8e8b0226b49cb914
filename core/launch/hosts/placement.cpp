#include "core/launch/hosts/placement.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/launch/hosts/hosts.h"

#include <QtGlobal>

#include <algorithm>

namespace mpilens
{
namespace
{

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
    const bool fromSlurm = nodes.count == 0 &&
                           (launcher.has("slurm") || allocatedNodes() > 1 || qEnvironmentVariableIsSet("SLURM_JOB_ID"));
    if (std::ranges::count(placements, "other-node") > 0 && nodes.count < 2 && !fromSlurm)
        throw InputError("--placement other-node needs two nodes. Name them with --nodes, or add --slurm.");
}

/// mpilens follows a job through its number and its output file.
void requireValidSbatchArgument(const std::string& argument)
{
    if (!matchesWhole(R"(--[a-z][a-z-]*(=.*)?|-[A-Za-z]\S*)", argument))
        throw InputError("--sbatch-arg: '{}' is not one option of sbatch. Join an option and its value, as in "
                         "--sbatch-arg=--qos=debug.",
                         argument);
    // sbatch takes any beginning of a long option that is unambiguous.
    const auto isMeant = [&](std::string_view option) { return option.starts_with(nameOfSetting(argument)); };
    if (matchesWhole("-[oeaWDQhV].*", argument) ||
        std::ranges::any_of(std::array{"--output", "--error", "--wrap", "--array", "--wait", "--parsable", "--chdir",
                                       "--test-only", "--quiet", "--help", "--usage", "--version", "--requeue"},
                            isMeant))
        throw InputError("--sbatch-arg: with {}, mpilens could not follow the job. Leave it out, or edit and submit "
                         "the script of --script yourself.",
                         argument);
}

void requireValidSiteFlags(const Settings& launcher)
{
    std::ranges::for_each(launcher.list("sbatch-arg"), requireValidSbatchArgument);
    if (launcher.has("program-arg") && !launcher.has("program"))
        throw InputError("--program-arg has an effect only with --program. Add that, or leave it out.");
    if (launcher.has("pmi") && !matchesWhole(R"(\w+)", launcher.text("pmi")))
        throw InputError("--pmi: '{}' is not a type. Give one that 'srun --mpi=list' prints.", launcher.text("pmi"));
    const auto wrapper = shellWords(launcher.text("wrapper"));
    if (launcher.has("wrapper") && (wrapper.empty() || !matchesWhole(R"([^-=][^=]*)", wrapper.front())))
        throw InputError("--wrapper: '{}' does not begin with a program. Variables go in --env.",
                         launcher.text("wrapper"));
    for (const auto& words : {wrapper, launcher.list("launcher-arg"), launcher.list("program-arg")})
        if (std::ranges::count(words, ":") > 0)
            throw InputError("a colon alone cannot be passed on, since launchers take it for the start of a second "
                             "program. Put the command in a script, and name that.");
    for (const std::string& setting : launcher.list("env"))
        if (nameOfSetting(setting) == recordedVariables)
            throw InputError("--env: mpilens sets {} itself. Leave it out.", recordedVariables);
}

} // namespace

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
    for (const char* option : {"partition", "account", "time", "exclusive", "sbatch-arg"})
        if (launcher.has(option) && !launcher.has("slurm"))
            throw InputError("--{} has an effect only with --slurm. Add that, or leave it out.", option);
    // These go into #SBATCH lines, which have no dependable quoting.
    for (const char* option : {"partition", "account"})
        if (launcher.has(option) && !matchesWhole(R"(\w[\w.,@+-]*)", launcher.text(option)))
            throw InputError("--{}: '{}' is not a valid Slurm name. Use letters, digits and . , @ + - _.", option,
                             launcher.text(option));
    if (launcher.has("time") && !matchesWhole(R"((\d+-)?\d+(:\d+){0,2})", launcher.text("time")))
        throw InputError("--time: '{}' is not a time limit. Give minutes, H:M:S or DAYS-H:M:S.", launcher.text("time"));
    for (const char* option : {"mpirun", "engine", "program", "mpicxx"})
        if (launcher.has(option) && (launcher.text(option).empty() || launcher.text(option).front() == '-'))
            throw InputError("--{}: '{}' is not a program. Write a name that begins with a dash as ./NAME.", option,
                             launcher.text(option));
    requireValidSiteFlags(launcher);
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
        userOptions.set("nodes", nodesInHostfile(userOptions.text("hostfile")).withSlots());
    }
    if (userOptions.has("host")) {
        const SavedHost host = savedHost(userOptions.text("host"));
        placed.site = host.site();
        Settings saved = host.options;
        if (userOptions.has("program"))
            saved.values.erase("engine");
        // These belong to the host's own launcher.
        if (userOptions.has("mpirun") && userOptions.text("mpirun") != saved.text("mpirun")) {
            saved.values.erase("pmi");
            saved.values.erase("launcher-arg");
        }
        userOptions = overlaid(saved, userOptions);
    }
    // Inside an allocation, a map of the links is wanted for all of its nodes.
    if (benchmark.mapsPairs && userOptions.has("slurm") && qEnvironmentVariableIntValue("SLURM_JOB_NUM_NODES") > 1 &&
        !userOptions.has("ssh") && !userOptions.has("nodes") && !userOptions.has("placement"))
        userOptions.set("nodes", std::to_string(qEnvironmentVariableIntValue("SLURM_JOB_NUM_NODES")));
    userOptions = checked(planOptions(benchmark), userOptions);
    requireValidPlace(userOptions);
    if (const Nodes nodes = nodesOf(userOptions); !nodes.named.empty())
        userOptions.set("nodes", nodes.withSlots());
    placed.site.destination = userOptions.text("ssh");
    if (!userOptions.has("ranks") && userOptions.has("placement"))
        userOptions.set("ranks", "2");
    if (!userOptions.has("ranks"))
        userOptions.set("ranks", std::to_string(std::max(benchmark.usualRanks(), impliedRanks(userOptions))));
    return placed;
}

} // namespace mpilens
