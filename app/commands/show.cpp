#include "app/commands/show.h"

#include "app/commands/fit.h"
#include "app/commands/textbookoptions.h"
#include "core/analysis/iosummary.h"
#include "core/analysis/kernels.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/view/kinds/datasetview.h"
#include "core/view/text/curvetables.h"
#include "core/view/text/terminaltext.h"

#include <fmt/format.h>

#include <set>

namespace mpilens
{
namespace
{

std::string runHeading(const Run& run)
{
    std::vector<std::string> facts = {run.tool};
    if (!run.launches.empty()) {
        const Environment& environment = run.launches.front().environment;
        facts.insert(facts.end(), {describe(run.ending()), counted(run.launches.size(), "launch", "launches"),
                                   environment.mpiName()});
        std::set<std::string> hosts;
        for (const Launch& launch : run.launches)
            for (const Host& host : launch.environment.hosts)
                hosts.insert(host.name);
        if (!hosts.empty())
            facts.push_back(hosts.size() == 1 ? "on " + *hosts.begin() : fmt::format("on {} hosts", hosts.size()));
        std::set<std::string> transports;
        for (const Launch& launch : run.launches)
            transports.insert(launch.environment.transportText());
        if (transports.erase(""); !transports.empty())
            facts.push_back("through " + joined(std::vector(transports.begin(), transports.end()), " or "));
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
        for (const auto& [label, value, scope] : describe(run.launches[i].environment))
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
    const FitOptions options = fitOptionsFrom(arguments.userOptions);
    std::vector<std::string> texts;
    const auto runs = openInputs(arguments.operands, arguments.userOptions);
    const auto pingpongs = textbookSources(runs, arguments.userOptions, options.statistic);
    texts.reserve(runs.size());
    for (std::size_t index = 0; index < runs.size(); ++index)
        texts.push_back(showText(runs[index], options, pingpongs[index]) +
                        detailsText(runs[index], arguments.userOptions));
    fmt::print("{}", joined(texts, "\n"));
    return Done;
}

} // namespace

std::string showText(const Run& run, const FitOptions& options, const std::optional<TextbookSource>& pingpong)
{
    const auto curves = summarise(run);
    std::string text = runHeading(run);
    for (const Curve& curve : curves) {
        text += '\n' + seriesHeading(curve.series);
        if (!curve.points.empty())
            text += alignedTable(pointTable(curve)) + '\n';
        text += fitText(curve, fitCurve(curve, options)) + textbookText(curve, options.statistic, pingpong);
    }
    for (const TextTable& table :
         {kernelTable(curves), ioRateTable(summariseIo(run)), ioRobustnessTable(summariseIo(run))})
        text += table.empty() ? "" : '\n' + alignedTable(table, 1);
    for (const DataSet& data : run.dataSets)
        text += '\n' + viewOf(data)->text();
    return printable(text + crossingsText(curves) + '\n' + findingsText(diagnose(run, curves), curves.size() > 1));
}

Command showCommand()
{
    auto options = fitOptions();
    options.insert(options.end(),
                   {textbookOption(),
                    pingPongOption(),
                    {.name = "environment",
                     .type = OptionType::Flag,
                     .help = "Also print the environment of each launch: hosts, MPI library and placement."},
                    {.name = "log", .type = OptionType::Flag, .help = "Also print the lines that were not results."}});
    return makeCommand("show", "Print a run's table, fit and findings", "FILE", withInputOptions(options), runShow);
}

} // namespace mpilens
