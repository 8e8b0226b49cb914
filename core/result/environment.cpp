#include "core/result/environment.h"

#include "core/base/cpus.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

std::vector<EnvironmentFact> describe(const Environment& environment)
{
    const auto cacheText = [](const Cache& cache) {
        return fmt::format("L{} {}", cache.level, formatBytes(cache.bytes));
    };
    std::vector<EnvironmentFact> facts = {{"Started", environment.started, EnvironmentFact::OneLaunch},
                                          {"MPI library", environment.mpi},
                                          {"Transports loaded", joined(environment.transports, ", ")},
                                          {"RDMA devices", joined(environment.fabrics, ", ")},
                                          {"Processor", environment.processor},
                                          {"Caches", joined(environment.caches, ", ", cacheText)},
                                          {"Kernel", environment.kernel},
                                          {"Engine", environment.engine}};
    if (environment.clockResolutionSeconds > 0)
        facts.push_back(
            {"Clock",
             fmt::format("resolution {}, overhead {} (subtracted)", formatSeconds(environment.clockResolutionSeconds),
                         formatSeconds(environment.clockOverheadSeconds)),
             EnvironmentFact::OneLaunch});
    for (const Host& host : environment.hosts)
        facts.push_back(
            {"Host " + host.name, fmt::format("{} cores, {} CPUs", host.cores, host.cpus), EnvironmentFact::OneHost});
    for (std::size_t rank = 0; rank < environment.ranks.size(); ++rank) {
        const Placement& placement = environment.ranks[rank];
        facts.push_back(
            {fmt::format("Rank {}", rank),
             fmt::format("{}, CPU {}", environment.hosts[placement.host].name, formatCpuList(placement.cpus)),
             EnvironmentFact::OneRank});
    }
    for (const auto& [name, value] : environment.variables)
        facts.push_back({name, value});
    std::erase_if(facts, [](const EnvironmentFact& fact) { return fact.value.empty(); });
    return facts;
}

} // namespace mpilens
