#include "core/result/kinds/pairmap.h"

#include "core/base/checkedjson.h"
#include "core/base/text.h"
#include "core/result/recordparts.h"
#include "core/result/records.h"
#include "core/result/validation.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

namespace mpilens
{

bool isValid(const PairReading& reading, std::size_t ends)
{
    const auto isEnd = [&](int end) { return end >= 0 && std::cmp_less(end, ends); };
    // A matrix holds floats.
    const auto isValue = [](double value) { return value >= 1e-30 && value <= 1e30; };
    return isEnd(reading.from) && isEnd(reading.to) && reading.from != reading.to && isValue(reading.latencySeconds) &&
           isValue(reading.bytesPerSecond);
}

std::string record::pairMap(const PairMap& map)
{
    return shortLines({{"mpilens", PairMap::declarationRecord},
                       {"between", map.ofNodes ? "nodes" : "ranks"},
                       {"latency_bytes", map.latencyBytes},
                       {"bandwidth_bytes", map.bandwidthBytes},
                       {"names", map.names},
                       {"hosts", map.hosts}});
}

std::string record::pairs(std::span<const PairReading> readings)
{
    constexpr std::size_t pairsPerLine = 100;
    std::string lines;
    for (std::size_t first = 0; first < readings.size(); first += pairsPerLine) {
        const auto list = [&](auto field) {
            std::vector<double> values;
            for (const PairReading& one : readings.subspan(first, std::min(pairsPerLine, readings.size() - first)))
                values.push_back(one.*field);
            return fmt::format("[{:.5g}]", fmt::join(values, ","));
        };
        lines += fmt::format(R"({}"pairs","from":{},"to":{},"latency_s":{},"bandwidth_Bps":{}}})", recordPrefix,
                             list(&PairReading::from), list(&PairReading::to), list(&PairReading::latencySeconds),
                             list(&PairReading::bytesPerSecond));
        lines += '\n';
    }
    return lines;
}

std::optional<PairMap> PairMap::declaredBy(const CheckedJson& record)
{
    if (record.at("mpilens") != declarationRecord)
        return std::nullopt;
    PairMap map{.name = "pairs",
                .ofNodes = record.at("between") == "nodes",
                .names = record.at("names"),
                .hosts = record.at("hosts"),
                .latencyBytes = record.at("latency_bytes"),
                .bandwidthBytes = record.at("bandwidth_bytes")};
    requireValid(map.names.size() >= 2 && map.names.size() <= maxPairEnds && map.hosts.size() == map.names.size() &&
                 std::set(map.names.begin(), map.names.end()).size() == map.names.size());
    return map;
}

void PairMap::append(const CheckedJson& record, int /*launch*/)
{
    const std::vector<int> from = record.at("from");
    const std::vector<int> to = record.at("to");
    const std::vector<double> latencies = record.at("latency_s");
    const std::vector<double> bandwidths = record.at("bandwidth_Bps");
    requireValid(to.size() == from.size() && latencies.size() == from.size() && bandwidths.size() == from.size());
    std::vector<PairReading> added;
    for (std::size_t i = 0; i < from.size(); ++i) {
        added.push_back({from[i], to[i], latencies[i], bandwidths[i]});
        requireValid(isValid(added.back(), names.size()));
    }
    readings.insert(readings.end(), added.begin(), added.end());
}

void PairMap::exportTo(ExportSink& sink, ExportLayout layout) const
{
    const char* between = ofNodes ? "nodes" : "ranks";
    if (layout == ExportLayout::Json) {
        auto list = nlohmann::ordered_json::array();
        for (const PairReading& reading : readings)
            list.push_back({{"from", names[reading.from]},
                            {"to", names[reading.to]},
                            {"latency_s", reading.latencySeconds},
                            {"bandwidth_Bps", reading.bytesPerSecond}});
        sink.addJson("pair_maps", {{"name", name},
                                   {"between", between},
                                   {"names", names},
                                   {"hosts", hosts},
                                   {"latency_bytes", latencyBytes},
                                   {"bandwidth_bytes", bandwidthBytes},
                                   {"readings", std::move(list)}});
        return;
    }
    sink.addRow(pairsHeader, "");
    // A row for each pair, with the best values of its readings.
    const auto endsOf = [](const PairReading& reading) {
        return std::pair<int, int>(std::minmax(reading.from, reading.to));
    };
    auto sorted = readings;
    std::ranges::sort(sorted, {}, endsOf);
    for (std::span<const PairReading> rest = sorted; !rest.empty();) {
        const auto ends = endsOf(rest.front());
        const std::span same(rest.begin(),
                             std::ranges::find_if(rest, [&](const PairReading& one) { return endsOf(one) != ends; }));
        const auto [from, to] = ends;
        sink.addRow(pairsHeader,
                    fmt::format("{},{},{},{:.5g},{:.5g},{},{},{},{},{},{}", csvLabel(name), csvLabel(names[from]),
                                csvLabel(names[to]),
                                std::ranges::min(same, {}, &PairReading::latencySeconds).latencySeconds,
                                std::ranges::max(same, {}, &PairReading::bytesPerSecond).bytesPerSecond, latencyBytes,
                                bandwidthBytes, same.size(), between, hosts[from], hosts[to]));
        rest = rest.subspan(same.size());
    }
}

void PairMap::forEachText(const TextVisitor& visit)
{
    visit(name, TextKind::Other);
    for (std::string& end : names)
        visit(end, ofNodes ? TextKind::Host : TextKind::Other);
}

} // namespace mpilens
