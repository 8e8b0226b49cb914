#include "core/view/schedule/figures.h"

#include "core/view/figure/bars.h"
#include "core/view/schedule/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

constexpr int mostBars = 20;
constexpr std::size_t mostTimelineRows = 40;
constexpr std::size_t maxPlottedPoints = 5000;
constexpr const char* needsProfile = "Choose a machine to see what this schedule would cost there.";

Panel timelinePanel(const TimedSchedule& timed, const Prediction& prediction, const Selection& shown)
{
    const Schedule& schedule = *timed.schedule;
    std::vector<std::string> names;
    std::map<std::size_t, std::size_t> rowOf;
    for (const Slice& slice : shown) {
        rowOf[slice.job] = names.size();
        names.push_back(fmt::format("{} {}", schedule.jobs[slice.job].id, schedule.bodyOf(slice.job).name));
    }
    Panel panel = rowPanel(names, timed.predictions.size() > 1 ? 3 : 6);
    for (const auto& [job, row] : rowOf) {
        const JobTime& time = prediction.jobs[job];
        const bool external = schedule.bodyOf(job).external;
        panel.boxes.push_back({{time.start, time.end},
                               barAt(row),
                               {external ? -1 : static_cast<int>(time.critical)},
                               fmt::format("job {}\n{} to {}{}", names[row], formatDuration(time.start),
                                           external ? "an unknown end" : formatDuration(time.end),
                                           time.critical ? ", on the critical path" : "")});
        const auto link = [&, to = DataPoint{time.start, rowCentre(row)}](std::size_t earlier) {
            if (rowOf.contains(earlier) && panel.traces.size() < 3 * mostTimelineRows)
                panel.traces.push_back({.style = {time.critical && time.waitsFor == earlier ? 1 : -1},
                                        .points = {{prediction.jobs[earlier].end, rowCentre(rowOf[earlier])}, to},
                                        .stroke = Stroke::Thin,
                                        .isModel = true});
        };
        std::ranges::for_each(schedule.gates[schedule.jobs[job].gate].after, link);
        if (schedule.jobs[job].follows)
            link(job - 1);
    }
    return panel;
}

} // namespace

Figure costliestFigure(const TimedSchedule& timed, const Selection& selection)
{
    constexpr std::size_t mostKernels = 10;
    const CostlyKernels costliest = costliestKernels(timed, selection, mostKernels);
    if (costliest.kernels.empty())
        return {.note = timed.predictions.empty() && !timed.measured
                            ? "A schedule describes work, and has no times. Choose a machine to see which kernels cost "
                              "most there."
                            : "No kernel of the selection has a known time."};
    const Schedule& schedule = *timed.schedule;
    const auto places =
        transformed(costliest.kernels, [&](const CostlyKernel& one) { return placeOf(schedule, one.slice); });
    // The kernels of one frame are told apart by their work.
    std::vector<std::string> names = places;
    for (std::size_t row = 0; row < names.size(); ++row)
        if (const auto alike = std::ranges::count(places, places[row]); alike > 1)
            names[row] = (alike < std::ssize(places) ? places[row] + ": " : "") +
                         detailOf(schedule, costliest.kernels[row].slice);
    Figure figure{.x = {costliest.measured ? "Measured time" : "Predicted time", Quantity::Seconds},
                  .panels = {rowPanel(names, 6)}};
    if (costliest.unmeasured > 0)
        figure.note = fmt::format("The bars and shares leave out {} not measured.",
                                  counted(costliest.unmeasured, "kernel that was", "kernels that were"));
    for (std::size_t row = 0; row < names.size(); ++row) {
        ByType seconds{};
        seconds[static_cast<std::size_t>(schedule.kernels[costliest.kernels[row].slice.begin].type)] =
            costliest.kernels[row].seconds;
        stackBar(figure, row, seconds, kernelNames, formatDuration);
    }
    return figure;
}

Figure typeFigure(const Tree& tree, int node, Weight weight)
{
    if (weight == Weight::Predicted && tree.timed().predictions.empty())
        return {.note = needsProfile};
    if (weight == Weight::Measured && !tree.timed().measured)
        return {.note = "Replay the schedule, or open Kronos's results, to see measured times."};
    while (tree[node].children == 1)
        node = tree[node].firstChild;
    std::vector<int> bars;
    bars.reserve(mostBars);
    for (int row = 0; row < std::min(tree[node].children, mostBars); ++row)
        bars.push_back(tree.childAt(node, row));
    if (bars.empty())
        bars.push_back(node);
    std::vector<std::string> names;
    std::ranges::transform(bars, std::back_inserter(names), [&](int bar) { return tree.nameOf(bar); });

    const std::array<Axis, 4> axes = {Axis{"Kernels", Quantity::Count},
                                      {"Bytes sent, read, written or filled", Quantity::Size},
                                      {"Predicted time, summed over jobs", Quantity::Seconds},
                                      {"Measured time, summed over jobs", Quantity::Seconds}};
    Figure figure{.x = axes[static_cast<std::size_t>(weight)], .panels = {rowPanel(names, 6)}};
    for (std::size_t row = 0; row < bars.size(); ++row)
        stackBar(figure, row, byType(tree.timed(), tree.selectionOf(bars[row]), weight), kernelNames,
                 [&](double value) {
                     if (weight == Weight::Kernels)
                         return fmt::format("{:.0f}", value);
                     return weight == Weight::Data ? formatRoughBytes(value) : formatDuration(value);
                 });
    if (figure.panels.front().boxes.empty())
        return {.note = "The selection has nothing to show for this quantity."};
    if (tree[node].children > mostBars)
        figure.note = fmt::format("The first {} of {}, in the tree's order", mostBars, tree[node].children);
    return figure;
}

Figure histogramFigure(const Statistics& statistics, Metric metric, Level level)
{
    const std::string& name = metricNames[static_cast<std::size_t>(metric)];
    if (statistics.count == 0)
        return {.note = fmt::format("No kernel of the selection has {}.", name)};
    const double unit = isInKib(metric) ? kibibyte : 1;
    const std::array<const char*, 4> counts = {"Jobs", "Kernels", "Processes", "Calls"};
    Figure figure{.x = {fmt::format("{} per {}", name, levelNames[static_cast<std::size_t>(level)]),
                        isInKib(metric) ? Quantity::Size : Quantity::Count},
                  .panels = {{.y = {counts[static_cast<std::size_t>(level)]}}}};
    for (const Bin& bin : statistics.bins) {
        const double inset =
            bin.high > bin.low ? (bin.high - bin.low) / 50 : -std::max(bin.low * unit, 10.0) / 50 / unit;
        if (bin.count > 0)
            figure.panels.front().boxes.push_back({{(bin.low + inset) * unit, (bin.high - inset) * unit},
                                                   {0, bin.count},
                                                   {},
                                                   fmt::format("{} to {}\n{:.0f}", formatAmount(metric, bin.low),
                                                               formatAmount(metric, bin.high), bin.count)});
    }
    const double width = statistics.maximum > statistics.minimum ? statistics.maximum - statistics.minimum
                                                                 : std::max(10 * statistics.maximum, 100 / unit);
    figure.x.range = {(statistics.minimum - width / 20) * unit, (statistics.maximum + width / 20) * unit};
    return figure;
}

Figure trafficFigure(const MessageSizes& sizes, const Profile* profile)
{
    if (sizes.bySize.empty())
        return {.note = "The selection sends no messages."};
    Figure figure{.x = {"Message size", Quantity::Size, true}, .legend = {{"point-to-point", {1}}, {"broadcast", {2}}}};
    const bool hasCurve = profile != nullptr && profile->message.known();
    const auto bandwidthAt = [&](double bytes) { return DataPoint{bytes, bytes / profile->message.at(bytes)}; };
    Panel shares{.y = {"Calls", Quantity::Share}};
    Panel volumes{.y = {"Bytes", Quantity::Share}};
    Trace messages{.style = {1}, .markers = true, .label = "point-to-point", .owner = 1};
    Trace broadcasts{.style = {2}, .markers = true, .label = "broadcast", .owner = 2};
    for (const Traffic& traffic : sizes.bySize) {
        const auto size = static_cast<double>(traffic.from + traffic.to) / 2;
        const Interval x = size > 0 ? Interval{size / 1.05, size * 1.05} : Interval{0, 0.1};
        const auto addBoxes = [&](Panel& panel, double first, double second, double all) {
            const std::string label =
                fmt::format("{}\n{:.0f} messages, {:.0f} broadcasts", formatSizeRange(traffic.from, traffic.to),
                            traffic.messages, traffic.broadcasts);
            if (first > 0)
                panel.boxes.push_back({x, {0, first / all}, {1}, label});
            if (second > 0)
                panel.boxes.push_back({x, {first / all, (first + second) / all}, {2}, label});
        };
        addBoxes(shares, traffic.messages, traffic.broadcasts, sizes.total.messages + sizes.total.broadcasts);
        addBoxes(volumes, traffic.messageBytes, traffic.broadcastBytes,
                 sizes.total.messageBytes + sizes.total.broadcastBytes);
        if (hasCurve && traffic.messages > 0)
            messages.points.push_back(bandwidthAt(size));
        if (hasCurve && traffic.broadcasts > 0)
            broadcasts.points.push_back(bandwidthAt(size));
    }
    if (hasCurve) {
        Trace curve{.stroke = Stroke::Solid};
        for (const auto& point : profile->message.points)
            if (profile->message.measured)
                curve.points.push_back(bandwidthAt(static_cast<double>(point.first)));
        for (int doublings = 0; doublings <= 26 && !profile->message.measured; ++doublings)
            curve.points.push_back(bandwidthAt(std::exp2(doublings)));
        figure.panels.push_back({{"Bandwidth", Quantity::Bandwidth}, 2, {curve, messages, broadcasts}});
        figure.legend.insert(figure.legend.begin(), {profile->name, {}, Stroke::Solid});
        for (const Break& gap : sizes.fit.breaks)
            figure.guides.push_back({static_cast<double>(gap.above), formatBytes(gap.above)});
    } else {
        figure.note = "Choose a machine to see these sizes on its bandwidth curve.";
    }
    figure.panels.insert(figure.panels.end(), {shares, volumes});
    return figure;
}

Figure timelineFigure(const TimedSchedule& timed, const Selection& selection)
{
    if (timed.predictions.empty() || selection.empty())
        return {.note = selection.empty() ? "No job is selected." : needsProfile};
    Figure figure{.x = {"Predicted time from the start", Quantity::Seconds},
                  .legend = {{"critical path", {1}, Stroke::Solid},
                             {"other jobs", {0}, Stroke::Solid},
                             {"dependency", {-1}, Stroke::Thin}}};
    Selection shown = selection;
    if (shown.size() > mostTimelineRows) {
        const auto& jobs = timed.predictions.front()->jobs;
        std::ranges::partial_sort(shown, shown.begin() + mostTimelineRows, {}, [&](const Slice& slice) {
            return std::tuple(!jobs[slice.job].critical, jobs[slice.job].start - jobs[slice.job].end, slice.job);
        });
        shown.resize(mostTimelineRows);
        std::ranges::sort(shown, {}, &Slice::job);
        figure.note =
            fmt::format("{} of {} jobs: those on the critical path, then the longest", shown.size(), selection.size());
    }
    for (const auto& prediction : timed.predictions) {
        figure.panels.push_back(timelinePanel(timed, *prediction, shown));
        if (timed.predictions.size() > 1)
            figure.panels.back().y.title = machineLabel(timed, figure.panels.size() - 1);
    }
    return figure;
}

Figure splitFigure(const TimedSchedule& timed, const Selection& selection)
{
    if (timed.predictions.empty())
        return {.note = needsProfile};
    std::vector<std::string> names;
    std::vector<Split> splits;
    for (const auto& prediction : timed.predictions) {
        names.push_back(prediction->profile.name);
        splits.push_back(splitOf(*timed.schedule, *prediction, selection));
    }
    Figure figure{.x = {"Predicted time, summed over jobs", Quantity::Seconds}, .panels = {rowPanel(names, 3)}};
    for (std::size_t row = 0; row < splits.size(); ++row)
        stackBar(figure, row, splits[row], activityNames, formatDuration);
    return figure;
}

Figure accuracyFigure(const TimedSchedule& timed, const Selection& selection)
{
    if (timed.predictions.empty() || !timed.measured)
        return {.note =
                    "With a machine, and a replay or Kronos's results, this shows predicted against measured times."};
    std::map<int, Trace> traces;
    Interval range{HUGE_VAL, 0};
    std::size_t points = 0;
    for (const Slice& slice : selection) {
        for (std::size_t index = slice.begin; index < slice.end && timed.measured->jobs.contains(slice.job); ++index) {
            const DataPoint point{timed.measured->secondsOf({slice.job, index, index + 1}).value_or(0),
                                  timed.predictions.front()->kernels[index].longest};
            if (point.x > 0 && point.y > 0 && ++points <= maxPlottedPoints) {
                traces[static_cast<int>(timed.schedule->kernels[index].type)].points.push_back(point);
                range = {std::min({range.low, point.x, point.y}), std::max({range.high, point.x, point.y})};
            }
        }
    }
    if (traces.empty())
        return {.note = "No kernel of the selection is both predicted and measured yet."};
    range = {range.low / 1.5, range.high * 1.5};
    Figure figure{
        .note = points > maxPlottedPoints ? fmt::format("The first {} of {} kernels", maxPlottedPoints, points) : "",
        .x = {"Measured time of a kernel", Quantity::Seconds, true, range},
        .panels = {{.y = {"Predicted", Quantity::Seconds, true, range}}}};
    for (auto& [type, trace] : traces) {
        std::ranges::sort(trace.points, {}, &DataPoint::x);
        const std::string name(kernelNames[type]);
        figure.panels.front().traces.push_back(
            {.style = {type}, .points = trace.points, .markers = true, .label = name + ", predicted", .owner = type});
        figure.legend.push_back({name, {type}});
    }
    figure.panels.front().traces.push_back({.style = {-1},
                                            .points = {{range.low, range.low}, {range.high, range.high}},
                                            .stroke = Stroke::Dashed,
                                            .isModel = true});
    figure.legend.push_back({"exact", {-1}, Stroke::Dashed});
    return figure;
}

} // namespace mpilens::schedule
