// The figures of a recording, as plain descriptions.
#include "core/view/figure/bars.h"
#include "core/view/recording/sections.h"

#include <fmt/format.h>

#include <cmath>

namespace mpilens::recording
{
namespace
{

using schedule::formatDuration;

/// Each part keeps its place in this list, and so its colour, in every figure.
constexpr std::array<std::string_view, 4> timePartNames = {"computation", "waiting", "transfer", "MPI-IO"};
using TimeParts = std::array<double, timePartNames.size()>;

TimeParts partsOf(const RankTime& time)
{
    return {time.compute, time.waiting, time.transfer, time.files};
}

Figure timeBars(const std::string& axis, const std::vector<std::pair<std::string, TimeParts>>& bars)
{
    constexpr std::size_t leastRows = 5;
    Figure figure{.x = {axis, Quantity::Seconds},
                  .panels = {rowPanel(transformed(bars, [](const auto& bar) { return bar.first; }), leastRows)}};
    for (std::size_t row = 0; row < bars.size(); ++row)
        stackBar(figure, row, bars[row].second, timePartNames, formatDuration);
    return figure;
}

/// "solve (cg.c:40)" stays as it is, and "lib::Solver::run (libsolver.so+0x1a2b)" becomes "run".
std::string briefSite(std::string site)
{
    if (const auto place = site.rfind(" ("); place != std::string::npos && site.find("+0x", place) != std::string::npos)
        site.resize(place);
    const auto scope = site.rfind("::");
    return scope == std::string::npos ? site : site.substr(scope + 2);
}

Figure callFigure(const Breakdown& breakdown, bool bySite)
{
    constexpr std::size_t mostBars = 10;
    const Recording& recording = *breakdown.recording;
    const auto& totals = bySite ? breakdown.bySite : breakdown.byCall;
    if (totals.empty() || (bySite && recording.sites.empty()))
        return {.note = totals.empty() ? "The program made no call that is recorded." : "This file has no call sites."};
    std::vector<std::pair<std::string, TimeParts>> bars;
    for (const CallTotal& total : std::span(totals).first(std::min(totals.size(), mostBars))) {
        const CallKind& kind = recording.calls[total.call];
        const double rest = total.seconds - total.waitingSeconds;
        bars.emplace_back(total.site.empty() ? kind.name : kind.name + " in " + briefSite(total.site),
                          kind.group == CallClass::File ? TimeParts{0, 0, 0, rest}
                                                        : TimeParts{0, total.waitingSeconds, rest});
    }
    Figure figure = timeBars("Time, summed over ranks", bars);
    figure.note = totals.size() > mostBars ? fmt::format("The costliest {} of {}", mostBars, totals.size()) : "";
    return figure;
}

/// A bar for each of a few ranks, and otherwise a column.
Figure rankFigure(const Breakdown& breakdown)
{
    constexpr std::size_t mostRows = 12;
    constexpr std::size_t mostColumns = 512;
    const auto& ranks = breakdown.recording->ranks;
    if (ranks.size() <= mostRows) {
        std::vector<std::pair<std::string, TimeParts>> bars;
        bars.reserve(ranks.size());
        for (std::size_t index = 0; index < ranks.size(); ++index)
            bars.emplace_back(fmt::format("rank {}", ranks[index].number), partsOf(breakdown.ranks[index]));
        return timeBars("Time from MPI_Init to MPI_Finalize", bars);
    }
    const std::size_t each = (ranks.size() - 1) / mostColumns + 1;
    Figure figure{.note = each > 1 ? fmt::format("Each column is the busiest of {} ranks", each) : "",
                  .x = {"Rank", Quantity::Count, false, Interval{-0.5, breakdown.recording->size - 0.5}},
                  .panels = {{.y = {"Time", Quantity::Seconds}}}};
    for (std::size_t first = 0; first < ranks.size(); first += each) {
        const auto group = std::span(breakdown.ranks).subspan(first, std::min(each, ranks.size() - first));
        const auto busiest = std::ranges::max_element(group, {}, &RankTime::busy);
        const TimeParts parts = partsOf(*busiest);
        double top = 0;
        for (int part = 0; part < std::ssize(parts); top += parts[part++])
            if (parts[part] > 0)
                figure.panels[0].boxes.push_back(
                    {{ranks[first].number - 0.5, ranks[first + group.size() - 1].number + 0.5},
                     {top, top + parts[part]},
                     {part},
                     fmt::format("rank {}\n{}: {}", ranks[first + (busiest - group.begin())].number,
                                 timePartNames[part], formatDuration(parts[part]))});
    }
    for (int part = 0; part < std::ssize(timePartNames); ++part)
        if (partsOf(breakdown.mean)[part] > 0)
            figure.legend.push_back({std::string(timePartNames[part]), {part}});
    return figure;
}

Figure courseFigure(const Recording& recording)
{
    Trace share{.style = {1}, .stroke = Stroke::Solid};
    Trace sent{.style = {2}, .stroke = Stroke::Solid};
    for (const CourseSlice& slice : courseOf(recording)) {
        share.points.push_back({slice.start, slice.meanShare});
        share.band.push_back({slice.start, {slice.leastShare, slice.mostShare}});
        sent.points.push_back({slice.start, slice.bytesPerSecond});
    }
    if (share.points.size() < 2)
        return {.note = "This file has no timeline, or the run was too short for one."};
    return {.note = "The line is the mean over ranks, and the band spans the minimum to the maximum",
            .x = {"Time from MPI_Init", Quantity::Seconds},
            .panels = {{.y = {"In MPI", Quantity::Share, false, Interval{0, 1}}, .weight = 1.3, .traces = {share}},
                       {.y = {"Sent", Quantity::Bandwidth}, .traces = {sent}}}};
}

Panel curvePanel(const Breakdown& breakdown, const schedule::Profile& profile, double allSeconds)
{
    const schedule::Cost& cost = profile.oneWay.known() ? profile.oneWay : profile.message;
    const auto bandwidthAt = [&](double bytes) { return DataPoint{bytes, bytes / cost.at(bytes)}; };
    Trace curve{.stroke = Stroke::Solid};
    for (const auto& point : cost.points)
        if (cost.measured)
            curve.points.push_back(bandwidthAt(static_cast<double>(point.first)));
    for (int doublings = 0; doublings <= 24 && !cost.measured; ++doublings)
        curve.points.push_back(bandwidthAt(std::exp2(doublings)));
    Trace marks{.style = {2}, .markers = true, .label = "the program's messages", .owner = 0};
    for (const SizeTotal& size : breakdown.bySize)
        if (!size.isCollective && size.seconds > 0.01 * allSeconds)
            marks.points.push_back(bandwidthAt(size.meanBytes));
    std::ranges::sort(marks.points, {}, &DataPoint::x);
    return {{"Bandwidth", Quantity::Bandwidth}, 1, {curve, marks}};
}

Figure sizeFigure(const Analysis& analysis)
{
    const Breakdown& breakdown = analysis.first();
    double all = 0;
    for (const CallTotal& total : breakdown.byCall)
        all += total.seconds;
    if (breakdown.bySize.empty() || all <= 0)
        return {.note = "The program sent no messages."};
    Figure figure{.x = {"Message size", Quantity::Size, true},
                  .legend = {{"point-to-point transfer", {2}}, {"collective transfer", {4}}, {"waiting", {1}}}};
    Panel shares{.y = {"Of MPI time", Quantity::Share}};
    std::map<Bytes, double> tops;
    for (const SizeTotal& size : breakdown.bySize) {
        const auto upTo = static_cast<double>(size.range);
        const Interval x = size.range > 0 ? Interval{upTo / 1.16, upTo} : Interval{0, 0.1};
        const std::string label = fmt::format(
            "{} of about {}\n{}, of which {} is waiting", size.isCollective ? "collectives" : "messages",
            formatRoughBytes(size.meanBytes), formatDuration(size.seconds), formatDuration(size.waitingSeconds));
        double& top = tops[size.range];
        for (const auto& [style, seconds] :
             {std::pair{size.isCollective ? 4 : 2, size.transferSeconds()}, {1, size.waitingSeconds}}) {
            if (seconds > 0)
                shares.boxes.push_back({x, {top, top + seconds / all}, {style}, label});
            top += seconds / all;
        }
    }
    if (const schedule::Profile* profile = analysis.curveProfile()) {
        figure.panels.push_back(curvePanel(breakdown, *profile, all));
        figure.legend.insert(figure.legend.begin(), {profile->name, {}, Stroke::Solid});
    } else {
        figure.note = "Choose a machine to see these sizes on its bandwidth curve.";
    }
    figure.panels.push_back(shares);
    return figure;
}

/// Many ranks are put together in blocks. The shades are ColorBrewer's YlOrRd, on a logarithmic scale.
Figure peerFigure(const Recording& recording)
{
    constexpr int mostBlocks = 64;
    constexpr std::array shades = {"#ffeda0", "#feb24c", "#fc4e2a", "#bd0026", "#67001f"};
    const int each = (recording.size - 1) / mostBlocks + 1;
    const int blocks = (recording.size - 1) / each + 1;
    std::map<std::pair<int, int>, Flow> cells;
    double most = 1;
    for (const PeerTraffic& traffic : trafficOf(recording)) {
        Flow& flow = cells[{traffic.from / each, traffic.to / each}];
        flow.add(traffic.flow);
        most = std::max(most, flow.bytes);
    }
    if (cells.empty())
        return {.note = "This file names no peers. Only point-to-point and one-sided calls have any."};
    std::vector<std::string> names;
    for (int first = 0; first < recording.size; first += each)
        names.push_back(each == 1 ? std::to_string(first)
                                  : fmt::format("{}–{}", first, std::min(first + each, recording.size) - 1));
    Figure figure{.x = {"To rank", Quantity::Count, false, Interval{-0.5, blocks * each - 0.5}},
                  .panels = {rowPanel(names, 1)}};
    figure.panels[0].y.title = "From rank";
    if (recording.size <= 16)
        figure.x.names = names;
    // The shades span all but the faintest tenth of the cells.
    auto sizes = transformed(cells, [](const auto& cell) { return std::max(cell.second.bytes, 1.0); });
    std::ranges::sort(sizes);
    const double factor = std::clamp(std::pow(most / quantile(sizes, 0.1), 1.0 / shades.size()), 1.5, 10.0);
    for (const auto& [ends, flow] : cells) {
        const auto fainter = static_cast<std::size_t>(std::log(most / std::max(flow.bytes, 1.0)) / std::log(factor));
        figure.panels[0].boxes.push_back(
            {{ends.second * each - 0.5, (ends.second + 1) * each - 0.5},
             {rowCentre(ends.first) - 0.5, rowCentre(ends.first) + 0.5},
             {1, shades[shades.size() - 1 - std::min(fainter, shades.size() - 1)]},
             fmt::format("{} to {}\n{} in {} messages", names[ends.first], names[ends.second],
                         formatRoughBytes(flow.bytes), schedule::formatCount(flow.messages)),
             blocks <= 16 ? formatRoughBytes(flow.bytes) : ""});
    }
    for (std::size_t shade = 0; shade < shades.size(); ++shade)
        figure.legend.push_back(
            {"up to " + formatRoughBytes(most / std::pow(factor, shades.size() - 1 - shade)), {1, shades[shade]}});
    return figure;
}

Figure runTimeFigure(const Analysis& analysis)
{
    if (analysis.runTimes.empty())
        return {.note = analysis.problem.empty() ? "Choose a machine to see how long the program would take there."
                                                 : capitalised(analysis.problem)};
    RankTime recorded = analysis.first().ranks[analysis.first().busiest];
    recorded.waiting += recorded.early;
    std::vector<std::pair<std::string, TimeParts>> bars = {{"as recorded", partsOf(recorded)}};
    for (const RunTime& time : analysis.runTimes)
        bars.emplace_back(
            time.profile.name,
            TimeParts{time.compute, time.waiting, time.pointToPoint + time.collective + time.unexplained, time.files});
    return timeBars("Run time, on the rank that delays the others", bars);
}

Figure comparisonFigure(const Analysis& analysis)
{
    if (analysis.breakdowns.size() < maxRecordings)
        return {.note = "Open a second recording to compare it with this one."};
    const Breakdown& first = analysis.first();
    const Breakdown& second = analysis.breakdowns.back();
    return timeBars("Time, averaged over ranks",
                    {{"first: " + titleOf(*first.recording, second.recording.get()), partsOf(first.mean)},
                     {"second: " + titleOf(*second.recording, first.recording.get()), partsOf(second.mean)}});
}

} // namespace

Figure figureOf(const Analysis& analysis, View view)
{
    switch (view) {
    case View::Calls:
    case View::Sites:
        return callFigure(analysis.first(), view == View::Sites);
    case View::Ranks:
        return rankFigure(analysis.first());
    case View::Course:
        return courseFigure(analysis.recording());
    case View::Messages:
        return sizeFigure(analysis);
    case View::Peers:
        return peerFigure(analysis.recording());
    case View::Prediction:
        return runTimeFigure(analysis);
    case View::Comparison:
        break;
    }
    return comparisonFigure(analysis);
}

} // namespace mpilens::recording
