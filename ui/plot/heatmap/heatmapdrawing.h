// A heat map for a file or a report.
#pragma once

#include "ui/plot/figurefile.h"
#include "ui/plot/heatmap/heatmap.h"

#include <memory>

namespace mpilens
{

/// These cells, with the title and the map's caption above them.
Drawing drawingOf(const std::shared_ptr<const HeatMap>& map, const QRect& cells, const std::string& title);

} // namespace mpilens
