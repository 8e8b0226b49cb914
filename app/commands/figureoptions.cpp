#include "app/commands/figureoptions.h"

#include "core/analysis/timings.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/view/explore/drawncurves.h"
#include "core/view/explore/scalingview.h"

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

Option onOffOption(std::string name, std::string help)
{
    return {.name = std::move(name), .type = OptionType::Choice, .help = std::move(help), .choices = {"on", "off"}};
}

Option curveStyleOption(std::string name, const std::string& help, std::string placeholder)
{
    return {.name = std::move(name),
            .help = help + " Give one for each curve, in the order of the legend, or one for all.",
            .arity = Arity::Repeated,
            .placeholder = std::move(placeholder) + "[,...]"};
}

/// Puts the option's name before the error.
void underOption(const char* option, const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        throw InputError("--{}: {}", option, error.what());
    }
}

/// Of AXIS=VALUE.
AxisRole axisOfSetting(const std::string& setting)
{
    const AxisRole role = axisNamed(lowerCase(trimmed(nameOfSetting(setting))));
    if (role == AxisRole::None || setting.find('=') == std::string::npos)
        throw InputError("'{}' does not begin with an axis and =. The axes are {}.", setting, joined(axisNames, ", "));
    return role;
}

void applyRange(FigureSettings& figure, const std::string& setting)
{
    const AxisRole role = axisOfSetting(setting);
    const auto ends = split(valueOfSetting(setting), ':');
    if (ends.size() != 2)
        throw InputError("'{}' is not a range. Write it as in time=1us:10ms; either end may be empty.", setting);
    AxisSettings& axis = figure.axes[nameOf(role)];
    axis.from = rangeEndFrom(role, ends.front(), axis.unit);
    axis.to = rangeEndFrom(role, ends.back(), axis.unit);
}

/// One for each curve. Empty without the option.
std::vector<std::string> wordForEachCurve(const Settings& typed, const char* option, std::size_t curves)
{
    auto words = typed.has(option) ? split(lowerCase(typed.text(option)), ',') : std::vector<std::string>();
    if (words.size() == 1)
        words.assign(curves, std::string(words.front()));
    if (!words.empty() && words.size() != curves)
        throw InputError("--{} has {} values, and the figure has {}. Give one for each, or one for all.", option,
                         words.size(), counted(curves, "curve", "curves"));
    return words;
}

template <typename Enum>
Enum styleNamed(const char* option, const std::vector<std::string>& names, const std::string& word)
{
    if (std::ranges::count(names, word) == 0)
        throw InputError("--{}: '{}' is not offered here. Choose from {}.", option, word, joined(names, ", "));
    return enumNamed<Enum>(names, word);
}

bool liesWithin(const Axis& axis, double value)
{
    return value >= axis.from.value_or(value) && value <= axis.to.value_or(value);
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

} // namespace

Option ranksAtOption()
{
    return {.name = "ranks-at",
            .type = OptionType::Size,
            .help = "Show the time at these sizes against the number of ranks, with a curve for each machine.",
            .maximum = 0x1p40,
            .arity = Arity::Sweep};
}

Option unitsOption()
{
    return {.name = "units",
            .help = "Give times, bandwidths or sizes one fixed unit, as in us,Gbit/s,KiB.",
            .arity = Arity::Sweep,
            .placeholder = "UNIT"};
}

std::vector<Option> viewOptions()
{
    using enum OptionType;
    return {{.name = "show",
             .type = Choice,
             .defaultValue = "time,bandwidth,fit,residuals",
             .help = "What is drawn. all-fits is the three models together; textbook is for the last collective, and "
                     "needs a ping-pong among the files or --pingpong.",
             .choices = {"time", "bandwidth", "rate", "fit", "all-fits", "residuals", "caches", "textbook"},
             .arity = Arity::Sweep},
            {.name = "band",
             .type = Choice,
             .defaultValue = "interval",
             .help = "The shaded band: the median's 95% interval, or the spread of the samples.",
             .choices = bandNames},
            {.name = "log",
             .type = Choice,
             .defaultValue = "size,time",
             .help = "The axes that are logarithmic. size stands for ranks too.",
             .choices = {"size", "time", "bandwidth", "none"},
             .arity = Arity::Sweep},
            ranksAtOption(),
            {.name = "link-rate",
             .type = Number,
             .help = "Draw a line at this many Gbit/s.",
             .minimum = 1e-6,
             .maximum = 1e5}};
}

std::vector<Option> lookOptions()
{
    return {
        {.name = "range",
         .help = fmt::format("The range of an axis, as in time=1us:10ms. An empty end fits the data. The axes are {}.",
                             joined(axisNames, ", ")),
         .arity = Arity::Repeated,
         .placeholder = "AXIS=FROM:TO"},
        {.name = "axis-title",
         .help = "The title of an axis, as in time=Latency.",
         .arity = Arity::Repeated,
         .placeholder = "AXIS=TEXT"},
        unitsOption(),
        {.name = "panels",
         .type = OptionType::Choice,
         .help = "How the panels are arranged. They are stacked by default.",
         .choices = {"stacked", "side-by-side"}},
        onOffOption("letters", "Mark the panels (a), (b) and so on. This is on by default if they are side by side."),
        {.name = "legend",
         .type = OptionType::Choice,
         .help = "Where the legend goes; by default at the top. The corners are inside the first panel.",
         .choices = legendPlaceNames},
        onOffOption("break-lines", "Draw lines at the fit's breaks, and where one curve overtakes another."),
        onOffOption("notes", "Print notes about the curves in the figure. If off, they go to standard error."),
        curveStyleOption("marker", "The markers.", joined(markerNames, "|")),
        curveStyleOption("line", "The line styles.", joined(lineStyleNames, "|")),
        curveStyleOption("colour", "The colours, as #rrggbb or auto.", "COLOUR")};
}

std::vector<Option> pageOptions()
{
    const auto option = [](std::string name, int Page::* field, std::string help) {
        return Option{.name = std::move(name),
                      .type = OptionType::Integer,
                      .defaultValue = std::to_string(Page().*field),
                      .help = std::move(help),
                      .minimum = static_cast<double>(smallestPage.*field),
                      .maximum = static_cast<double>(largestPage.*field)};
    };
    return {option("width", &Page::width,
                   "The figure's width, in points. A PNG has 2 pixels to a point, or 5 if the font size is under 12."),
            option("height", &Page::height, "The figure's height, in points."),
            option("font-size", &Page::fontSize, "The font size, in points. Lines and markers are scaled with it.")};
}

void applyViewOptions(ViewOptions& view, const Settings& typed)
{
    const auto lists = [&](const char* option, const char* word) {
        return std::ranges::count(typed.list(option), word) > 0;
    };
    if (typed.has("show")) {
        view.time = lists("show", "time");
        view.bandwidth = lists("show", "bandwidth");
        view.rate = lists("show", "rate");
        view.residuals = lists("show", "residuals");
        view.textbook = lists("show", "textbook");
        view.caches = lists("show", "caches");
        if (lists("show", "all-fits"))
            view.models = {Model::Piecewise, Model::Weighted, Model::Ols};
        else
            view.models.resize(lists("show", "fit") ? 1 : 0, Model::Piecewise);
        if (view.residuals && view.models.empty())
            printWarning("--show: residuals are those of a fit, so none are drawn. Add fit to the list.");
    }
    if (typed.has("model") && (view.models.size() == 1 || !typed.has("show")))
        view.models = {enumNamed<Model>(modelNames, typed.text("model"))};
    if (typed.has("statistic"))
        view.statistic = enumNamed<Statistic>(statisticNames, typed.text("statistic"));
    if (typed.has("band"))
        view.band = enumNamed<Band>(bandNames, typed.text("band"));
    if (typed.has("log")) {
        view.logSize = lists("log", "size");
        view.logTime = lists("log", "time");
        view.logBandwidth = lists("log", "bandwidth");
    }
    if (typed.has("link-rate"))
        view.linkBytesPerSecond = typed.number("link-rate") * 1e9 / 8;
    if (typed.has("ranks-at")) {
        view.againstRanksAt.clear();
        for (const std::string& size : typed.list("ranks-at"))
            if (const Bytes bytes = parseBytes(size).value(); std::ranges::count(view.againstRanksAt, bytes) == 0)
                view.againstRanksAt.push_back(bytes);
        if (view.againstRanksAt.size() > maxRanksAtSizes)
            throw InputError("--ranks-at: a figure holds at most {} sizes. Give fewer.", maxRanksAtSizes);
    }
}

void applyLookOptions(FigureSettings& figure, const Settings& typed)
{
    underOption("units", [&] {
        std::set<AxisRole> given;
        for (const std::string& text : typed.list("units")) {
            const auto [role, unit] = axisUnitFrom(text);
            if (!given.insert(role).second)
                throw InputError("the {} axis is given two units. Give it one.", nameOf(role));
            figure.axes[nameOf(role)].unit = unit;
        }
    });
    underOption("range",
                [&] { std::ranges::for_each(typed.list("range"), std::bind_front(applyRange, std::ref(figure))); });
    underOption("axis-title", [&] {
        for (const std::string& setting : typed.list("axis-title"))
            figure.axes[nameOf(axisOfSetting(setting))].title = valueOfSetting(setting);
    });
    if (typed.has("panels"))
        figure.lettered = figure.sideBySide = typed.text("panels") == "side-by-side";
    if (typed.has("legend"))
        figure.legend = enumNamed<LegendPlace>(legendPlaceNames, typed.text("legend"));
    for (const auto& [option, setting] :
         {std::pair{"letters", &figure.lettered}, {"break-lines", &figure.breakLines}, {"notes", &figure.notes}})
        if (typed.has(option))
            *setting = typed.text(option) == "on";
}

bool applyCurveStyles(Workspace& workspace, const Presentation& presentation, const Settings& typed)
{
    const auto curves = drawnCurves(presentation);
    const auto markers = wordForEachCurve(typed, "marker", curves.size());
    const auto lines = wordForEachCurve(typed, "line", curves.size());
    const auto colours = wordForEachCurve(typed, "colour", curves.size());
    for (const std::string& colour : colours)
        if (colour != "auto" && !isColour(colour))
            throw InputError("--colour: '{}' is not a colour. Write it as #rrggbb, in quotes, or give auto.", colour);
    for (std::size_t index = 0; index < curves.size(); ++index)
        restyle(workspace, curves[index], [&](SeriesStyle& style) {
            if (!markers.empty())
                style.marker = styleNamed<Marker>("marker", markerNames, markers[index]);
            if (!lines.empty())
                style.line = styleNamed<LineStyle>("line", lineStyleNames, lines[index]);
            if (!colours.empty())
                style.colour = colours[index] == "auto" ? "" : colours[index];
        });
    return !markers.empty() || !lines.empty() || !colours.empty();
}

void applyPageOptions(Page& page, const Settings& typed)
{
    for (const auto& [option, setting] :
         {std::pair{"width", &page.width}, {"height", &page.height}, {"font-size", &page.fontSize}})
        if (typed.has(option))
            *setting = typed.integer(option);
}

void requireAxesFit(const Figure& figure, const FigureSettings& settings, const Settings& typed)
{
    const auto axes = axesOf(figure);
    for (const char* option : {"range", "axis-title"}) {
        for (const std::string& setting : typed.list(option)) {
            const AxisRole role = axisOfSetting(setting);
            const auto axis = std::ranges::find(axes, role, &Axis::role);
            if (axis == axes.end())
                throw InputError("--{}: this figure has no {} axis. Leave the option out, or see --show.", option,
                                 nameOf(role));
            if (const auto why = whyNotRange(role, settings.axes.at(nameOf(role)), (*axis)->logarithmic); !why.empty())
                throw InputError("--range: {}", why);
        }
    }
    for (const Panel& panel : figure.panels) {
        const auto isInView = [&](const DataPoint& one) {
            return liesWithin(figure.x, one.x) && liesWithin(panel.y, one.y);
        };
        const auto showsAPoint = [&](const Trace& trace) {
            return trace.owner >= 0 && std::ranges::any_of(trace.points, isInView);
        };
        const bool isLimited = figure.x.from || figure.x.to || panel.y.from || panel.y.to;
        if (isLimited && std::ranges::none_of(panel.traces, showsAPoint))
            printWarning(fmt::format("the panel '{}' is empty, because no point lies within the ranges of its axes.",
                                     panel.heading.empty() ? panel.y.title : panel.heading));
    }
}

void requireRankSizes(const Presentation& presentation)
{
    const auto& sizes = presentation.workspace.view.againstRanksAt;
    if (sizes.empty())
        return;
    const auto curves = presentation.curves();
    for (const Bytes bytes : sizes)
        requireMeasuredSize(curves, bytes);
    const std::string note = unknownRanksNote(curves);
    if (!note.empty() && presentation.figure.panels.empty())
        throw InputError("there is nothing to plot against ranks: {}", note);
}

} // namespace mpilens
