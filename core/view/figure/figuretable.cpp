#include "core/view/figure/figuretable.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/view/figure/figuresettings.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace mpilens
{
namespace
{

constexpr std::size_t mostCells = 20'000'000;

Axis withFixedUnit(Axis axis)
{
    static const std::map<AxisRole, FixedUnit> usual = {{AxisRole::Size, {"B", 1}},
                                                        {AxisRole::Time, {"µs", 1e-6}},
                                                        {AxisRole::Bandwidth, {"MB/s", 1e6}},
                                                        {AxisRole::Rate, {"/s", 1}},
                                                        {AxisRole::Overlap, {"%", 0.01}}};
    if (!axis.unit && usual.contains(axis.role))
        axis.unit = usual.at(axis.role);
    return axis;
}

/// Fifteen digits hide the rounding of the division.
std::string cellIn(const Axis& axis, double value)
{
    return std::isfinite(value) ? fmt::format("{:.15g}", value / (axis.unit ? axis.unit->worth : 1)) : "";
}

} // namespace

std::string columnsCsv(const Figure& figure)
{
    const Axis x = withFixedUnit(figure.x);
    std::vector<std::pair<Axis, const Trace*>> columns;
    std::set<double> places;
    std::string text = csvLabel(fullTitleOf(x));
    for (const Panel& panel : figure.panels) {
        for (const Trace& trace : panel.traces) {
            if (trace.owner < 0 || panel.y.role == AxisRole::None)
                continue;
            const Axis& y = columns.emplace_back(withFixedUnit(panel.y), &trace).first;
            const std::string heading = panel.heading.empty() ? "" : " at " + panel.heading;
            text += ',' + csvLabel(fmt::format("{}{}: {}", trace.label, heading, fullTitleOf(y)));
            for (const DataPoint& point : trace.points)
                places.insert(point.x);
        }
    }
    if (columns.empty() || x.role == AxisRole::None)
        throw InputError("there are no curves to put in columns. {}",
                         figure.note.empty() ? "Choose another format." : figure.note);
    if (places.size() * columns.size() > mostCells)
        throw InputError("{} columns of {} rows are too many for one table. Choose fewer curves, or plain CSV.",
                         columns.size(), places.size());
    text += '\n';
    std::vector<std::size_t> next(columns.size());
    for (const double place : places) {
        text += cellIn(x, place);
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const auto& [y, trace] = columns[column];
            text += ',';
            if (next[column] < trace->points.size() && trace->points[next[column]].x == place)
                text += cellIn(y, trace->points[next[column]++].y);
        }
        text += '\n';
    }
    return text;
}

} // namespace mpilens
