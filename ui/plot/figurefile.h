// A Figure as PNG, SVG or PDF, on white. The last two are vectors throughout.
#pragma once

#include "ui/plot/figure.h"

#include <QImage>

#include <functional>

namespace mpilens
{

struct Page {
    QSize size = {1000, 680}; ///< In pixels of a PNG at scale 1, or points of a PDF.
    int fontPixels = 14;
    double scale = 2; ///< A PNG has this many pixels for each unit of `size`.
};

QImage figureImage(const Figure& figure, const Page& page, const Zoom& zoom = {});
QByteArray figureSvg(const Figure& figure, const Page& page, const Zoom& zoom = {});

/// Throws InputError unless the name ends in .png, .svg or .pdf.
void requireFigureName(const std::string& path);

/// The format follows the extension. Throws InputError or RunError.
void saveFigure(const std::string& path, const Figure& figure, const Page& page = {}, const Zoom& zoom = {});

/// Paints a whole page.
using Drawing = std::function<void(QPainter&)>;
void saveDrawing(const std::string& path, const Page& page, const Drawing& drawing);

} // namespace mpilens
