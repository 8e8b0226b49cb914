#include "core/analysis/ratios.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

using PooledLaunch = std::pair<const LaunchId, LaunchTimes>;
using LaunchPair = std::pair<const PooledLaunch*, const PooledLaunch*>;

/// A pair's ratio is no outlier within this of the median ratio, nor within three robust deviations.
constexpr double leastClip = 0.1;
constexpr double deviationsPerMedianDeviation = 1.4826;

const std::string& pairKey(const LaunchTimes& launch)
{
    return launch.pairing.group.empty() ? launch.origin : launch.pairing.group;
}

bool shareRounds(const LaunchPair& pair)
{
    const LaunchTimes& base = pair.first->second;
    const LaunchTimes& changed = pair.second->second;
    return (base.pairing.tookTurns && changed.pairing.tookTurns) ||
           (!base.origin.empty() && base.origin == changed.origin);
}

std::vector<LaunchPair> launchPairs(const SeriesPair& series)
{
    std::map<std::string, const PooledLaunch*> baseByKey;
    for (const PooledLaunch& launch : series.base.launches)
        if (!pairKey(launch.second).empty())
            baseByKey[pairKey(launch.second)] = &launch;
    std::vector<LaunchPair> pairs;
    for (const PooledLaunch& launch : series.changed.launches)
        if (const auto partner = baseByKey.extract(pairKey(launch.second)))
            pairs.emplace_back(partner.mapped(), &launch);
    return pairs;
}

/// The median over the rounds that both have, in which the machine's state cancels; else the ratio of the medians.
double logRatioOf(const LaunchTimes::OfSize& base, const LaunchTimes::OfSize& changed, bool byRound)
{
    std::vector<double> ratios;
    for (const auto& [round, seconds] : changed.secondsByRound)
        if (const auto other = base.secondsByRound.find(round); byRound && other != base.secondsByRound.end())
            ratios.push_back(std::log(seconds) - std::log(other->second));
    return ratios.empty() ? std::log(changed.seconds) - std::log(base.seconds) : median(std::move(ratios));
}

/// One disturbed launch would otherwise widen the band for dozens of further pairs. More than one in eight are no
/// outliers but a second state of the machine, and count in full.
void clipOutliers(std::vector<double>& values)
{
    const double centre = median(values);
    auto distances = transformed(values, [&](double one) { return std::abs(one - centre); });
    std::ranges::sort(distances);
    const double reach = std::max({leastClip, 3 * deviationsPerMedianDeviation * quantile(distances, 0.5),
                                   distances[distances.size() - 1 - distances.size() / 8]});
    for (double& value : values)
        value = std::clamp(value, centre - reach, centre + reach);
}

void estimateFromPairs(SizeRatio& size, std::vector<double> ratios)
{
    size.plainEffect = mean(ratios);
    clipOutliers(ratios);
    size.effect = mean(ratios);
    size.freedom = static_cast<int>(ratios.size()) - 1;
    size.deviation = standardDeviation(ratios);
    size.errorFactor = 1 / std::sqrt(ratios.size());
}

void estimateFromLaunches(SizeRatio& size, bool judgesOneLaunch)
{
    const auto base = std::span(size.logTimes).first(size.baseLaunches.size());
    const auto changed = std::span(size.logTimes).subspan(base.size());
    size.effect = mean(changed) - mean(base);
    size.plainEffect = size.effect;
    const bool hasOne = judgesOneLaunch && changed.size() == 1 && base.size() >= leastLaunchesForOne;
    if (std::min(base.size(), changed.size()) < 2 && !hasOne)
        return;
    size.freedom = static_cast<int>(size.logTimes.size()) - 2;
    size.errorFactor = std::sqrt(1.0 / base.size() + 1.0 / changed.size());
    const auto squares = [](auto side) { return (side.size() - 1) * std::pow(standardDeviation(side), 2); };
    const double pooled = std::sqrt((squares(base) + squares(changed)) / size.freedom);
    // Pooling alone would understate the error when the side with fewer launches is the noisier.
    const double unpooled = std::hypot(standardDeviation(base) / std::sqrt(base.size()),
                                       standardDeviation(changed) / std::sqrt(changed.size()));
    size.deviation = std::max(pooled, unpooled / size.errorFactor);
}

std::vector<SizeRatio> pairedSizes(std::span<const LaunchPair> pairs)
{
    std::map<Bytes, SizeRatio> sizes;
    std::map<Bytes, std::vector<double>> ratios;
    std::map<Bytes, std::vector<double>> newTimes;
    for (const LaunchPair& pair : pairs) {
        for (const auto& [bytes, base] : pair.first->second.sizes) {
            const auto changed = pair.second->second.sizes.find(bytes);
            if (changed == pair.second->second.sizes.end())
                continue;
            sizes[bytes].baseLaunches.push_back(pair.first->first);
            sizes[bytes].newLaunches.push_back(pair.second->first);
            sizes[bytes].logTimes.push_back(std::log(base.seconds));
            newTimes[bytes].push_back(std::log(changed->second.seconds));
            ratios[bytes].push_back(logRatioOf(base, changed->second, shareRounds(pair)));
        }
    }
    std::vector<SizeRatio> all;
    for (auto& [bytes, size] : sizes) {
        size.bytes = bytes;
        std::ranges::copy(newTimes[bytes], std::back_inserter(size.logTimes));
        estimateFromPairs(size, std::move(ratios[bytes]));
        all.push_back(std::move(size));
    }
    return all;
}

std::vector<SizeRatio> unpairedSizes(const SeriesPair& pair, bool judgesOneLaunch)
{
    std::map<Bytes, SizeRatio> sizes;
    for (const PooledSeries* side : {&pair.base, &pair.changed}) {
        for (const auto& [id, launch] : side->launches) {
            for (const auto& [bytes, times] : launch.sizes) {
                SizeRatio& size = sizes[bytes];
                (side == &pair.base ? size.baseLaunches : size.newLaunches).push_back(id);
                size.logTimes.push_back(std::log(times.seconds));
            }
        }
    }
    std::vector<SizeRatio> all;
    for (auto& [bytes, size] : sizes) {
        if (size.baseLaunches.empty() || size.newLaunches.empty())
            continue;
        size.bytes = bytes;
        estimateFromLaunches(size, judgesOneLaunch && pair.changed.launches.size() == 1);
        all.push_back(std::move(size));
    }
    return all;
}

} // namespace

SeriesRatios ratiosOf(const SeriesPair& pair, const CompareOptions& options)
{
    const auto pairs = launchPairs(pair);
    const bool sequential =
        std::ranges::any_of(pairs, [](const LaunchPair& one) { return one.first->second.pairing.sequential; });
    const bool interleaved = 2 * std::ranges::count_if(pairs, shareRounds) > std::ssize(pairs);
    // A fixed number of whole launches has little in common within a pair, and twice the degrees of freedom without.
    if (2 * pairs.size() <= std::max(pair.base.launches.size(), pair.changed.launches.size()) ||
        (!interleaved && !sequential))
        return {Design::Unpaired, false, static_cast<int>(pair.base.launches.size()),
                static_cast<int>(pair.changed.launches.size()), unpairedSizes(pair, options.judgesOneLaunch)};
    const auto count = static_cast<int>(pairs.size());
    return {interleaved ? Design::Interleaved : Design::Alternated, sequential, count, count, pairedSizes(pairs)};
}

} // namespace mpilens
