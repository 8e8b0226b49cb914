// Time against the number of ranks, at one size.
#pragma once

#include "core/analysis/ranksweeps.h"

namespace mpilens
{

struct ScalingPoint {
    int ranks = 0;
    double seconds = 0;
    std::optional<Interval> interval; ///< 95%; only for the median of one curve.
    int curves = 1;                   ///< Where several have this rank count, `seconds` is the median of their times.
};

struct Scaling {
    std::string name; ///< That of its sweep.
    SeriesTraits traits;
    Bytes bytes = 0;                  ///< 0 for a barrier.
    std::size_t firstCurve = 0;       ///< The index of the curve with the fewest ranks.
    std::vector<ScalingPoint> points; ///< By rising rank count.
};

/// The sizes that byRankCount has something to show for, or may have once collectives' rank counts are given, rising.
std::vector<Bytes> scalingSizes(std::span<const Curve> curves);

/// Curves that did not measure exactly this size are left out. A barrier has its one time at any size.
Scaling scalingOf(const RankSweep& sweep, std::span<const Curve> curves, Bytes bytes, Statistic statistic);

/// Those of the sweeps that have this size on at least two rank counts.
std::vector<Scaling> byRankCount(std::span<const RankSweep> sweeps, std::span<const Curve> curves, Bytes bytes,
                                 Statistic statistic = Statistic::Median);

} // namespace mpilens
