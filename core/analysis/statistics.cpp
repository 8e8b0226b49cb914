#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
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

double studentT95(int freedom)
{
    const double n = freedom;
    // Abramowitz and Stegun 26.7.5, which is within 1e-7 from here on.
    if (freedom >= 30) {
        constexpr double z = 1.959963984540054;
        constexpr double s = z * z;
        constexpr double g1 = (s + 1) / 4;
        constexpr double g2 = ((5 * s + 16) * s + 3) / 96;
        constexpr double g3 = (((3 * s + 19) * s + 17) * s - 15) / 384;
        constexpr double g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
        return z * (1 + (g1 + (g2 + (g3 + g4 / n) / n) / n) / n);
    }
    // With t = sqrt(n) tan(angle), the density is proportional to cos^(n - 1). Its integral is concave, so Newton's
    // method converges from 0.
    const auto integral = [freedom](double angle) {
        const double cosine = std::cos(angle);
        const int first = freedom % 2 == 1 ? 2 : 3;
        double sum = first == 2 ? angle : std::sin(angle);
        double term = std::sin(angle) * (first == 2 ? cosine : cosine * cosine);
        for (int power = first; power < freedom; power += 2, term *= cosine * cosine)
            sum = (term + (power - 1) * sum) / power;
        return sum;
    };
    const double wanted = 0.95 * integral(std::numbers::pi / 2);
    double angle = 0;
    for (double step = 1; step > 1e-9; angle += step)
        step = (wanted - integral(angle)) / std::pow(std::cos(angle), n - 1);
    return std::sqrt(n) * std::tan(angle);
}

} // namespace mpilens
