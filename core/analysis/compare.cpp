#include "core/analysis/compare.h"

#include "core/analysis/matching.h"
#include "core/analysis/permutation.h"
#include "core/result/error.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

constexpr double significance = 0.05;
/// A series is the same when this share of its sizes is, and none differs.
constexpr double leastShareSame = 0.9;

/// A row of log times for each size, with a column for each launch, the base ones first.
using LogTimes = std::vector<std::vector<double>>;

/// A launch that was cut off after a few sizes would otherwise take all the other sizes out of the comparison.
void dropFragments(PooledSeries& pooled, std::vector<std::string>& warnings)
{
    std::vector<double> counts;
    counts.reserve(pooled.launches.size());
    for (const auto& launch : pooled.launches)
        counts.push_back(static_cast<double>(launch.second.size()));
    const double usual = median(std::move(counts));
    const auto dropped = std::erase_if(
        pooled.launches, [&](const auto& launch) { return 4 * static_cast<double>(launch.second.size()) < usual; });
    if (dropped > 0)
        warnings.push_back(
            fmt::format("Launches of '{}' left out for having few of the sizes: {}.", pooled.series.name, dropped));
}

SeriesComparison ratiosOf(const SeriesPair& pair, LogTimes& rows)
{
    SeriesComparison result{.baseName = pair.base.series.name,
                            .newName = pair.changed.series.name,
                            .sized = pair.base.series.sized,
                            .baseLaunches = static_cast<int>(pair.base.launches.size()),
                            .newLaunches = static_cast<int>(pair.changed.launches.size())};
    std::map<Bytes, std::vector<double>> bySize;
    for (const PooledSeries* side : {&pair.base, &pair.changed})
        for (const auto& launch : side->launches)
            for (const auto& [bytes, seconds] : launch.second)
                bySize[bytes].push_back(std::log(seconds));
    for (auto& [bytes, row] : bySize) {
        if (std::ssize(row) < result.baseLaunches + result.newLaunches)
            continue;
        const Contrast contrast = contrastOf(row, result.baseLaunches);
        SizeComparison size{bytes, std::exp(contrast.baseMean), std::exp(contrast.baseMean + contrast.difference),
                            std::exp(contrast.difference)};
        if (std::min(result.baseLaunches, result.newLaunches) > 1) {
            const double reach = studentT95(static_cast<int>(row.size()) - 2) * contrast.deviation *
                                 std::sqrt(1.0 / result.baseLaunches + 1.0 / result.newLaunches);
            size.band = {size.ratio / std::exp(reach), size.ratio * std::exp(reach)};
        }
        result.sizes.push_back(size);
        rows.push_back(std::move(row));
    }
    return result;
}

Verdict combined(const std::vector<Verdict>& verdicts, double shareSame)
{
    const auto count = [&](Verdict verdict) { return static_cast<double>(std::ranges::count(verdicts, verdict)); };
    if (count(Verdict::Mixed) > 0 || (count(Verdict::Slower) > 0 && count(Verdict::Faster) > 0))
        return Verdict::Mixed;
    if (count(Verdict::Slower) + count(Verdict::Faster) > 0)
        return count(Verdict::Slower) > 0 ? Verdict::Slower : Verdict::Faster;
    return count(Verdict::Same) >= shareSame * static_cast<double>(verdicts.size()) ? Verdict::Same
                                                                                    : Verdict::Undecided;
}

void judge(SeriesComparison& series, double leastEffect)
{
    const double least = std::log1p(leastEffect);
    std::vector<Verdict> verdicts;
    std::vector<double> reaches;
    std::vector<double> halfWidths;
    for (SizeComparison& size : series.sizes) {
        const double effect = std::log(size.ratio);
        if (std::abs(effect) <= least + 1e-12)
            size.verdict = Verdict::Same;
        else if (*size.p <= significance)
            size.verdict = effect > 0 ? Verdict::Slower : Verdict::Faster;
        verdicts.push_back(size.verdict);
        halfWidths.push_back(std::log(size.band->high / size.ratio));
        reaches.push_back(std::abs(effect) + halfWidths.back());
    }
    series.verdict = combined(verdicts, leastShareSame);
    series.couldMiss = std::expm1(median(std::move(reaches)));
    if (series.verdict != Verdict::Undecided || least == 0)
        return;
    // The band narrows with the square root of the launches.
    std::ranges::sort(halfWidths);
    const double launches = 2 / (1.0 / series.baseLaunches + 1.0 / series.newLaunches);
    const double needed = launches * std::pow(quantile(halfWidths, leastShareSame) / least, 2);
    series.launchesNeeded = std::max(static_cast<int>(std::ceil(std::min<double>(needed, mostLaunchesAdvised))),
                                     std::min(series.baseLaunches, series.newLaunches) + 1);
}

/// Series that were measured in the same launches, and so are relabelled together.
struct TestFamily {
    std::vector<std::size_t> members;
    LogTimes rows;
};

/// The families share the chance of a false verdict equally.
void testFamily(const TestFamily& family, double familyCount, Comparison& comparison)
{
    const SeriesComparison& first = comparison.series[family.members.front()];
    const auto canDecide = [&](int base, int changed) {
        return std::min(base, changed) > 1 && smallestP(base, changed) * familyCount <= significance;
    };
    if (!canDecide(first.baseLaunches, first.newLaunches)) {
        int needed = 2;
        while (needed < mostLaunchesAdvised && !canDecide(needed, needed))
            ++needed;
        for (const std::size_t member : family.members) {
            comparison.series[member].tooFewLaunches = true;
            comparison.series[member].launchesNeeded = needed;
        }
        return;
    }
    const auto p = adjustedP(family.rows, first.baseLaunches);
    auto next = p.begin();
    for (const std::size_t member : family.members) {
        for (SizeComparison& size : comparison.series[member].sizes)
            size.p = std::min(*next++ * familyCount, 1.0);
        judge(comparison.series[member], comparison.options.leastEffect);
    }
}

std::vector<LaunchId> launchIds(const PooledSeries& pooled)
{
    std::vector<LaunchId> ids;
    ids.reserve(pooled.launches.size());
    for (const auto& launch : pooled.launches)
        ids.push_back(launch.first);
    return ids;
}

} // namespace

std::string nameOf(Verdict verdict)
{
    static const std::vector<std::string> names = {"undecided", "same", "slower", "faster", "mixed"};
    return names[static_cast<std::size_t>(verdict)];
}

Comparison compareRuns(std::span<const Run> base, std::span<const Run> changed, const CompareOptions& options)
{
    Comparison comparison{.options = options, .differences = differencesBetween(base, changed)};
    std::map<std::pair<std::vector<LaunchId>, std::vector<LaunchId>>, TestFamily> families;
    for (SeriesPair& pair : matchSeries(base, changed, comparison.warnings)) {
        dropFragments(pair.base, comparison.warnings);
        dropFragments(pair.changed, comparison.warnings);
        LogTimes rows;
        SeriesComparison series = ratiosOf(pair, rows);
        if (rows.empty()) {
            comparison.warnings.push_back(fmt::format("'{}' has no size that every launch measured.", series.newName));
            continue;
        }
        TestFamily& family = families[{launchIds(pair.base), launchIds(pair.changed)}];
        family.members.push_back(comparison.series.size());
        std::ranges::move(rows, std::back_inserter(family.rows));
        comparison.series.push_back(std::move(series));
    }
    if (comparison.series.empty())
        throw InputError("the runs have no size in common, so there is nothing to compare. Measure both with the "
                         "same --sizes.");
    for (const auto& family : families)
        testFamily(family.second, static_cast<double>(families.size()), comparison);
    std::vector<Verdict> verdicts;
    verdicts.reserve(comparison.series.size());
    for (const SeriesComparison& series : comparison.series)
        verdicts.push_back(series.verdict);
    comparison.verdict = combined(verdicts, 1);
    return comparison;
}

} // namespace mpilens
