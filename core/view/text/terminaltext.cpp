#include "core/view/text/terminaltext.h"

#include "core/base/text.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/findingtext.h"
#include "core/view/text/fittext.h"
#include "core/view/text/pairmaptext.h"

#include <fmt/format.h>

#include <set>

namespace mpilens
{
namespace
{

constexpr std::size_t paragraphWidth = 100;

std::string groupText(const FindingGroup& group, bool nameSeries, bool listAll)
{
    constexpr std::size_t mostSeries = 3;
    const GroupText text = textOf(group);
    const std::string extent = extentOf(group, nameSeries);
    std::string lines =
        fmt::format("{}: {}{}\n", nameOf(group.severity), group.id, extent.empty() ? "" : " (" + extent + ')') +
        paragraph("  ", text.message);
    if (text.cases.size() == 1)
        return lines + paragraph("  Evidence: ", text.cases.front().text) + paragraph("  Try: ", text.advice);
    std::set<std::string> all;
    for (const auto& one : text.cases)
        all.insert(one.series);
    // A line that counts one more series would be as long as that series' own.
    const std::size_t limit = listAll || all.size() == mostSeries + 1 ? all.size() : mostSeries;
    const bool namesEach = nameSeries && all.size() > 1;
    std::set<std::string> listed;
    lines += "  Evidence:\n";
    for (const auto& [series, evidence] : text.cases) {
        if (listed.size() < limit)
            listed.insert(series);
        if (listed.contains(series))
            lines +=
                paragraph("    - ", namesEach && !series.empty() ? fmt::format("{}: {}", series, evidence) : evidence);
    }
    if (listed.size() < all.size())
        lines +=
            fmt::format("    - And in {} more series. Choose some with --series, or see 'mpilens diagnose --all'.\n",
                        all.size() - listed.size());
    return lines + paragraph("  Try: ", text.advice);
}

} // namespace

std::string paragraph(const std::string& lead, std::string_view text)
{
    std::string lines;
    std::string line = lead;
    for (const auto& word : split(text, ' ')) {
        if (line.size() > lead.size() && line.size() + word.size() >= paragraphWidth) {
            lines += line + '\n';
            line.assign(lead.size(), ' ');
        }
        line += (line.size() > lead.size() ? " " : "") + word;
    }
    return printable(lines + line + '\n');
}

std::string seriesHeading(const Series& series)
{
    std::vector<std::string> facts;
    if (series.ranks > 0)
        facts.push_back(counted(series.ranks, "rank", "ranks"));
    facts.push_back(describe(series.traits));
    if (series.traits.size == SizeKind::AllBlocks)
        facts.emplace_back("size: all ranks' blocks together");
    if (series.hasSizes() && series.transfers > 0 && series.transfers != 1)
        facts.push_back(fmt::format("bandwidth: {:g} × size / time", series.transfers));
    return printable(fmt::format("{} ({})\n", series.name, joined(facts, "; ")));
}

std::string fitText(const Curve& curve, const Fit& fit)
{
    std::string text = "  " + describe(fit) + '\n';
    TextTable parameters;
    for (const ParameterRow& row : fitRows(fit))
        parameters.push_back({row.label, row.interval.empty() ? row.value : row.value + "  (" + row.interval + ')'});
    text += alignedTable(parameters, 2);
    if (fit.pieces.size() > 1)
        text += '\n' + alignedTable(pieceTable(fit), 1);
    for (const Break& gap : fit.breaks)
        text += "  Break " + describe(gap) + '\n';
    if (const auto logGp = deriveLogGp(curve, fit); !logGp.empty()) {
        text += "\n  LogGP\n" + alignedTable(logGpTable(logGp), 1);
        for (const auto& note : logGpNotes(logGp))
            text += paragraph("  ", note);
    }
    for (const auto& warning : fit.warnings)
        text += paragraph("  Warning: ", warning);
    return text;
}

std::string textbookText(const Curve& curve, Statistic statistic, const std::optional<TextbookSource>& pingpong)
{
    const TextTable table = pingpong ? textbookTable(curve, pingpong->fit, statistic) : TextTable();
    if (table.empty())
        return {};
    TextTable formulas;
    for (const Textbook& algorithm : textbookAlgorithms(curve.series.traits))
        formulas.push_back({algorithm.algorithm, algorithm.formula});
    std::string text =
        fmt::format("\n  Textbook costs on p = {} ranks, with T(n) the ping-pong time of n bytes, from {}\n{}\n{}",
                    curve.series.ranks, printable(pingpong->name), alignedTable(formulas, 2), alignedTable(table));
    for (const Crossing& crossing : textbookCrossings(curve, pingpong->fit))
        text += paragraph("  ", "By the textbook, " + describe(crossing) + '.');
    return text;
}

std::string crossingsText(std::span<const Curve> curves)
{
    const auto linesOf = [](const std::vector<Crossing>& crossings) {
        std::string lines;
        for (const Crossing& crossing : crossings)
            lines += paragraph("  ", describe(crossing));
        return lines;
    };
    const std::string all = linesOf(findCrossings(curves));
    const std::string leads = linesOf(findLeadChanges(curves));
    return (all.empty() ? "" : "\nCrossings\n" + all) +
           (leads.empty() || leads == all ? "" : "\nChanges of the fastest curve\n" + leads);
}

std::string modelsText(const Models& models)
{
    std::vector<std::string> sections;
    const bool severalFiles = models.files.front() != models.files.back();
    for (std::size_t i = 0; i < models.curves.size(); ++i) {
        const Curve& curve = models.curves[i];
        sections.push_back((severalFiles ? models.files[i] + ": " : "") + seriesHeading(curve.series) +
                           fitText(curve, models.fits[i]) +
                           textbookText(curve, models.fits[i].statistic, models.pingpongs[i]));
    }
    for (const Scaling& scaling : models.scalings) {
        const auto& pingpong = models.pingpongs[scaling.firstCurve];
        const bool withCosts = pingpong && hasTextbook(scaling.traits);
        sections.push_back(fmt::format("{} at {}, by rank count{}\n{}", scaling.name, formatBytes(scaling.bytes),
                                       withCosts ? ", with textbook costs from " + pingpong->name : "",
                                       alignedTable(scalingTable(scaling, withCosts ? &pingpong->fit : nullptr))));
    }
    return printable(joined(sections, "\n") + crossingsText(models.curves));
}

std::string findingsText(std::span<const Finding> findings, bool nameSeries, bool listAll)
{
    const auto texts = transformed(groupedByKind({findings.begin(), findings.end()}),
                                   [&](const FindingGroup& group) { return groupText(group, nameSeries, listAll); });
    return texts.empty() ? "No findings.\n" : printable(joined(texts, "\n"));
}

std::string comparisonText(const Comparison& comparison)
{
    std::string text;
    for (const SeriesComparison& series : comparison.series) {
        text += fmt::format("{} against the base {} ({})\n{}", series.newName, series.baseName,
                            describeLaunches(series), alignedTable(comparisonTable(series)));
        if (comparison.series.size() > 1)
            text += paragraph("  " + nameOf(series.verdict) + ": ", describe(series, comparison.options));
        text += '\n';
    }
    if (comparison.maps)
        text += "The map of pairs against the base's\n" + alignedTable(pairChangeTable(*comparison.maps), 2) + '\n';
    text += comparison.differences.empty() ? "Nothing recorded differs in the environments or options.\n"
                                           : alignedTable(differenceTable(comparison), 3);
    return printable(text + "\nVerdict: " + nameOf(comparison.verdict) + '\n' + paragraph("  ", describe(comparison)));
}

} // namespace mpilens
