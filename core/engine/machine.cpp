#include "core/engine/machine.h"

#include "core/base/cpus.h"
#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/base/variables.h"
#include "core/engine/survey/hardware.h"
#include "core/engine/survey/library.h"
#include "core/engine/survey/routeprobe.h"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <set>

namespace mpilens
{
namespace
{

/// Collective. Fills in the hosts and the ranks on rank 0.
void addPlacements(const World& world, Environment& environment)
{
    const auto mask = allowedCpus();
    const auto online = onlineCpus();
    std::string own = fmt::format("{}\n{}\n{}\n{}\n{}", hostName(), online.size(), coresOf(online).size(),
                                  formatCpuList(mask), formatCpuList(coresOf(mask)));
    for (const auto& [level, domain] : domainsHolding(mask))
        own += fmt::format("\n{}\n{}", level, domain);
    std::map<std::string, int> indexOfHost;
    for (const auto& text : world.gather(own)) {
        const auto fields = split(text, '\n');
        const auto [host, isNew] = indexOfHost.try_emplace(fields[0], environment.hosts.size());
        if (isNew)
            environment.hosts.push_back({fields[0], std::stoi(fields[1]), std::stoi(fields[2])});
        environment.ranks.push_back({host->second, parseCpuList(fields[3]), parseCpuList(fields[4])});
        for (std::size_t field = 5; field + 1 < fields.size(); field += 2)
            environment.ranks.back().domains[fields[field]] = std::stoi(fields[field + 1]);
    }
}

/// Collective. A variable counts as the run's only if every rank has rank 0's value.
void addVariables(const World& world, Environment& environment)
{
    environment.variables = tuningVariables();
    std::set<std::string> own;
    for (const auto& [name, value] : environment.variables)
        own.insert(fmt::format("{}={}", name, std::hash<std::string>()(value)));
    std::string first = joined(std::vector(own.begin(), own.end()), "\n");
    world.broadcast(first);
    const auto lines = split(first, '\n');
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(own, std::set(lines.begin(), lines.end()), std::back_inserter(differing));
    std::set<std::string> names;
    for (const std::string& text : world.gather(joined(differing, "\n")))
        for (const std::string& line : split(text, '\n'))
            names.insert(nameOfSetting(line));
    names.erase("");
    for (const std::string& name : names)
        environment.variables.erase(name);
    environment.unequalVariables.assign(names.begin(), names.end());
}

/// Collective. Each route is tried with the lowest rank that is on it.
void addRoutes(const World& world, Environment& environment)
{
    for (const bool sameNode : {true, false}) {
        int peer = 0;
        for (int rank = static_cast<int>(environment.ranks.size()) - 1; rank > 0; --rank)
            peer = (environment.ranks[rank].host == 0) == sameNode ? rank : peer;
        peer = static_cast<int>(world.maxima({static_cast<double>(peer)}).front());
        if (peer > 0)
            (sameNode ? environment.withinNode : environment.betweenNodes) = probeRoute(world, peer, sameNode);
    }
}

/// Collective. This happens where a node lacks the modules that the first has loaded.
void refuseMixedLibraries(const World& world, const Environment& environment)
{
    std::string first = environment.mpiName();
    world.broadcast(first);
    world.refuseIfAny(first == environment.mpiName()
                          ? ""
                          : fmt::format("rank 0 has loaded {}, but rank {} on {} has loaded {}. Make the same MPI "
                                        "library available on all nodes, such as with --env LD_LIBRARY_PATH.",
                                        first, world.rank(), hostName(), environment.mpiName()));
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
    Environment environment{.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                            .engine = MPILENS_VERSION,
                            .mpi = libraryVersion(),
                            .library = libraryPath(),
                            .layer = messagingLayer(),
                            .processor = processorName(),
                            .kernel = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
                            .caches = cachesOf(mask.empty() ? 0 : mask.front()),
                            .transports = loadedTransports(),
                            .fabrics = activeFabrics(),
                            .allocatedNodes = allocatedNodes(),
                            .clockResolutionSeconds = clock.resolutionSeconds,
                            .clockOverheadSeconds = clock.overheadSeconds};
    refuseMixedLibraries(world, environment);
    addPlacements(world, environment);
    addVariables(world, environment);
    addRoutes(world, environment);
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
                           "library's mpirun. Under srun, choose another type from 'srun --mpi=list' with --pmi.",
                           value, Environment{.mpi = libraryVersion()}.mpiName());
    }
}

} // namespace mpilens
