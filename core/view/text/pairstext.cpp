#include "core/view/text/pairstext.h"

#include "core/analysis/pairmatrix.h"
#include "core/analysis/statistics.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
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
        std::vector<std::vector<std::string>> table;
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

} // namespace mpilens
