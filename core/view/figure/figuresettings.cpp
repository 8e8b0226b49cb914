#include "core/view/figure/figuresettings.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

/// Dashes take long to draw, and more curves than this could not be told apart by them.
constexpr std::size_t mostDashed = 10;

Dimension dimensionOf(AxisRole role)
{
    static const std::map<AxisRole, Dimension> dimensions = {{AxisRole::Size, Dimension::Size},
                                                             {AxisRole::Time, Dimension::Time},
                                                             {AxisRole::Bandwidth, Dimension::Bandwidth},
                                                             {AxisRole::Rate, Dimension::Rate}};
    return dimensions.contains(role) ? dimensions.at(role) : Dimension::None;
}

/// In seconds and bytes.
double worthOf(const std::string& unit)
{
    return parseUnit(unit).value().scale.value();
}

void applyAxisSettings(Axis& axis, const FigureSettings& figure)
{
    const auto found = axis.role == AxisRole::None ? figure.axes.end() : figure.axes.find(nameOf(axis.role));
    if (found == figure.axes.end())
        return;
    const AxisSettings& settings = found->second;
    if (!settings.title.empty())
        axis.title = settings.title;
    if (!settings.unit.empty())
        axis.unit = {settings.unit, worthOf(settings.unit)};
    axis.from = settings.from;
    axis.to = settings.to;
}

bool isPlain(Stroke stroke)
{
    return stroke != Stroke::Dashed && stroke != Stroke::Dotted;
}

void chooseDashes(Figure& figure)
{
    const bool dashesAreFree =
        figure.legend.size() <= mostDashed && std::ranges::all_of(figure.panels, [](const Panel& panel) {
            return std::ranges::all_of(panel.traces, isPlain, &Trace::stroke);
        });
    const auto choose = [&](SeriesStyle& style) {
        constexpr int patterns = static_cast<int>(LineStyle::None) - 1;
        if (style.line == LineStyle::Automatic && style.index >= 0)
            style.line = static_cast<LineStyle>(1 + (dashesAreFree ? style.index % patterns : 0));
    };
    for (Panel& panel : figure.panels)
        for (Trace& trace : panel.traces)
            choose(trace.style);
    for (LegendEntry& entry : figure.legend)
        choose(entry.style);
}

} // namespace

const std::string& nameOf(AxisRole role)
{
    return axisNames.at(static_cast<std::size_t>(role) - 1);
}

AxisRole axisNamed(std::string_view name)
{
    const auto found = std::ranges::find(axisNames, name);
    return found == axisNames.end() ? AxisRole::None : static_cast<AxisRole>(found - axisNames.begin() + 1);
}

std::vector<std::string> unitsOf(AxisRole role)
{
    switch (role) {
    case AxisRole::Size:
        return {"B", "KiB", "MiB", "GiB"};
    case AxisRole::Time:
        return {"ns", "µs", "ms", "s"};
    case AxisRole::Bandwidth:
        return {"B/s", "kB/s", "MB/s", "GB/s", "MiB/s", "GiB/s", "Mbit/s", "Gbit/s"};
    case AxisRole::Rate:
        return {"/s", "k/s", "M/s"};
    default:
        return {};
    }
}

std::pair<AxisRole, std::string> axisUnitFrom(std::string_view typed)
{
    const auto named = parseUnit(trimmed(typed));
    std::vector<std::string> offered;
    for (const std::string& name : axisNames) {
        const AxisRole role = axisNamed(name);
        for (const std::string& unit : unitsOf(role)) {
            if (named && named->dimension == dimensionOf(role) && named->scale.value() == worthOf(unit))
                return {role, unit};
            offered.push_back(unit);
        }
    }
    throw InputError("'{}' is not a unit for an axis. Choose from {}.", typed, joined(offered, ", "));
}

std::optional<double> rangeEndFrom(AxisRole role, std::string_view typed, const std::string& unit)
{
    const std::string text(trimmed(typed));
    if (text.empty())
        return std::nullopt;
    const Dimension dimension = dimensionOf(role);
    auto value = parseNumber(text);
    const bool needsUnit = dimension == Dimension::Time || dimension == Dimension::Bandwidth;
    if (value && *value != 0 && unit.empty() && needsUnit)
        throw InputError("'{0}' has no unit. Give one, as in {0}{1}.", text,
                         dimension == Dimension::Time ? "us" : "MB/s");
    if (role == AxisRole::Overlap) {
        // Its ticks are percentages.
        value = parseNumber(trimmed(std::string_view(text).substr(0, text.size() - (text.ends_with('%') ? 1 : 0))));
        value = value ? std::optional(*value / 100) : std::nullopt;
    } else if (value && !unit.empty()) {
        *value *= worthOf(unit);
    } else if (!value && dimension != Dimension::None) {
        value = parseWithUnit(text, dimension);
    }
    if (!value || *value < 0 || *value > largestRangeEnd)
        throw InputError("'{}' is not a value for the {} axis. Give a number from 0 up{}.", text, nameOf(role),
                         dimension == Dimension::None ? "" : ", with a unit such as " + unitsOf(role)[1]);
    return value;
}

std::string rangeEndText(AxisRole role, std::optional<double> value, const std::string& unit)
{
    if (!value)
        return {};
    if (role == AxisRole::Overlap)
        return fmt::format("{:.12g}%", 100 * *value);
    // The largest unit in which it is at least 1.
    std::string chosen = unit;
    for (const std::string& offered : unit.empty() ? unitsOf(role) : std::vector<std::string>())
        if (chosen.empty() || (worthOf(offered) <= *value * (1 + 1e-9) && worthOf(offered) > worthOf(chosen) &&
                               (role != AxisRole::Bandwidth || offered.find('i') == std::string::npos)))
            chosen = offered;
    return chosen.empty() ? fmt::format("{:.12g}", *value)
                          : fmt::format("{:.12g} {}", *value / worthOf(chosen), chosen);
}

std::string whyNotRange(AxisRole role, const AxisSettings& settings, bool logarithmic)
{
    if (settings.to && settings.from.value_or(0) >= *settings.to)
        return fmt::format("the range of the {} axis must end above its start.", nameOf(role));
    if (logarithmic && role != AxisRole::Size && settings.from == 0)
        return fmt::format("the {} axis is logarithmic, and cannot start at 0. Start it higher{}.", nameOf(role),
                           role == AxisRole::Ratio ? "" : ", or make it linear");
    return {};
}

std::vector<const Axis*> axesOf(const Figure& figure)
{
    std::vector axes = {&figure.x};
    for (const Panel& panel : figure.panels)
        axes.push_back(&panel.y);
    return axes;
}

std::string fullTitleOf(const Axis& axis)
{
    if (!axis.unit)
        return axis.title;
    // The user may have typed a unit into the title.
    std::string_view title = axis.title;
    const auto open = title.find_last_of("([");
    if (open != std::string::npos && (title.ends_with(')') || title.ends_with(']'))) {
        const auto typed = parseUnit(title.substr(open + 1, title.size() - open - 2));
        if (typed && typed->dimension == dimensionOf(axis.role) && typed->scale.value() == axis.unit->worth)
            return axis.title;
        if (typed && typed->dimension == dimensionOf(axis.role))
            title = trimmed(title.substr(0, open));
    }
    return fmt::format("{} ({})", title, axis.unit->symbol == "/s" ? "1/s" : axis.unit->symbol);
}

std::string bandwidthText(const FigureSettings& settings, double bytesPerSecond)
{
    Axis axis{.role = AxisRole::Bandwidth};
    applyAxisSettings(axis, settings);
    return axis.unit ? fmt::format("{} {}", formatDigits(bytesPerSecond / axis.unit->worth), axis.unit->symbol)
                     : formatBandwidth(bytesPerSecond);
}

void applySettings(Figure& figure, const FigureSettings& settings)
{
    if (figure.panels.empty())
        return;
    if (!settings.title.empty())
        figure.title = settings.title;
    if (!settings.notes)
        figure.note.clear();
    figure.sideBySide = settings.sideBySide;
    figure.lettered = settings.lettered;
    figure.legendPlace = settings.legend;
    applyAxisSettings(figure.x, settings);
    for (Panel& panel : figure.panels)
        applyAxisSettings(panel.y, settings);
    if (figure.x.role != AxisRole::None)
        chooseDashes(figure);
}

bool isColour(std::string_view text)
{
    return text.size() == 7 && text.front() == '#' &&
           text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
}

} // namespace mpilens
