#include "core/launch/mpirun.h"

#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/launch/mcaparameters.h"
#include "core/launch/siteprogram.h"
#include "core/result/runsetup.h"

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

using Command = std::vector<std::string>;

void append(Command& command, const Command& more)
{
    command.insert(command.end(), more.begin(), more.end());
}

/// Whether --launcher-arg gives this flag, in which case ours is left out.
bool userGives(const Settings& launcher, std::string_view flag)
{
    return std::ranges::any_of(launcher.list("launcher-arg"), [&](const std::string& word) {
        return word.starts_with('-') && nameOfSetting(word.substr(word.starts_with("--") ? 2 : 1)) == flag;
    });
}

/// A node that is cut off from mpirun then ends its ranks after 25 s, and not after Open MPI's eight minutes.
Command keepAlive(const Command& parameters)
{
    if (joined(parameters, " ").find("oob_tcp_keepalive") != std::string::npos)
        return {};
    return {"--mca", "oob_tcp_keepalive_time",   "10", "--mca", "oob_tcp_keepalive_intvl", "5",
            "--mca", "oob_tcp_keepalive_probes", "3"};
}

Command openMpiCommand(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    const bool isVersion5 = facts.launcherKind == LauncherKind::OpenMpi5;
    const auto level = [&](const std::string& name) { return isVersion5 && name == "socket" ? "package" : name; };
    const Command parameters = effectiveParameters(launcher, facts, layout.lacksCores);
    const std::string placement = launcher.text("placement");
    Command words = {facts.launcher, "-np", std::to_string(layout.ranks)};
    if (facts.root)
        append(words, {"--allow-run-as-root"});
    std::string mapping = level(layout.mapping);
    if (placement == "other-socket")
        mapping = "ppr:1:" + mapping; // Unlike "socket", this fails where there is only one.
    else if (placement == "same-socket" && layout.mapping == "socket")
        mapping = "ppr:2:" + mapping;
    if (!layout.nodes.named.empty()) {
        append(words, {"--host", layout.nodes.withSlots()});
        if (!isVersion5 && !facts.inAllocation && !facts.submits)
            append(words, keepAlive(parameters));
    } else if (layout.perNode > 0 && !placement.ends_with("socket")) {
        if (mapping != "node" && mapping != "core")
            throw InputError("--map-by {} needs the nodes by name. Name them with --nodes, or map by node or core.",
                             layout.mapping);
        if (!userGives(launcher, "rank-by"))
            append(words, {"--rank-by", mapping == "node" ? "node" : "slot"});
        mapping = fmt::format("ppr:{}:node", layout.perNode);
    }
    if (layout.oversubscribes && !isVersion5)
        append(words, {"--oversubscribe"});
    if (!userGives(launcher, "map-by"))
        append(words, {"--map-by", mapping + (layout.oversubscribes && isVersion5 ? ":OVERSUBSCRIBE" : "")});
    if (!userGives(launcher, "bind-to"))
        append(words,
               {"--bind-to", level(layout.binding) +
                                 (layout.oversubscribes && layout.binding != "none" ? ":overload-allowed" : "")});
    // Unlike the other launchers, it does not pass its environment on to other nodes.
    auto passedOn = facts.hasVariableList ? Command() : facts.setupVariables;
    for (const std::string& setting : launcher.list("env"))
        if (setting == nameOfSetting(setting) && std::ranges::count(passedOn, setting) == 0)
            passedOn.push_back(setting);
    std::erase_if(passedOn, [](const std::string& name) { return name.starts_with("OMPI_MCA_"); });
    for (const auto& setting : parameters) {
        // mpirun pastes them between double quotes into the command that ssh runs on the other nodes.
        if ((!layout.nodes.named.empty() || facts.inAllocation) && setting.find_first_of("$`\"\\") != std::string::npos)
            throw InputError(
                "--mca {}: mpirun would let a shell on the other nodes expand this value. Give it as --env "
                "OMPI_MCA_NAME=VALUE.",
                nameOfSetting(setting));
        append(words, {"--mca", nameOfSetting(setting), valueOfSetting(setting)});
        if (nameOfSetting(setting) == "mca_base_env_list" && !passedOn.empty())
            words.back().append(";").append(joined(std::exchange(passedOn, {}), ";"));
    }
    for (const std::string& name : passedOn)
        append(words, {"-x", name});
    return words;
}

/// What the Hydra of MPICH and that of Intel MPI have in common.
Command hydraCommand(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    Command words = {facts.launcher, "-n", std::to_string(layout.ranks)};
    const bool even = layout.isEven();
    if (!layout.nodes.named.empty())
        append(words, {"-hosts", even ? layout.nodes.names() : layout.nodes.withSlots()});
    // Hydra fills each host's slots in turn and then starts again, so one slot for each host maps by node. It takes all
    // the nodes of a job for that.
    if (even && (layout.perNode > 0 || layout.mapping == "node") && !userGives(launcher, "ppn"))
        append(words,
               {"-ppn", std::to_string(layout.mapping == "node" && !layout.leavesNodesFree ? 1 : layout.perNode)});
    return words;
}

Command mpichCommand(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    Command words = hydraCommand(layout, launcher, facts);
    if (!userGives(launcher, "bind-to"))
        append(words, {"-bind-to", layout.binding});
    if (layout.binding != "none" && !userGives(launcher, "bind-to") && !userGives(launcher, "map-by"))
        append(words, {"-map-by", layout.mapping == "node" ? layout.binding : layout.mapping});
    return words;
}

/// It accepts -bind-to and -map-by, and ignores them.
Command intelCommand(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    static const std::map<std::string, std::string> domains = {{"core", "core"},      {"hwthread", "1"},
                                                               {"l2cache", "cache2"}, {"l3cache", "cache3"},
                                                               {"numa", "numa"},      {"socket", "socket"}};
    static const std::map<std::string, std::string> orders = {
        {"core", "compact"}, {"hwthread", "compact"}, {"node", "compact"}, {"socket", "scatter"}};
    if (!orders.contains(layout.mapping))
        throw InputError("Intel MPI cannot map by {}. Choose core, socket or node.", layout.mapping);
    if (!layout.isEven())
        throw InputError(
            "Intel MPI gives every node of -hosts the same number of ranks. Leave out the slots of --nodes.");
    Command words = hydraCommand(layout, launcher, facts);
    // The launcher itself reads these. Of two that have one name, the later counts.
    Command settings;
    if (launcher.text("env").find("I_MPI_PIN") == std::string::npos || launcher.has("bind-to"))
        settings = layout.binding == "none" ? Command{"I_MPI_PIN=off"}
                                            : Command{"I_MPI_PIN=on", "I_MPI_PIN_DOMAIN=" + domains.at(layout.binding),
                                                      "I_MPI_PIN_ORDER=" + orders.at(layout.mapping)};
    // Without this, it ignores -ppn in a batch job.
    if ((facts.inAllocation || facts.submits) && std::ranges::count(words, "-ppn") > 0)
        settings.emplace_back("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=off");
    for (const std::string& setting : launcher.list("env"))
        if (setting.starts_with("I_MPI_") && setting != nameOfSetting(setting))
            settings.push_back(setting);
    for (const std::string& setting : settings)
        append(words, {"-genv", nameOfSetting(setting), valueOfSetting(setting)});
    return words;
}

/// Empty to leave it to the site. "srun --mpi=list" shows Slurm's plugins, and nothing of what the library speaks.
std::string pmiTypeOf(const Settings& launcher, const SiteFacts& facts)
{
    using enum RunSetup::Library;
    if (launcher.has("pmi") || facts.slurm.hasPmiVariable || userGives(launcher, "mpi"))
        return launcher.text("pmi");
    const auto library = libraryNamed(facts.mpi.name.empty() ? facts.engine.mpi : facts.mpi.name);
    const auto isListed = [&](const char* type) { return std::ranges::count(facts.slurm.pmiTypes, type) > 0; };
    // Open MPI 5 speaks nothing but PMIx.
    const bool cannotUseDefault =
        facts.slurm.pmiDefault == "pmi2" && facts.mpi.name.starts_with("Open MPI 5") && isListed("pmix");
    if (!facts.slurm.pmiDefault.empty() && facts.slurm.pmiDefault != "none" && !cannotUseDefault)
        return {};
    if (library == CrayMpich)
        return isListed("cray_shasta") ? "cray_shasta" : "";
    return (library == OpenMpi || library == Unknown) && isListed("pmix") ? "pmix" : "pmi2";
}

Command srunCommand(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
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
    Command words = {facts.launcher};
    const std::string pmiType = pmiTypeOf(launcher, facts);
    if (!pmiType.empty())
        append(words, {"--mpi=" + pmiType});
    append(words, {fmt::format("--ntasks={}", layout.ranks), "--kill-on-bad-exit=1",
                   "--cpu-bind=" + bindings.at(layout.binding), "--distribution=" + mappings.at(layout.mapping)});
    if (layout.threads > 1 && !layout.oversubscribes)
        append(words, {fmt::format("--cpus-per-task={}", layout.threads)});
    if (layout.leavesNodesFree)
        append(words, {fmt::format("--nodes={}", layout.nodesFilled())});
    else if (layout.nodes.count > 0)
        append(words, {fmt::format("--nodes={}", std::min(layout.nodes.count, layout.ranks))});
    if (!layout.nodes.named.empty() && layout.nodes.count <= layout.ranks)
        append(words, {"--nodelist=" + layout.nodes.names()});
    if (layout.perNode > 0)
        append(words, {fmt::format("--ntasks-per-node={}", layout.perNode)});
    if (layout.oversubscribes)
        append(words, {"--overcommit"});
    return words;
}

/// The variables that srun cannot pass on as a launcher of the library's own would.
Command srunVariables(const RankLayout& layout, const Settings& launcher, const SiteFacts& facts)
{
    using enum RunSetup::Library;
    const auto library = libraryNamed(facts.mpi.name);
    Command settings;
    if (library == OpenMpi || library == Unknown)
        for (const auto& setting : effectiveParameters(launcher, facts, layout.lacksCores))
            settings.push_back("OMPI_MCA_" + setting);
    // Without Slurm's own library, Intel MPI starts as separate one-rank jobs.
    if (library == IntelMpi && !pmiTypeOf(launcher, facts).starts_with("pmix") && !facts.slurm.pmi2Library.empty())
        settings.push_back("I_MPI_PMI_LIBRARY=" + facts.slurm.pmi2Library);
    return settings;
}

void requireOptionsOfLauncher(const Settings& launcher, const SiteFacts& facts)
{
    using enum RunSetup::Library;
    const auto library = libraryNamed(facts.mpi.name);
    const bool isHydra = facts.launcherKind == LauncherKind::Mpich || facts.launcherKind == LauncherKind::IntelMpi;
    if (launcher.has("mca") && (isHydra || (library != OpenMpi && library != Unknown)))
        throw InputError("--mca is only for Open MPI, and {} launches {}. Set that library's variables with --env.",
                         facts.launcher, facts.mpi.name.empty() ? "another library" : facts.mpi.name);
    if (launcher.has("pmi") && facts.launcherKind != LauncherKind::Srun)
        throw InputError("--pmi has an effect only with srun. Add --mpirun srun, or leave it out.");
}

/// What each rank runs. The variables are set by env, which does that alike under every launcher.
Command rankCommand(const Settings& launcher, const Command& program, bool isEngine, Command variables)
{
    for (const std::string& setting : launcher.list("env"))
        if (setting != nameOfSetting(setting))
            variables.push_back(setting);
    if (launcher.has("env") && isEngine)
        variables.push_back(fmt::format("{}={}", recordedVariables, joined(launcher.list("env"), ",", nameOfSetting)));
    Command words = shellWords(launcher.text("wrapper"));
    append(words, program);
    if (variables.empty())
        return words;
    if (words.front().find('=') != std::string::npos)
        throw InputError("env would take the path {} for a variable. Move it to a path without '='.", words.front());
    variables.insert(variables.begin(), "env");
    append(variables, words);
    return variables;
}

Command launcherCommand(const PlannedLaunch& launch, const SiteFacts& facts, const Command& program, bool isEngine,
                        bool takesTurns)
{
    using enum LauncherKind;
    const Settings& launcher = launch.launcher;
    const RankLayout layout = layoutOf(launch, facts);
    requireOptionsOfLauncher(launcher, facts);
    const bool isSrun = facts.launcherKind == Srun;
    Command words;
    if (takesTurns && (facts.inAllocation || isSrun))
        append(words, {overlapSetting});
    if (facts.slurm.withholdsVariables)
        append(words, {exportSetting});
    if (!words.empty())
        words.insert(words.begin(), "env");
    const std::map<LauncherKind, decltype(&srunCommand)> builders = {{OpenMpi4, openMpiCommand},
                                                                     {OpenMpi5, openMpiCommand},
                                                                     {Mpich, mpichCommand},
                                                                     {IntelMpi, intelCommand},
                                                                     {Srun, srunCommand}};
    append(words, builders.at(facts.launcherKind)(layout, launcher, facts));
    append(words, launcher.list("launcher-arg"));
    append(words,
           rankCommand(launcher, program, isEngine, isSrun ? srunVariables(layout, launcher, facts) : Command()));
    return words;
}

} // namespace

std::vector<std::string> launchCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                       const std::optional<Membership>& membership)
{
    const bool isEngine = !launch.launcher.has("program");
    Command program = isEngine ? Command{facts.program, launch.benchmark} : siteProgramCommand(launch, facts.program);
    if (isEngine)
        append(program, toArguments(engineOptions(benchmarkNamed(launch.benchmark)), launch.engine));
    if (membership)
        append(program, {"--" + membershipOption().name, formatMembership(*membership)});
    return launcherCommand(launch, facts, program, isEngine, membership.has_value());
}

std::vector<std::string> programCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                        const std::vector<std::string>& program)
{
    return launcherCommand(launch, facts, program, false, false);
}

} // namespace mpilens
