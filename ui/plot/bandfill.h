// Fills a band in an image, one column of pixels at a time. Qt's antialiased fill takes time with the square of a flat
// edge's length, and hands its spans to other threads, which made bands half the cost of a frame.
#pragma once

#include <QImage>
#include <QPolygonF>

namespace mpilens
{

/// The edges are in the image's pixels, by rising x. The image must be Format_RGB32.
void fillBand(QImage& image, const QPolygonF& top, const QPolygonF& bottom, const QColor& colour);

} // namespace mpilens
