#include "core/analysis/drift.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

/// Rounds whose common factors lie within this ratio are in one state.
constexpr double stateWidth = 1.2;
/// With fewer rounds than this outside the usual state, a plain median is safe.
constexpr double harmlessShare = 0.15;
constexpr std::size_t leastRounds = 5;

struct RoundTime {
    std::size_t round;
    double logSeconds;
};

/// Median polish of log time = the size's level + the round's factor.
std::vector<double> roundFactors(const std::vector<std::vector<RoundTime>>& sizes, std::size_t rounds)
{
    std::vector<double> factors(rounds);
    for (int pass = 0; pass < 2; ++pass) {
        std::vector<std::vector<double>> departures(rounds);
        for (const auto& times : sizes) {
            std::vector<double> levels;
            levels.reserve(times.size());
            for (const RoundTime& time : times)
                levels.push_back(time.logSeconds - factors[time.round]);
            const double level = median(std::move(levels));
            for (const RoundTime& time : times)
                departures[time.round].push_back(time.logSeconds - level);
        }
        for (std::size_t round = 0; round < rounds; ++round)
            factors[round] = median(std::move(departures[round]));
    }
    return factors;
}

} // namespace

Drift findDrift(std::span<const Series* const> interleaved)
{
    std::map<std::pair<int, int>, std::size_t> indexOfRound;
    std::vector<std::vector<RoundTime>> sizes;
    for (const Series* series : interleaved) {
        for (const Point& point : series->points) {
            std::vector<RoundTime> times;
            for (const Sample& sample : point.samples) {
                if (sample.round < 0 || sample.seconds <= 0)
                    continue;
                const auto entry = indexOfRound.try_emplace({sample.launch, sample.round}, indexOfRound.size()).first;
                times.push_back({entry->second, std::log(sample.seconds)});
            }
            if (!times.empty())
                sizes.push_back(std::move(times));
        }
    }
    Drift drift{.rounds = static_cast<int>(indexOfRound.size())};
    if (indexOfRound.size() < leastRounds)
        return drift;

    const auto factors = roundFactors(sizes, indexOfRound.size());
    auto sorted = factors;
    std::ranges::sort(sorted);
    drift.ratio = std::exp(quantile(sorted, 0.9) - quantile(sorted, 0.1));
    // With one or two sizes there is no common factor to tell from their own noise, and no step to fake.
    if (sizes.size() < 3)
        return drift;

    // A round counts by its samples, since some visit only a few sizes.
    std::vector<std::pair<double, std::size_t>> counts;
    std::ranges::transform(factors, std::back_inserter(counts), [](double factor) { return std::pair(factor, 0UL); });
    for (const auto& times : sizes)
        for (const RoundTime& time : times)
            ++counts[time.round].second;
    std::ranges::sort(counts);
    std::vector<double> all;
    for (const auto& [factor, count] : counts)
        all.insert(all.end(), count, factor);
    Interval usual;
    std::ptrdiff_t most = 0;
    for (auto first = all.begin(); first != all.end(); first = std::upper_bound(first, all.end(), *first)) {
        const auto past = std::upper_bound(first, all.end(), *first + std::log(stateWidth));
        if (past - first > most) {
            most = past - first;
            usual = {*first, *(past - 1)};
        }
    }
    if (static_cast<double>(most) >= (1 - harmlessShare) * static_cast<double>(all.size()))
        return drift;
    for (const auto& [round, index] : indexOfRound)
        if (factors[index] < usual.low || factors[index] > usual.high)
            drift.setAside.insert(round);
    return drift;
}

} // namespace mpilens
