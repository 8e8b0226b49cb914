// What the user chose about a figure's looks: its titles, ranges, units and layout.
#pragma once

#include "core/view/figure/figure.h"
#include "core/view/figure/page.h"

namespace mpilens
{

/// As the command line and a workspace spell them, each in the order of its enumeration. Axes begin after None.
inline const std::vector<std::string> axisNames = {"size", "ranks", "time", "bandwidth", "rate", "ratio", "overlap"};
inline const std::vector<std::string> legendPlaceNames = {"top",         "bottom",     "right",       "upper-left",
                                                          "upper-right", "lower-left", "lower-right", "none"};
inline const std::vector<std::string> markerNames = {"auto",          "circle", "square", "triangle", "diamond",
                                                     "down-triangle", "plus",   "cross",  "star",     "none"};
inline const std::vector<std::string> lineStyleNames = {"auto",     "solid",       "dashed",       "dotted",
                                                        "dash-dot", "long-dashed", "dash-dot-dot", "none"};

struct AxisSettings {
    std::string title;          ///< Empty for the usual one.
    std::string unit;           ///< One of unitsOf; empty for a unit at each tick.
    std::optional<double> from; ///< In seconds and bytes. An end that is not given fits the data.
    std::optional<double> to;

    bool operator==(const AxisSettings&) const = default;
};

struct FigureSettings {
    std::string title;
    std::map<std::string, AxisSettings> axes; ///< By the names in axisNames.
    bool sideBySide = false;
    bool lettered = false;
    LegendPlace legend = LegendPlace::Top;
    bool breakLines = true; ///< At a fit's breaks, and where one curve overtakes another.
    bool notes = true;
    std::optional<Page> page; ///< That of its last export.

    bool operator==(const FigureSettings&) const = default;
};

const std::string& nameOf(AxisRole role);
AxisRole axisNamed(std::string_view name);

/// The units that an axis can be fixed to, as they are printed. Empty if it has none.
std::vector<std::string> unitsOf(AxisRole role);
/// The axis that a typed unit belongs to, and its printed form: "us" gives the time and "µs". Throws InputError.
std::pair<AxisRole, std::string> axisUnitFrom(std::string_view typed);

/// One end of a range, in seconds and bytes; nothing for an empty text. A number without a unit is in `unit`, and is
/// refused for a time or a bandwidth if that is empty. Throws InputError.
std::optional<double> rangeEndFrom(AxisRole role, std::string_view typed, const std::string& unit);
/// The reverse, with its unit.
std::string rangeEndText(AxisRole role, std::optional<double> value, const std::string& unit);
/// Why the axis cannot have this range; empty if it can.
std::string whyNotRange(AxisRole role, const AxisSettings& settings, bool logarithmic);

/// The x axis, and then those of the panels.
std::vector<const Axis*> axesOf(const Figure& figure);
/// With the unit, if it is fixed: "Time (µs)".
std::string fullTitleOf(const Axis& axis);

/// In the unit of the bandwidth axis, if that is fixed.
std::string bandwidthText(const FigureSettings& settings, double bytesPerSecond);

/// Also gives each curve a dash pattern of its own, unless the figure uses dashes for something else.
void applySettings(Figure& figure, const FigureSettings& settings);

bool isColour(std::string_view text);

} // namespace mpilens
