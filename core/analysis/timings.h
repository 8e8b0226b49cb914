// The one time a size that fits and comparisons work on, whatever a series holds.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

struct Timing {
    Bytes bytes = 0;
    double seconds = 0;
    const Summary* point = nullptr; ///< Into the curve that it came from.

    /// The 95% interval of the median, or the time alone where there is none.
    Interval range() const;
};

/// Whether the source gave bandwidths and no times.
bool isBandwidthOnly(const Curve& curve);

/// The series' transfers; 1 where it states none although it holds only bandwidths.
double transfersOf(const Curve& curve);

/// By rising size. A bandwidth stands for transfers × bytes / bandwidth. Sizes without a time above zero are left out.
std::vector<Timing> timingsOf(const Curve& curve, Statistic statistic = Statistic::Median);

/// The timings of the sizes that both curves have.
std::vector<std::pair<Timing, Timing>> pairedTimings(const Curve& first, const Curve& second);

} // namespace mpilens
