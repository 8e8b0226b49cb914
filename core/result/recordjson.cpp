#include "core/result/recordjson.h"

#include "core/base/cpus.h"

namespace mpilens
{

// A word from a later release reads as the first.
NLOHMANN_JSON_SERIALIZE_ENUM(Route::Transport, {{Route::Unknown, "unknown"},
                                                {Route::SharedMemory, "shared-memory"},
                                                {Route::Tcp, "tcp"},
                                                {Route::PartlyTcp, "partly-tcp"},
                                                {Route::Rdma, "rdma"},
                                                {Route::NotTcp, "not-tcp"}})

namespace
{

Route routeFrom(const CheckedJson& json)
{
    return json.empty() ? Route() : Route{json.at("transport"), json.value("interface", "")};
}

RecordJson routeJson(const Route& route)
{
    if (route.transport == Route::Untried)
        return RecordJson::object();
    return {{"transport", route.transport}, {"interface", route.interface}};
}

} // namespace

Environment environmentFrom(const CheckedJson& json)
{
    Environment environment{.started = json.value("started", ""),
                            .engine = json.value("engine", ""),
                            .mpi = json.value("mpi", ""),
                            .library = json.value("library", ""),
                            .layer = json.value("layer", ""),
                            .processor = json.value("processor", ""),
                            .kernel = json.value("kernel", ""),
                            .transports = json.value("transports", std::vector<std::string>()),
                            .fabrics = json.value("fabrics", std::vector<std::string>()),
                            .withinNode = routeFrom(member(json, "within_node")),
                            .betweenNodes = routeFrom(member(json, "between_nodes")),
                            .variables = member(json, "variables"),
                            .unequalVariables = json.value("unequal_variables", std::vector<std::string>()),
                            .allocatedNodes = json.value("allocated_nodes", 0),
                            .clockResolutionSeconds = json.value("clock_resolution_s", 0.0),
                            .clockOverheadSeconds = json.value("clock_overhead_s", 0.0)};
    std::map<std::string, int> hostByName;
    for (const auto& host : member(json, "hosts")) {
        hostByName[host.at("name")] = static_cast<int>(environment.hosts.size());
        environment.hosts.push_back({host.at("name"), host.value("cpus", 0), host.value("cores", 0)});
    }
    // The ranks name their hosts, whose list may have been lost with a part.
    for (const auto& rank : member(json, json.contains("hosts") ? "ranks" : "hosts"))
        environment.ranks.push_back({hostByName.at(rank.at("host")), parseCpuList(rank.value("cpus", "")),
                                     parseCpuList(rank.value("cores", "")), member(rank, "domains")});
    for (const auto& cache : member(json, "caches"))
        environment.caches.push_back({cache.at("level"), cache.at("bytes")});
    return environment;
}

RecordJson environmentJson(const Environment& environment)
{
    auto hosts = RecordJson::array();
    for (const Host& host : environment.hosts)
        hosts.push_back({{"name", host.name}, {"cpus", host.cpus}, {"cores", host.cores}});
    auto ranks = RecordJson::array();
    for (const Placement& rank : environment.ranks)
        ranks.push_back({{"host", environment.hosts[rank.host].name},
                         {"cpus", formatCpuList(rank.cpus)},
                         {"cores", formatCpuList(rank.cores)},
                         {"domains", rank.domains}});
    auto caches = RecordJson::array();
    for (const Cache& cache : environment.caches)
        caches.push_back({{"level", cache.level}, {"bytes", cache.bytes}});
    return {{"started", environment.started},
            {"engine", environment.engine},
            {"mpi", environment.mpi},
            {"library", environment.library},
            {"layer", environment.layer},
            {"processor", environment.processor},
            {"kernel", environment.kernel},
            {"hosts", hosts},
            {"ranks", ranks},
            {"caches", caches},
            {"transports", environment.transports},
            {"fabrics", environment.fabrics},
            {"within_node", routeJson(environment.withinNode)},
            {"between_nodes", routeJson(environment.betweenNodes)},
            {"variables", environment.variables},
            {"unequal_variables", environment.unequalVariables},
            {"allocated_nodes", environment.allocatedNodes},
            {"clock_resolution_s", environment.clockResolutionSeconds},
            {"clock_overhead_s", environment.clockOverheadSeconds}};
}

} // namespace mpilens
