#include "core/analysis/ranking.h"

#include "core/analysis/timings.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace mpilens
{

bool areAlike(const Series& one, const Series& other)
{
    return one.benchmark == other.benchmark && (!one.benchmark.empty() || one.name == other.name) &&
           one.ranks == other.ranks && one.traits == other.traits && one.settings == other.settings;
}

std::vector<RankedCurve> rankCurves(std::span<const Curve* const> curves, Statistic statistic)
{
    std::map<Bytes, std::vector<double>> times;
    for (const Curve* curve : curves)
        for (const Timing& timing : communicatingTimings(*curve, statistic))
            times[timing.bytes].push_back(timing.seconds);
    std::map<Bytes, double> typical;
    for (const auto& [bytes, all] : times)
        if (all.size() >= leastRanked)
            typical[bytes] = median(all);

    std::vector<RankedCurve> rankedCurves;
    std::vector<double> means;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        RankedCurve curveRank{.curve = index, .worstRatio = 0};
        std::vector<double> logs;
        for (const Timing& timing : communicatingTimings(*curves[index], statistic)) {
            if (!typical.contains(timing.bytes))
                continue;
            const double ratio = timing.seconds / typical[timing.bytes];
            logs.push_back(std::log(ratio));
            if (ratio > curveRank.worstRatio) {
                curveRank.worstRatio = ratio;
                curveRank.worstBytes = timing.bytes;
            }
        }
        if (logs.empty())
            continue;
        curveRank.ratio = std::exp(means.emplace_back(mean(logs)));
        rankedCurves.push_back(curveRank);
    }
    if (rankedCurves.empty())
        return {};

    // Five robust standard deviations, which 1.4826 median deviations estimate one of; and at least 10%.
    const double centre = median(means);
    for (double& value : means)
        value = std::abs(value - centre);
    const double limit = centre + std::max(5 * 1.4826 * median(means), std::log(1.1));
    for (RankedCurve& curveRank : rankedCurves)
        curveRank.standsOut = std::log(curveRank.ratio) > limit;
    std::ranges::stable_sort(rankedCurves, std::greater(), &RankedCurve::ratio);
    return rankedCurves;
}

} // namespace mpilens
