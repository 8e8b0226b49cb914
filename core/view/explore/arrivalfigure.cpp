#include "core/view/explore/arrivalfigure.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace mpilens
{
namespace
{

constexpr std::size_t mostArrivalPanels = 6;

const std::vector<Point>& pointsOf(const PlottedSeries& shown)
{
    return shown.analysed->run.series[shown.key.series].points;
}

Panel arrivalPanel(const Arrivals& arrivals, const SeriesStyle& style)
{
    constexpr double halfHeight = 0.35;
    const std::size_t ranks = arrivals.arrivalSeconds.size();
    Panel panel{.y = {.range = Interval{-static_cast<double>(ranks), 0}}};
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        const Interval inCall{arrivals.arrivalSeconds[rank], arrivals.exitSeconds[rank]};
        panel.rows.push_back(fmt::format("rank {}{}", rank, std::cmp_equal(rank, arrivals.root) ? " (root)" : ""));
        panel.boxes.push_back({inCall,
                               {rowCentre(rank) - halfHeight, rowCentre(rank) + halfHeight},
                               style,
                               fmt::format("{}\nArrives at {}\nLeaves at {}", capitalised(panel.rows.back()),
                                           formatSeconds(inCall.low), formatSeconds(inCall.high))});
    }
    return panel;
}

} // namespace

std::vector<Bytes> sizesWithArrivals(std::span<const PlottedSeries> shown)
{
    std::set<Bytes> sizes;
    for (const PlottedSeries& one : shown)
        for (const Point& point : pointsOf(one))
            if (point.arrivals)
                sizes.insert(point.bytes);
    return {sizes.begin(), sizes.end()};
}

Figure arrivalFigure(std::span<const PlottedSeries> shown, Bytes bytes)
{
    Figure figure;
    std::string size;
    double lastExit = 0;
    std::optional<double> clockError;
    long calls = 0;
    long lateCalls = 0;
    std::size_t leftOut = 0;
    for (const PlottedSeries& one : shown) {
        const auto& points = pointsOf(one);
        const auto point = std::ranges::find(points, bytes, &Point::bytes);
        if (point == points.end() || !point->arrivals)
            continue;
        if (figure.panels.size() == mostArrivalPanels) {
            ++leftOut;
            continue;
        }
        figure.panels.push_back(arrivalPanel(*point->arrivals, one.style));
        figure.legend.push_back({one.label, one.style, Stroke::Solid});
        size = one.curve().series.hasSizes() ? " at " + formatBytes(bytes) : "";
        lastExit = std::max(lastExit, std::ranges::max(point->arrivals->exitSeconds));
        calls += point->arrivals->calls;
        lateCalls += point->arrivals->lateCalls;
        const auto& columns = one.curve().points[point - points.begin()].columns;
        if (const auto error = columns.find("clock_error_s"); error != columns.end())
            clockError = std::max(clockError.value_or(0), error->second);
    }
    if (figure.panels.empty())
        return {.note = "Arrivals are recorded at the end of a run with --start clock."};
    figure.x = {"Time from the first arrival", Quantity::Seconds, false, Interval{0, 1.03 * std::max(lastExit, 1e-9)}};
    figure.note =
        fmt::format("Arrival to exit in one typical call{}. {} of {} calls were late.", size, lateCalls, calls);
    if (clockError)
        figure.note += fmt::format(" Clock error: up to {}.", formatSeconds(*clockError));
    if (leftOut > 0)
        figure.note += fmt::format(" {} left out.", counted(leftOut, "further curve is", "further curves are"));
    return figure;
}

} // namespace mpilens
