// When each rank entered and left one call of a collective that was started by the common clock.
#pragma once

#include "core/view/explore/presentation.h"

namespace mpilens
{

/// The sizes at which any of the curves has arrivals, rising.
std::vector<Bytes> sizesWithArrivals(std::span<const PlottedSeries> shown);

/// A panel for each curve that has arrivals at this size, with a bar for each rank.
Figure arrivalFigure(std::span<const PlottedSeries> shown, Bytes bytes);

} // namespace mpilens
