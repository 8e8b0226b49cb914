#include "core/analysis/pairmapcomparison.h"

#include "core/analysis/statistics.h"
#include "core/base/error.h"
#include "core/base/lists.h"

#include <algorithm>
#include <map>

namespace mpilens
{
namespace
{

/// With fewer, agreeing readings could be chance.
constexpr long leastPairsForSame = 6;
constexpr std::array pairMetrics = {PairMetric::Bandwidth, PairMetric::Latency};

/// The ends of all the maps, without readings.
PairMap allEndsOf(std::span<const PairMap* const> maps, std::map<std::string, int>& endByName)
{
    const PairMap& first = *maps.front();
    PairMap ends{first.name, first.ofNodes, {}, {}, first.latencyBytes, first.bandwidthBytes};
    for (const PairMap* map : maps) {
        if (map->ofNodes != first.ofNodes)
            throw InputError(
                "one map of pairs is between nodes and another between ranks, so they cannot be compared.");
        if (map->latencyBytes != first.latencyBytes || map->bandwidthBytes != first.bandwidthBytes)
            throw InputError(
                "the maps of pairs were measured with different message sizes, so they cannot be compared.");
        for (std::size_t end = 0; end < map->names.size(); ++end) {
            if (!endByName.try_emplace(map->names[end], ends.names.size()).second)
                continue;
            ends.hosts.push_back(ends.ofNodes ? static_cast<int>(ends.names.size()) : map->hosts[end]);
            ends.names.push_back(map->names[end]);
        }
        if (ends.names.size() > maxPairEnds)
            throw InputError("the maps of pairs have more than {} nodes or ranks in total. Compare fewer maps.",
                             maxPairEnds);
    }
    return ends;
}

PairMatrix matrixOver(PairMap ends, const std::map<std::string, int>& endByName, std::span<const PairMap* const> maps,
                      bool acrossHosts)
{
    for (const PairMap* map : maps) {
        const auto places = transformed(map->names, [&](const std::string& name) { return endByName.at(name); });
        for (const PairReading& reading : map->readings)
            if ((map->hosts[reading.from] != map->hosts[reading.to]) == acrossHosts)
                ends.readings.push_back(
                    {places[reading.from], places[reading.to], reading.latencySeconds, reading.bytesPerSecond});
    }
    return PairMatrix(ends);
}

PairMap ratiosOver(PairMap ends, const PairMatrix& base, const PairMatrix& changed)
{
    for (int from = 0; from < base.size(); ++from) {
        throwIfCancelled();
        for (int to = from + 1; to < base.size(); ++to) {
            const auto ratio = [&](PairMetric metric) {
                return std::clamp(changed.value(metric, from, to) / base.value(metric, from, to), 1e-30, 1e30);
            };
            if (base.readings(from, to) > 0 && changed.readings(from, to) > 0)
                ends.readings.push_back({from, to, ratio(PairMetric::Latency), ratio(PairMetric::Bandwidth)});
        }
    }
    return ends;
}

/// The nodes and links that are slower in `slower` than in `faster`, and by more than the others are.
std::vector<PairChange> slowerSpots(const PairMap& ends, const PairMatrix& faster, const PairMatrix& slower,
                                    double linkFactor)
{
    const PairMap ratios = ratiosOver(ends, faster, slower);
    const PairMatrix matrix(ratios);
    std::vector<PairChange> changes;
    for (const PairMetric metric : pairMetrics) {
        for (const SlowSpot& spot : slowSpots(ratios, matrix, metric, linkFactor)) {
            const auto valueIn = [&](const PairMatrix& side) {
                return spot.to ? side.value(metric, spot.from, *spot.to) : *side.medianOf(metric, spot.from);
            };
            if (const double ratio = costOf(metric, spot.value); ratio > slowFactorOf(metric, linkFactor))
                changes.push_back({ends.names[spot.from], spot.to ? ends.names[*spot.to] : "", metric, valueIn(faster),
                                   valueIn(slower), ratio, !spot.to || slower.readings(spot.from, *spot.to) > 1});
        }
    }
    return changes;
}

} // namespace

PairMapComparison comparePairMaps(std::span<const PairMap* const> base, std::span<const PairMap* const> changed,
                                  double leastEffect, double linkFactor)
{
    std::vector all(changed.begin(), changed.end());
    all.insert(all.end(), base.begin(), base.end());
    std::map<std::string, int> endByName;
    const PairMap ends = allEndsOf(all, endByName);
    const bool acrossHosts = std::ranges::any_of(all, [](const PairMap* map) {
        return std::ranges::count(map->hosts, map->hosts.front()) < std::ssize(map->hosts);
    });
    const PairMatrix before = matrixOver(ends, endByName, base, acrossHosts);
    const PairMatrix after = matrixOver(ends, endByName, changed, acrossHosts);
    if (before.measuredPairs() == 0 || after.measuredPairs() == 0)
        throw InputError("the {} side's map of pairs has no readings{}, so the maps cannot be compared.",
                         before.measuredPairs() == 0 ? "base" : "new", acrossHosts ? " between hosts" : "");

    PairMapComparison result{.acrossHosts = acrossHosts,
                             .linkFactor = linkFactor,
                             .ratios = std::make_shared<const PairMap>(ratiosOver(ends, before, after))};
    const PairMatrix ratios(*result.ratios);
    result.commonPairs = ratios.measuredPairs();
    result.unsharedPairs = before.measuredPairs() + after.measuredPairs() - 2 * result.commonPairs;
    result.changes = slowerSpots(ends, before, after, linkFactor);
    for (PairChange change : slowerSpots(ends, after, before, linkFactor)) {
        std::swap(change.baseValue, change.newValue);
        change.ratio = 1 / change.ratio;
        result.changes.push_back(std::move(change));
    }

    Interval range{1, 1};
    for (const PairMetric metric : pairMetrics) {
        PairChange& typical = result.typical[static_cast<std::size_t>(metric)];
        typical = {"", "", metric, median(before.values(metric)), median(after.values(metric))};
        const auto each = transformed(ratios.values(metric), [&](double value) { return costOf(metric, value); });
        typical.ratio = each.empty() ? costOf(metric, typical.newValue / typical.baseValue) : median(each);
        if (std::max(typical.ratio, 1 / typical.ratio) > slowFactorOf(metric, linkFactor))
            result.changes.push_back(typical);
        for (const double ratio : each)
            range = {std::min(range.low, ratio), std::max(range.high, ratio)};
    }
    std::ranges::stable_sort(result.changes, std::greater(), &PairChange::ratio);

    const auto any = [&](bool slower) {
        return acrossHosts && std::ranges::any_of(result.changes, [&](const PairChange& change) {
                   return change.confirmed && (change.ratio > 1) == slower;
               });
    };
    result.rulesOutSlower =
        result.unsharedPairs == 0 && result.commonPairs >= leastPairsForSame && range.high <= 1 + leastEffect;
    if (any(true))
        result.verdict = any(false) ? Verdict::Mixed : Verdict::Slower;
    else if (any(false))
        result.verdict = Verdict::Faster;
    else if (result.rulesOutSlower && 1 / range.low <= 1 + leastEffect)
        result.verdict = Verdict::Same;
    return result;
}

} // namespace mpilens
