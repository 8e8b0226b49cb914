#include "core/result/environment.h"

#include "core/base/cpus.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

std::string Route::text() const
{
    // In the order of Transport.
    constexpr std::array names = {
        "", "unknown", "shared memory", "TCP", "partly TCP", "RDMA", "shared memory or RDMA, not TCP"};
    return names.at(transport) + (interface.empty() ? "" : " over " + interface);
}

std::string Environment::mpiName() const
{
    // MPICH and its relatives write "MPICH Version:\t4.0.2", and Cray "MPI VERSION    : CRAY MPICH version 8.1".
    auto words = split(replaced(mpi.substr(0, std::min(mpi.find(','), mpi.find(" for Linux"))), "\t", " "), ' ');
    if (words.size() > 3 && words[0] == "MPI" && words[1] == "VERSION")
        words.erase(words.begin());
    std::erase_if(words, [](const std::string& word) {
        return word.empty() || word == ":" || lowerCase(word) == "version" || lowerCase(word) == "version:";
    });
    return joined(words, " ");
}

std::string Environment::transportText() const
{
    const Route& route = betweenNodes.transport == Route::Untried ? withinNode : betweenNodes;
    return route.transport == Route::Unknown ? "an unknown transport" : route.text();
}

std::string Environment::mpiAndTransport() const
{
    return mpiName() + (mpi.empty() || transportText().empty() ? "" : " through " + transportText());
}

std::vector<EnvironmentFact> describe(const Environment& environment)
{
    const auto cacheText = [](const Cache& cache) {
        return fmt::format("L{} {}", cache.level, formatBytes(cache.bytes));
    };
    std::vector<EnvironmentFact> facts = {{"Started", environment.started, EnvironmentFact::OneLaunch},
                                          {"MPI library", environment.mpi},
                                          {"MPI library file", environment.library},
                                          {"Transport in a node", environment.withinNode.text()},
                                          {"Transport between nodes", environment.betweenNodes.text()},
                                          {"Messaging layer", environment.layer},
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
        facts.push_back({"Host " + host.name,
                         host.cpus > 0 ? fmt::format("{} cores, {} CPUs", host.cores, host.cpus) : "",
                         EnvironmentFact::OneHost});
    for (std::size_t rank = 0; rank < environment.ranks.size(); ++rank) {
        const Placement& placement = environment.ranks[rank];
        facts.push_back({fmt::format("Rank {}", rank),
                         environment.hosts[placement.host].name +
                             (placement.cpus.empty() ? "" : ", CPU " + formatCpuList(placement.cpus)),
                         EnvironmentFact::OneRank});
    }
    for (const auto& [name, value] : environment.variables)
        facts.push_back({name, value});
    for (const std::string& name : environment.unequalVariables)
        facts.push_back({name, "(not the same on all ranks)"});
    if (environment.allocatedNodes > 0)
        facts.push_back({"Nodes in the batch job", std::to_string(environment.allocatedNodes)});
    std::erase_if(facts, [](const EnvironmentFact& fact) { return fact.value.empty(); });
    return facts;
}

} // namespace mpilens
