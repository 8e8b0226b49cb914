// A report's section for each benchmark: its figure, its fits and its comparisons; and one for each data set.
#include "core/analysis/iosummary.h"
#include "core/analysis/kernels.h"
#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/base/text.h"
#include "core/plan/catalogue.h"
#include "core/view/explore/arrivalfigure.h"
#include "core/view/explore/resulttext.h"
#include "core/view/explore/scalingview.h"
#include "core/view/kinds/datasetview.h"
#include "core/view/report/compose.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/curvetables.h"
#include "core/view/text/fittext.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace mpilens
{
namespace
{

/// With more curves than this, the details of each are folded away.
constexpr std::size_t mostShownInFull = 4;

using Keys = std::vector<SeriesKey>;

/// Keeps the order in which each name first occurs.
std::vector<std::pair<std::string, Keys>> keysBy(const Keys& keys,
                                                 const std::function<std::string(const SeriesKey&)>& nameOf)
{
    return transformed(splitBy(keys, nameOf), [&](const Keys& part) { return std::pair(nameOf(part.front()), part); });
}

/// Unless the user chose a baseline among these, later runs are compared with the first, or with the baseline's run.
Presentation presentPart(const Workspace& whole, const Keys& keys)
{
    Workspace part = whole;
    part.showOnly(keys);
    part.highlighted.clear();
    const auto holds = [&](const std::optional<SeriesKey>& key) { return key && std::ranges::count(keys, *key) > 0; };
    part.current = holds(whole.current) ? whole.current : keys.back();
    part.view.figure.title.clear();
    // Ranges and titles were chosen for the benchmark that was in view.
    if (!holds(whole.current)) {
        part.view.againstRanksAt.clear();
        for (auto& [name, axis] : part.view.figure.axes)
            axis = {.unit = axis.unit};
    }
    part.view.textbook &= hasTextbook(whole.find(keys.front().entry)->analysed->run.series[keys.front().series].traits);
    if (holds(whole.baseline) && std::ranges::count(keys, whole.baseline->entry, &SeriesKey::entry) == 1)
        return present(part);

    const auto sideOf = [&](const SeriesKey& key) { return sideNameOf(*whole.find(key.entry)); };
    auto sides = keysBy(keys, sideOf);
    if (whole.baseline)
        std::ranges::stable_partition(sides, [&](const auto& side) { return side.first == sideOf(*whole.baseline); });
    const bool compares = sides.size() > 1 && (whole.baseline || sides.size() <= mostShownInFull);
    const bool oneEach = std::ranges::adjacent_find(keys, {}, &SeriesKey::entry) == keys.end();
    if (sides.size() > 1 || !holds(whole.baseline))
        part.baseline = compares && oneEach ? std::optional(sides.front().second.front()) : std::nullopt;
    Presentation presentation = present(part);
    if (compares && !oneEach) {
        presentation.workspace.baseline = sides.front().second.front();
        BaselineComparisons comparisons(part);
        for (const auto& [name, side] : std::span(sides).subspan(1))
            presentation.comparisons.push_back(comparisons.between(sides.front().second, side, name));
    }
    return presentation;
}

std::vector<std::string> summaryRow(const std::string& benchmark, const PlottedSeries& shown, Statistic statistic)
{
    const Curve& curve = shown.curve();
    std::vector<std::string> row = {
        benchmark, shown.label, curve.series.ranks > 0 ? std::to_string(curve.series.ranks) : "", "", "", ""};
    const std::string span = curve.series.traits.span == Span::RoundTrip ? " (round trip)" : "";
    const auto points = communicatingPoints(curve);
    const auto smallest = points.empty() ? std::nullopt : points.front().timeBy(statistic);
    if (smallest)
        row[3] = formatSeconds(*smallest) +
                 (curve.series.hasSizes() ? " at " + formatBytes(points.front().bytes) : "") + span;
    const Fit& fit = shown.fits.front();
    if (fit.hasLatency())
        row[4] = formatSeconds(fit.latency.value) + span;
    if (fit.peakBandwidth)
        row[5] = formatBandwidth(fit.peakBandwidth->value);
    return row;
}

std::string verdictOf(const BaselineComparison& compared)
{
    if (!compared.comparison)
        return "not comparable";
    const bool few = std::ranges::all_of(compared.comparison->series, &SeriesComparison::tooFewLaunches);
    return nameOf(compared.comparison->verdict) + (few ? " (too few launches)" : "");
}

std::vector<std::string> cautionsOf(const BaselineComparison& compared)
{
    return compared.comparison ? compared.comparison->warnings : std::vector{compared.refusal};
}

void addComparison(ReportDocument& report, const BaselineComparison& compared)
{
    if (compared.comparison)
        report.addText(describe(*compared.comparison));
    if (compared.comparison && compared.comparison->series.size() == 1)
        report.addText("From " + describeLaunches(compared.comparison->series.front()) + '.', "muted");
    report.html += htmlLines(cautionsOf(compared));
    if (!compared.comparison)
        return;
    const Comparison& comparison = *compared.comparison;
    report.addTable(differenceTable(comparison), 3);
    for (const SeriesComparison& series : comparison.series) {
        if (comparison.series.size() > 1)
            report.addText(series.newName + ": " + describe(series, comparison.options));
        report.addFolded("Each size", [&] { report.addTable(comparisonTable(series)); });
    }
}

void addComparisons(ReportDocument& report, const Presentation& presentation, const std::string& benchmark,
                    TextTable& verdicts)
{
    for (const BaselineComparison& compared : presentation.comparisons) {
        const Entry& entry = *presentation.workspace.find(presentation.workspace.baseline->entry);
        std::string base = sideNameOf(entry);
        if (entry.group.empty() && !presentation.figure.panels.empty() && compared.comparison &&
            compared.comparison->series.size() == 1)
            base = presentation.workspace.labelOf(*presentation.workspace.baseline);
        std::vector<double> ratios;
        for (const SeriesComparison& series :
             compared.comparison ? compared.comparison->series : decltype(Comparison::series)())
            std::ranges::transform(series.sizes, std::back_inserter(ratios), &SizeComparison::ratio);
        verdicts.push_back({benchmark, compared.label, base, verdictOf(compared),
                            ratios.empty() ? "" : formatDigits(median(ratios)),
                            ratios.empty() ? "" : formatDigits(std::ranges::max(ratios))});
        const std::string heading = fmt::format("{} against {}: {}", compared.label, base, verdicts.back()[3]);
        if (presentation.comparisons.size() <= mostShownInFull) {
            report.addHeading(3, heading);
            addComparison(report, compared);
        } else if (report.medium == Medium::Html) {
            report.addFolded(heading, [&] { addComparison(report, compared); });
        } else if (const auto cautions = cautionsOf(compared); !cautions.empty()) {
            report.addHeading(3, heading);
            report.html += htmlLines(cautions);
        }
    }
}

void addFits(ReportDocument& report, const Presentation& presentation)
{
    TextTable fits = {{"curve", "parameter", "value", "95% interval"}};
    for (const PlottedSeries& shown : presentation.shown) {
        const auto addDetails = [&] {
            report.addText(capitalised(describe(shown.curve().series.traits)) + '.', "muted");
            for (const Fit& fit : shown.curve().points.size() > 1 ? shown.fits : std::vector<Fit>())
                report.html += fitHtml(shown.curve(), fit);
            if (shown.curve().points.size() == 1)
                report.addTable(pointTable(shown.curve()), 0);
            else
                report.addFolded("Measured times", [&] { report.addTable(pointTable(shown.curve()), 0); });
        };
        if (presentation.shown.size() <= mostShownInFull) {
            report.addHeading(3, shown.label);
            addDetails();
            continue;
        }
        report.addFolded(shown.label, addDetails);
        std::string label = shown.label;
        for (const ParameterRow& row : headlineRows(shown.fits.front()))
            fits.push_back({std::exchange(label, ""), row.label, row.value, row.interval});
    }
    if (fits.size() > 1) {
        report.addHeading(3, "Fits");
        report.addTable(fits, 4);
    }
}

/// The tables that the application benchmarks have of their own.
void addOwnTables(ReportDocument& report, const Presentation& presentation)
{
    std::set<int> done;
    for (const PlottedSeries& shown : presentation.shown) {
        const Pattern pattern = shown.curve().series.traits.pattern;
        if ((pattern != Pattern::FileIo && pattern != Pattern::Redistribution) || !done.insert(shown.key.entry).second)
            continue;
        const Entry& entry = *presentation.workspace.find(shown.key.entry);
        auto io = summariseIo(shown.analysed->run);
        std::erase_if(io, [&](const IoSummary& summary) { return !entry.series[summary.series].shown; });
        std::vector<Curve> curves;
        for (const PlottedSeries& other : presentation.shown)
            if (other.key.entry == entry.id)
                curves.push_back(other.curve());
        report.addHeading(3, entry.title);
        for (const TextTable& table : {kernelTable(curves), ioRateTable(io), ioRobustnessTable(io)})
            report.addTable(table);
    }
}

/// The last of each kind.
void addDataSets(ReportDocument& report, const Entry& entry, ReportDocument& summary)
{
    std::map<std::size_t, std::vector<const DataSet*>> byKind;
    for (const DataSet& data : entry.analysed->run.dataSets)
        byKind[data.index()].push_back(&data);
    for (const auto& [kind, all] : byKind) {
        const DataSet& last = *all.back();
        std::string heading = fmt::format("{}: {}", nounOf(last), entry.title);
        heading.front() = static_cast<char>(std::toupper(heading.front()));
        report.addHeading(2, heading);
        if (all.size() > 1)
            report.addText(fmt::format("This is '{}', the last of {} in the run.", nameOf(last), all.size()), "muted");
        const auto view = viewOf(last);
        for (Picture& picture : view->pictures({}))
            report.addPicture(std::move(picture));
        summary.addText(fmt::format("{}: {}.", entry.title, view->summary()));
    }
}

/// By BaselineComparison::wholeLabel. Empty where the comparison of single curves covers everything.
using WholeComparisons = std::map<std::string, WholeComparison>;

/// Tables that call their times by different names are in different sections, so no section compares them.
void addSidesWithoutComparison(const Workspace& workspace, WholeComparisons& wholes)
{
    if (!workspace.baseline)
        return;
    const Entry& base = *workspace.find(workspace.baseline->entry);
    BaselineComparisons comparisons(workspace);
    for (const Entry& entry : workspace.entries)
        if (const std::string label = wholeLabelOf(base, entry); !wholes.contains(label))
            wholes[label] = comparisons.whole(base, entry);
}

void addWholeComparison(ReportDocument& summary, const std::string& label, const WholeComparison& whole)
{
    if (whole.comparison) {
        summary.addText(fmt::format("{}, as a whole: {}. {}", label, nameOf(whole.comparison->verdict),
                                    describe(*whole.comparison)));
        summary.html += htmlLines(whole.comparison->warnings);
    } else if (!whole.refusal.empty()) {
        summary.addText(fmt::format("{}: not comparable. {}", label, capitalised(whole.refusal)));
    }
}

} // namespace

void addBenchmarkSections(ReportDocument& report, const Workspace& workspace, ReportDocument& summary)
{
    TextTable measurements = {{"benchmark", "curve", "ranks", "smallest size's time", "latency", "peak bandwidth"}};
    TextTable verdicts = {{"benchmark", "curve", "against", "verdict", "median time ratio", "highest"}};
    WholeComparisons wholes;
    const auto benchmarkOf = [&](const SeriesKey& key) {
        return kindOf(workspace.find(key.entry)->analysed->run.series[key.series]);
    };
    for (const auto& [benchmark, keys] : keysBy(workspace.shownKeys(), benchmarkOf)) {
        const Presentation presentation = presentPart(workspace, keys);
        const Benchmark* known = findBenchmark(benchmark);
        report.addHeading(2, benchmark);
        report.addText(known == nullptr ? "" : known->summary + '.', "muted");
        // One point makes no picture.
        if (keys.size() > 1 || presentation.shown.front().curve().points.size() > 1)
            report.addFigure(presentation.figure, "Results of " + benchmark);
        if (const TextTable scaling = scalingTable(presentation); scaling.size() > 2)
            report.addTable(scaling, 0);
        if (const auto sizes = sizesWithArrivals(presentation.shown); !sizes.empty())
            report.addFigure(arrivalFigure(presentation.shown, sizes.front()), "Each rank's arrival and exit");
        if (!presentation.ranking.empty()) {
            report.addHeading(3, "Ranking");
            report.addText(rankingText(presentation));
            report.addTable(rankingTable(presentation), 3);
            if (presentation.ranking.front().curveRank.standsOut)
                summary.addText(benchmark + ": " + rankingText(presentation));
        }
        addComparisons(report, presentation, benchmark, verdicts);
        for (const BaselineComparison& compared : presentation.comparisons)
            wholes.try_emplace(compared.wholeLabel, WholeComparison{compared.whole});
        addOwnTables(report, presentation);
        addFits(report, presentation);
        for (const PlottedSeries& shown : presentation.shown)
            measurements.push_back(
                summaryRow(&shown == presentation.shown.data() ? benchmark : "", shown, workspace.view.statistic));
    }
    addSidesWithoutComparison(workspace, wholes);
    for (const auto& [label, whole] : wholes)
        addWholeComparison(summary, label, whole);
    if (verdicts.size() > 1) {
        summary.addTable(verdicts, 4);
        summary.addText("Ratios are geometric means over the launches. One disturbed launch moves them more than it "
                        "moves the values below.",
                        "muted");
    }
    if (measurements.size() > 1)
        summary.addTable(measurements, 2);
    report.verdicts = std::move(verdicts);
    report.measurements = std::move(measurements);
    for (const Entry& entry : workspace.entries)
        addDataSets(report, entry, summary);
}

} // namespace mpilens
