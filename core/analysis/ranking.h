// Which of many comparable curves stands out: each against the median of all, size by size.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// A median of fewer cannot say which curve is the odd one.
constexpr std::size_t leastRanked = 3;

struct RankedCurve {
    std::size_t curve = 0; ///< Index into those given.
    double ratio = 1;      ///< The geometric mean, over its sizes, of its time over the median time.
    double worstRatio = 1; ///< Where it is slowest.
    Bytes worstBytes = 0;
    bool standsOut = false; ///< Its ratio is far above the spread of the others'.
};

/// Whether the times of two series mean the same: one benchmark, rank count and span, and no other setting apart.
bool areAlike(const Series& one, const Series& other);

/// Slowest first. Only sizes that at least leastRanked curves have count, and a curve without any is left out.
std::vector<RankedCurve> rankCurves(std::span<const Curve* const> curves, Statistic statistic);

} // namespace mpilens
