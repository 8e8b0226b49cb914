// A plain description of a plot: panels that share one x axis. Nothing here knows how it is drawn.
#pragma once

#include "core/analysis/statistics.h"

#include <map>
#include <string>

namespace mpilens
{

/// A Date is in seconds since 1970.
enum class Quantity { Size, Seconds, Bandwidth, Rate, Ratio, Share, Count, Date };

/// Names an axis that the user can change.
enum class AxisRole { None, Size, Ranks, Time, Bandwidth, Rate, Ratio, Overlap };

struct FixedUnit {
    std::string symbol;
    double worth = 1; ///< In seconds and bytes.
};

/// No end of a range that the user gives lies beyond this.
constexpr double largestRangeEnd = 1e18;

struct Axis {
    std::string title;
    Quantity quantity = Quantity::Count;
    bool logarithmic = false;
    std::optional<Interval> range;  ///< Without one, it fits the data.
    std::vector<std::string> names; ///< If given, the ticks are these, at 0, 1, 2...
    AxisRole role = AxisRole::None;
    std::optional<FixedUnit> unit; ///< With one, the ticks are plain numbers.
    std::optional<double> from;    ///< Takes the place of the end that fits the data. `range` overrides both.
    std::optional<double> to;
};

enum class Marker { Automatic, Circle, Square, Triangle, Diamond, DownTriangle, Plus, Cross, Star, None };
enum class LineStyle { Automatic, Solid, Dashed, Dotted, DashDot, LongDashed, DashDotDot, None };

/// The palette has this many colours, and as many markers.
constexpr int paletteSize = 8;

/// What marks a series everywhere.
struct SeriesStyle {
    int index = 0;      ///< Picks the marker, and the colour from the palette. Negative is a neutral grey.
    std::string colour; ///< The user's own choice, as #rrggbb; empty for the palette's.
    Marker marker = Marker::Automatic;
    LineStyle line = LineStyle::Automatic; ///< For its thin and solid strokes. Dashed and dotted ones stay so.

    bool operator==(const SeriesStyle&) const = default;
};

/// Each further round of the colours shifts the markers, which gives 64 styles before one repeats.
constexpr int markerIndexOf(int styleIndex)
{
    return (styleIndex + styleIndex / paletteSize) % paletteSize;
}

/// The first index from `wanted` on whose colour and marker none of the styles has; failing that, an unused one.
int unusedStyleIndex(std::span<const SeriesStyle> taken, int wanted);

enum class Stroke { None, Thin, Solid, Dashed, Dotted };

struct DataPoint {
    double x = 0;
    double y = 0;
    bool hollow = false; ///< Left out of the fit.
};

struct BandPoint {
    double x = 0;
    Interval y;
};

/// Values that an axis cannot show (NaN, or zero on a logarithmic one) are left out when it is drawn.
struct Trace {
    SeriesStyle style;
    std::vector<DataPoint> points; ///< By rising x.
    std::vector<BandPoint> band;
    Stroke stroke = Stroke::None;
    bool markers = false; ///< Marked points are data, and can be pointed at.
    bool isModel = false; ///< A model does not stretch the axes.
    std::string label;
    int owner = -1; ///< Given back when one of its points is picked.
};

/// A line across the panels at some x, or across one panel at some y.
struct Guide {
    double value = 0;
    std::string label;
    SeriesStyle style = {-1};
    Stroke stroke = Stroke::Dotted;
    bool draggable = false;
};

/// A filled rectangle: a bar, a part of a stacked one, a job on a timeline, or a cell of a map.
struct Box {
    Interval x;
    Interval y;
    SeriesStyle style;
    std::string label;      ///< Its read-out.
    std::string text;       ///< Written in it, if it fits.
    bool isOutline = false; ///< It is not filled, and only marks the boxes before it.
    int owner = -1;         ///< Given back when it is clicked.
};

/// Named rows are one unit high, and run down from zero.
constexpr double rowCentre(std::size_t row)
{
    return -0.5 - static_cast<double>(row);
}

struct Panel {
    Axis y;
    double weight = 1; ///< Its share of the height.
    std::vector<Trace> traces;
    std::vector<Guide> levels;
    std::vector<Box> boxes;
    std::vector<std::string> rows; ///< Their names take the place of the y axis's ticks.
    std::string heading;           ///< Above it, after its letter.
};

struct LegendEntry {
    std::string label;
    SeriesStyle style;
    Stroke stroke = Stroke::None; ///< None shows the marker.
};

/// The corners are inside the first panel.
enum class LegendPlace { Top, Bottom, Right, UpperLeft, UpperRight, LowerLeft, LowerRight, None };

struct Figure {
    std::string title;
    std::string note; ///< Above the panels; in the middle if there is nothing to draw.
    Axis x;
    std::vector<Panel> panels;
    std::vector<Guide> guides;
    std::vector<Interval> highlights; ///< Stretches of x.
    std::vector<LegendEntry> legend;
    LegendPlace legendPlace = LegendPlace::Top;
    bool sideBySide = false; ///< Otherwise the panels are stacked.
    bool lettered = false;   ///< The panels are marked (a), (b)...
};

/// Does nothing for an empty sentence.
void addNote(Figure& figure, const std::string& sentence);

/// Ranges that replace the axes' own.
struct Zoom {
    std::optional<Interval> x;
    std::map<std::size_t, Interval> y; ///< By panel.
};

} // namespace mpilens
