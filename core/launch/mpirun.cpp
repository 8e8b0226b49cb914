#include "core/launch/mpirun.h"

#include "core/result/cpus.h"
#include "core/result/error.h"
#include "core/result/text.h"

#include <QDir>
#include <QStandardPaths>

#include <unistd.h>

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

std::string launcherProgram(const Settings& launcher)
{
    const std::string name = launcher.has("mpirun") ? launcher.text("mpirun") : "mpirun";
    if (findProgram(name).empty())
        throw RunError("{} was not found, so nothing can be launched. Install Open MPI (on Debian: apt install "
                       "openmpi-bin), load its module, or name the launcher with --mpirun.",
                       name);
    return name;
}

std::string engineProgram(const Settings& launcher)
{
    const std::string beside = std::filesystem::read_symlink("/proc/self/exe").replace_filename("mpilens-engine");
    const std::string name = launcher.has("engine")        ? launcher.text("engine")
                             : findProgram(beside).empty() ? "mpilens-engine"
                                                           : beside;
    std::string path = findProgram(name);
    if (path.empty())
        throw RunError("the engine {} was not found. Install it beside mpilens, or name it with --engine.", name);
    return path;
}

/// mpirun gives a named host one slot unless told otherwise.
std::string hostList(const PlannedLaunch& launch)
{
    auto hosts = split(launch.launcher.text("nodes"), ',');
    const auto slotsEach = (launch.ranks + hosts.size() - 1) / hosts.size();
    for (auto& host : hosts) {
        if (host.empty() || host.front() == '-' ||
            host.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_") !=
                std::string::npos)
            throw InputError("--nodes: '{}' is not a host name. Give names separated by commas.", host);
        host += fmt::format(":{}", slotsEach);
    }
    return joined(hosts, ",");
}

} // namespace

int localCores()
{
    return static_cast<int>(coresOf(allowedCpus()).size());
}

bool overfillsThisMachine(const PlannedLaunch& launch)
{
    // Inside a batch job, mpirun has the whole allocation.
    const bool local = !launch.launcher.has("nodes") && qEnvironmentVariableIsEmpty("SLURM_JOB_ID") &&
                       qEnvironmentVariableIsEmpty("PBS_JOBID") && qEnvironmentVariableIsEmpty("LSB_JOBID");
    return local && launch.ranks > localCores();
}

std::vector<std::string> mpirunCommand(const PlannedLaunch& launch)
{
    const Settings& launcher = launch.launcher;
    const bool overfull = overfillsThisMachine(launch);
    if (overfull && !launcher.has("oversubscribe"))
        throw TooFewCores("{} ranks need {} cores, and this machine has {}. {} --oversubscribe to let ranks share a "
                          "core; the times then measure the scheduler too, and are marked so.",
                          launch.ranks, launch.ranks, localCores(),
                          localCores() > 1 ? "Use fewer ranks, or add" : "Add");

    std::vector<std::string> words = {launcherProgram(launcher), "-np", std::to_string(launch.ranks)};
    const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
    if (geteuid() == 0)
        add({"--allow-run-as-root"});
    if (launcher.has("nodes"))
        add({"--host", hostList(launch)});
    std::string binding = launcher.has("bind-to") ? launcher.text("bind-to") : overfull ? "none" : "core";
    if (launcher.has("oversubscribe")) {
        add({"--oversubscribe"});
        binding += binding == "none" ? "" : ":overload-allowed";
    }
    add({"--map-by",
         launcher.has("map-by")  ? launcher.text("map-by")
         : launcher.has("nodes") ? "node"
                                 : "core",
         "--bind-to", binding});

    // Open MPI yields by itself only if it sees the shortage, which it does not under taskset.
    if (overfull && launcher.text("mca").find("mpi_yield_when_idle") == std::string::npos)
        add({"--mca", "mpi_yield_when_idle", "1"});
    for (const auto& setting : launcher.list("mca"))
        add({"--mca", setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1)});

    add({engineProgram(launcher), launch.benchmark});
    std::ranges::copy(toArguments(engineOptions(benchmarkNamed(launch.benchmark)), launch.engine),
                      std::back_inserter(words));
    return words;
}

} // namespace mpilens
