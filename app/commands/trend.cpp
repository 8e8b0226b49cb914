// mpilens trend: the lasting changes in the results of many nights.
#include "app/commands/analysisjson.h"
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "core/formats/outputcheck.h"
#include "core/formats/trendinput.h"
#include "core/launch/historyindex.h"
#include "core/view/trend/trendfigure.h"
#include "core/view/trend/trendtext.h"

namespace mpilens
{
namespace
{

std::vector<Option> trendOptions()
{
    return {
        {.name = "history",
         .type = OptionType::Flag,
         .help = "Use your past runs instead of files. The arguments are then search words, as in 'mpilens history'."},
        {.name = "least-effect",
         .defaultValue = fmt::format("{:g}%", 100 * usualLeastChange),
         .help = "The smallest change in time that is reported.",
         .placeholder = "PERCENT%"},
        {.name = "plot",
         .help = withGuiNote("Draw the first series as .png, .svg or .pdf. --series chooses another."),
         .placeholder = "FILE"},
        {.name = "sizes",
         .help = "The sizes that are drawn as lines. Default: those nearest to 8 B, 4 KiB and 1 MiB.",
         .placeholder = "SIZE,..."},
        {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and bytes."}};
}

int showTrend(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    const double leastEffect = shareFrom("--least-effect", options.text("least-effect"));
    const auto sizes = options.has("sizes") ? trendSizesFrom(options.text("sizes")) : std::vector<Bytes>();
    if (options.has("plot")) {
        requireGui("a plot");
        figureFormatFor(options.text("plot"));
        requireOutputIsNoInput(options.text("plot"), arguments.operands);
    } else if (options.has("sizes")) {
        throw InputError("--sizes chooses the lines of a plot. Add --plot trend.png, or leave it out.");
    }
    auto paths = arguments.operands;
    if (options.has("history"))
        paths = pastRunFilesMatching(joined(arguments.operands, " "));
    else if (paths.empty())
        throw InputError("no file was named. Give a folder of results from different dates, or --history.");

    const Trend trend = openTrend(paths, options, leastEffect, printWarning);
    fmt::print("{}", options.has("json") ? trendJson(trend) : trendText(trend));
    std::fflush(stdout);
    if (options.has("plot")) {
        const SeriesTrend& drawn = trend.series.front();
        if (trend.series.size() > 1)
            printWarning(fmt::format("drawing '{}', the first of {} series. --series chooses another.", drawn.name,
                                     trend.series.size()));
        constexpr int trendHeight = 760;
        gui::saveFigure(options.text("plot"), trendFigure(drawn, sizes), "", {.height = trendHeight});
    }
    return Done;
}

} // namespace

Command trendCommand()
{
    return makeCommand("trend", "Find the date on which results became slower or faster, and what changed then",
                       "FILE...", withInputOptions(trendOptions()), showTrend);
}

} // namespace mpilens
