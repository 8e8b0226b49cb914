#include "core/analysis/pairmatrix.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace mpilens
{
namespace
{

/// The value that `share` of the others lie below, rounding down.
double lowerQuantile(std::vector<double> values, double share)
{
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// Among the pairs that `counts`.
void findSlowSpots(const PairMatrix& matrix, PairMetric metric, double limit,
                   const std::function<bool(int, int)>& counts, std::vector<SlowSpot>& spots)
{
    const auto cost = [&](int from, int to) { return costOf(metric, matrix.value(metric, from, to)); };

    // An end's level is what three quarters of its pairs are no better than, so one slow partner does not move it.
    std::vector<double> levels(matrix.size());
    std::vector<double> medians(matrix.size());
    std::vector<double> known;
    for (int end = 0; end < matrix.size(); ++end) {
        std::vector<double> costs;
        std::vector<double> values;
        for (int other = 0; other < matrix.size(); ++other) {
            if (counts(end, other)) {
                costs.push_back(cost(end, other));
                values.push_back(matrix.value(metric, end, other));
            }
        }
        if (costs.size() < 2)
            continue;
        levels[end] = lowerQuantile(std::move(costs), 0.25);
        known.push_back(levels[end]);
        medians[end] = median(std::move(values));
    }
    if (known.empty())
        return;
    const double slowLevel = limit * lowerQuantile(known, 0.5);
    const auto forHealthyPairs = [&](const auto& action) {
        for (int from = 0; from < matrix.size(); ++from)
            for (int to = from + 1; to < matrix.size(); ++to)
                if (counts(from, to) && levels[from] <= slowLevel && levels[to] <= slowLevel)
                    action(from, to);
    };
    std::vector<double> healthy;
    forHealthyPairs([&](int from, int to) { healthy.push_back(matrix.value(metric, from, to)); });
    if (healthy.empty())
        return;
    const double typical = median(std::move(healthy));
    const auto judge = [&](int from, std::optional<int> to, double value) {
        if (const double factor = costOf(metric, value) / costOf(metric, typical); factor > limit)
            spots.push_back({from, to, value, typical, factor});
    };
    for (int end = 0; end < matrix.size(); ++end)
        if (levels[end] > slowLevel)
            judge(end, std::nullopt, medians[end]);
    forHealthyPairs([&](int from, int to) { judge(from, to, matrix.value(metric, from, to)); });
}

} // namespace

std::string nameOf(PairMetric metric)
{
    return metric == PairMetric::Latency ? "latency" : "bandwidth";
}

std::string formatMetric(PairMetric metric, double value)
{
    return metric == PairMetric::Latency ? formatSeconds(value) : formatBandwidth(value);
}

double costOf(PairMetric metric, double value)
{
    return metric == PairMetric::Latency ? value : 1 / value;
}

PairMatrix::PairMatrix(const PairMap& map)
    : m_size(static_cast<int>(map.names.size())), m_cells(map.names.size() * map.names.size())
{
    for (const PairReading& reading : map.readings) {
        Cell& best = m_cells[reading.from * map.names.size() + reading.to];
        const auto latency = static_cast<float>(reading.latencySeconds);
        m_measured += best.readings == 0 ? 1 : 0;
        best = {best.readings == 0 ? latency : std::min(best.latencySeconds, latency),
                std::max(best.bytesPerSecond, static_cast<float>(reading.bytesPerSecond)), best.readings + 1};
        m_cells[reading.to * map.names.size() + reading.from] = best;
    }
}

std::vector<double> PairMatrix::values(PairMetric metric) const
{
    std::vector<double> all;
    for (int from = 0; from < m_size; ++from)
        for (int to = from + 1; to < m_size; ++to)
            if (readings(from, to) > 0)
                all.push_back(value(metric, from, to));
    return all;
}

std::optional<double> PairMatrix::medianOf(PairMetric metric, int end) const
{
    std::vector<double> own;
    for (int other = 0; other < m_size; ++other)
        if (readings(end, other) > 0)
            own.push_back(value(metric, end, other));
    return own.empty() ? std::nullopt : std::optional(median(std::move(own)));
}

std::vector<int> PairMatrix::slowestFirst(PairMetric metric) const
{
    std::vector<double> costs(m_size);
    for (int end = 0; end < m_size; ++end)
        if (const auto middle = medianOf(metric, end))
            costs[end] = costOf(metric, *middle);
    std::vector<int> ends(m_size);
    std::iota(ends.begin(), ends.end(), 0);
    std::ranges::stable_sort(ends, std::greater(), [&](int end) { return costs[end]; });
    return ends;
}

double slowFactorOf(PairMetric metric, double linkFactor)
{
    return metric == PairMetric::Latency ? std::max(linkFactor, 2.0) : linkFactor;
}

std::vector<SlowSpot> slowSpots(const PairMap& map, const PairMatrix& matrix, PairMetric metric, double linkFactor)
{
    std::vector<SlowSpot> spots;
    for (const bool within : {false, true}) {
        const std::size_t first = spots.size();
        findSlowSpots(
            matrix, metric, slowFactorOf(metric, linkFactor),
            [&](int from, int to) {
                return matrix.readings(from, to) > 0 && (map.hosts[from] == map.hosts[to]) == within;
            },
            spots);
        for (SlowSpot& spot : std::span(spots).subspan(first))
            spot.withinHost = within;
    }
    std::ranges::stable_sort(spots, std::greater(), &SlowSpot::factor);
    return spots;
}

} // namespace mpilens
