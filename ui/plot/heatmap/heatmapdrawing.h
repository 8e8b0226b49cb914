// Draws a heat map. A QRect of cells has columns as x and rows as y.
#pragma once

#include "core/view/figure/heatmap.h"
#include "ui/plot/figurefile.h"
#include "ui/plot/palette.h"

#include <memory>

namespace mpilens
{

inline QRect allCells(const HeatMap& map)
{
    return {0, 0, map.size(), map.size()};
}

/// The square that the cells take when the map is painted in `area`.
QRect cellArea(const HeatMap& map, const QRect& area, const QFontMetrics& metrics);
/// `window` is the square of cells to show. Where several share a pixel, the slowest shows.
void paintHeatMap(const HeatMap& map, QPainter& painter, const QRect& area, const QRect& window,
                  const Palette& colours);

/// For a file or a report, with the title and the map's caption above the cells.
Drawing drawingOf(const std::shared_ptr<const HeatMap>& map, const std::string& title = {},
                  const std::optional<QRect>& cells = {});

} // namespace mpilens
