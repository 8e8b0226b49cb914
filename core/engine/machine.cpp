#include "core/engine/machine.h"

#include "core/base/cpus.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/chrono.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;

std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(folder, absent), fs::directory_iterator{});
    std::ranges::sort(entries);
    return entries;
}

std::string libraryVersion()
{
    std::vector<char> version(MPI_MAX_LIBRARY_VERSION_STRING + 1);
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    return split(version.data(), '\n').front();
}

std::vector<Cache> cachesOf(int cpu)
{
    std::vector<Cache> caches;
    for (const auto& entry : entriesOf(cpuFolder(cpu) / "cache")) {
        const auto level = parseNumber(systemValue(entry / "level"));
        const auto bytes = parseBytes(systemValue(entry / "size"));
        if (level && bytes && systemValue(entry / "type") != "Instruction")
            caches.push_back({static_cast<int>(*level), *bytes});
    }
    return caches;
}

/// Open MPI unloads the components that it did not select, so those still mapped are the ones in use or in reserve.
std::vector<std::string> loadedTransports()
{
    std::set<std::string> transports;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        const std::string file = fs::path(line).stem();
        for (const std::string framework : {"pml", "btl", "mtl"})
            if (file.starts_with("mca_" + framework + "_"))
                transports.insert(framework + "/" + file.substr(8));
    }
    return {transports.begin(), transports.end()};
}

std::vector<std::string> activeFabrics()
{
    std::vector<std::string> fabrics;
    for (const auto& device : entriesOf("/sys/class/infiniband"))
        for (const auto& port : entriesOf(device / "ports"))
            if (systemValue(port / "state").ends_with("ACTIVE"))
                fabrics.push_back(fmt::format("{} {}", device.filename().string(), systemValue(port / "rate")));
    return fabrics;
}

/// What tunes MPI. The launcher's own plumbing is left out: it differs in every launch, and holds job keys.
std::map<std::string, std::string> mpiVariables()
{
    static const std::vector<std::string> wanted = {"OMPI_MCA_",  "UCX_", "FI_",   "I_MPI_", "MPICH_",
                                                    "MPIR_CVAR_", "MV2_", "PSM2_", "HCOLL_"};
    static const std::vector<std::string> plumbing = {"OMPI_MCA_orte_",
                                                      "OMPI_MCA_ess",
                                                      "OMPI_MCA_pmix",
                                                      "OMPI_MCA_initial_wdir",
                                                      "OMPI_MCA_shmem_RUNTIME",
                                                      "OMPI_MCA_plm",
                                                      "OMPI_MCA_num_procs",
                                                      "OMPI_MCA_cpu_type",
                                                      "OMPI_MCA_oob_tcp_keepalive",
                                                      "OMPI_MCA_PREFIXES",
                                                      "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"};
    std::map<std::string, std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        const std::string name = text.substr(0, text.find('='));
        const auto begins = [&](const std::string& prefix) { return name.starts_with(prefix); };
        const bool secret = name.find("KEY") != std::string::npos || name.find("TOKEN") != std::string::npos;
        if (std::ranges::any_of(wanted, begins) && std::ranges::none_of(plumbing, begins) && !secret)
            variables[name] = text.substr(std::min(name.size() + 1, text.size()));
    }
    return variables;
}

/// The kernel's estimate, or the tightest limit of this process's control groups, which is how batch systems cap a job.
Bytes freeMemory()
{
    Bytes free = parseBytes(systemValue("/proc/meminfo", "MemAvailable")).value_or(std::numeric_limits<Bytes>::max());
    for (fs::path group = systemValue("/proc/self/cgroup", "0::");; group = group.parent_path()) {
        free = std::min(
            free, parseBytes(systemValue("/sys/fs/cgroup" / group.relative_path() / "memory.max")).value_or(free));
        if (!group.has_relative_path())
            return free;
    }
}

} // namespace

std::string hostName()
{
    std::array<char, MPI_MAX_PROCESSOR_NAME + 1> name{};
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    return name.data();
}

Environment surveyEnvironment(const World& world, const Clock& clock)
{
    utsname system{};
    uname(&system);
    const auto mask = allowedCpus();
    const auto online = onlineCpus();
    Environment environment{.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                            .engine = MPILENS_VERSION,
                            .mpi = libraryVersion(),
                            .processor = systemValue("/proc/cpuinfo", "model name"),
                            .kernel = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
                            .caches = cachesOf(mask.empty() ? 0 : mask.front()),
                            .transports = loadedTransports(),
                            .fabrics = activeFabrics(),
                            .variables = mpiVariables(),
                            .clockResolutionSeconds = clock.resolutionSeconds,
                            .clockOverheadSeconds = clock.overheadSeconds};

    std::map<std::string, int> indexOfHost;
    for (const auto& text :
         world.gather(fmt::format("{}\n{}\n{}\n{}\n{}", hostName(), online.size(), coresOf(online).size(),
                                  formatCpuList(mask), formatCpuList(coresOf(mask))))) {
        const auto fields = split(text, '\n');
        const auto [host, isNew] = indexOfHost.try_emplace(fields[0], environment.hosts.size());
        if (isNew)
            environment.hosts.push_back({fields[0], std::stoi(fields[1]), std::stoi(fields[2])});
        environment.ranks.push_back({host->second, parseCpuList(fields[3]), parseCpuList(fields[4])});
    }
    return environment;
}

void requireMemory(const World& world, Bytes neededByThisRank, int launches, std::string_view advice)
{
    std::map<std::string, double> neededByHost;
    std::string refusal;
    for (const auto& text : world.gather(fmt::format("{}\n{}\n{}", hostName(), neededByThisRank, freeMemory()))) {
        const auto fields = split(text, '\n');
        const double needed = neededByHost[fields[0]] += launches * std::stod(fields[1]);
        if (needed > std::stod(fields[2]))
            refusal = fmt::format("the buffers{} need {} of memory on {}, which has {} free. {}",
                                  launches > 1 ? fmt::format(" of {} launches", launches) : "",
                                  formatRoughBytes(needed), fields[0], formatRoughBytes(std::stod(fields[2])), advice);
    }
    world.refuseIfAny(refusal);
}

void refuseSingleton(const World& world)
{
    for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        const char* value = std::getenv(name);
        if (world.size() == 1 && value != nullptr && parseNumber(value) > 1)
            throw RunError("the launcher started {0} separate one-rank jobs in place of one job of {0} ranks, so it "
                           "does not belong to the MPI library that the engine was built with ({1}). Use that "
                           "library's mpirun, or srun --mpi=pmix.",
                           value, split(libraryVersion(), ',').front());
    }
}

} // namespace mpilens
