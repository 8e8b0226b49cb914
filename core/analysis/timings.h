// The one time a size that fits and comparisons work on, whatever a series holds.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// Up to this size, a message takes little longer than an empty one.
constexpr Bytes smallMessageBytes = 256;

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

/// A collective may return at once for 0 B, without a message. That time is no latency, and this is the one rule that
/// recognises it: from the 0 B time, the next size and its time, and how many sizes there are.
bool returnsAtOnce(double emptySeconds, Bytes nextBytes, double nextSeconds, std::size_t sizes);
/// Whether the curve is a collective's, and begins with such a point.
bool returnsAtOnce(const Curve& curve);

/// The points and the timings without that one. Latencies, headlines, rankings, findings and axes start from these.
std::span<const Summary> communicatingPoints(const Curve& curve);
std::vector<Timing> communicatingTimings(const Curve& curve, Statistic statistic = Statistic::Median);

/// The communicating timings of the sizes that both curves have.
std::vector<std::pair<Timing, Timing>> pairedTimings(const Curve& first, const Curve& second);

} // namespace mpilens
