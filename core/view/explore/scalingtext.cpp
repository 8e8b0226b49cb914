// The headline and the table of a plot against ranks.
#include "core/analysis/scaling.h"
#include "core/view/explore/scalingview.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

/// At the first size that the sweep has.
std::optional<Scaling> headlineScaling(const Presentation& presentation)
{
    const RankSweep* sweep = currentSweep(presentation);
    if (sweep == nullptr)
        return std::nullopt;
    // This runs on the UI thread, so only the curves of this sweep are copied.
    RankSweep own{sweep->name};
    std::vector<Curve> curves;
    for (const std::size_t member : sweep->members) {
        own.members.push_back(curves.size());
        curves.push_back(presentation.shown[member].curve());
    }
    for (const Bytes bytes : presentation.ranksAt())
        if (Scaling scaling = scalingOf(own, curves, bytes, presentation.workspace.view.statistic);
            !scaling.points.empty() && scaling.points.front().ranks > 0)
            return scaling;
    return std::nullopt;
}

std::string nameAtSize(const Scaling& scaling)
{
    return scaling.traits.size == SizeKind::None ? scaling.name : scaling.name + " at " + formatBytes(scaling.bytes);
}

std::optional<double> secondsOn(const Scaling& scaling, int ranks)
{
    const auto point = std::ranges::find(scaling.points, ranks, &ScalingPoint::ranks);
    return point == scaling.points.end() ? std::nullopt : std::optional(point->seconds);
}

} // namespace

const RankSweep* currentSweep(const Presentation& presentation)
{
    const auto holdsCurrent = [&](const RankSweep& sweep) {
        return std::ranges::any_of(sweep.members, [&](std::size_t member) {
            return presentation.shown[member].key == presentation.workspace.current;
        });
    };
    const auto& sweeps = presentation.sweeps;
    const auto found = std::ranges::find_if(sweeps, holdsCurrent);
    if (sweeps.empty())
        return nullptr;
    return found == sweeps.end() ? sweeps.data() : &*found;
}

std::vector<ParameterRow> scalingHeadline(const Presentation& presentation)
{
    const auto scaling = headlineScaling(presentation);
    if (!scaling)
        return {};
    const auto rowOf = [](const ScalingPoint& point) {
        return ParameterRow{"Time on " + counted(point.ranks, "rank", "ranks"), formatSeconds(point.seconds),
                            intervalText(point.interval, formatSeconds)};
    };
    const ScalingPoint& fewest = scaling->points.front();
    const ScalingPoint& most = scaling->points.back();
    std::vector rows = {rowOf(fewest)};
    if (scaling->points.size() > 1)
        rows.push_back(rowOf(most));
    if (scaling->points.size() > 1 && fewest.seconds > 0)
        rows.push_back({fmt::format("For {:.3g}× the ranks", 1.0 * most.ranks / fewest.ranks),
                        formatDigits(most.seconds / fewest.seconds) + "× the time"});
    return rows;
}

std::string scalingHeadlineName(const Presentation& presentation)
{
    const auto scaling = headlineScaling(presentation);
    return scaling ? nameAtSize(*scaling) : "";
}

TextTable scalingTable(const Presentation& presentation)
{
    const auto curves = presentation.curves();
    std::vector<Scaling> scalings;
    std::set<int> counts;
    for (const Bytes bytes : presentation.ranksAt()) {
        for (const RankSweep& sweep : presentation.sweeps) {
            Scaling scaling = scalingOf(sweep, curves, bytes, presentation.workspace.view.statistic);
            const bool isRepeated = scaling.traits.size == SizeKind::None && bytes != presentation.ranksAt().front();
            if (scaling.points.empty() || scaling.points.front().ranks <= 0 || isRepeated)
                continue;
            for (const ScalingPoint& point : scaling.points)
                counts.insert(point.ranks);
            scalings.push_back(std::move(scaling));
        }
    }
    if (scalings.empty())
        return {};
    TextTable table = {{"ranks"}};
    for (const int ranks : counts)
        table.push_back({std::to_string(ranks)});
    const auto addColumn = [&](const std::string& heading, const std::function<std::string(int)>& cell) {
        table.front().push_back(heading);
        for (std::size_t row = 0; const int ranks : counts)
            table[++row].push_back(cell(ranks));
    };
    for (const Scaling& scaling : scalings) {
        addColumn(nameAtSize(scaling), [&](int ranks) {
            const auto seconds = secondsOn(scaling, ranks);
            return seconds ? formatSeconds(*seconds) : "-";
        });
        const Scaling& base = *std::ranges::find_if(scalings, [&](const Scaling& other) {
            return other.bytes == scaling.bytes && other.traits == scaling.traits &&
                   curves[other.firstCurve].series.benchmark == curves[scaling.firstCurve].series.benchmark;
        });
        if (&base != &scaling)
            addColumn(scaling.name + " / " + nameAtSize(base), [&](int ranks) {
                const auto own = secondsOn(scaling, ranks);
                const auto other = secondsOn(base, ranks);
                return own && other > 0 ? formatDigits(*own / *other) + "×" : "-";
            });
    }
    return table;
}

} // namespace mpilens
