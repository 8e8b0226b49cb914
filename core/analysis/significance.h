// Tests all the sizes of a comparison at once, so that the chance of calling any of them different by mistake is 5%.
#pragma once

#include "core/analysis/ratios.h"

namespace mpilens
{

constexpr double significance = 0.05;

/// Whether any outcome at this size could be significant.
bool hasEnoughLaunches(const SizeRatio& size, Design design);

/// For each series and size, its adjusted p; none where the launches are too few.
std::vector<std::vector<std::optional<double>>> adjustedPOf(std::span<const SeriesRatios> series);

} // namespace mpilens
