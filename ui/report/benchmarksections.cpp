// A report's section for each benchmark: its figure, its fits and its comparisons; and one for each map of pairs.
#include "core/analysis/iosummary.h"
#include "core/analysis/kernels.h"
#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/result/catalogue.h"
#include "core/result/text.h"
#include "ui/explore/passages.h"
#include "ui/parts/html.h"
#include "ui/plot/heatmap/heatmapdrawing.h"
#include "ui/report/compose.h"

#include <fmt/format.h>

#include <set>

namespace mpilens
{
namespace
{

/// Of more curves than this, the particulars are folded away.
constexpr std::size_t mostSpeltOut = 4;

using Keys = std::vector<SeriesKey>;

/// Keeps the order in which each name first occurs.
std::vector<std::pair<std::string, Keys>> keysBy(const Keys& keys,
                                                 const std::function<std::string(const SeriesKey&)>& nameOf)
{
    std::vector<std::pair<std::string, Keys>> groups;
    for (const SeriesKey& key : keys) {
        const std::string name = nameOf(key);
        const auto group = std::ranges::find(groups, name, &std::pair<std::string, Keys>::first);
        (group == groups.end() ? groups.emplace_back(name, Keys()) : *group).second.push_back(key);
    }
    return groups;
}

/// Unless the user chose a baseline among these, later runs are compared with the first, or with the baseline's run.
Presentation presentPart(const Workspace& whole, const Keys& keys)
{
    Workspace part = whole;
    part.showOnly(keys);
    part.highlighted.clear();
    const auto holds = [&](const std::optional<SeriesKey>& key) { return key && std::ranges::count(keys, *key) > 0; };
    part.current = holds(whole.current) ? whole.current : keys.back();
    if (!holds(whole.current))
        part.view.againstRanksAt.reset();
    part.view.textbook &=
        isCollective(whole.find(keys.front().entry)->loaded->run.series[keys.front().series].benchmark);
    if (holds(whole.baseline) && std::ranges::count(keys, whole.baseline->entry, &SeriesKey::entry) == 1)
        return present(part);

    const auto sideOf = [&](const SeriesKey& key) { return sideNameOf(*whole.find(key.entry)); };
    auto sides = keysBy(keys, sideOf);
    if (whole.baseline)
        std::ranges::stable_partition(sides, [&](const auto& side) { return side.first == sideOf(*whole.baseline); });
    const bool compares = sides.size() > 1 && (whole.baseline || sides.size() <= mostSpeltOut);
    const bool oneEach = std::ranges::adjacent_find(keys, {}, &SeriesKey::entry) == keys.end();
    if (sides.size() > 1 || !holds(whole.baseline))
        part.baseline = compares && oneEach ? std::optional(sides.front().second.front()) : std::nullopt;
    Presentation presentation = present(part);
    if (compares && !oneEach) {
        presentation.workspace.baseline = sides.front().second.front();
        Contests contests(part);
        for (const auto& [name, side] : std::span(sides).subspan(1))
            presentation.contests.push_back(contests.between(sides.front().second, side, name));
    }
    return presentation;
}

std::vector<std::string> summaryRow(const std::string& benchmark, const Shown& shown, Statistic statistic)
{
    const Curve& curve = shown.curve();
    std::vector<std::string> row = {
        benchmark, shown.label, curve.series.ranks > 0 ? std::to_string(curve.series.ranks) : "", "", "", ""};
    const auto points = communicatingPoints(curve);
    const auto smallest = points.empty() ? std::nullopt : points.front().timeBy(statistic);
    if (smallest)
        row[3] = formatSeconds(*smallest) + (curve.series.sized ? " at " + formatBytes(points.front().bytes) : "");
    const Fit& fit = shown.fits.front();
    if (fit.hasLatency())
        row[4] = formatSeconds(fit.latency.value);
    if (fit.peakBandwidth)
        row[5] = formatBandwidth(fit.peakBandwidth->value);
    return row;
}

std::string verdictOf(const Contest& contest)
{
    if (!contest.comparison)
        return "not comparable";
    const bool few = std::ranges::all_of(contest.comparison->series, &SeriesComparison::tooFewLaunches);
    return nameOf(contest.comparison->verdict) + (few ? " (too few launches)" : "");
}

std::vector<std::string> cautionsOf(const Contest& contest)
{
    return contest.comparison ? contest.comparison->warnings : std::vector{contest.refusal};
}

void addContest(Draft& draft, const Contest& contest)
{
    if (contest.comparison)
        draft.addText(describe(*contest.comparison));
    if (contest.comparison && contest.comparison->series.size() == 1)
        draft.addText("From " + describeLaunches(contest.comparison->series.front()) + '.', "muted");
    draft.html += htmlLines(cautionsOf(contest));
    if (!contest.comparison)
        return;
    const Comparison& comparison = *contest.comparison;
    draft.addTable(differenceTable(comparison), 3);
    for (const SeriesComparison& series : comparison.series) {
        if (comparison.series.size() > 1)
            draft.addText(series.newName + ": " + describe(series, comparison.options));
        draft.addFolded("Each size", [&] { draft.addTable(comparisonTable(series)); });
    }
}

void addComparisons(Draft& draft, const Presentation& presentation, const std::string& benchmark, TextTable& verdicts)
{
    for (const Contest& contest : presentation.contests) {
        const Entry& entry = *presentation.workspace.find(presentation.workspace.baseline->entry);
        const std::string base =
            !entry.group.empty() ? entry.group
            : presentation.figure.panels.empty() || !contest.comparison || contest.comparison->series.size() > 1
                ? entry.title
                : presentation.workspace.labelOf(*presentation.workspace.baseline);
        std::vector<double> ratios;
        for (const SeriesComparison& series :
             contest.comparison ? contest.comparison->series : decltype(Comparison::series)())
            std::ranges::transform(series.sizes, std::back_inserter(ratios), &SizeComparison::ratio);
        verdicts.push_back({benchmark, contest.label, base, verdictOf(contest),
                            ratios.empty() ? "" : formatDigits(median(ratios)),
                            ratios.empty() ? "" : formatDigits(std::ranges::max(ratios))});
        const std::string heading = fmt::format("{} against {}: {}", contest.label, base, verdicts.back()[3]);
        if (presentation.contests.size() <= mostSpeltOut) {
            draft.addHeading(3, heading);
            addContest(draft, contest);
        } else if (draft.medium == Medium::Html) {
            draft.addFolded(heading, [&] { addContest(draft, contest); });
        } else if (const auto cautions = cautionsOf(contest); !cautions.empty()) {
            draft.addHeading(3, heading);
            draft.html += htmlLines(cautions);
        }
    }
}

void addFits(Draft& draft, const Presentation& presentation)
{
    TextTable fits = {{"curve", "parameter", "value", "95% interval"}};
    for (const Shown& shown : presentation.shown) {
        const auto addParticulars = [&] {
            draft.addText("Time: " + describe(shown.curve().series.meaning) + '.', "muted");
            for (const Fit& fit : shown.curve().points.size() > 1 ? shown.fits : std::vector<Fit>())
                draft.html += fitHtml(shown.curve(), fit);
            if (shown.curve().points.size() == 1)
                draft.addTable(pointTable(shown.curve()), 0);
            else
                draft.addFolded("Measured times", [&] { draft.addTable(pointTable(shown.curve()), 0); });
        };
        if (presentation.shown.size() <= mostSpeltOut) {
            draft.addHeading(3, shown.label);
            addParticulars();
            continue;
        }
        draft.addFolded(shown.label, addParticulars);
        std::string label = shown.label;
        for (const FigureRow& row : headlineRows(shown.fits.front()))
            fits.push_back({std::exchange(label, ""), row.label, row.value, row.interval});
    }
    if (fits.size() > 1) {
        draft.addHeading(3, "Fits");
        draft.addTable(fits, 4);
    }
}

/// The tables that the application benchmarks have of their own.
void addOwnTables(Draft& draft, const Presentation& presentation, const std::string& benchmark)
{
    std::set<int> done;
    for (const Shown& shown : presentation.shown) {
        if ((benchmark != "io" && benchmark != "redistribute") || !done.insert(shown.key.entry).second)
            continue;
        const Entry& entry = *presentation.workspace.find(shown.key.entry);
        auto io = summariseIo(shown.loaded->run);
        std::erase_if(io, [&](const IoSummary& summary) { return !entry.series[summary.series].shown; });
        std::vector<Curve> curves;
        for (const Shown& other : presentation.shown)
            if (other.key.entry == entry.id)
                curves.push_back(other.curve());
        draft.addHeading(3, entry.title);
        for (const TextTable& table : {kernelTable(curves), ioRateTable(io), ioRobustnessTable(io)})
            draft.addTable(table);
    }
}

void addPairMap(Draft& draft, const Entry& entry, Draft& summary)
{
    const PairMap& last = entry.loaded->run.pairMaps.back();
    draft.addHeading(2, "Map of pairs: " + entry.title);
    if (entry.loaded->run.pairMaps.size() > 1)
        draft.addText(fmt::format("The last of the run's {} maps, '{}'.", entry.loaded->run.pairMaps.size(), last.name),
                      "muted");
    std::vector<std::string> facts;
    for (const PairFigure figure : {PairFigure::Bandwidth, PairFigure::Latency}) {
        const auto map = std::make_shared<const HeatMap>(last, figure, EndOrder::AsLaunched);
        draft.addPicture(drawingOf(map, map->whole(), ""), std::clamp(200 + 30 * map->size(), 260, 600),
                         map->caption());
        if (map->median())
            facts.push_back(fmt::format("median {} {}", nameOf(figure), formatFigure(figure, *map->median())));
    }
    const PairMatrix matrix(last);
    summary.addText(fmt::format("{}: {} of {} pairs of {} {} measured; {}.", entry.title, matrix.measuredPairs(),
                                matrix.allPairs(), matrix.size(), last.ofNodes ? "nodes" : "ranks",
                                facts.empty() ? "no figures" : joined(facts, ", ")));
}

/// By Contest::wholeLabel. Null where a contest says all there is to say.
using Wholes = std::map<std::string, std::shared_ptr<const Comparison>>;

/// Tables that call their times by different names are in different sections, where no contest brings them together.
void addSidesWithoutContest(const Workspace& workspace, Wholes& wholes)
{
    if (!workspace.baseline)
        return;
    const Entry& base = *workspace.find(workspace.baseline->entry);
    Contests contests(workspace);
    for (const Entry& entry : workspace.entries)
        if (const std::string label = wholeLabelOf(base, entry); !wholes.contains(label))
            wholes[label] = contests.whole(base, entry);
}

} // namespace

void addBenchmarkSections(Draft& draft, const Workspace& workspace, Draft& summary)
{
    TextTable figures = {{"benchmark", "curve", "ranks", "smallest size's time", "latency", "peak bandwidth"}};
    TextTable verdicts = {{"benchmark", "curve", "against", "verdict", "median time ratio", "highest"}};
    Wholes wholes;
    const auto benchmarkOf = [&](const SeriesKey& key) {
        return kindOf(workspace.find(key.entry)->loaded->run.series[key.series]);
    };
    for (const auto& [benchmark, keys] : keysBy(workspace.shownKeys(), benchmarkOf)) {
        const Presentation presentation = presentPart(workspace, keys);
        const Benchmark* known = findBenchmark(benchmark);
        draft.addHeading(2, benchmark);
        draft.addText(known == nullptr ? "" : known->summary + '.', "muted");
        // One point makes no picture.
        if (keys.size() > 1 || presentation.shown.front().curve().points.size() > 1)
            draft.addFigure(presentation.figure, "Results of " + benchmark);
        if (!presentation.ranking.empty()) {
            draft.addHeading(3, "Ranking");
            draft.addText(rankingText(presentation));
            draft.addTable(rankingTable(presentation), 3);
            if (presentation.ranking.front().standing.standsOut)
                summary.addText(benchmark + ": " + rankingText(presentation));
        }
        addComparisons(draft, presentation, benchmark, verdicts);
        for (const Contest& contest : presentation.contests)
            wholes.try_emplace(contest.wholeLabel, contest.whole);
        addOwnTables(draft, presentation, benchmark);
        addFits(draft, presentation);
        for (const Shown& shown : presentation.shown)
            figures.push_back(
                summaryRow(&shown == presentation.shown.data() ? benchmark : "", shown, workspace.view.statistic));
    }
    addSidesWithoutContest(workspace, wholes);
    for (const auto& [label, whole] : wholes)
        if (whole)
            summary.addText(fmt::format("{}, as a whole: {}. {}", label, nameOf(whole->verdict), describe(*whole)));
    if (verdicts.size() > 1) {
        summary.addTable(verdicts, 4);
        summary.addText("Ratios are geometric means over the launches. One disturbed launch moves them more than it "
                        "moves the figures below.",
                        "muted");
    }
    if (figures.size() > 1)
        summary.addTable(figures, 2);
    draft.verdicts = std::move(verdicts);
    draft.figures = std::move(figures);
    for (const Entry& entry : workspace.entries)
        if (!entry.loaded->run.pairMaps.empty())
            addPairMap(draft, entry, summary);
}

} // namespace mpilens
