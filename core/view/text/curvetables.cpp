#include "core/view/text/curvetables.h"

#include "core/analysis/kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace mpilens
{
namespace
{

std::string columnCell(ColumnUnit unit, double value)
{
    switch (unit) {
    case ColumnUnit::BytesPerSecond:
        return formatBandwidth(value);
    case ColumnUnit::PerSecond:
        return formatRate(value);
    case ColumnUnit::Seconds:
        return formatSeconds(value);
    default:
        return value == std::floor(value) && unit == ColumnUnit::Number ? fmt::format("{:.15g}", value)
                                                                        : formatDigits(value);
    }
}

std::string columnHeading(const SeriesColumn& column)
{
    std::string name = column.name;
    if (column.unit != ColumnUnit::Share && name.ends_with(suffixOf(column.unit)))
        name.erase(name.size() - suffixOf(column.unit).size());
    std::ranges::replace(name, '_', ' ');
    return name;
}

TextTable ioTable(std::span<const IoSummary> summaries, const std::string& title,
                  const std::function<std::string(const RateSummary&)>& cell)
{
    if (summaries.empty())
        return {};
    TextTable table = {{title}};
    std::set<int> edges;
    for (const IoSummary& summary : summaries) {
        table.front().push_back(summary.name);
        for (const auto& entry : summary.byEdge)
            edges.insert(entry.first);
    }
    for (const int edge : edges) {
        auto& row = table.emplace_back(1, fmt::format("L = {}", edge));
        for (const IoSummary& summary : summaries)
            row.push_back(summary.byEdge.contains(edge) ? cell(summary.byEdge.at(edge)) : "-");
    }
    if (*edges.rbegin() >= largeEdge) {
        auto& row = table.emplace_back(1, fmt::format("average, L ≥ {}", largeEdge));
        for (const IoSummary& summary : summaries)
            row.push_back(summary.large ? cell(*summary.large) : "-");
    }
    return table;
}

} // namespace

TextTable pointTable(const Curve& curve, bool withStops)
{
    TextTable table(curve.points.size() + 1);
    const auto addColumn = [&](const std::string& heading, const std::function<std::string(const Summary&)>& cell) {
        if (std::ranges::all_of(curve.points, [&](const Summary& point) { return cell(point).empty(); }))
            return;
        table.front().push_back(heading);
        for (std::size_t i = 0; i < curve.points.size(); ++i) {
            const std::string text = cell(curve.points[i]);
            table[i + 1].push_back(text.empty() ? "-" : text);
        }
    };
    const auto addTime = [&](const std::string& heading, std::optional<double> Summary::* time) {
        addColumn(heading,
                  [&](const Summary& p) { return p.*time && p.samples != 1 ? formatSeconds(*(p.*time)) : ""; });
    };
    const bool ofSamples =
        std::ranges::all_of(curve.points, [](const Summary& p) { return p.samples > 1 && p.time == p.median; });
    addColumn("size", [&](const Summary& p) { return curve.series.hasSizes() ? formatBytes(p.bytes) : ""; });
    addColumn(ofSamples ? "median" : "time", [](const Summary& p) { return p.time ? formatSeconds(*p.time) : ""; });
    addColumn("95% interval", [](const Summary& p) {
        return p.interval ? formatSeconds(p.interval->low) + " to " + formatSeconds(p.interval->high) : "";
    });
    addTime("minimum", &Summary::minimum);
    addTime("mean", &Summary::mean);
    addTime("maximum", &Summary::maximum);
    addColumn("bandwidth", [](const Summary& p) { return p.bandwidth ? formatBandwidth(*p.bandwidth) : ""; });
    if (curve.series.traits.span == Span::PerMessage)
        addColumn("message rate", [&](const Summary& p) {
            const auto rate = curve.rateBy(p, Statistic::Median);
            return rate ? formatRate(*rate) : "";
        });

    auto columns = curve.series.columns;
    std::ranges::sort(columns, {}, &SeriesColumn::name);
    std::erase_if(columns, [](const SeriesColumn& column) { return column.name == "pass"; });
    std::set<std::string> notes;
    for (const Summary& point : curve.points)
        for (const auto& note : point.notes)
            notes.insert(note.first);
    if (!withStops)
        notes.erase("stop");
    for (const SeriesColumn& column : columns)
        addColumn(columnHeading(column), [&](const Summary& p) {
            return p.columns.contains(column.name) ? columnCell(column.unit, p.columns.at(column.name)) : "";
        });
    addColumn("samples", [](const Summary& p) { return p.samples > 0 ? std::to_string(p.samples) : ""; });
    for (const auto& name : notes)
        addColumn(name, [&](const Summary& p) { return p.notes.contains(name) ? p.notes.at(name) : ""; });
    return table;
}

TextTable ioRateTable(std::span<const IoSummary> summaries)
{
    return ioTable(summaries, "mean ± deviation", [](const RateSummary& rate) {
        const double unit = rate.mean >= 1e10 ? 1e9 : 1e6;
        return fmt::format("{:.1f}{} {}", rate.mean / unit,
                           rate.deviation ? fmt::format(" ± {:.1f}", *rate.deviation / unit) : "",
                           unit == 1e9 ? "GB/s" : "MB/s");
    });
}

TextTable ioRobustnessTable(std::span<const IoSummary> summaries)
{
    return ioTable(summaries, "robustness", [](const RateSummary& rate) {
        return rate.robustness() ? fmt::format("{:.1f}%", 100 * *rate.robustness()) : "-";
    });
}

TextTable kernelTable(std::span<const Curve> curves)
{
    const auto sizes = kernelSizes(curves);
    if (sizes.empty())
        return {};
    const auto cell = [](std::optional<double> seconds) { return seconds ? formatSeconds(*seconds) : "-"; };
    TextTable table = {{"kernel, at " + formatBytes(sizes.back()) + " a rank", "minimum", "median", "maximum",
                        "per process", "first call"}};
    for (const auto& [curve, name, point] : kernelsAt(curves, sizes.back()))
        table.push_back({name, cell(point.minimum), cell(point.time), cell(point.maximum),
                         point.bandwidth ? formatBandwidth(*point.bandwidth) : "-",
                         point.columns.contains("cold_s") ? cell(point.columns.at("cold_s")) : "-"});
    return table;
}

} // namespace mpilens
