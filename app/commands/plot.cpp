#include "app/commands/plot.h"

#include "app/commands/figureoptions.h"
#include "app/commands/fit.h"
#include "app/commands/gui.h"
#include "app/commands/textbookoptions.h"
#include "app/commands/workspaceinput.h"
#include "core/analysis/textbook.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/formats/outputcheck.h"
#include "core/view/explore/arrivalfigure.h"
#include "core/view/explore/scalingview.h"
#include "core/view/kinds/datasetview.h"

#include <algorithm>
#include <utility>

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
        labelOption(),
        {.name = "ratio",
         .type = Flag,
         .help = "Add the ratio of each curve to the first, or draw that of two maps of pairs."},
        {.name = "arrivals-at",
         .type = Size,
         .help = "Draw each rank's arrival and exit at this size, for a run with --start clock. A barrier's size is 0.",
         .maximum = 0x1p40},
        {.name = "sort",
         .type = Choice,
         .help = "The order of the nodes in a map of pairs, which shows bandwidth, or latency with --show time.",
         .choices = endOrderNames}};
    for (const auto& more : {viewOptions(), lookOptions(), pageOptions(), {pingPongOption()}, fitOptions()})
        options.insert(options.end(), more.begin(), more.end());
    return options;
}

/// What is to be drawn, before the options have changed it.
struct PlotSource {
    Workspace workspace;
    bool isWorkspaceFile = false;
    SavedWindow window;
};

void savePlot(const Drawable& content, const PlotSource& source, const Settings& typed)
{
    Page page = source.workspace.view.figure.page.value_or(Page());
    applyPageOptions(page, typed);
    gui::saveFigure(typed.text("output"), content, typed.text("title"), page);
}

void refuseLookOptions(const Settings& typed, const std::string& what)
{
    for (const Option& option : lookOptions())
        if (typed.has(option.name))
            throw InputError("--{} is for a figure of curves, and this is {}. Leave it out.", option.name, what);
}

/// Draws the last data set of this run.
void drawDataSet(const PlotSource& source, const Run& run, const Settings& typed)
{
    const DataSet& last = run.dataSets.back();
    if (typed.has("pingpong"))
        throw InputError("--pingpong is for a collective, and this is a {}. Leave it out.", nounOf(last));
    if (typed.has("label"))
        throw InputError("--label names curves, and this is a {}. Use --title.", nounOf(last));
    refuseLookOptions(typed, fmt::format("a {}", nounOf(last)));
    const auto order = typed.has("sort") ? enumNamed<EndOrder>(endOrderNames, typed.text("sort"))
                                         : static_cast<EndOrder>(source.window.pairOrder);
    PairMetric metric = source.workspace.view.bandwidth ? PairMetric::Bandwidth : PairMetric::Latency;
    if (source.isWorkspaceFile && !typed.has("show"))
        metric = static_cast<PairMetric>(source.window.pairFigure);
    const auto& entries = source.workspace.entries;
    const auto mapsOf = [](const Entry& entry) { return entry.analysed->run.all<PairMap>(); };
    const bool allMaps = std::ranges::none_of(entries, [&](const Entry& entry) { return mapsOf(entry).empty(); });
    if (typed.has("ratio") && entries.size() == 2 && allMaps) {
        const auto compared = comparePairMaps(mapsOf(entries.front()), mapsOf(entries.back()),
                                              CompareOptions().leastEffect, slowLinkFactor);
        savePlot(std::make_shared<const HeatMap>(HeatMap::ofRatios(compared, metric, order)), source, typed);
        return;
    }
    if (entries.size() > 1 && !source.isWorkspaceFile)
        throw InputError("a {} takes a figure of its own. Plot one file at a time{}.", nounOf(last),
                         allMaps ? ", or two with --ratio" : "");
    if (run.dataSets.size() > 1)
        printWarning(fmt::format("drawing the file's last {}, '{}'", nounOf(last), nameOf(last)));
    savePlot(viewOf(last)->pictures({{metric}, order}).front().content, source, typed);
}

/// The run whose data set takes the place of the curves; null if curves are drawn.
const Run* runWithDataSet(const PlotSource& source, const Settings& typed)
{
    const Workspace& workspace = source.workspace;
    const bool hasCurves = !workspace.shownKeys().empty();
    for (const Entry& entry : workspace.entries) {
        const Run& run = entry.analysed->run;
        if (run.dataSets.empty() || (source.isWorkspaceFile && &entry != workspace.currentEntry()))
            continue;
        const bool isAlone = source.isWorkspaceFile ? run.series.empty() : !hasCurves;
        if (!typed.has("arrivals-at") && (isAlone || !run.all<PairMap>().empty()))
            return &run;
        printWarning(
            fmt::format("{} holds a {}, which is not drawn beside curves", run.source, nounOf(run.dataSets.back())));
    }
    return nullptr;
}

Figure arrivalsFor(std::span<const PlottedSeries> shown, const Settings& typed)
{
    if (typed.has("ranks-at") || typed.has("ratio"))
        throw InputError("--arrivals-at draws a figure of its own. Leave out --ranks-at and --ratio.");
    refuseLookOptions(typed, "one of arrivals");
    const auto sizes = sizesWithArrivals(shown);
    if (sizes.empty())
        throw InputError("there is nothing to plot: arrivals are recorded only by a whole run with --start clock.");
    if (!std::ranges::binary_search(sizes, typed.bytes("arrivals-at")))
        throw InputError(
            "there is nothing to plot: no arrivals were recorded at {} bytes. Give --arrivals-at one of {}.",
            typed.bytes("arrivals-at"), joined(sizes, ", ", [](Bytes size) { return std::to_string(size); }));
    return arrivalFigure(shown, typed.bytes("arrivals-at"));
}

void applyFitOptions(Workspace& workspace, const Settings& typed)
{
    const FitOptions given = fitOptionsFrom(withDefaults(fitOptions(), typed));
    for (const SeriesKey& key : workspace.shownKeys()) {
        FitOptions& fit = workspace.stateOf(key)->fit;
        fit.breaks = typed.has("breaks") ? given.breaks : fit.breaks;
        fit.from = typed.has("from") ? given.from : fit.from;
        fit.to = typed.has("to") ? given.to : fit.to;
        fit.excluded = typed.has("exclude") ? given.excluded : fit.excluded;
    }
}

/// Options that choose other panels or ranges take the place of the zoom.
void applySavedZoom(Figure& figure, const SavedWindow& window, const Settings& typed)
{
    if (typed.has("range") || typed.has("ranks-at"))
        return;
    const Zoom zoom = zoomOf(window);
    figure.x.range = zoom.x ? zoom.x : figure.x.range;
    for (const auto& [panel, range] : zoom.y)
        if (panel < figure.panels.size() && !typed.has("show") && !typed.has("ratio"))
            figure.panels[panel].y.range = range;
}

void drawCurves(PlotSource source, const Settings& typed)
{
    Workspace& workspace = source.workspace;
    FigureSettings& settings = workspace.view.figure;
    applyLookOptions(settings, typed);
    applyFitOptions(workspace, typed);
    const auto current = workspace.current;
    applyTextbookOptions(workspace, typed);
    workspace.current = current;
    const auto keys = workspace.shownKeys();
    for (const SeriesKey& key : keys)
        if (workspace.view.textbook && !source.isWorkspaceFile &&
            hasTextbook(workspace.find(key.entry)->analysed->run.series[key.series].traits))
            workspace.current = key;
    if (typed.has("ratio") && !keys.empty())
        workspace.baseline = keys.front();
    if (typed.has("title"))
        settings.title = typed.text("title");
    const bool drawsNotes = std::exchange(settings.notes, true);

    Presentation presentation = present(workspace);
    if (typed.has("arrivals-at")) {
        savePlot(arrivalsFor(presentation.shown, typed), source, typed);
        return;
    }
    if (applyCurveStyles(workspace, presentation, typed))
        presentation = present(workspace);
    for (const BaselineComparison& compared : presentation.comparisons)
        if (!compared.comparison)
            printWarning(fmt::format("no ratio for {}: {}", compared.label, compared.refusal));
    requireRankSizes(presentation);
    Figure& figure = presentation.figure;
    if (figure.panels.empty())
        throw InputError(
            "there is nothing to plot: the files hold no measurement of what --show and --ranks-at ask for.");
    requireAxesFit(figure, settings, typed);
    applySavedZoom(figure, source.window, typed);
    // Against ranks a table is printed too, and the note belongs to that as well.
    const bool printsTable = !workspace.view.againstRanksAt.empty();
    if (!figure.note.empty() && (printsTable || !drawsNotes))
        printWarning(figure.note);
    if (!drawsNotes)
        figure.note.clear();
    savePlot(figure, source, typed);
    if (printsTable)
        fmt::print("{}", alignedTable(scalingTable(presentation)));
}

void draw(PlotSource source, const Settings& typed)
{
    const auto hasMap = [](const Entry& entry) { return !entry.analysed->run.all<PairMap>().empty(); };
    if (typed.has("sort") && std::ranges::none_of(source.workspace.entries, hasMap))
        throw InputError("--sort orders a map of pairs, and there is none here. Leave it out.");
    applyViewOptions(source.workspace.view, typed);
    if (const Run* run = runWithDataSet(source, typed))
        drawDataSet(source, *run, typed);
    else
        drawCurves(std::move(source), typed);
}

PlotSource sourceOfRuns(std::vector<Run> runs, const Settings& typed)
{
    const auto shown = typed.list("show");
    Workspace workspace;
    std::vector<SeriesKey> keys;
    for (Run& run : runs) {
        const std::size_t chosen = run.series.size();
        const int id = workspace.add(
            analyseRun(std::ranges::count(shown, "textbook") > 0 ? withOwnPingPongs(std::move(run)) : std::move(run)));
        for (std::size_t index = 0; index < chosen; ++index)
            keys.push_back({id, index});
    }
    workspace.showOnly(keys);
    return {std::move(workspace)};
}

int runPlot(const Arguments& arguments)
{
    const Settings& typed = arguments.userOptions;
    const std::string output = typed.text("output");
    if (!typed.has("output"))
        throw InputError("no output was named. Add -o plot.png, plot.svg or plot.pdf.");
    figureFormatFor(output);
    requireOutputIsNoInput(output, arguments.operands);
    requireOutputIsNoInput(output, typed.list("pingpong"));
    auto snapshot = openWorkspaceOperand(arguments, output);
    PlotSource source = snapshot ? PlotSource{std::move(snapshot->explore), true, snapshot->window}
                                 : sourceOfRuns(openInputs(arguments.operands, typed), typed);
    applyLabels(source.workspace, arguments, source.isWorkspaceFile);
    draw(std::move(source), typed);
    return Done;
}

} // namespace

void plotRuns(std::vector<Run> runs, const std::string& path)
{
    Settings typed;
    typed.set("output", path);
    draw(sourceOfRuns(std::move(runs), typed), typed);
}

Command plotCommand()
{
    return makeCommandAsTyped("plot", "Draw runs with their fits, or a workspace's figure, as PNG, SVG or PDF",
                              "FILE...", withInputOptions(plotOptions()), runPlot);
}

} // namespace mpilens
