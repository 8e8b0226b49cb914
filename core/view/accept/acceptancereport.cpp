// The figures of an acceptance test, and the first pages of its report.
#include "core/view/accept/acceptancetext.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

const SeriesStyle judgedStyle{0};
const SeriesStyle limitStyle{1};
const SeriesStyle referenceStyle{-1};

Axis checkedSizesAxis(bool sized, const std::string& name)
{
    return sized ? Axis{"Message size", Quantity::Size, true} : Axis{.range = Interval{-1, 1}, .names = {name}};
}

Figure comparisonFigure(const Check& check, const SideNames& names)
{
    const SeriesComparison& series = *check.comparison;
    Trace before{
        .style = referenceStyle, .stroke = Stroke::Solid, .markers = true, .label = names.reference, .owner = 0};
    Trace after{.style = judgedStyle, .stroke = Stroke::Solid, .markers = true, .label = names.tested, .owner = 1};
    Trace ratio = after;
    Figure figure{.x = checkedSizesAxis(series.sized, series.newName),
                  .legend = {{names.tested, judgedStyle},
                             {names.reference, referenceStyle},
                             {"slowest allowed", limitStyle, Stroke::Dashed}}};
    const auto results = resultsBySize(series, check.tolerance);
    const bool shades =
        check.result != CheckResult::Pass && std::ranges::count(results, check.result) < std::ssize(results);
    bool followsSuspect = false;
    for (const SizeComparison& size : series.sizes) {
        const auto x = static_cast<double>(size.bytes);
        before.points.push_back({x, size.baseSeconds});
        after.points.push_back({x, size.newSeconds});
        ratio.points.push_back({x, size.ratio});
        if (size.p && series.sizes.size() > 1)
            ratio.band.push_back({x, *size.band});
        else if (size.p)
            ratio.band = {{x - 0.05, *size.band}, {x + 0.05, *size.band}};
        const bool suspect = shades && results[&size - series.sizes.data()] == check.result;
        if (std::exchange(followsSuspect, suspect) && suspect)
            figure.highlights.back().high = x;
        else if (suspect)
            figure.highlights.push_back({x, x});
    }
    figure.note = "From " + describeLaunches(series) + '.';
    if (!figure.highlights.empty())
        figure.note +=
            check.result == CheckResult::Fail ? " The shaded sizes fail." : " The shaded sizes are undecided.";
    figure.panels = {{{"Time", Quantity::Seconds, true}, 1, {before, after}},
                     {{"Time ratio", Quantity::Ratio, true},
                      1,
                      {ratio},
                      {{1}, {1 + check.tolerance, "", limitStyle, Stroke::Dashed}}}};
    return figure;
}

/// "a/osu.log: ", which is the path below the folder that holds all the files. Empty if there is only one file.
std::string filePrefix(const LimitReading& reading, std::span<const LimitReading> readings)
{
    const std::string& file = reading.file;
    if (std::ranges::all_of(readings, [&](const LimitReading& other) { return other.file == file; }))
        return {};
    std::string_view shared = file;
    for (const LimitReading& other : readings)
        shared = {shared.begin(), std::ranges::mismatch(shared, other.file).in1};
    const std::size_t slash = shared.rfind('/');
    return (slash == std::string_view::npos ? file : file.substr(slash + 1)) + ": ";
}

/// A bar for each value, the worst at the top.
Figure limitFigure(const Check& check)
{
    constexpr std::size_t mostBars = 12;
    constexpr double leastRows = 5;
    const Limit& limit = *check.limit;
    const std::map<Dimension, Axis> axes = {{Dimension::Time, {"Time", Quantity::Seconds}},
                                            {Dimension::Bandwidth, {"Bandwidth", Quantity::Bandwidth}},
                                            {Dimension::Rate, {"Message rate", Quantity::Rate}}};
    Figure figure{.x = axes.at(limit.dimension), .guides = {{limit.value, "limit", referenceStyle, Stroke::Dashed}}};
    Panel& panel = figure.panels.emplace_back();
    double most = limit.value;
    for (const LimitReading& reading : std::span(check.readings).first(std::min(check.readings.size(), mostBars))) {
        const double middle = rowCentre(panel.rows.size());
        panel.rows.push_back(filePrefix(reading, check.readings) + reading.place +
                             (reading.bytes ? " at " + formatBytes(*reading.bytes) : ""));
        panel.boxes.push_back(
            {{0, reading.value},
             {middle - 0.3, middle + 0.3},
             reading.result == CheckResult::Pass ? judgedStyle : limitStyle,
             fmt::format("{}\n{}", panel.rows.back(), formatQuantity(limit.dimension, reading.value))});
        most = std::max(most, reading.value);
    }
    figure.x.range = {0, 1.1 * most};
    panel.y.range = {-std::max<double>(panel.rows.size(), leastRows), 0};
    return figure;
}

void addChecks(ReportDocument& report, std::span<const Check> checks)
{
    report.html += "\n<table cellspacing='0'>";
    for (const Check& check : checks)
        report.html += fmt::format(
            "<tr><td style='color: {}; white-space: nowrap'><b>{}</b></td><td><b>{}</b><br>{}</td></tr>",
            colourOfResult(check.result), labelOf(check.result), htmlText(check.name), htmlText(check.message));
    report.html += "</table>";
}

} // namespace

const char* colourOfResult(CheckResult result, bool onDark)
{
    constexpr std::array light = {"#00734f", "#8a5a00", "#b3261e"};
    constexpr std::array dark = {"#1fc394", "#f0b24a", "#ff8a80"};
    return (onDark ? dark : light).at(static_cast<std::size_t>(result));
}

Figure checkFigure(const Check& check, const SideNames& names)
{
    if (check.comparison)
        return comparisonFigure(check, names);
    return check.readings.empty() ? Figure() : limitFigure(check);
}

void addAcceptanceSections(ReportDocument& report, const Acceptance& acceptance)
{
    constexpr std::size_t mostOnFirstPage = 10;
    constexpr std::size_t mostFigures = 40;
    report.html +=
        fmt::format("\n<p style='font-size: 40px; margin-top: 14px; margin-bottom: 0; color: {}'><b>{}</b></p>",
                    colourOfResult(acceptance.result), labelOf(acceptance.result));
    report.addText(tallyOf(acceptance) + ' ' + acceptance.standards);
    report.addTable(machineTable(acceptance), 3);

    const std::span checks(acceptance.checks);
    const auto notPassed =
        static_cast<std::size_t>(std::ranges::find(checks, CheckResult::Pass, &Check::result) - checks.begin());
    const std::size_t first = std::min(notPassed, mostOnFirstPage);
    if (first > 0) {
        report.addHeading(2, "What did not pass");
        addChecks(report, checks.first(first));
    }
    if (!acceptance.notes.empty()) {
        report.addHeading(2, "Notes");
        report.html += htmlLines(acceptance.notes);
    }
    if (first < checks.size()) {
        report.addHeading(2, first < notPassed ? "The other checks" : "What passed");
        addChecks(report, checks.subspan(first));
    }
    if (!acceptance.differences.empty()) {
        report.addHeading(2, "What differs between the two sides");
        report.addTable(differenceTable({.differences = acceptance.differences}, sideNamesOf(acceptance)), 3);
    }
    for (const Check& check : checks) {
        if (!check.comparison || report.pictures.size() == mostFigures)
            continue;
        report.addHeading(2, fmt::format("{}: {}", check.name, labelOf(check.result)));
        if (check.comparison->sizes.size() > 1)
            report.addFigure(checkFigure(check, sideNamesOf(acceptance)), check.name);
        TextTable table = comparisonTable(*check.comparison, sideNamesOf(acceptance));
        table.front().back() = "result";
        const auto results = resultsBySize(*check.comparison, check.tolerance);
        for (std::size_t row = 1; row < table.size(); ++row)
            table[row].back() = nameOf(results[row - 1]);
        if (check.comparison->sizes.size() > 1)
            report.addFolded("Each size", [&] { report.addTable(table); });
        else
            report.addTable(table);
    }
}

} // namespace mpilens
