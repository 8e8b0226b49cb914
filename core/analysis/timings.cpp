#include "core/analysis/timings.h"

#include <algorithm>

namespace mpilens
{

Interval Timing::range() const
{
    const Interval interval = point->interval.value_or(Interval{seconds, seconds});
    return {std::min(interval.low, seconds), std::max(interval.high, seconds)};
}

bool isBandwidthOnly(const Curve& curve)
{
    return std::ranges::none_of(curve.points, [](const Summary& point) { return point.time.has_value(); }) &&
           std::ranges::any_of(curve.points, [](const Summary& point) { return point.bandwidth.has_value(); });
}

double transfersOf(const Curve& curve)
{
    return curve.series.transfers <= 0 && isBandwidthOnly(curve) ? 1 : curve.series.transfers;
}

std::vector<Timing> timingsOf(const Curve& curve, Statistic statistic)
{
    // No clock gives a time outside these, and within them no sum of a fit can overflow.
    constexpr double shortest = 1e-18;
    constexpr double longest = 1e12;
    const double transfers = transfersOf(curve);
    std::vector<Timing> timings;
    for (const Summary& point : curve.points) {
        auto seconds = point.timeBy(statistic);
        if (!seconds && point.bandwidth > 0.0)
            seconds = transfers * static_cast<double>(point.bytes) / *point.bandwidth;
        if (seconds && *seconds > shortest && *seconds < longest)
            timings.push_back({point.bytes, *seconds, &point});
    }
    return timings;
}

std::vector<std::pair<Timing, Timing>> pairedTimings(const Curve& first, const Curve& second)
{
    const auto others = timingsOf(second);
    std::vector<std::pair<Timing, Timing>> pairs;
    for (const Timing& timing : timingsOf(first)) {
        const auto other = std::ranges::lower_bound(others, timing.bytes, {}, &Timing::bytes);
        if (other != others.end() && other->bytes == timing.bytes)
            pairs.emplace_back(timing, *other);
    }
    return pairs;
}

} // namespace mpilens
