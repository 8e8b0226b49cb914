#include "core/launch/stoppingrule.h"

#include "core/base/error.h"

#include <algorithm>

namespace mpilens
{

std::vector<bool> settledBenchmarks(const AbDesign& design, std::span<const Run* const> runs)
{
    std::vector settled(design.benchmarks, true);
    ComparedSide base;
    ComparedSide changed;
    for (std::size_t job = 0; job < 2 * design.benchmarks; ++job)
        (design.isBase(job) ? base : changed).push_back(sideOf({runs[job], 1}).front());
    Comparison comparison;
    try {
        comparison = compareSides(base, changed, design.compare);
    } catch (const InputError&) {
        return settled; // More launches would not make the runs comparable.
    }
    if (!design.tolerances)
        return std::vector(design.benchmarks, comparison.isSettled());
    for (const SeriesComparison& series : comparison.series) {
        const double tolerance = design.tolerances->of(series);
        const auto any = [&](CheckResult result) {
            return std::ranges::any_of(series.sizes,
                                       [&](const auto& size) { return resultOf(size, tolerance) == result; });
        };
        const auto isMember = [&](const Series* one) { return series.members.contains(one); };
        for (std::size_t benchmark = 0; benchmark < design.benchmarks; ++benchmark)
            if (std::ranges::any_of(changed[benchmark].series, isMember) && any(CheckResult::Undecided) &&
                !any(CheckResult::Fail))
                settled[benchmark] = false;
    }
    return settled;
}

} // namespace mpilens
