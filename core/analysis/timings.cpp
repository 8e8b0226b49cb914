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

bool returnsAtOnce(double emptySeconds, Bytes nextBytes, double nextSeconds, std::size_t sizes)
{
    // Two sizes that lie far apart are the ends of a line, and the second is expected to take longer.
    return 2 * emptySeconds < nextSeconds && (sizes > 2 || nextBytes <= smallMessageBytes);
}

bool returnsAtOnce(const Curve& curve)
{
    const auto& points = curve.points;
    const SeriesTraits& traits = curve.series.traits;
    const bool collective = traits.pattern == Pattern::Collective || traits.span == Span::PerCall;
    return collective && points.size() > 1 && points[0].bytes == 0 && points[0].time && points[1].time &&
           returnsAtOnce(*points[0].time, points[1].bytes, *points[1].time, points.size());
}

std::span<const Summary> communicatingPoints(const Curve& curve)
{
    return std::span(curve.points).subspan(returnsAtOnce(curve) ? 1 : 0);
}

std::vector<Timing> communicatingTimings(const Curve& curve, Statistic statistic)
{
    auto timings = timingsOf(curve, statistic);
    if (!timings.empty() && timings.front().bytes == 0 && returnsAtOnce(curve))
        timings.erase(timings.begin());
    return timings;
}

std::vector<std::pair<Timing, Timing>> pairedTimings(const Curve& first, const Curve& second)
{
    const auto others = communicatingTimings(second);
    std::vector<std::pair<Timing, Timing>> pairs;
    for (const Timing& timing : communicatingTimings(first)) {
        const auto other = std::ranges::lower_bound(others, timing.bytes, {}, &Timing::bytes);
        if (other != others.end() && other->bytes == timing.bytes)
            pairs.emplace_back(timing, *other);
    }
    return pairs;
}

} // namespace mpilens
