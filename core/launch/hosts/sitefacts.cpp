#include "core/launch/hosts/sitefacts.h"

#include "core/base/cpus.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/launch/hosts/inspection.h"
#include "core/launch/hosts/shell.h"
#include "core/plan/plan.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <unistd.h>

#include <set>

namespace mpilens
{
namespace
{

/// A name is looked up on PATH; anything with a slash is a path.
std::string findProgram(const std::string& name)
{
    const QString text = QString::fromStdString(name);
    return QStandardPaths::findExecutable(text.contains('/') ? QDir::current().absoluteFilePath(text) : text)
        .toStdString();
}

std::string firstCapture(const char* pattern, const std::string& text)
{
    return QRegularExpression(pattern).match(QString::fromStdString(text)).captured(1).toStdString();
}

/// Reads what "--version" prints. A wrapper whose output is not recognised is treated as Open MPI 4.
std::pair<LauncherKind, std::string> identifyLauncher(const std::string& output)
{
    if (const auto version = firstCapture(R"((?:\((?:Open MPI|OpenRTE)\) |^Open MPI v)(\d\S*))", output);
        !version.empty())
        return {std::stoi(version.substr(0, 3)) >= 5 ? LauncherKind::OpenMpi5 : LauncherKind::OpenMpi4,
                "Open MPI " + version};
    if (const auto version = firstCapture(R"(Intel.R. MPI.*?Version\s+(\S+))", output); !version.empty())
        return {LauncherKind::IntelMpi, "Intel(R) MPI Library " + version};
    if (const auto version = firstCapture(R"(HYDRA build details:\s+Version:\s+(\S+))", output); !version.empty())
        return {LauncherKind::Mpich, "Hydra " + version};
    if (const auto version = firstCapture(R"(^slurm\S* (\d\S*))", output); !version.empty())
        return {LauncherKind::Srun, "Slurm " + version};
    return {LauncherKind::OpenMpi4, ""};
}

SiteMpi siteMpiOf(const Settings& answers)
{
    if (answers.has("cray"))
        return {answers.text("cray")};
    SiteMpi mpi{identifyLauncher(answers.text("mpi")).second, answers.list("libraries")};
    if (answers.has("mpich"))
        mpi.name = Environment{.mpi = answers.text("mpich")}.mpiName();
    else if (mpi.name.starts_with("Hydra"))
        mpi.name = "MPICH or a relative, with " + mpi.name;
    return mpi;
}

/// Takes the first engine of this version that loads the site's library, or the one that the options name.
void chooseEngine(SiteFacts& facts, const Settings& answers, const Settings& launcher)
{
    for (const std::string& answer : answers.list("engine")) {
        // Its path, and the lines of --version --verbose.
        auto lines = split(answer, '\x1f');
        lines.resize(4);
        const auto valueOf = [](const std::string& line) { return firstCapture(R"(^MPI library[^:]*: *(.*))", line); };
        const Environment loaded{.mpi = valueOf(lines[2]), .library = valueOf(lines[3])};
        if (!launcher.has("engine") && lines[1] != "mpilens-engine " MPILENS_VERSION)
            continue;
        // A wrapper may start it in a container, which has a library of its own.
        const std::string mismatch = facts.mpi.mismatchWith(loaded);
        const bool isInstalled = lines[0].starts_with(facts.engineFolder + '/');
        if (mismatch.empty() || launcher.has("engine") || (launcher.has("wrapper") && isInstalled)) {
            facts.program = lines[0];
            facts.engine = loaded;
            return;
        }
        if (facts.wrongEngine.empty())
            facts.wrongEngine = fmt::format("{} {}", lines[0], mismatch);
    }
}

/// A batch job whose nodes are not counted gets as many as its largest launch fills.
int nodesOfBatchJob(const Settings& launcher)
{
    if (launcher.has("nodes") || !launcher.has("ranks-per-node") || !launcher.has("ranks"))
        return 0;
    const int most =
        std::ranges::max(transformed(launcher.list("ranks"), [](auto& ranks) { return std::stoi(ranks); }));
    return (most - 1) / launcher.integer("ranks-per-node") + 1;
}

} // namespace

int localCores()
{
    return static_cast<int>(coresOf(allowedCpus()).size());
}

SiteFacts findProgramsHere(const Settings& launcher)
{
    SiteFacts facts{.launcher = launcher.has("mpirun") ? launcher.text("mpirun") : "mpirun",
                    .program = "mpilens-engine",
                    .root = geteuid() == 0,
                    .cores = localCores(),
                    .inAllocation = !std::ranges::all_of(std::array{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"},
                                                         qEnvironmentVariableIsEmpty),
                    .allocatedNodes = allocatedNodes()};
    if (findProgram(facts.launcher).empty() &&
        (launcher.has("mpirun") || !facts.inAllocation || findProgram("srun").empty()))
        throw RunError("{} was not found, so nothing can be launched. Install Open MPI (on Debian: apt install "
                       "openmpi-bin), load an MPI module, or name the launcher with --mpirun.",
                       facts.launcher);
    if (launcher.has("placement")) {
        std::set<std::string> sockets;
        for (const int cpu : allowedCpus())
            sockets.insert(systemValue(cpuFolder(cpu) / "topology/physical_package_id"));
        facts.sockets = static_cast<int>(sockets.size());
    }
    for (const char* option : {"engine", "program"})
        if (launcher.has(option) && !launcher.has("wrapper"))
            facts.program = findProgram(launcher.text(option));
    requireProgram(facts, {}, launcher);
    return facts;
}

SiteFacts inspectSite(const Site& site, const Settings& launcher)
{
    const auto here =
        site == Site() && !launcher.has("slurm") ? std::optional(findProgramsHere(launcher)) : std::nullopt;
    const Settings answers = askSite(site, launcher);
    const auto number = [&](const char* key) { return QString::fromStdString(answers.text(key)).toInt(); };
    SiteFacts facts{.launcher = answers.text("launcher"),
                    .mpi = siteMpiOf(answers),
                    .mpiTools = answers.text("tools"),
                    .program = answers.text("program"),
                    .engineFolder = answers.text("folder"),
                    .setupVariables = answers.list("changed"),
                    .mcaParameters = joined(answers.list("mca"), "\n"),
                    .pml = answers.text("pml"),
                    .hasVariableList = answers.has("variable-list"),
                    .root = answers.text("user") == "0",
                    .cores = number("cores"),
                    .sockets = number("sockets"),
                    .inAllocation = answers.has("slurm") || answers.has("other"),
                    .allocatedNodes = number("nodes"),
                    .submits = launcher.has("slurm") && !answers.has("slurm"),
                    .slurm = {answers.list("pmi"), answers.has("pmi-variable"), answers.text("pmi-default"),
                              answers.text("pmi2"), number("cpus"),
                              answers.has("export") && answers.text("export") != "ALL"}};
    if (here) {
        // This process may be confined to some of the cores. A launcher is started by the name that the user knows.
        std::tie(facts.cores, facts.sockets, facts.allocatedNodes) =
            std::tie(here->cores, here->sockets, here->allocatedNodes);
        if (!findProgram(here->launcher).empty())
            facts.launcher = here->launcher;
    }
    if (facts.launcher.empty())
        throw RunError("{} was not found on {}. Save the host with a set-up line such as 'module load openmpi' "
                       "(mpilens host add --setup), or name the launcher with --mpirun.",
                       launcher.has("mpirun") ? launcher.text("mpirun") : "mpirun", site.name());
    if (facts.submits && !answers.has("sbatch"))
        throw RunError("sbatch was not found on {}. Name the cluster's login node with --ssh, or leave out --slurm.",
                       site.name());
    std::tie(facts.launcherKind, facts.version) = identifyLauncher(answers.text("version"));
    if (facts.version.empty())
        facts.version = "an unknown launcher";
    if (facts.submits)
        facts.allocatedNodes = nodesOfBatchJob(launcher);
    chooseEngine(facts, answers, launcher);
    // It may exist only inside the wrapper's container.
    if (facts.program.empty() && launcher.has("wrapper"))
        facts.program = launcher.text(launcher.has("program") ? "program" : "engine");
    return facts;
}

bool inspectsAlike(const Settings& one, const Settings& other)
{
    return restrictedTo(launchOptions(), one) == restrictedTo(launchOptions(), other);
}

void requireProgram(const SiteFacts& facts, const Site& site, const Settings& launcher)
{
    if (!facts.program.empty())
        return;
    for (const char* option : {"program", "engine"})
        if (launcher.has(option))
            throw RunError("the {} {} was not found on {}. Give --{} the path of an executable file there.", option,
                           launcher.text(option), site.name(), option);
    std::vector<std::string> command = {"mpilens", "host", "install",
                                        launcher.has("host") ? launcher.text("host") : site.destination};
    if (launcher.has("mpirun"))
        command.insert(command.end(), {"--mpirun", launcher.text("mpirun")});
    throw EngineMissing(
        facts.wrongEngine.empty()
            ? fmt::format("the engine, mpilens-engine {}, is not on {}.", MPILENS_VERSION, site.name())
            : fmt::format("there is no engine for this MPI library on {}: {}.", site.name(), facts.wrongEngine),
        "To put one there, add --install" + (command[3].empty() ? "." : ", or run: " + shellCommand(command)));
}

} // namespace mpilens
