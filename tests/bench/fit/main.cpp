// Measures how long a piecewise fit takes and, given "rates" or "verdicts", how often fits and comparisons are right.
#include "tests/analysis/noisymachine.h"
#include "tests/analysis/trials.h"

#include <fmt/format.h>

#include <chrono>

using namespace mpilens;
using namespace mpilens::test;

namespace
{

void printSpeed()
{
    const TimeOf time = [](double bytes) { return (bytes < 4096 ? 1e-6 : 3e-6) + bytes / 5e9; };
    for (const int count : {23, 100, 1000, 10'000}) {
        std::vector<Bytes> sizes;
        sizes.reserve(count);
        for (int i = 0; i < count; ++i)
            sizes.push_back(i + std::llround(std::exp2(22.0 * i / (count - 1))));
        const Curve curve = curveOf(printedSeries(noisy(time, 0.02, 1), sizes));
        std::vector<double> seconds;
        std::size_t pieces = 0;
        for (int repeat = 0; repeat < 9; ++repeat) {
            const auto start = std::chrono::steady_clock::now();
            pieces = fitCurve(curve).pieces.size();
            seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
        fmt::print("{} sizes: {} (median of 9; {} pieces)\n", count, formatSeconds(median(seconds)), pieces);
    }
}

void printRates()
{
    constexpr int trials = 1000;
    for (const double noise : {0.02, 0.05, 0.1})
        fmt::print("false breaks at {:g}% noise: {:.3f}\n", 100 * noise, falseBreakRate(noise, trials));
    const auto printStep = [](std::string_view label, StepKind kind, Bytes step) {
        const Rates rates = stepRates(kind, step, trials);
        fmt::print("{} {}: right {:.3f}, latency covered {:.3f}, bandwidth covered {:.3f}\n", label,
                   step > 0 ? formatBytes(step) : "all", rates.right, rates.latencyCovered, rates.bandwidthCovered);
    };
    printStep("no step at", StepKind::AddsAConstant, 0);
    for (const Bytes step : doublingSizes(8, mebibyte)) {
        printStep("time doubled from", StepKind::DoublesTheTime, step);
        printStep("constant added from", StepKind::AddsAConstant, step);
    }
    for (const int launches : {2, 3, 5, 10})
        fmt::print("latency covered over {} launches: {:.3f}\n", launches, launchCoverage(launches, trials));
    for (const int launches : {4, 5, 8})
        fmt::print("called different with {} launches a side: ratio 1 {:.3f}, 1.2 {:.3f}, 1.5 {:.3f}\n", launches,
                   differentRate(launches, 1, trials), differentRate(launches, 1.2, trials / 5),
                   differentRate(launches, 1.5, trials / 5));
}

void printVerdictRates()
{
    constexpr int trials = 1000;
    for (const double ratio : {1.0, 1.03, 1.051, 1.1, 2.0})
        for (const auto& [design, rates] : {std::pair{"taking turns", sequentialRates(ratio, true, trials)},
                                            {"alternating", sequentialRates(ratio, false, trials)},
                                            {"4 launches", unpairedRates(ratio, 1, 4, trials)},
                                            {"4 launches, 7 benchmarks", unpairedRates(ratio, 7, 4, trials)}})
            fmt::print("ratio {}, {}: same {:.3f}, different {:.3f}\n", ratio, design, rates.same, rates.different);
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc > 1 && std::string_view(argv[1]) == "rates")
        printRates();
    else if (argc > 1 && std::string_view(argv[1]) == "verdicts")
        printVerdictRates();
    else
        printSpeed();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
