#include "app/commands/plot.h"

#include "app/commands/fit.h"
#include "app/commands/gui.h"
#include "app/commands/textbookoptions.h"
#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/formats/outputcheck.h"
#include "core/view/explore/arrivalfigure.h"
#include "core/view/explore/curvefigure.h"
#include "core/view/explore/presentation.h"
#include "core/view/kinds/datasetview.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace mpilens
{
namespace
{

const std::vector<std::string> endOrderNames = {"launched", "name", "slowest"};

std::vector<Option> plotOptions()
{
    using enum OptionType;
    std::vector<Option> options = {
        {.name = "output", .help = "The file to write: .png, .svg or .pdf.", .letter = 'o', .placeholder = "FILE"},
        {.name = "title", .help = "A title above the figure."},
        {.name = "show",
         .type = Choice,
         .defaultValue = "time,bandwidth,fit,residuals",
         .help = "What is drawn. all-fits is the three models together; textbook is for the last collective, and needs "
                 "a ping-pong among the files or --pingpong.",
         .choices = {"time", "bandwidth", "rate", "fit", "all-fits", "residuals", "caches", "textbook"},
         .arity = Arity::Sweep},
        {.name = "band",
         .type = Choice,
         .defaultValue = "interval",
         .help = "The median's 95% interval, or the spread of the samples.",
         .choices = bandNames},
        {.name = "log",
         .type = Choice,
         .defaultValue = "size,time",
         .help = "The logarithmic axes.",
         .choices = {"size", "time", "bandwidth", "none"},
         .arity = Arity::Sweep},
        {.name = "ratio",
         .type = Flag,
         .help = "Add the ratio of each curve to the first, or draw that of two maps of pairs."},
        {.name = "ranks-at", .type = Size, .help = "Plot this size against the number of ranks.", .maximum = 0x1p40},
        {.name = "arrivals-at",
         .type = Size,
         .help = "Draw each rank's arrival and exit at this size, for a run with --start clock. A barrier's size is 0.",
         .maximum = 0x1p40},
        {.name = "link-rate",
         .type = Number,
         .help = "Draw a line at this many Gbit/s.",
         .minimum = 1e-6,
         .maximum = 1e5},
        {.name = "sort",
         .type = Choice,
         .help = "The order of the nodes in a map of pairs, which shows bandwidth, or latency with --show time.",
         .choices = endOrderNames},
        {.name = "width",
         .type = Integer,
         .defaultValue = "1000",
         .help = "The figure's width, in points. A PNG has 2 pixels to a point, or 5 if the font size is under 12.",
         .minimum = smallestPage.width,
         .maximum = largestPage.width},
        {.name = "height",
         .type = Integer,
         .defaultValue = "680",
         .help = "The figure's height, in points.",
         .minimum = smallestPage.height,
         .maximum = largestPage.height},
        {.name = "font-size",
         .type = Integer,
         .defaultValue = "14",
         .help = "The font size, in points. Lines and markers are scaled with it.",
         .minimum = smallestPage.fontSize,
         .maximum = largestPage.fontSize}};
    options.push_back(pingPongOption());
    std::ranges::copy(fitOptions(), std::back_inserter(options));
    return options;
}

ViewOptions viewFrom(const Settings& settings, const FitOptions& fit)
{
    const auto lists = [&](const char* option, const char* word) {
        return std::ranges::count(split(settings.text(option), ','), word) > 0;
    };
    std::vector<Model> models;
    if (lists("show", "all-fits"))
        models = {Model::Piecewise, Model::Weighted, Model::Ols};
    else if (lists("show", "fit"))
        models = {fit.model};
    return {.models = models,
            .statistic = fit.statistic,
            .band = enumNamed<Band>(bandNames, settings.text("band")),
            .time = lists("show", "time"),
            .bandwidth = lists("show", "bandwidth"),
            .rate = lists("show", "rate"),
            .residuals = lists("show", "residuals"),
            .logSize = lists("log", "size"),
            .logTime = lists("log", "time"),
            .logBandwidth = lists("log", "bandwidth"),
            .textbook = lists("show", "textbook"),
            .caches = lists("show", "caches"),
            .linkBytesPerSecond =
                settings.has("link-rate") ? std::optional(settings.number("link-rate") * 1e9 / 8) : std::nullopt,
            .againstRanksAt = settings.has("ranks-at") ? std::optional(settings.bytes("ranks-at")) : std::nullopt};
}

Page pageFrom(const Settings& settings)
{
    return {settings.integer("width"), settings.integer("height"), settings.integer("font-size")};
}

/// Draws the last data set of the one run.
void drawDataSet(const std::vector<Run>& runs, const std::vector<DataSet>& dataSets, const Settings& settings)
{
    const DataSet& last = dataSets.back();
    if (settings.has("pingpong"))
        throw InputError("--pingpong is for a collective, and this is a {}. Leave it out.", nounOf(last));
    const auto order = enumNamed<EndOrder>(endOrderNames, settings.has("sort") ? settings.text("sort") : "launched");
    const PairMetric metric = viewFrom(settings, {}).bandwidth ? PairMetric::Bandwidth : PairMetric::Latency;
    const auto hasMap = [](const Run& run) { return !run.all<PairMap>().empty(); };
    if (settings.has("ratio") && runs.size() == 2 && std::ranges::all_of(runs, hasMap)) {
        const auto compared = comparePairMaps(runs.front().all<PairMap>(), runs.back().all<PairMap>(),
                                              CompareOptions().leastEffect, slowLinkFactor);
        gui::saveFigure(settings.text("output"),
                        std::make_shared<const HeatMap>(HeatMap::ofRatios(compared, metric, order)),
                        settings.text("title"), pageFrom(settings));
        return;
    }
    if (runs.size() > 1)
        throw InputError("a {} takes a figure of its own. Plot one file at a time{}.", nounOf(last),
                         std::ranges::all_of(runs, hasMap) ? ", or two with --ratio" : "");
    if (dataSets.size() > 1)
        fmt::print(stderr, "mpilens: drawing the file's last {}, '{}'\n", nounOf(last), printable(nameOf(last)));
    const Picture picture = viewOf(last)->pictures({{metric}, order}).front();
    gui::saveFigure(settings.text("output"), picture.content, settings.text("title"), pageFrom(settings));
}

/// Refuses a size that no curve has, and names those on either side of it.
void requireMeasuredSize(std::span<const Curve> curves, Bytes bytes)
{
    std::set<Bytes> sizes;
    for (const Curve& curve : curves)
        for (const Timing& timing : communicatingTimings(curve))
            if (curve.series.hasSizes())
                sizes.insert(timing.bytes);
    if (sizes.empty() || sizes.contains(bytes))
        return;
    const auto above = sizes.upper_bound(bytes);
    std::vector<Bytes> nearest;
    if (above != sizes.begin())
        nearest.push_back(*std::prev(above));
    if (above != sizes.end())
        nearest.push_back(*above);
    // In bytes, since a rounded size would be refused again.
    throw InputError(
        "there is nothing to plot: no curve was measured at {} bytes. Give --ranks-at the nearest measured size, {}.",
        bytes, joined(nearest, " or ", [](Bytes size) { return std::to_string(size); }));
}

void drawArrivals(std::span<const PlottedSeries> shown, const Settings& settings)
{
    if (settings.has("ranks-at") || settings.has("ratio"))
        throw InputError("--arrivals-at draws a figure of its own. Leave out --ranks-at and --ratio.");
    const auto sizes = sizesWithArrivals(shown);
    if (sizes.empty())
        throw InputError("there is nothing to plot: arrivals are recorded only by a whole run with --start clock.");
    if (!std::ranges::binary_search(sizes, settings.bytes("arrivals-at")))
        throw InputError(
            "there is nothing to plot: no arrivals were recorded at {} bytes. Give --arrivals-at one of {}.",
            settings.bytes("arrivals-at"), joined(sizes, ", ", [](Bytes size) { return std::to_string(size); }));
    gui::saveFigure(settings.text("output"), arrivalFigure(shown, settings.bytes("arrivals-at")),
                    settings.text("title"), pageFrom(settings));
}

void draw(std::vector<Run> runs, const Settings& settings)
{
    if (settings.has("sort") && std::ranges::all_of(runs, [](const Run& run) { return run.all<PairMap>().empty(); }))
        throw InputError("--sort orders a map of pairs, and there is none here. Leave it out.");
    const bool hasCurves = std::ranges::any_of(runs, [](const Run& run) { return !run.series.empty(); });
    for (const Run& run : runs) {
        if (!run.dataSets.empty() && !settings.has("arrivals-at") && (!hasCurves || !run.all<PairMap>().empty())) {
            drawDataSet(runs, run.dataSets, settings);
            return;
        }
        if (!run.dataSets.empty())
            fmt::print(stderr, "mpilens: {} holds a {}, which is not drawn beside curves\n", printable(run.source),
                       nounOf(run.dataSets.back()));
    }
    const FitOptions fit = fitOptionsFrom(settings);
    Workspace workspace{.view = viewFrom(settings, fit)};
    std::vector<SeriesKey> keys;
    std::optional<SeriesKey> lastCollective;
    for (Run& run : runs) {
        const std::size_t chosen = run.series.size();
        Entry& entry = *workspace.find(
            workspace.add(analyseRun(workspace.view.textbook ? withOwnPingPongs(std::move(run)) : std::move(run))));
        for (std::size_t index = 0; index < chosen; ++index) {
            workspace.show(keys.emplace_back(SeriesKey{entry.id, index}), true);
            entry.series[index].fit = fit;
            if (hasTextbook(entry.analysed->run.series[index].traits))
                lastCollective = keys.back();
        }
    }
    workspace.showOnly(keys);
    applyTextbookOptions(workspace, settings);
    if (workspace.view.textbook && lastCollective)
        workspace.current = lastCollective;
    if (settings.has("ratio") && !workspace.shownKeys().empty())
        workspace.baseline = workspace.shownKeys().front();

    const Presentation presentation = present(workspace);
    if (settings.has("arrivals-at")) {
        drawArrivals(presentation.shown, settings);
        return;
    }
    for (const BaselineComparison& compared : presentation.comparisons)
        if (!compared.comparison)
            fmt::print(stderr, "mpilens: no ratio for {}: {}\n", printable(compared.label),
                       printable(compared.refusal));
    if (workspace.view.againstRanksAt && presentation.figure.panels.empty())
        requireMeasuredSize(presentation.curves(), *workspace.view.againstRanksAt);
    if (const std::string note = workspace.view.againstRanksAt ? unknownRanksNote(presentation.curves()) : "";
        !note.empty()) {
        if (presentation.figure.panels.empty())
            throw InputError("there is nothing to plot against ranks: {}", note);
        fmt::print(stderr, "mpilens: {}\n", note);
    }
    if (presentation.figure.panels.empty())
        throw InputError(
            "there is nothing to plot: the files hold no measurement of what --show and --ranks-at ask for.");

    gui::saveFigure(settings.text("output"), presentation.figure, settings.text("title"), pageFrom(settings));
}

} // namespace

void plotRuns(std::vector<Run> runs, const std::string& path)
{
    Settings settings;
    settings.set("output", path);
    draw(std::move(runs), withDefaults(plotOptions(), settings));
}

Command plotCommand()
{
    return makeCommand("plot", "Draw runs with their fits as PNG, SVG or PDF", "FILE...",
                       withInputOptions(plotOptions()), [](const Arguments& arguments) {
                           if (!arguments.userOptions.has("output"))
                               throw InputError("no output was named. Add -o plot.png, plot.svg or plot.pdf.");
                           figureFormatFor(arguments.userOptions.text("output"));
                           requireOutputIsNoInput(arguments.userOptions.text("output"), arguments.operands);
                           requireOutputIsNoInput(arguments.userOptions.text("output"),
                                                  arguments.userOptions.list("pingpong"));
                           draw(openInputs(arguments.operands, arguments.userOptions), arguments.userOptions);
                           return Done;
                       });
}

} // namespace mpilens
