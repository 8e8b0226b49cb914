#include "core/view/explore/presentation.h"

#include "core/analysis/guidelines.h"
#include "core/analysis/scaling.h"
#include "core/analysis/textbook.h"
#include "core/view/explore/curvefigure.h"

#include <algorithm>
#include <fmt/format.h>

namespace mpilens
{
namespace
{

PlottedSeries plottedSeriesOf(const Workspace& workspace, const SeriesKey& key)
{
    const Entry& entry = *workspace.find(key.entry);
    PlottedSeries shown{key, {}, entry.series[key.series].style, entry.analysed, {}, caveatsOf(entry)};
    shown.label = withCaveats(workspace.labelOf(key), shown.caveats);
    FitOptions options = entry.series[key.series].fit;
    options.statistic = workspace.view.statistic;
    for (const Model model : workspace.view.models.empty() ? std::vector{Model::Piecewise} : workspace.view.models) {
        options.model = model;
        shown.fits.push_back(fitCurve(shown.curve(), options));
    }
    return shown;
}

CurveSource sourceOf(const Workspace& workspace, const SeriesKey& key)
{
    const Entry& entry = *workspace.find(key.entry);
    const Run& run = entry.analysed->run;
    CurveSource source = curveSourceOf(run, run.series[key.series]);
    source.isTitled = hasOwnTitle(entry);
    // An export can hold the curves of several files.
    if (source.file == run.source || source.isTitled)
        source.title = entry.title;
    source.group = entry.group;
    source.seriesName = entry.series[key.series].name;
    return source;
}

std::vector<RankedSeries> rankingOf(const Workspace& workspace, const Series& current)
{
    std::vector<SeriesKey> keys;
    std::vector<const Curve*> curves;
    for (const Entry& entry : workspace.entries) {
        for (std::size_t index = 0; index < entry.series.size() && !entry.live; ++index) {
            if (!entry.series[index].withheld && areAlike(entry.analysed->curves[index].series, current)) {
                keys.push_back({entry.id, index});
                curves.push_back(&entry.analysed->curves[index]);
            }
        }
    }
    return transformed(rankCurves(curves, workspace.view.statistic),
                       [&](const RankedCurve& curveRank) { return RankedSeries{keys[curveRank.curve], curveRank}; });
}

bool exists(const Workspace& workspace, const std::optional<SeriesKey>& key)
{
    return key && workspace.find(key->entry) != nullptr && key->series < workspace.find(key->entry)->series.size();
}

/// The user's choice, or else the ping-pong that is nearest to the collective's file.
std::optional<SeriesKey> pingPongFor(const Workspace& workspace, const SeriesKey& collective)
{
    if (exists(workspace, workspace.pingpong))
        return workspace.pingpong;
    const auto files = transformed(workspace.entries, [](const Entry& entry) {
        return FileCurves{entry.analysed->run.source, entry.analysed->curves};
    });
    const auto nearest =
        nearestPingPong(files, workspace.find(collective.entry) - workspace.entries.data(), workspace.view.statistic);
    return nearest ? std::optional(SeriesKey{workspace.entries[nearest->file].id, nearest->curve}) : std::nullopt;
}

void addTextbookSource(Presentation& presentation)
{
    const Workspace& workspace = presentation.workspace;
    const auto& current = presentation.current;
    std::string& note = presentation.textbookNote;
    if (!current || !hasTextbook(current->curve().series.traits) || current->curve().series.ranks < 2) {
        note = "Textbook costs need a collective with a known rank count. Select one.";
        return;
    }
    const auto key = pingPongFor(workspace, current->key);
    if (!key || workspace.find(key->entry)->series[key->series].withheld) {
        note = key ? "Textbook costs are left out, because their ping-pong is not ticked."
                   : "Textbook costs need a ping-pong, and there is none here.";
        return;
    }
    const Curve& curve = workspace.find(key->entry)->analysed->curves[key->series];
    TextbookSource source{.name = workspace.fullNameOf(*key),
                          .fit = fitCurve(curve, {.statistic = workspace.view.statistic})};
    if (const std::string reason = whyNotMessageTime(curve, source.fit); !reason.empty()) {
        note = fmt::format("Textbook costs cannot come from '{}': {}.", source.name, reason);
        return;
    }
    note = fmt::format("Textbook costs are from '{}'.", source.name);
    presentation.pingpong = std::move(source);
}

} // namespace

std::vector<std::string> caveatsOf(const Entry& entry)
{
    std::vector<std::string> caveats;
    if (!entry.live && entry.analysed->run.ending() != Ending::Complete)
        caveats.push_back(describe(entry.analysed->run.ending()));
    if (std::ranges::count(entry.analysed->findings, "oversubscribed", &Finding::id) > 0)
        caveats.emplace_back("oversubscribed");
    return caveats;
}

std::string withCaveats(std::string label, const std::vector<std::string>& caveats)
{
    for (const auto& caveat : caveats)
        label += " [" + caveat + "]";
    return label;
}

std::vector<Bytes> Presentation::ranksAt() const
{
    // A barrier has no size to be plotted against.
    const bool unsized = !shown.empty() && std::ranges::none_of(shown, [](const PlottedSeries& one) {
        return one.curve().series.hasSizes();
    });
    return unsized && workspace.view.againstRanksAt.empty() ? std::vector<Bytes>{0} : workspace.view.againstRanksAt;
}

Presentation present(const Workspace& workspace)
{
    Presentation presentation{workspace};
    for (const SeriesKey& key : workspace.shownKeys()) {
        presentation.shown.push_back(plottedSeriesOf(workspace, key));
        if (key == workspace.current)
            presentation.current = presentation.shown.back();
    }
    if (!presentation.current && exists(workspace, workspace.current))
        presentation.current = plottedSeriesOf(workspace, *workspace.current);
    if (presentation.current)
        presentation.ranking = rankingOf(workspace, presentation.current->curve().series);
    if (workspace.view.textbook)
        addTextbookSource(presentation);
    if (exists(workspace, workspace.baseline))
        presentation.comparisons = BaselineComparisons(workspace).withBaseline(
            transformed(presentation.shown, [](const PlottedSeries& one) { return std::pair(one.key, one.label); }));
    const auto curves = presentation.curves();
    presentation.rankSweepSizes = scalingSizes(curves);
    if (!presentation.ranksAt().empty())
        presentation.sweeps = rankSweepsOf(curves, transformed(presentation.shown, [&](const PlottedSeries& one) {
                                               return sourceOf(workspace, one.key);
                                           }));
    presentation.figure = figureOf(presentation);
    applySettings(presentation.figure, workspace.view.figure);
    return presentation;
}

std::vector<Finding> findingsOf(const Entry& entry, const Workspace& workspace)
{
    std::vector<CurveOfRun> all;
    for (const Entry& one : workspace.entries)
        for (std::size_t index = 0; index < one.series.size(); ++index)
            if (const Curve& curve = one.analysed->curves[index];
                !one.series[index].withheld && curve.series.traits.operation != Operation::None)
                all.push_back({&one.analysed->run, &curve});
    auto findings = entry.analysed->findings;
    std::ranges::move(brokenGuidelinesAcrossRuns(entry.analysed->run, all), std::back_inserter(findings));
    sortByImportance(findings);
    return findings;
}

std::vector<Finding> findingsOfRun(const Presentation& presentation)
{
    const Entry* entry = presentation.workspace.currentEntry();
    if (entry == nullptr)
        return {};
    auto findings = findingsOf(*entry, presentation.workspace);
    std::erase_if(findings, [&](const Finding& finding) { return entry->live && finding.id == "incomplete"; });
    return findings;
}

std::vector<FindingGroup> findingGroupsOf(const Presentation& presentation)
{
    auto findings = findingsOfRun(presentation);
    if (const auto& current = presentation.current)
        std::erase_if(findings, [&](const Finding& one) { return !concerns(one, current->curve().series.name); });
    return groupedByKind(std::move(findings));
}

} // namespace mpilens
