#include "app/commands/schedulereport.h"

#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "app/commands/tablejson.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "core/schedule/breakdown/views.h"
#include "core/view/schedule/figures.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

using Document = nlohmann::ordered_json;

constexpr std::size_t listedKernels = 10;
const std::vector<std::string> depthNames = {"workload", "job", "frame", "kernel"};

Statistics chosenStatistics(const TimedSchedule& timed, const Selection& selection, const Settings& settings)
{
    return statisticsOf(
        seriesOf(*timed.schedule, selection, metricNamed(settings.text("metric")), levelNamed(settings.text("per"))),
        settings.integer("bins"));
}

Figure chosenFigure(const Tree& tree, const Selection& selection, const Settings& settings)
{
    const TimedSchedule& timed = tree.timed();
    const std::string name = settings.text("figure");
    if (name == "costliest")
        return costliestFigure(timed, selection);
    if (name == "types")
        return typeFigure(tree, 0, enumNamed<Weight>(weightNames, settings.text("weight")));
    if (name == "histogram")
        return histogramFigure(chosenStatistics(timed, selection, settings), tree.options().metric,
                               levelNamed(settings.text("per")));
    if (name == "messages")
        return trafficFigure(messageSizesOf(*timed.schedule, selection, timed.firstProfile()), timed.firstProfile());
    if (name == "timeline")
        return timelineFigure(timed, selection);
    return name == "split" ? splitFigure(timed, selection) : accuracyFigure(timed, selection);
}

std::string breakdownText(const Tree& tree, const Selection& selection, const Settings& settings)
{
    const TimedSchedule& timed = tree.timed();
    const Metric metric = tree.options().metric;
    const Statistics statistics = chosenStatistics(timed, selection, settings);
    std::string text = fmt::format(
        "\n{}\n{} per {}\n{}", alignedTable(typeTable(timed, selection, Audience::People), 1), settings.text("metric"),
        settings.text("per"), alignedTable(statisticsTable(statistics, metric, Audience::People)));
    if (statistics.count > 0) {
        const double tallest = std::ranges::max(statistics.bins, {}, &Bin::count).count;
        TextTable table = histogramTable(statistics, metric, Audience::People);
        table.front().emplace_back();
        for (std::size_t bin = 0; bin < statistics.bins.size(); ++bin)
            table[bin + 1].push_back(fmt::format(
                "{:<30}",
                std::string(static_cast<std::size_t>(std::ceil(30 * statistics.bins[bin].count / tallest)), '#')));
        text += '\n' + alignedTable(table);
    }
    const auto traffic =
        trafficTable(messageSizesOf(*timed.schedule, selection, timed.firstProfile()), Audience::People);
    return text + (traffic.empty() ? "" : '\n' + alignedTable(traffic, 1));
}

std::string predictionText(const TimedSchedule& timed, const Selection& selection)
{
    std::string text = '\n' + alignedTable(timelineTable(timed, selection, Audience::People), 2) + '\n' +
                       alignedTable(predictionTable(timed, selection, Audience::People), 1);
    for (std::size_t machine = 0; machine < timed.predictions.size(); ++machine)
        text += '\n' + joined(predictionNotes(timed, machine), "\n  ") + '\n';
    const std::string accuracy = accuracyText(timed, selection);
    return text + (accuracy.empty() ? "" : '\n' + accuracy + '\n');
}

Document splitDocument(const Split& split)
{
    return {{"compute_s", split[0]}, {"point_to_point_s", split[1]}, {"collective_s", split[2]}, {"io_s", split[3]}};
}

Document predictionDocument(const Schedule& schedule, const Prediction& prediction, const Selection& selection)
{
    Document path = Document::array();
    for (const std::size_t job : prediction.criticalPath)
        path.push_back(schedule.jobs[job].id);
    Document jobs = Document::array();
    for (const Slice& slice : selection) {
        const JobTime& time = prediction.jobs[slice.job];
        jobs.push_back({{"id", schedule.jobs[slice.job].id},
                        {"start_s", time.start},
                        {"end_s", time.end},
                        {"critical", time.critical},
                        {"split", splitDocument(splitOf(schedule, prediction, {&slice, 1}))}});
    }
    return {{"machine", prediction.profile.name},
            {"time_s", prediction.seconds},
            {"lower_bound", prediction.lowerBound},
            {"timed_s", prediction.timedSeconds ? Document(*prediction.timedSeconds) : Document()},
            {"split", splitDocument(splitOf(schedule, prediction, selection))},
            {"critical_path", path},
            {"critical_split", splitDocument(splitOf(schedule, prediction, criticalJobs(schedule, prediction)))},
            {"jobs", jobs},
            {"cautions", prediction.cautions},
            {"assumptions", prediction.assumptions}};
}

Document reportDocument(const Tree& tree, Tier depth, const Selection& selection, const Settings& settings)
{
    const TimedSchedule& timed = tree.timed();
    const Metric metric = tree.options().metric;
    const Statistics statistics = chosenStatistics(timed, selection, settings);
    Document document = {
        {"rows", tableDocument(treeTable(tree, 0, depth, Audience::Programs), 6)},
        {"types", tableDocument(typeTable(timed, selection, Audience::Programs), 1)},
        {"statistics", tableDocument(statisticsTable(statistics, metric, Audience::Programs), 0).front()},
        {"histogram", tableDocument(histogramTable(statistics, metric, Audience::Programs), 0)},
        {"messages",
         tableDocument(
             trafficTable(messageSizesOf(*timed.schedule, selection, timed.firstProfile()), Audience::Programs), 0)},
        {"costliest", tableDocument(costliestTable(timed, selection, listedKernels, Audience::Programs),
                                    [](std::size_t column) { return column != 2 && column != 3; })},
        {"predictions", Document::array()}};
    for (const auto& prediction : timed.predictions)
        document["predictions"].push_back(predictionDocument(*timed.schedule, *prediction, selection));
    const Accuracy accuracy = accuracyOf(timed, selection);
    for (const auto& [key, errors] : {std::pair{"compute_and_mpi", &accuracy.computeAndMpi}, {"io", &accuracy.io}})
        if (!errors->empty())
            document["accuracy"][key] = {{"kernels", errors->size()}, {"median_error", median(*errors)}};
    return document;
}

} // namespace

std::vector<Option> reportOptions(const std::string& depth, const std::string& figure)
{
    const auto choice = [](const char* name, const std::string& defaultValue, const char* help,
                           std::vector<std::string> choices) {
        return Option{name, OptionType::Choice, defaultValue, help, std::move(choices)};
    };
    Option weight = choice("weight", "kernels", "The quantity that the stacked bars show.", weightNames);
    weight.needs = {"figure", {"types"}};
    return {choice("depth", depth, "The deepest level of the tree that is printed.", depthNames),
            choice("metric", "flops", "The metric of the tree and of the histogram.", metricNames),
            choice("sort", "order",
                   "The order of the tree: as in the schedule, or by this column with the largest value first.",
                   sortNames),
            choice("per", "kernel", "Whether the histogram counts jobs, kernels, processes or calls.", levelNames),
            {.name = "bins",
             .type = OptionType::Integer,
             .defaultValue = "10",
             .help = "The number of bins in the histogram.",
             .minimum = 1,
             .maximum = 1000},
            {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and the metric's own unit."},
            {.name = "csv", .help = "Also save the tree as a table.", .placeholder = "FILE"},
            {.name = "plot", .help = withGuiNote("Also save a figure, as .png, .svg or .pdf."), .placeholder = "FILE"},
            choice("figure", figure, "Which figure --plot saves.", viewNames),
            weight};
}

void refuseUnusedFigureOptions(const Settings& typed)
{
    for (const char* option : {"figure", "weight"})
        if (typed.has(option) && !typed.has("plot"))
            throw InputError("--{} chooses what --plot draws. Add --plot FILE, or leave it out.", option);
}

void checkReportOptions(const Settings& settings)
{
    seriesOf({}, {}, metricNamed(settings.text("metric")), levelNamed(settings.text("per")));
    if (settings.has("plot")) {
        requireGui("--plot");
        figureFormatFor(settings.text("plot"));
    }
}

void report(const TimedSchedule& timed, const Selection& selection, const Settings& settings, bool withBreakdown)
{
    const auto depth = static_cast<Tier>(1 + enumNamed<int>(depthNames, settings.text("depth")));
    const auto sortBy = enumNamed<Column>(sortNames, settings.text("sort"));
    const Tree tree(timed, selection,
                    {metricNamed(settings.text("metric")), sortBy, sortBy != Column::Name,
                     settings.has("plot") ? Tier::Kernel : std::max(depth, Tier::Job)});
    if (std::ranges::count(columnsOf(tree), sortBy) == 0)
        throw InputError("--sort: there is no {} column. It needs --profile, --versus or --measured.",
                         settings.text("sort"));

    if (settings.has("json")) {
        fmt::print(
            "{}\n",
            reportDocument(tree, depth, selection, settings).dump(1, ' ', false, Document::error_handler_t::replace));
    } else {
        std::string text = fmt::format("{}: version {}, {}\n", timed.schedule->source, timed.schedule->version,
                                       describe(*timed.schedule, selection));
        text += timed.predictions.empty() ? "" : endText(timed) + '\n';
        if (const auto costliest = costliestTable(timed, selection, listedKernels, Audience::People);
            !costliest.empty())
            text += "\nThe costliest kernels\n" + alignedTable(costliest, 2);
        text += '\n' + alignedTable(treeTable(tree, 0, depth, Audience::People), 1);
        if (withBreakdown)
            text += breakdownText(tree, selection, settings);
        if (!timed.predictions.empty())
            text += predictionText(timed, selection);
        fmt::print("{}", printable(text));
    }
    if (settings.has("csv"))
        writeFile(settings.text("csv"), csvOf(treeTable(tree, 0, depth, Audience::Programs)));
    if (settings.has("plot")) {
        const Figure figure = chosenFigure(tree, selection, settings);
        if (figure.panels.empty())
            throw InputError("--plot: there is nothing to draw for --figure {}. {}", settings.text("figure"),
                             figure.note);
        gui::saveFigure(settings.text("plot"), figure, figure.title, {});
    }
}

} // namespace mpilens::schedule
