#include "core/analysis/drift.h"

#include "core/analysis/statistics.h"
#include "core/base/lists.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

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
            const double level = median(
                transformed(times, [&](const RoundTime& time) { return time.logSeconds - factors[time.round]; }));
            for (const RoundTime& time : times)
                departures[time.round].push_back(time.logSeconds - level);
        }
        for (std::size_t round = 0; round < rounds; ++round)
            factors[round] = median(std::move(departures[round]));
    }
    return factors;
}

/// The range of factors that holds the most samples; none if it holds nearly all.
std::optional<Interval> usualState(std::vector<std::pair<double, std::size_t>> factorsAndSamples)
{
    std::ranges::sort(factorsAndSamples);
    std::vector<double> all;
    for (const auto& [factor, samples] : factorsAndSamples)
        all.insert(all.end(), samples, factor);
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
        return std::nullopt;
    return usual;
}

struct SampledRound {
    std::size_t index = 0;
    std::size_t samples = 0;
    std::vector<int> launches; ///< Several if they took turns.
};

/// Of one launch, or of launches that took turns; by number.
using SampledRounds = std::unordered_map<int, SampledRound>;

void setAsideUnusual(const SampledRounds& rounds, std::span<const double> factors, Drift& drift)
{
    // A round counts by its samples, since some visit only a few sizes.
    std::vector<std::pair<double, std::size_t>> all;
    all.reserve(rounds.size());
    for (const auto& [number, round] : rounds)
        all.emplace_back(factors[round.index], round.samples);
    const auto usual = rounds.size() < leastRounds ? std::nullopt : usualState(std::move(all));
    for (const auto& [number, round] : rounds) {
        if (!usual || (factors[round.index] >= usual->low && factors[round.index] <= usual->high))
            continue;
        --drift.usualRounds;
        for (const int launch : round.launches)
            drift.setAside.emplace(launch, number);
    }
}

} // namespace

Drift findDrift(std::span<const Series* const> interleaved, std::span<const int> leaders)
{
    std::map<int, SampledRounds> byLeader;
    std::size_t roundCount = 0;
    std::vector<std::vector<RoundTime>> sizes;
    for (const Series* series : interleaved) {
        for (const Point& point : series->points) {
            std::vector<RoundTime> times;
            times.reserve(point.samples.size());
            for (const Sample& sample : point.samples) {
                if (sample.round < 0 || sample.seconds <= 0)
                    continue;
                const int leader = sample.launch < std::ssize(leaders) ? leaders[sample.launch] : sample.launch;
                SampledRound& round = byLeader[leader][sample.round];
                if (round.samples++ == 0)
                    round.index = roundCount++;
                if (std::ranges::count(round.launches, sample.launch) == 0)
                    round.launches.push_back(sample.launch);
                times.push_back({round.index, std::log(sample.seconds)});
            }
            if (!times.empty())
                sizes.push_back(std::move(times));
        }
    }
    Drift drift{.rounds = static_cast<int>(roundCount), .usualRounds = static_cast<int>(roundCount)};
    if (roundCount < leastRounds)
        return drift;

    const auto factors = roundFactors(sizes, roundCount);
    auto sorted = factors;
    std::ranges::sort(sorted);
    drift.ratio = std::exp(quantile(sorted, 0.9) - quantile(sorted, 0.1));
    // With one or two sizes there is no common factor to tell from their own noise, and no step to fake.
    if (sizes.size() >= 3)
        for (const auto& [leader, rounds] : byLeader)
            setAsideUnusual(rounds, factors, drift);
    return drift;
}

} // namespace mpilens
