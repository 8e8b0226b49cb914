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
    for (const PairFigure figure : {PairFigure::Bandwidth, PairFigure::Latency}) {
        const auto values = matrix.values(figure);
        const auto [least, most] = std::ranges::minmax(values);
        text += fmt::format(
            "\n{} at {}: median {}, from {} to {}\n", figure == PairFigure::Latency ? "Latency" : "Bandwidth",
            formatBytes(figure == PairFigure::Latency ? map.latencyBytes : map.bandwidthBytes),
            formatFigure(figure, median(values)), formatFigure(figure, least), formatFigure(figure, most));
        TextTable table;
        if (matrix.size() <= mostEndsListed) {
            table.push_back({""});
            for (int from = 0; from < matrix.size(); ++from) {
                table.front().push_back(map.names[from]);
                table.push_back({map.names[from]});
                for (int to = 0; to < matrix.size(); ++to)
                    table.back().push_back(
                        matrix.readings(from, to) > 0 ? formatFigure(figure, matrix.value(figure, from, to)) : "-");
            }
        } else {
            table.push_back({"slowest " + kind, "median"});
            const auto ends = matrix.slowestFirst(figure);
            for (const int end : std::span(ends).first(mostEndsListed))
                if (const auto middle = matrix.medianOf(figure, end))
                    table.push_back({map.names[end], formatFigure(figure, *middle)});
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

    std::string summary() const override
    {
        const PairMatrix matrix(m_map);
        std::vector<std::string> medians;
        for (const PairFigure figure : {PairFigure::Bandwidth, PairFigure::Latency})
            if (matrix.measuredPairs() > 0)
                medians.push_back(
                    fmt::format("median {} {}", nameOf(figure), formatFigure(figure, median(matrix.values(figure)))));
        return fmt::format("{} of {} pairs of {} {} measured{}{}", matrix.measuredPairs(), matrix.allPairs(),
                           matrix.size(), m_map.ofNodes ? "nodes" : "ranks", medians.empty() ? "" : "; ",
                           joined(medians, ", "));
    }

    std::vector<Picture> pictures(const PictureChoice& choice) const override
    {
        std::vector<Picture> all;
        for (const PairFigure figure : choice.values) {
            const auto map = std::make_shared<const HeatMap>(m_map, figure, choice.order);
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
