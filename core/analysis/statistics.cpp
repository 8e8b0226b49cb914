#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{

double mean(std::span<const double> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standardDeviation(std::span<const double> values)
{
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values)
        squares += (value - centre) * (value - centre);
    return values.size() > 1 ? std::sqrt(squares / static_cast<double>(values.size() - 1)) : 0;
}

double median(std::vector<double> values)
{
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

double quantile(std::span<const double> sorted, double share)
{
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

std::optional<Interval> medianInterval(std::span<const double> sorted)
{
    // The number of values below the true median is binomial(n, 1/2): trim each end while its tail is within 2.5%.
    const auto n = static_cast<double>(sorted.size());
    double logChance = -n * std::log(2.0);
    double tail = std::exp(logChance);
    std::size_t rank = 0;
    while (tail <= 0.025) {
        ++rank;
        logChance += std::log((n - static_cast<double>(rank) + 1) / static_cast<double>(rank));
        tail += std::exp(logChance);
    }
    if (rank == 0)
        return std::nullopt;
    return Interval{sorted[rank - 1], sorted[sorted.size() - rank]};
}

} // namespace mpilens
