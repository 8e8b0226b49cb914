// Curves and runs made from a known formula, for the tests and the benchmark of the analysis.
#pragma once

#include "core/analysis/curve.h"

#include <cmath>
#include <functional>
#include <random>

namespace mpilens::test
{

using TimeOf = std::function<double(double bytes)>;

inline TimeOf hockney(double latency, double bandwidth)
{
    return [=](double bytes) { return latency + bytes / bandwidth; };
}

/// By default the 23 sizes from 1 B to 4 MiB.
inline std::vector<Bytes> doublingSizes(Bytes from = 1, Bytes to = 4 * mebibyte)
{
    std::vector<Bytes> sizes;
    for (Bytes bytes = from; bytes <= to; bytes *= 2)
        sizes.push_back(bytes);
    return sizes;
}

/// `time` with seeded, normal, relative noise on every call.
inline TimeOf noisy(const TimeOf& time, double deviation, unsigned seed)
{
    return [=, random = std::mt19937_64(seed), normal = std::normal_distribution<double>()](double bytes) mutable {
        return time(bytes) * (1 + deviation * normal(random));
    };
}

/// One time a size, as another tool prints it.
inline Series printedSeries(const TimeOf& time, const std::vector<Bytes>& sizes = doublingSizes())
{
    Series series{.name = "pingpong", .benchmark = "pingpong", .ranks = 2, .traits = {.pattern = Pattern::PingPong}};
    for (const Bytes bytes : sizes)
        series.at(bytes).reported.time = time(static_cast<double>(bytes));
    return series;
}

/// Adds a launch of samples, a round at a time.
inline void addLaunch(Series& series, int launch, int rounds, const TimeOf& time,
                      const std::vector<Bytes>& sizes = doublingSizes())
{
    for (int round = 0; round < rounds; ++round)
        for (const Bytes bytes : sizes)
            series.at(bytes).samples.push_back({time(static_cast<double>(bytes)), launch, round});
}

inline Curve curveOf(Series series)
{
    return summarise({.series = {std::move(series)}}).front();
}

/// A run whose launches each lie at their own level, with 2% noise at each size besides.
inline Run launchesOf(const TimeOf& time, int launches, double launchDeviation, unsigned seed)
{
    std::mt19937_64 random(seed);
    std::normal_distribution<double> normal;
    Series series{.name = "pingpong", .benchmark = "pingpong", .ranks = 2, .traits = {.pattern = Pattern::PingPong}};
    for (int launch = 0; launch < launches; ++launch) {
        const double level = std::exp(launchDeviation * normal(random));
        addLaunch(series, launch, 1, noisy([&](double bytes) { return level * time(bytes); }, 0.02, random()));
    }
    return {.series = {series}, .launches = std::vector<Launch>(launches, {.ending = Ending::Complete})};
}

} // namespace mpilens::test
