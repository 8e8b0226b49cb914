#include "app/commands/fit.h"

#include "app/commands/analysisjson.h"
#include "app/commands/textbookoptions.h"
#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/view/explore/scalingview.h"
#include "core/view/text/terminaltext.h"

#include <algorithm>

namespace mpilens
{
namespace
{

std::vector<Bytes> sizesOf(const Settings& settings, const std::string& name)
{
    std::vector<Bytes> sizes;
    for (const auto& text : settings.list(name))
        if (const auto bytes = parseBytes(text))
            sizes.push_back(*bytes);
    return sizes;
}

void requireMeasured(const std::set<Bytes>& excluded, std::span<const Curve> curves)
{
    for (const Bytes bytes : excluded)
        if (std::ranges::none_of(curves, [&](const Curve& curve) {
                return std::ranges::binary_search(curve.points, bytes, {}, &Summary::bytes);
            }))
            throw InputError("--exclude: {} was not measured. 'mpilens show' lists the sizes.", formatBytes(bytes));
}

std::vector<Scaling> scalingsAt(std::span<const Bytes> sizes, std::span<const Curve> curves,
                                std::span<const CurveSource> sources, Statistic statistic)
{
    if (const std::string note = unknownRanksNote(curves); !sizes.empty() && !note.empty())
        fmt::print(stderr, "mpilens: --by-ranks: {}\n", note);
    const auto sweeps = sizes.empty() ? std::vector<RankSweep>() : rankSweepsOf(curves, sources);
    std::vector<Scaling> scalings;
    for (const Bytes bytes : sizes) {
        auto found = byRankCount(sweeps, curves, bytes, statistic);
        if (found.empty())
            throw InputError("--by-ranks: no benchmark was measured at {} on two rank counts of one machine. Give a "
                             "run that sweeps -n, or a file for each rank count with a folder for each machine, and a "
                             "size that they contain. A 0 B collective that "
                             "returns at once does not count.",
                             formatBytes(bytes));
        for (const RankSweep& sweep : sweeps) {
            const auto points = scalingOf(sweep, curves, bytes, statistic).points;
            if (points.size() == 1 && points.front().ranks > 0)
                printWarning(fmt::format("--by-ranks: '{}' is left out at {}, since it has only one rank count there.",
                                         sweep.name, formatBytes(bytes)));
            else if (std::ranges::any_of(points, [](const ScalingPoint& point) { return point.curves > 1; }))
                printWarning(fmt::format("--by-ranks: '{}' has several runs with one rank count, and their median is "
                                         "listed. Put runs of different machines in different folders.",
                                         sweep.name));
        }
        std::ranges::move(found, std::back_inserter(scalings));
    }
    return scalings;
}

int runFit(const Arguments& arguments)
{
    const Settings& settings = arguments.userOptions;
    const FitOptions options = fitOptionsFrom(settings);
    Models models;
    std::vector<CurveSource> curveSources;
    const auto runs = openInputs(arguments.operands, settings);
    const auto sources = textbookSources(runs, settings, options.statistic);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        std::ranges::move(summarise(runs[index]), std::back_inserter(models.curves));
        for (const Series& series : runs[index].series)
            curveSources.push_back(curveSourceOf(runs[index], series));
        models.files.resize(models.curves.size(), runs[index].source);
        models.pingpongs.resize(models.curves.size(), sources[index]);
    }
    if (models.curves.empty())
        throw InputError("{} contains no curve to fit. 'mpilens show' prints its contents.",
                         joined(arguments.operands, ", "));
    requireMeasured(options.excluded, models.curves);
    models.fits = fitCurves(models.curves, options);
    models.scalings = scalingsAt(sizesOf(settings, "by-ranks"), models.curves, curveSources, options.statistic);
    fmt::print("{}", settings.has("json") ? modelsJson(models) : modelsText(models));
    return Done;
}

} // namespace

std::vector<Option> fitOptions()
{
    const auto sizeOption = [](std::string name, std::string help, Arity arity, std::vector<std::string> words = {}) {
        return Option{.name = std::move(name),
                      .type = OptionType::Size,
                      .help = std::move(help),
                      .choices = std::move(words),
                      .maximum = static_cast<double>(maxMessageBytes),
                      .arity = arity};
    };
    return {{.name = "model",
             .type = OptionType::Choice,
             .defaultValue = "piecewise",
             .help = "piecewise fits a line to each range of sizes, and weighted fits one line; both minimise the "
                     "relative error. ols fits one line by ordinary least squares.",
             .choices = modelNames},
            {.name = "statistic",
             .type = OptionType::Choice,
             .defaultValue = "median",
             .help = "Which statistic of each size's samples to fit.",
             .choices = statisticNames},
            sizeOption("breaks", "Put the breaks of the piecewise fit at exactly these sizes.", Arity::Sweep, {"none"}),
            sizeOption("from", "The smallest size to include in the fit.", Arity::One),
            sizeOption("to", "The largest size to include in the fit.", Arity::One),
            sizeOption("exclude", "Leave these sizes out of the fit.", Arity::Sweep)};
}

FitOptions fitOptionsFrom(const Settings& settings)
{
    const auto excluded = sizesOf(settings, "exclude");
    FitOptions options{.model = enumNamed<Model>(modelNames, settings.text("model")),
                       .statistic = enumNamed<Statistic>(statisticNames, settings.text("statistic")),
                       .excluded = {excluded.begin(), excluded.end()}};
    if (settings.has("breaks")) {
        if (options.model != Model::Piecewise)
            throw InputError("--breaks: the {} model is one line. Leave the option out, or use --model piecewise.",
                             settings.text("model"));
        options.breaks = sizesOf(settings, "breaks");
    }
    if (settings.has("from"))
        options.from = settings.bytes("from");
    if (settings.has("to"))
        options.to = settings.bytes("to");
    if (options.from > options.to)
        throw InputError("--from {} is above --to {}. Swap them.", settings.text("from"), settings.text("to"));
    return options;
}

Command fitCommand()
{
    auto options = fitOptions();
    options.insert(options.end(),
                   {textbookOption(),
                    pingPongOption(),
                    {.name = "by-ranks",
                     .type = OptionType::Size,
                     .help = "Also list time against rank count at these sizes.",
                     .maximum = static_cast<double>(maxMessageBytes),
                     .arity = Arity::Sweep},
                    {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and bytes."}});
    return makeCommand("fit", "Fit latency and bandwidth to each series", "FILE", withInputOptions(options), runFit);
}

} // namespace mpilens
