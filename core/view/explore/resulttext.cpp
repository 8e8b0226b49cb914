#include "core/view/explore/resulttext.h"

#include "core/analysis/timings.h"
#include "core/view/explore/scalingview.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/findingtext.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace mpilens
{
namespace
{

/// What could explain a slow run: its findings, its library and options, and messages from the launcher.
std::set<std::string> featuresOf(const Workspace& workspace, const SeriesKey& key)
{
    const AnalysedRun& analysed = *workspace.find(key.entry)->analysed;
    std::set<std::string> features = {analysed.run.tool, analysed.run.log.empty() ? "" : "messages in its log"};
    for (const Finding& finding : analysed.findings)
        if (finding.series.empty() || finding.series == analysed.run.series[key.series].name)
            features.insert("the finding " + finding.id);
    for (const Launch& launch : analysed.run.launches) {
        features.insert(launch.environment.mpiName());
        features.insert(launch.environment.transportText());
        for (const char* option : {"mca", "env"})
            for (const auto& setting : launch.launcher.list(option))
                features.insert(setting);
    }
    features.erase("");
    return features;
}

std::string labelHtml(const BaselineComparison& compared)
{
    return "<p><b>" + htmlText(compared.label) + "</b></p>";
}

std::string verdictHtml(const std::string& label, const std::string& verdict, const std::string& launches,
                        const std::string& grounds)
{
    return "<p><b>" + htmlText(label + ": " + verdict) + "</b> &nbsp;<span class='muted'>" + htmlText(launches) +
           "</span><br>" + htmlText(grounds) + "</p>";
}

/// A run that is still going has no verdict, and needs no warning that it is incomplete.
std::string progressOf(const Comparison& comparison)
{
    const auto& sizes = comparison.series.front().sizes;
    return fmt::format("So far {} of {} decided.",
                       std::ssize(sizes) - std::ranges::count(sizes, Verdict::Undecided, &SizeComparison::verdict),
                       counted(sizes.size(), "size is", "sizes are"));
}

} // namespace

std::string fitHtml(const Curve& curve, const Fit& fit)
{
    std::string html = "<p class='muted'>" + htmlText(capitalised(describe(fit))) + "</p>";
    if (!fit.ok())
        return html;
    html += htmlLines(transformed(fit.warnings, [](const std::string& warning) { return "Warning: " + warning; }));

    TextTable parameters = {{"parameter", "value", "95% interval"}};
    for (const ParameterRow& row : fitRows(fit))
        parameters.push_back({row.label, row.value, row.interval});
    const auto logGp = deriveLogGp(curve, fit);
    html += htmlTable(logGpTable(logGp)) + htmlLines(logGpNotes(logGp));
    html += fit.pieces.size() > 1 ? htmlTable(pieceTable(fit)) + "<p></p>" : "";
    const auto breaks = transformed(fit.breaks, [](const Break& gap) { return "Break " + describe(gap); });
    return html + htmlTable(parameters, 3) + htmlLines(breaks);
}

std::string findingsHtml(const FindingGroup& group, bool nameSeries)
{
    constexpr std::size_t mostCases = 100;
    const GroupText text = textOf(group);
    const std::string message = "<p><b>" + htmlText(text.message) + "</b></p>";
    const std::string advice = "<p><span class='muted'>Try:</span> " + htmlText(text.advice) + "</p>";
    std::string cases;
    for (const auto& [series, evidence] : std::span(text.cases).first(std::min(text.cases.size(), mostCases)))
        cases += fmt::format("<p><span class='muted'>{}:</span> {}</p>",
                             nameSeries && text.cases.size() > 1 && !series.empty() ? htmlText(series) : "Evidence",
                             htmlText(evidence));
    if (text.cases.size() > mostCases)
        cases += fmt::format("<p class='muted'>And {} more.</p>", text.cases.size() - mostCases);
    // Several cases may fill the view, so the advice goes before them.
    return text.cases.size() == 1 ? message + cases + advice : message + advice + cases;
}

std::string verdictsHtml(std::span<const BaselineComparison> comparisons)
{
    constexpr std::size_t mostTables = 4;
    if (comparisons.empty())
        return "<p class='muted'>Choose a baseline and tick another run. A verdict needs at least 4 launches of each; "
               "Run ▸ A/B Run lets them take turns until it has one.</p>";
    std::string verdicts;
    std::string tables;
    std::set<const Comparison*> wholesShown;
    for (const BaselineComparison& compared : comparisons)
        if (compared.whole && !compared.live && wholesShown.insert(compared.whole.get()).second)
            verdicts += verdictHtml(compared.wholeLabel + ", as a whole", nameOf(compared.whole->verdict), "",
                                    describe(*compared.whole));
    for (const BaselineComparison& compared : comparisons) {
        if (!compared.comparison) {
            verdicts += labelHtml(compared) +
                        htmlLines({compared.live ? "Waiting for results of both sides." : compared.refusal});
            continue;
        }
        const Comparison& comparison = *compared.comparison;
        const std::string launches = describeLaunches(comparison.series.front());
        if (compared.live)
            verdicts += verdictHtml(compared.label, "measuring", launches, progressOf(comparison));
        else
            verdicts += verdictHtml(compared.label, nameOf(comparison.verdict), launches, describe(comparison)) +
                        htmlLines(comparison.warnings);
        if (comparisons.size() <= mostTables)
            tables += (comparisons.size() > 1 ? labelHtml(compared) : "") +
                      htmlTable(comparisonTable(comparison.series.front()));
    }
    return verdicts + tables;
}

std::string differencesHtml(std::span<const BaselineComparison> comparisons)
{
    std::string html;
    for (const BaselineComparison& compared : comparisons) {
        if (!compared.comparison)
            continue;
        const std::string table = htmlTable(differenceTable(*compared.comparison), 3);
        html += comparisons.size() > 1 ? labelHtml(compared) : "";
        html += table.empty() ? "<p class='muted'>The recorded environments do not differ.</p>" : table;
    }
    return html;
}

TextTable environmentTable(const Entry& entry, int launch, bool withNoteAndCommand)
{
    const Run& run = entry.analysed->run;
    TextTable table = {{"", ""}, {"File", run.source}, {"Made by", run.tool}};
    if (withNoteAndCommand)
        table.insert(table.end(), {{"Note", entry.note}, {"Repeat with", run.command}});
    if (launch < std::ssize(run.launches)) {
        table.push_back({"Launched as", run.launches[launch].command});
        table.push_back({"Launches", std::to_string(run.launches.size()) + ", " +
                                         (entry.live ? "running" : describe(run.ending()))});
        for (const auto& [label, value, scope] : describe(run.launches[launch].environment))
            table.push_back({label, value});
    }
    table.erase(std::remove_if(table.begin() + 1, table.end(), [](const auto& row) { return row.back().empty(); }),
                table.end());
    return table;
}

TextTable rankingTable(const Presentation& presentation)
{
    if (presentation.ranking.empty())
        return {};
    std::vector<std::set<std::string>> features;
    std::map<std::string, std::size_t> counts;
    for (const RankedSeries& ranked : presentation.ranking)
        for (const auto& feature : features.emplace_back(featuresOf(presentation.workspace, ranked.key)))
            ++counts[feature];
    TextTable table = {{"run", "assessment", "what is unusual", "time / median", "at worst", "at size"}};
    for (const auto& [key, curveRank] : presentation.ranking) {
        std::vector<std::string> rare;
        std::ranges::copy_if(features[table.size() - 1], std::back_inserter(rare),
                             [&](const std::string& feature) { return 2 * counts[feature] < features.size(); });
        const bool sized = presentation.workspace.find(key.entry)->analysed->run.series[key.series].hasSizes();
        table.push_back({presentation.workspace.fullNameOf(key), curveRank.standsOut ? "stands out" : "",
                         joined(rare, "; "), formatDigits(curveRank.ratio), formatDigits(curveRank.worstRatio),
                         sized ? formatBytes(curveRank.worstBytes) : "-"});
    }
    return table;
}

std::string rankingText(const Presentation& presentation)
{
    const auto& ranking = presentation.ranking;
    if (ranking.empty())
        return "";
    const auto odd = std::ranges::count_if(ranking, [](const RankedSeries& one) { return one.curveRank.standsOut; });
    if (odd == 0)
        return fmt::format("None of these {} comparable curves is far slower than the rest.", ranking.size());
    return fmt::format("Of {} comparable curves, {} out. {} takes {} times the median time, averaged over the sizes.",
                       ranking.size(), odd == 1 ? "one stands" : fmt::format("{} stand", odd),
                       presentation.workspace.fullNameOf(ranking.front().key),
                       formatDigits(ranking.front().curveRank.ratio));
}

std::vector<ParameterRow> headlineOf(const Presentation& presentation)
{
    if (auto rows = scalingHeadline(presentation); !rows.empty())
        return rows;
    const auto& current = presentation.current;
    const auto points = current ? communicatingPoints(current->curve()) : std::span<const Summary>();
    if (current && current->fits.front().ok())
        return headlineRows(current->fits.front());
    if (points.size() == 1 && points.front().time)
        return {{"Time", formatSeconds(*points.front().timeBy(presentation.workspace.view.statistic))}};
    return {{"Latency", "–"}, {"Peak bandwidth", "–"}};
}

std::string fitTabHtml(const Presentation& presentation)
{
    std::string html;
    if (const auto& current = presentation.current) {
        for (const Fit& fit : current->fits)
            html += (html.empty() ? "" : "<hr>") + fitHtml(current->curve(), fit);
        if (presentation.pingpong)
            html += "<p class='muted'>" + htmlText(presentation.textbookNote) + "</p>" +
                    htmlTable(textbookTable(current->curve(), presentation.pingpong->fit,
                                            presentation.workspace.view.statistic));
        html += "<p class='muted'>Drag a break on the plot to move it. Right-click the plot to add or remove one, to "
                "limit the range, or to leave a point out.</p>";
    } else if (presentation.workspace.currentDataSet() != nullptr) {
        html = "<p class='muted'>This run has no curve to fit.</p>";
    }
    return html;
}

TextTable currentEnvironment(const Presentation& presentation)
{
    const Entry* entry = presentation.workspace.currentEntry();
    if (!presentation.current)
        return entry != nullptr ? environmentTable(*entry, 0) : TextTable();
    int launch = 0;
    for (const Summary& point : presentation.current->curve().points)
        if (!point.launchMedians.empty())
            launch = point.launchMedians.begin()->first;
    TextTable table = environmentTable(*entry, launch);
    table.insert(table.begin() + 1, {"Quantity", describe(presentation.current->curve().series.traits)});
    return table;
}

std::string logText(const Run& run)
{
    constexpr std::size_t mostLines = 5000;
    auto lines = run.warnings;
    for (const Launch& launch : run.launches)
        if (!launch.message.empty())
            lines.push_back(launch.message);
    lines.insert(lines.end(), run.log.begin(), run.log.begin() + std::ptrdiff_t(std::min(run.log.size(), mostLines)));
    if (run.log.size() > mostLines)
        lines.push_back(fmt::format("… and {} more lines, which are in the file.", run.log.size() - mostLines));
    return joined(lines, "\n");
}

std::vector<std::string> unreadPartsOf(const Run& run)
{
    auto parts = run.warnings;
    std::erase_if(parts, [&](const std::string& warning) {
        const auto says = [&](const char* words) { return warning.find(words) != std::string::npos; };
        return !says("skipped") && !says("not read") && !says("left a gap") &&
               std::ranges::count(run.losses, warning) == 0;
    });
    return parts;
}

std::string headlineNameOf(const Presentation& presentation)
{
    if (std::string name = scalingHeadlineName(presentation); !name.empty())
        return name;
    const auto& current = presentation.current;
    if (!current)
        return {};
    const Entry& entry = *presentation.workspace.find(current->key.entry);
    if (entry.series.size() != 1)
        return current->label;
    const Series& series = current->curve().series;
    std::string own = entry.title.starts_with(series.name) ? "" : ": " + series.name;
    if (const std::string ranks = counted(series.ranks, "rank", "ranks");
        series.ranks > 0 && (entry.title + own).find(ranks) == std::string::npos)
        own += ", " + ranks;

    return withCaveats(entry.title + own, current->caveats);
}

std::string headlineMeaningOf(const Presentation& presentation)
{
    const auto& current = presentation.current;
    if (!current)
        return {};
    // A curve's own copy of the series has no samples, which are what names the launch.
    const Run& run = presentation.workspace.find(current->key.entry)->analysed->run;
    const Series& series = run.series[current->key.series];
    const auto& launches = run.launches;
    const int launch = series.launch >= 0 ? series.launch : firstLaunchOf(series);
    const std::string mpi = launch < std::ssize(launches) ? launches[launch].environment.mpiAndTransport() : "";
    const std::string meaning = capitalised(describe(series.traits));
    return meaning + (mpi.empty() || meaning.empty() ? "" : "; ") + mpi;
}

std::string listGroupOf(const Series& series)
{
    const std::string& name = pooledName(series);
    return name.starts_with("IMB ") || name.starts_with("OSU ") ? name.substr(0, name.find(',')) : kindOf(series);
}

} // namespace mpilens
