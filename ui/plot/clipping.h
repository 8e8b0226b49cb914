// Cuts lines to the unit square. Qt's SVG output has no clipping before 6.7, and Qt Charts strokes the whole of a line
// however little of it shows, so that a dash pattern takes seconds after a deep zoom.
#pragma once

#include <QList>
#include <QPointF>

#include <vector>

namespace mpilens
{

/// The stretches of a line that lie inside.
std::vector<QList<QPointF>> clippedLine(const QList<QPointF>& line);

/// For the edge of a band, by rising x: where it is above or below, it runs along the border.
QList<QPointF> clampedEdge(const QList<QPointF>& edge);

} // namespace mpilens
