// Sentences that warn where the curves of one figure do not mean the same.
#pragma once

#include "core/view/explore/presentation.h"

namespace mpilens
{

// Each is empty where there is nothing to say.

/// Which curves have another kind of time or size than the rest.
std::string mixedMeaningsNote(std::span<const PlottedSeries> shown);
/// Which curves count another number of messages in their bandwidth.
std::string unlikeBandwidthsNote(std::span<const PlottedSeries> shown);
/// Which curve's time stands for another number of messages than the baseline's.
std::string unlikeRatioNote(const Presentation& presentation);
/// Which curves lack the minimum or the mean that was asked for, and what is drawn for them.
std::string lackingStatisticNote(std::span<const PlottedSeries> shown, Statistic statistic);

/// What is drawn of the curve when this statistic is asked for: "median", "minimum", "mean", "maximum", or "as
/// printed" if its file does not say.
std::string plottedStatistic(const Curve& curve, Statistic asked);

} // namespace mpilens
