// The raw samples of one size. Hollow markers are rounds that the median leaves out because of drift.
#pragma once

#include "core/analysis/curve.h"
#include "core/view/figure/figure.h"

namespace mpilens
{

Figure histogramFigure(const Point& point, const Summary& summary, const SeriesStyle& style);
Figure sequenceFigure(const Point& point, const Summary& summary, const Drift& drift, const SeriesStyle& style);

} // namespace mpilens
