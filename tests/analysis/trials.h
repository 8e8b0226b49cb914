// Counts how often the fit and the comparison are right on seeded synthetic data. Each gives shares of `trials`.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/fit.h"
#include "tests/analysis/synthetic.h"

namespace mpilens::test
{

constexpr double trueLatency = 1e-6;
constexpr double trueBandwidth = 5e9;

inline double falseBreakRate(double noise, int trials)
{
    double count = 0;
    for (int seed = 0; seed < trials; ++seed)
        count +=
            !fitCurve(curveOf(printedSeries(noisy(hockney(trueLatency, trueBandwidth), noise, seed)))).breaks.empty();
    return count / trials;
}

enum class StepKind { DoublesTheTime, AddsAConstant };

struct Rates {
    double right = 0; ///< The step in its bracket and no other, the latency within 6%, the bandwidth within 8%.
    double latencyCovered = 0;
    double bandwidthCovered = 0;
};

inline bool covers(const std::optional<Estimate>& estimate, double truth)
{
    return estimate && estimate->interval && estimate->interval->low <= truth && truth <= estimate->interval->high;
}

/// With 2% noise, and the time doubling at `step`; without a step if that is 0.
inline Rates stepRates(StepKind kind, Bytes step, int trials)
{
    const TimeOf line = hockney(trueLatency, trueBandwidth);
    const auto from = static_cast<double>(step);
    const bool doubles = kind == StepKind::DoublesTheTime;
    const TimeOf time = [&](double n) { return line(n) + (step == 0 || n < from ? 0 : line(doubles ? n : from)); };
    const double bandwidth = trueBandwidth / (step > 0 && doubles ? 2 : 1);
    Rates rates;
    for (int seed = 0; seed < trials; ++seed) {
        const Fit fit = fitCurve(curveOf(printedSeries(noisy(time, 0.02, seed))));
        const bool found = step == 0 ? fit.breaks.empty() : fit.breaks.size() == 1 && fit.breaks[0].above == step;
        rates.right += found && std::abs(fit.latency.value / trueLatency - 1) <= 0.06 && fit.bandwidth &&
                       std::abs(fit.bandwidth->value / bandwidth - 1) <= 0.08;
        rates.latencyCovered += covers(fit.latency, trueLatency);
        rates.bandwidthCovered += covers(fit.bandwidth, bandwidth);
    }
    return {rates.right / trials, rates.latencyCovered / trials, rates.bandwidthCovered / trials};
}

/// How often the latency's interval holds the truth when launches differ by 5%.
inline double launchCoverage(int launches, int trials)
{
    double count = 0;
    for (int seed = 0; seed < trials; ++seed) {
        const Run run = launchesOf(hockney(trueLatency, trueBandwidth), launches, 0.05, seed);
        count += covers(fitCurve(summarise(run).front()).latency, trueLatency);
    }
    return count / trials;
}

/// How often two sides whose launches differ by 10%, and whose true ratio is `ratio`, are called different.
inline double differentRate(int launches, double ratio, int trials)
{
    double count = 0;
    for (int seed = 0; seed < trials; ++seed) {
        const std::vector base = {launchesOf(hockney(trueLatency, trueBandwidth), launches, 0.1, 2 * seed)};
        const std::vector changed = {
            launchesOf(hockney(trueLatency * ratio, trueBandwidth / ratio), launches, 0.1, 2 * seed + 1)};
        const Verdict verdict = compareRuns(base, changed).verdict;
        count += verdict != Verdict::Same && verdict != Verdict::Undecided;
    }
    return count / trials;
}

} // namespace mpilens::test
