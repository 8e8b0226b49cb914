// One panel's axes, grid, bands and lines. Qt Charts draws the lines, and no other file includes that module.
#pragma once

#include "core/view/figure/scale.h"
#include "ui/plot/palette.h"

#include <memory>

namespace mpilens
{

/// A panel as laid out on the page.
struct Frame {
    QRectF area; ///< Inside the axes.
    Scale x;
    Scale y;

    bool shows(double xValue, double yValue) const { return x.shows(xValue) && y.shows(yValue); }
    double pixelX(double value) const { return area.left() + x.positionOf(value) * area.width(); }
    double pixelY(double value) const { return area.bottom() - y.positionOf(value) * area.height(); }
    QPointF pixelOf(const DataPoint& point) const { return {pixelX(point.x), pixelY(point.y)}; }
    double valueX(double pixel) const { return x.valueAt((pixel - area.left()) / area.width()); }
    double valueY(double pixel) const { return y.valueAt((area.bottom() - pixel) / area.height()); }
};

/// For an axis of this height, in a font whose lines are `line` high.
std::vector<Tick> yTicksOf(const Scale& scale, double height, double line);

/// Whether it paints whole pixels, without scaling.
bool isOnScreen(const QPainter& painter);

class Chart
{
public:
    Chart();
    ~Chart();

    /// The axis labels go outside the frame's area.
    void paint(QPainter& painter, const Panel& panel, const Frame& frame, const Palette& colours, bool labelsX);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace mpilens
