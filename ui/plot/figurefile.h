// A Figure as PNG, SVG or PDF, on white. The last two are vectors throughout.
#pragma once

#include "core/view/figure/figure.h"

#include <QImage>

#include <functional>

namespace mpilens
{

constexpr QSize leastPage(200, 150);
constexpr QSize largestPage(4000, 4000);
constexpr int leastType = 5;
constexpr int largestType = 48;

struct Page {
    QSize size = {1000, 680}; ///< In points.
    int typePoints = 14;      ///< Lines and markers keep their proportion to the type.

    /// Of a PNG: two to a point, or more where the type would be too coarse to print.
    QSize pixels() const;
    bool operator==(const Page&) const = default;
};

/// Paints an area of this size, with the painter's font. Only for the UI thread, like all of Qt Charts.
using Drawing = std::function<void(QPainter&, QSizeF)>;

Drawing drawingOf(Figure figure, Zoom zoom = {});

/// `pixels` replaces the page's own.
QImage imageOf(const Drawing& drawing, const Page& page, QSize pixels = {});
QByteArray svgOf(const Drawing& drawing, const Page& page);

/// Throws InputError unless the name ends in .png, .svg or .pdf.
void requireFigureName(const std::string& path);

/// The format follows the extension. Throws InputError or RunError.
void saveDrawing(const std::string& path, const Drawing& drawing, const Page& page = {});

} // namespace mpilens
