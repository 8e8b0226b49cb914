#include "core/analysis/scaling.h"

#include "core/analysis/timings.h"

#include <algorithm>
#include <set>

namespace mpilens
{

std::vector<Bytes> scalingSizes(std::span<const Curve> curves)
{
    // Each collective whose rank count is unknown may have a count of its own.
    std::map<std::pair<std::string, std::map<std::string, std::string>>, std::map<Bytes, std::set<long>>> counts;
    for (const Curve& curve : curves) {
        const Series& series = curve.series;
        if (series.ranks <= 0 && series.traits.pattern != Pattern::Collective)
            continue;
        auto& bySize = counts[{series.benchmark, series.settings}];
        for (const Timing& timing : communicatingTimings(curve))
            if (auto& seen = bySize[timing.bytes]; seen.size() < 2)
                seen.insert(series.ranks > 0 ? series.ranks : curves.data() - &curve);
    }
    std::set<Bytes> shared;
    for (const auto& [kind, bySize] : counts)
        for (const auto& [bytes, seen] : bySize)
            if (seen.size() > 1)
                shared.insert(bytes);
    return {shared.begin(), shared.end()};
}

Scaling scalingOf(const RankSweep& sweep, std::span<const Curve> curves, Bytes bytes, Statistic statistic)
{
    const Series& first = curves[sweep.members.front()].series;
    Scaling scaling{sweep.name, first.traits, first.hasSizes() ? bytes : 0, sweep.members.front()};
    std::map<int, std::vector<const Summary*>> byRanks;
    for (const std::size_t member : sweep.members) {
        const auto points = communicatingPoints(curves[member]);
        const auto point = std::ranges::find(points, scaling.bytes, &Summary::bytes);
        if (point != points.end() && point->timeBy(statistic))
            byRanks[curves[member].series.ranks].push_back(&*point);
    }
    for (const auto& [ranks, points] : byRanks)
        scaling.points.push_back(
            {ranks, median(transformed(points, [&](const Summary* point) { return *point->timeBy(statistic); })),
             points.size() == 1 && statistic == Statistic::Median ? points.front()->interval : std::nullopt,
             static_cast<int>(points.size())});
    return scaling;
}

std::vector<Scaling> byRankCount(std::span<const RankSweep> sweeps, std::span<const Curve> curves, Bytes bytes,
                                 Statistic statistic)
{
    auto scalings =
        transformed(sweeps, [&](const RankSweep& sweep) { return scalingOf(sweep, curves, bytes, statistic); });
    std::erase_if(scalings, [](const Scaling& scaling) { return scaling.points.size() < 2; });
    return scalings;
}

} // namespace mpilens
