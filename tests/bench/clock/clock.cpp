// The common clock's true error on one node, where each rank's own clock is given an offset and a drift.
// Run as: mpirun -np 2 build/tests/bin/bench_clock [SECONDS] [SECONDS_WITHOUT_SYNCHRONISING]
// For each of the two spans it prints the worst error, the worst recorded bound, and the worst error over its bound.
#include "core/base/text.h"
#include "core/engine/commonclock.h"

#include <fmt/format.h>

#include <cmath>
#include <thread>

using namespace mpilens;

namespace
{

double trueOrigin = 0;
double offsetSeconds = 0;
double drift = 0;
double lastTrueSeconds = 0; ///< When the skewed clock was last read, which gives the truth for that very reading.

double skewedSeconds()
{
    lastTrueSeconds = CommonClock::monotonicSeconds() - trueOrigin;
    return offsetSeconds + lastTrueSeconds * (1 + drift);
}

/// Between +95 and -95 parts per million, and different for neighbouring ranks.
double driftOf(int rank)
{
    return (rank % 2 == 0 ? 1 : -1) * (20 + 15 * (rank % 6)) * 1e-6;
}

void watch(const World& world, CommonClock& clock, double seconds, bool synchronises)
{
    // Rank 0's common time is a line in the true time, which every rank can then work out.
    const double common = clock.now();
    const double intercept = world.sums({world.rank() == 0 ? common - lastTrueSeconds * (1 + drift) : 0}).front();
    std::vector<double> worst(3);
    constexpr double stepSeconds = 0.01;
    for (int step = 0; step < seconds / stepSeconds; ++step) {
        if (synchronises)
            clock.renewIfStale();
        const double estimate = clock.now();
        const double error = std::abs(estimate - (intercept + lastTrueSeconds * (1 + driftOf(0))));
        const double bound = clock.errorBound();
        worst = {std::max(worst[0], error), std::max(worst[1], bound), std::max(worst[2], error / (bound + 1e-9))};
        std::this_thread::sleep_for(std::chrono::duration<double>(stepSeconds));
    }
    worst = world.maxima(worst);
    if (world.rank() == 0)
        fmt::print("{} {} s: error_s {:.3g} bound_s {:.3g} error/bound {:.3f}\n",
                   synchronises ? "synchronised" : "left alone", seconds, worst[0], worst[1], worst[2]);
}

} // namespace

int main(int count, char** words) // NOLINT(bugprone-exception-escape): a failure should end the benchmark loudly
{
    const World world;
    trueOrigin = world.maxima({CommonClock::monotonicSeconds()}).front();
    offsetSeconds = 1234.5 * (world.rank() % 3 - 0.7);
    drift = driftOf(world.rank());
    CommonClock clock(world, skewedSeconds);
    watch(world, clock, count > 1 ? parseNumber(words[1]).value() : 10, true);
    watch(world, clock, count > 2 ? parseNumber(words[2]).value() : 10, false);
}
