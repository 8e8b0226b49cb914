#include "core/analysis/significance.h"

#include "core/analysis/permutation.h"
#include "core/analysis/sequential.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// Of a family's chance of error, where relabelling can reach that. The t-tests get the rest, and otherwise all.
constexpr double permutationShare = 0.8;
/// Launches that agree more closely than this do so by rounding.
constexpr double smallestDeviation = 1e-3;

struct TestedSize {
    const SizeRatio* size;
    double p; ///< Of its own t-test.
    std::optional<double>* adjusted;
};

/// A few launches can agree by chance, above all on a machine with two states. So a size counts as no steadier than
/// its neighbours are, nor than the same size is in the other series.
double cautiousDeviation(std::span<const SizeRatio> sizes, std::size_t index, double acrossSeries)
{
    constexpr std::size_t neighbours = 2;
    std::vector<double> near;
    for (std::size_t i = index - std::min(index, neighbours); i <= index + neighbours && i < sizes.size(); ++i)
        near.push_back(sizes[i].deviation);
    return std::max({sizes[index].deviation, median(std::move(near)), acrossSeries, smallestDeviation});
}

std::map<Bytes, double> typicalDeviations(std::span<const SeriesRatios> series)
{
    std::map<Bytes, std::vector<double>> all;
    for (const SeriesRatios& one : series)
        for (const SizeRatio& size : one.sizes)
            all[size.bytes].push_back(size.deviation);
    std::map<Bytes, double> typical;
    for (auto& [bytes, deviations] : all)
        typical[bytes] = median(std::move(deviations));
    return typical;
}

/// Holm's step-down method, for sizes that have this share of the chance of error.
void adjustTTests(std::vector<TestedSize> family, double share)
{
    std::ranges::sort(family, {}, &TestedSize::p);
    double atLeast = 0;
    for (std::size_t i = 0; i < family.size(); ++i) {
        atLeast = std::max(atLeast, family[i].p * static_cast<double>(family.size() - i) / share);
        *family[i].adjusted = std::min(atLeast, 1.0);
    }
}

/// Relabelling is exact, and the more sensitive where sizes move together. But with few launches it has so few
/// outcomes that one noisy size, or a second family, hides a tenfold difference, which a t-test does not miss.
void adjustFamily(const std::vector<TestedSize>& family, double share, bool relabels)
{
    const auto baseCount = static_cast<int>(family.front().size->baseLaunches.size());
    const auto newCount = static_cast<int>(family.front().size->newLaunches.size());
    if (!relabels || smallestP(baseCount, newCount) > significance * share * permutationShare) {
        adjustTTests(family, share);
        return;
    }
    adjustTTests(family, share * (1 - permutationShare));
    const auto p = adjustedP(transformed(family, [](const TestedSize& one) { return one.size->logTimes; }), baseCount);
    for (std::size_t i = 0; i < family.size(); ++i)
        *family[i].adjusted = std::min(**family[i].adjusted, p[i] / (share * permutationShare));
}

} // namespace

bool hasEnoughLaunches(const SizeRatio& size, Design design)
{
    const auto baseCount = static_cast<int>(size.baseLaunches.size());
    if (design != Design::Unpaired)
        return baseCount >= leastLaunches;
    const auto newCount = static_cast<int>(size.newLaunches.size());
    return size.freedom > 0 && (newCount == 1 || smallestP(baseCount, newCount) <= significance);
}

std::vector<std::vector<std::optional<double>>> adjustedPOf(std::span<const SeriesRatios> series)
{
    const auto acrossSeries = typicalDeviations(series);
    std::vector<std::vector<std::optional<double>>> adjusted(series.size());
    // Sizes that were measured in the same launches are relabelled together. All paired sizes have the empty key.
    using Launches = std::pair<std::vector<LaunchId>, std::vector<LaunchId>>;
    std::map<Launches, std::vector<TestedSize>> families;
    double tested = 0;
    for (std::size_t s = 0; s < series.size(); ++s) {
        const auto& sizes = series[s].sizes;
        adjusted[s].resize(sizes.size());
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const SizeRatio& size = sizes[i];
            if (!hasEnoughLaunches(size, series[s].design))
                continue;
            const double t = size.effect / size.errorFactor / cautiousDeviation(sizes, i, acrossSeries.at(size.bytes));
            const double p = series[s].sequential ? sequentialP(t, size.freedom + 1) : studentP(t, size.freedom);
            const bool unpaired = series[s].design == Design::Unpaired;
            families[unpaired ? Launches(size.baseLaunches, size.newLaunches) : Launches()].push_back(
                {&size, p, &adjusted[s][i]});
            ++tested;
        }
    }
    for (const auto& [launches, family] : families)
        adjustFamily(family, static_cast<double>(family.size()) / tested, !launches.first.empty());
    return adjusted;
}

} // namespace mpilens
