// A Figure as PNG, SVG or PDF, on white. The last two are vectors throughout.
#pragma once

#include "core/view/figure/figure.h"
#include "core/view/figure/page.h"
#include "core/view/figure/picture.h"

#include <QImage>

#include <functional>

namespace mpilens
{

/// The size of a PNG: two pixels to a point, or more where small text would be too coarse to print.
QSize pixelsOf(const Page& page);

/// Paints an area of this size, with the painter's font. Call it only on the UI thread, like all of Qt Charts.
using Drawing = std::function<void(QPainter&, QSizeF)>;

Drawing drawingOf(Figure figure, Zoom zoom = {});
/// A title that is not empty replaces a figure's own.
Drawing drawingOf(const Drawable& content, const std::string& title);

/// `pixels` replaces the page's own.
QImage imageOf(const Drawing& drawing, const Page& page, QSize pixels = {});
QByteArray svgOf(const Drawing& drawing, const Page& page);

/// The format follows the extension. Throws InputError or RunError.
void saveDrawing(const std::string& path, const Drawing& drawing, const Page& page = {});

} // namespace mpilens
