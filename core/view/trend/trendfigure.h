// A series against the date: some of its sizes, its fitted latency and bandwidth, and a map of all sizes.
#pragma once

#include "core/analysis/trend/trend.h"
#include "core/view/figure/figure.h"

namespace mpilens
{

/// Without `sizes`, it chooses a small, a middle and a large one, and one that shows the last change. Each of `sizes`
/// stands for the nearest that was measured.
Figure trendFigure(const SeriesTrend& trend, std::span<const Bytes> sizes = {});

/// "8, 4KiB". Throws InputError.
std::vector<Bytes> trendSizesFrom(const std::string& text);

/// The night that is drawn nearest to this x.
std::size_t nightAt(const SeriesTrend& trend, double x);

} // namespace mpilens
