#include "core/result/environment.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

std::string formatCpuList(std::span<const int> cpus)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
        while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1)
            ++last;
        ranges.push_back(first == last ? std::to_string(cpus[first]) : fmt::format("{}-{}", cpus[first], cpus[last]));
    }
    return joined(ranges, ",");
}

std::vector<int> parseCpuList(std::string_view text)
{
    constexpr int cpuLimit = 8192; // The most that Linux can be built for.
    std::vector<int> cpus;
    for (const auto& range : split(text, ',')) {
        const auto ends = split(range, '-');
        const auto first = parseNumber(ends.front());
        const auto last = parseNumber(ends.back());
        if (!first || !last || *last >= cpuLimit || *first > *last || (!cpus.empty() && *first <= cpus.back()))
            return {};
        for (int cpu = static_cast<int>(*first); cpu <= *last; ++cpu)
            cpus.push_back(cpu);
    }
    return cpus;
}

std::vector<std::pair<std::string, std::string>> describe(const Environment& environment)
{
    std::vector<std::string> caches;
    caches.reserve(environment.caches.size());
    for (const Cache& cache : environment.caches)
        caches.push_back(fmt::format("L{} {}", cache.level, formatBytes(cache.bytes)));

    std::vector<std::pair<std::string, std::string>> facts = {
        {"Started", environment.started},
        {"MPI library", environment.mpi},
        {"Transports loaded", joined(environment.transports, ", ")},
        {"RDMA devices", joined(environment.fabrics, ", ")},
        {"Processor", environment.processor},
        {"Caches", joined(caches, ", ")},
        {"Kernel", environment.kernel},
        {"Engine", environment.engine}};
    if (environment.clockResolutionSeconds > 0)
        facts.emplace_back("Clock", fmt::format("resolution {}, overhead {} (subtracted)",
                                                formatSeconds(environment.clockResolutionSeconds),
                                                formatSeconds(environment.clockOverheadSeconds)));
    for (const Host& host : environment.hosts)
        facts.emplace_back("Host " + host.name, fmt::format("{} cores, {} CPUs", host.cores, host.cpus));
    for (std::size_t rank = 0; rank < environment.ranks.size(); ++rank) {
        const Placement& placement = environment.ranks[rank];
        facts.emplace_back(
            fmt::format("Rank {}", rank),
            fmt::format("{}, CPU {}", environment.hosts[placement.host].name, formatCpuList(placement.cpus)));
    }
    facts.insert(facts.end(), environment.variables.begin(), environment.variables.end());
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

} // namespace mpilens
