#include "app/commands/show.h"

#include "app/commands/analysistext.h"
#include "app/commands/fit.h"
#include "app/commands/inputs.h"
#include "core/result/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

std::string columnCell(const std::string& name, double value)
{
    if (name.ends_with("_Bps"))
        return formatBandwidth(value);
    if (name.ends_with("_per_s"))
        return formatRate(value);
    return name.ends_with("_s") ? formatSeconds(value) : formatDigits(value);
}

std::string columnHeading(std::string name)
{
    for (const std::string_view unit : {"_Bps", "_per_s", "_s"})
        if (name.ends_with(unit))
            name.erase(name.size() - unit.size());
    std::ranges::replace(name, '_', ' ');
    return name;
}

/// Only the columns that the source holds.
TextTable pointTable(const Curve& curve)
{
    TextTable table(curve.points.size() + 1);
    const auto addColumn = [&](const std::string& heading, const std::function<std::string(const Summary&)>& cell) {
        if (std::ranges::all_of(curve.points, [&](const Summary& point) { return cell(point).empty(); }))
            return;
        table.front().push_back(heading);
        for (std::size_t i = 0; i < curve.points.size(); ++i) {
            const std::string text = cell(curve.points[i]);
            table[i + 1].push_back(text.empty() ? "-" : text);
        }
    };
    const auto addTime = [&](const std::string& heading, std::optional<double> Summary::* time) {
        addColumn(heading,
                  [&](const Summary& p) { return p.*time && p.samples != 1 ? formatSeconds(*(p.*time)) : ""; });
    };
    const bool ofSamples =
        std::ranges::all_of(curve.points, [](const Summary& p) { return p.samples > 1 && p.time == p.median; });
    addColumn("size", [&](const Summary& p) { return curve.series.sized ? formatBytes(p.bytes) : ""; });
    addColumn(ofSamples ? "median" : "time", [](const Summary& p) { return p.time ? formatSeconds(*p.time) : ""; });
    addColumn("95% interval", [](const Summary& p) {
        return p.interval ? formatSeconds(p.interval->low) + " to " + formatSeconds(p.interval->high) : "";
    });
    addTime("minimum", &Summary::minimum);
    addTime("mean", &Summary::mean);
    addTime("maximum", &Summary::maximum);
    addColumn("bandwidth", [](const Summary& p) { return p.bandwidth ? formatBandwidth(*p.bandwidth) : ""; });

    std::set<std::string> columns;
    std::set<std::string> notes;
    for (const Summary& point : curve.points) {
        for (const auto& column : point.columns)
            columns.insert(column.first);
        for (const auto& note : point.notes)
            notes.insert(note.first);
    }
    notes.erase("stop");
    for (const auto& name : columns)
        addColumn(columnHeading(name), [&](const Summary& p) {
            return p.columns.contains(name) ? columnCell(name, p.columns.at(name)) : "";
        });
    addColumn("samples", [](const Summary& p) { return p.samples > 0 ? std::to_string(p.samples) : ""; });
    for (const auto& name : notes)
        addColumn(name, [&](const Summary& p) { return p.notes.contains(name) ? p.notes.at(name) : ""; });
    return table;
}

std::string runHeading(const Run& run)
{
    std::vector<std::string> facts = {run.tool};
    if (!run.launches.empty()) {
        const Environment& environment = run.launches.front().environment;
        facts.insert(facts.end(),
                     {describe(run.ending()), counted(run.launches.size(), "launch", "launches"),
                      environment.mpi.substr(0, environment.mpi.find(',')),
                      environment.hosts.size() == 1 ? "on " + environment.hosts.front().name
                                                    : fmt::format("on {} hosts", environment.hosts.size())});
    } else if (run.ending() != Ending::Complete) {
        facts.push_back(describe(run.ending()));
    }
    std::erase(facts, "");
    return fmt::format("{}{}{}\n", run.source, run.source.empty() ? "" : ": ", joined(facts, ", "));
}

std::string detailsText(const Run& run, const Settings& settings)
{
    std::string text;
    for (std::size_t i = 0; i < run.launches.size() && settings.has("environment"); ++i) {
        TextTable table = {{"Command", run.launches[i].command}};
        for (const auto& [label, value] : describe(run.launches[i].environment))
            table.push_back({label, value});
        text += fmt::format("\nEnvironment of launch {}\n{}", i + 1, alignedTable(table, 2));
    }
    if (settings.has("environment") && run.launches.empty())
        text += "\nThis file records no environment.\n";
    if (settings.has("log")) {
        text += run.log.empty() ? "\nThe log is empty.\n" : "\nLog\n";
        for (const auto& line : run.log)
            text += "  " + printable(line) + '\n';
    }
    return text;
}

int runShow(const Arguments& arguments)
{
    const FitOptions options = fitOptionsFrom(arguments.given);
    std::vector<std::string> texts;
    for (const Run& run : openInputs(arguments.operands, arguments.given))
        texts.push_back(showText(run, options) + detailsText(run, arguments.given));
    fmt::print("{}", joined(texts, "\n"));
    return Done;
}

} // namespace

std::string showText(const Run& run, const FitOptions& options)
{
    const auto curves = summarise(run);
    std::string text = runHeading(run);
    for (const Curve& curve : curves) {
        text += '\n' + seriesHeading(curve.series);
        if (!curve.points.empty())
            text += alignedTable(pointTable(curve)) + '\n';
        text += fitText(curve, fitCurve(curve, options));
    }
    return printable(text + crossingsText(curves) + '\n' + findingsText(diagnose(run, curves), curves.size() > 1));
}

Command showCommand()
{
    auto options = fitOptions();
    options.insert(options.end(),
                   {{.name = "environment", .type = OptionType::Flag, .help = "Also print where each launch ran."},
                    {.name = "log", .type = OptionType::Flag, .help = "Also print the lines that were not results."}});
    return makeCommand("show", "Print a run's table, fit and findings.", "FILE", withInputOptions(options), runShow);
}

} // namespace mpilens
