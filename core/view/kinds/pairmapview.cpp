// Shows a map of pairs.
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/view/kinds/datasetview.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

std::string pairMapText(const PairMap& map)
{
    constexpr int mostEndsListed = 8;
    const PairMatrix matrix(map);
    const std::string kind = map.ofNodes ? "nodes" : "ranks";
    std::string text = fmt::format("{}: {} of {} pairs of {} {}, one way\n", map.name, matrix.measuredPairs(),
                                   matrix.allPairs(), matrix.size(), kind);
    if (matrix.measuredPairs() == 0)
        return text;
    for (const PairMetric metric : {PairMetric::Bandwidth, PairMetric::Latency}) {
        const auto values = matrix.values(metric);
        const auto [least, most] = std::ranges::minmax(values);
        text += fmt::format(
            "\n{} at {}: median {}, from {} to {}\n", metric == PairMetric::Latency ? "Latency" : "Bandwidth",
            formatBytes(metric == PairMetric::Latency ? map.latencyBytes : map.bandwidthBytes),
            formatMetric(metric, median(values)), formatMetric(metric, least), formatMetric(metric, most));
        TextTable table;
        if (matrix.size() <= mostEndsListed) {
            table.push_back({""});
            for (int from = 0; from < matrix.size(); ++from) {
                table.front().push_back(map.names[from]);
                table.push_back({map.names[from]});
                for (int to = 0; to < matrix.size(); ++to)
                    table.back().push_back(
                        matrix.readings(from, to) > 0 ? formatMetric(metric, matrix.value(metric, from, to)) : "-");
            }
        } else {
            table.push_back({"slowest " + kind, "median"});
            const auto ends = matrix.slowestFirst(metric);
            for (const int end : std::span(ends).first(mostEndsListed))
                if (const auto middle = matrix.medianOf(metric, end))
                    table.push_back({map.names[end], formatMetric(metric, *middle)});
        }
        text += alignedTable(table, 1);
    }
    return text;
}

class PairMapView : public DataSetView
{
public:
    explicit PairMapView(const PairMap& map) : m_map(map) {}

    std::string text() const override { return pairMapText(m_map); }

    TextTable table() const override
    {
        constexpr long mostPairsListed = 10'000;
        const PairMatrix matrix(m_map);
        if (matrix.measuredPairs() > mostPairsListed)
            return {{"There are too many pairs to list. Export the data to see them all."}};
        TextTable table = {{"from", "to", "latency", "bandwidth"}};
        for (int from = 0; from < matrix.size(); ++from)
            for (int to = from + 1; to < matrix.size(); ++to)
                if (matrix.readings(from, to) > 0)
                    table.push_back({m_map.names[from], m_map.names[to],
                                     formatSeconds(matrix.value(PairMetric::Latency, from, to)),
                                     formatBandwidth(matrix.value(PairMetric::Bandwidth, from, to))});
        return table;
    }

    std::string summary() const override
    {
        const PairMatrix matrix(m_map);
        std::vector<std::string> medians;
        for (const PairMetric metric : {PairMetric::Bandwidth, PairMetric::Latency})
            if (matrix.measuredPairs() > 0)
                medians.push_back(
                    fmt::format("median {} {}", nameOf(metric), formatMetric(metric, median(matrix.values(metric)))));
        return fmt::format("{} of {} pairs of {} {} measured{}{}", matrix.measuredPairs(), matrix.allPairs(),
                           matrix.size(), m_map.ofNodes ? "nodes" : "ranks", medians.empty() ? "" : "; ",
                           joined(medians, ", "));
    }

    std::vector<Picture> pictures(const PictureChoice& choice) const override
    {
        std::vector<Picture> all;
        for (const PairMetric metric : choice.values) {
            const auto map = std::make_shared<const HeatMap>(m_map, metric, choice.order);
            all.push_back({map, std::clamp(200 + 30 * map->size(), 260, 600), map->caption()});
        }
        return all;
    }

private:
    const PairMap& m_map;
};

} // namespace

std::unique_ptr<DataSetView> viewOfKind(const PairMap& data)
{
    return std::make_unique<PairMapView>(data);
}

} // namespace mpilens
