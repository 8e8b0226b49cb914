// A trend as sentences.
#pragma once

#include "core/analysis/trend/trend.h"

namespace mpilens
{

/// "9 November", or for a run among those of one night "02:15", or its file's name.
std::string nameOfNight(const SeriesTrend& trend, std::size_t night);
/// "15% slower", "2.10 times faster".
std::string describeRatio(double ratio);

/// "Since 9 November, 15% slower from 4 KiB up. The MPI library changed from A to B."
std::string describe(const SeriesTrend& trend, const LastingChange& change);
/// "30 nights from 20 October to 18 November 2026, dated by their paths."
std::string describeNights(const SeriesTrend& trend);
/// Sentences on all but the changes: that there is none and how large one could hide, the outliers, and the doubts.
std::vector<std::string> remarksOn(const SeriesTrend& trend);
/// "slower", "faster", "mixed", "steady" or "undecided", by its changes.
std::string outcomeOf(const SeriesTrend& trend);

std::string trendText(const Trend& trend);

} // namespace mpilens
