// Paints a panel's boxes and the names of its rows: histograms, stacked bars and timelines.
#pragma once

#include "ui/plot/chart.h"

namespace mpilens
{

/// How much wider than usual the left margin must be for the names of the figure's rows.
double rowNamesWidth(const QPainter& painter, const Figure& figure, double usualMargin, double pageWidth);

void paintBoxes(QPainter& painter, const Panel& panel, const Frame& frame, const Palette& colours);

/// The box under the pointer; null if there is none.
const Box* boxAt(const Panel& panel, const Frame& frame, QPointF position);

} // namespace mpilens
