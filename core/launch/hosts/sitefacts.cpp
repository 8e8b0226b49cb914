#include "core/launch/hosts/sitefacts.h"

#include "core/base/cancellation.h"
#include "core/base/cpus.h"
#include "core/base/text.h"
#include "core/launch/hosts/shell.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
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

std::string launcherName(const Settings& launcher)
{
    return launcher.has("mpirun") ? launcher.text("mpirun") : "mpirun";
}

/// Reads what "--version" prints. A wrapper whose output is not recognised is treated as Open MPI 4.
void identifyLauncher(SiteFacts& facts, const std::string& output)
{
    const QString text = QString::fromStdString(output);
    const auto find = [&](const char* pattern) { return QRegularExpression(pattern).match(text).captured(1); };
    if (const QString open = find(R"(\((?:Open MPI|OpenRTE)\) (\d\S*))"); !open.isEmpty()) {
        facts.launcherKind = open.section('.', 0, 0).toInt() >= 5 ? LauncherKind::OpenMpi5 : LauncherKind::OpenMpi4;
        facts.version = "Open MPI " + open.toStdString();
    } else if (const QString hydra = find(R"((?:HYDRA build details:\s+Version:|Intel.R. MPI.*?Version)\s+(\S+))");
               !hydra.isEmpty()) {
        facts.launcherKind = LauncherKind::Mpich;
        facts.version = "Hydra " + hydra.toStdString();
    } else if (const QString slurm = find(R"(^slurm\S* (\d\S*))"); !slurm.isEmpty()) {
        facts.launcherKind = LauncherKind::Srun;
        facts.version = "Slurm " + slurm.toStdString();
    } else {
        facts.version = "an unknown launcher";
    }
}

/// It is cached, since every job of a survey asks. A program that takes over 30 s is ended.
std::string cachedOutput(const std::string& program, const char* flag)
{
    thread_local std::map<std::string, std::string> answers;
    if (answers.contains(program + flag))
        return answers.at(program + flag);
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(QString::fromStdString(program), {flag});
    const QDeadlineTimer deadline(30'000);
    while (!process.waitForFinished(100) && process.state() != QProcess::NotRunning)
        if (deadline.hasExpired() || currentStopToken.stop_requested())
            process.kill();
    throwIfCancelled();
    return answers.emplace(program + flag, process.readAll().toStdString()).first->second;
}

std::string inspectionScript(const Site& site, const Settings& launcher)
{
    const std::string named = launcher.text(launcher.has("program") ? "program" : "engine");
    const std::string ours = site.destination.empty() ? shellWord(besideProgram("mpilens-engine")) : "";
    return fmt::format(R"sh(launcher=$(type -P -- {0})
version=$("$launcher" --version 2>&1 </dev/null | head -n 2 | tr '\n' ' ')
key=$(echo "$launcher $version $(uname -m)" | cksum)
folder=${{XDG_DATA_HOME:-$HOME/.local/share}}/mpilens/engines/{1}-${{key%% *}}
program=$(type -P -- {2})
[ -n {2} ] || for engine in "$(type -P mpilens-engine)" "$folder/mpilens-engine" {3}; do
    [ "$("$engine" --version 2>/dev/null)" = "mpilens-engine {1}" ] && program=$engine && break
done
kinds() {{ cat /sys/devices/system/cpu/cpu[0-9]*/topology/"$1" | sort -u | wc -l; }}
case $version in slurm*) "$launcher" --mpi=list 2>&1 | grep -q pmix && echo pmix=yes ;; esac
printf '%s\n' "launcher=$launcher" "version=$version" "folder=$folder" "program=$program" "user=$(id -u)" \
    "cores=$(kinds thread_siblings_list)" "sockets=$(kinds physical_package_id)" "sbatch=$(type -P sbatch)" \
    "slurm=$SLURM_JOB_ID" "other=$PBS_JOBID$LSB_JOBID"
)sh",
                       shellPath(launcherName(launcher)), MPILENS_VERSION, shellPath(named), ours);
}

} // namespace

int localCores()
{
    return static_cast<int>(coresOf(allowedCpus()).size());
}

SiteFacts findProgramsHere(const Settings& launcher)
{
    SiteFacts facts{.launcher = launcherName(launcher),
                    .root = geteuid() == 0,
                    .cores = localCores(),
                    .inAllocation = !std::ranges::all_of(std::array{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"},
                                                         qEnvironmentVariableIsEmpty)};
    if (findProgram(facts.launcher).empty())
        throw RunError("{} was not found, so nothing can be launched. Install Open MPI (on Debian: apt install "
                       "openmpi-bin), load its module, or name the launcher with --mpirun.",
                       facts.launcher);
    if (launcher.has("placement")) {
        std::set<std::string> sockets;
        for (const int cpu : allowedCpus())
            sockets.insert(systemValue(cpuFolder(cpu) / "topology/physical_package_id"));
        facts.sockets = static_cast<int>(sockets.size());
    }

    const std::string beside = besideProgram("mpilens-engine");
    std::string name = findProgram(beside).empty() ? "mpilens-engine" : beside;
    for (const char* option : {"engine", "program"})
        if (launcher.has(option))
            name = launcher.text(option);
    facts.program = findProgram(name);
    if (facts.program.empty() && !launcher.has("program"))
        throw RunError("the engine {} was not found. Install it beside mpilens, or name it with --engine.", name);
    requireProgram(facts, {}, launcher);
    return facts;
}

SiteFacts inspectHere(const Settings& launcher)
{
    SiteFacts facts = findProgramsHere(launcher);
    const std::string path = findProgram(facts.launcher);
    identifyLauncher(facts, cachedOutput(path, "--version"));
    facts.pmix =
        facts.launcherKind == LauncherKind::Srun && cachedOutput(path, "--mpi=list").find("pmix") != std::string::npos;
    return facts;
}

SiteFacts inspectSite(const Site& site, const Settings& launcher)
{
    std::map<std::string, std::string> answers;
    for (const auto& line : split(runScript(site, inspectionScript(site, launcher)).out, '\n'))
        if (const auto equals = line.find('='); equals != std::string::npos)
            answers[line.substr(0, equals)] = line.substr(equals + 1);
    SiteFacts facts{.launcher = answers["launcher"],
                    .program = answers["program"],
                    .engineFolder = answers["folder"],
                    .root = answers["user"] == "0",
                    .cores = QString::fromStdString(answers["cores"]).toInt(),
                    .sockets = QString::fromStdString(answers["sockets"]).toInt(),
                    .inAllocation = !answers["slurm"].empty() || !answers["other"].empty(),
                    .submits = launcher.has("slurm") && answers["slurm"].empty(),
                    .pmix = answers.contains("pmix")};
    if (facts.launcher.empty())
        throw RunError("{} was not found on {}. Save the host with a set-up line such as 'module load openmpi' "
                       "(mpilens host add --setup), or name the launcher with --mpirun.",
                       launcherName(launcher), site.name());
    if (facts.submits && answers["sbatch"].empty())
        throw RunError("sbatch was not found on {}. Name the cluster's login node with --ssh, or leave out --slurm.",
                       site.name());
    identifyLauncher(facts, answers["version"]);
    return facts;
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
    throw EngineMissing("the engine, mpilens-engine {}, is not on {}. Put it there with: {}", MPILENS_VERSION,
                        site.name(), shellCommand(command));
}

SiteFacts connectAndInspect(const Site& site, const Settings& launcher)
{
    connectTo(site);
    SiteFacts facts = inspectSite(site, launcher);
    requireProgram(facts, site, launcher);
    return facts;
}

} // namespace mpilens
