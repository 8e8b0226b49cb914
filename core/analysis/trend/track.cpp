#include "core/analysis/trend/track.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{

double Moments::scatter() const
{
    return count > 0 ? std::max(squares - sum * sum / count, 0.0) : 0;
}

Track::Track(std::vector<double> values, double leastOutlier)
    : m_values(std::move(values)), m_outlierScores(m_values.size()), m_before(1)
{
    // The median distance between two normal values, in standard deviations.
    constexpr double medianDistance = 0.954;
    constexpr double outlierDeviations = 4.5;
    constexpr double mostOutlierShare = 0.15;
    constexpr std::size_t window = 2 * leastLastingNights - 1;

    std::vector<std::size_t> nights;
    std::vector<double> present;
    std::vector<double> distances;
    for (std::size_t night = 0; night < m_values.size(); ++night) {
        if (std::isnan(m_values[night]))
            continue;
        for (std::size_t back = 1; back <= std::min<std::size_t>(2, present.size()); ++back)
            distances.push_back(std::abs(m_values[night] - present[present.size() - back]));
        nights.push_back(night);
        present.push_back(m_values[night]);
    }
    m_noise = std::max(distances.empty() ? 0 : median(distances) / medianDistance, leastNoise);

    // Hampel's filter: a running median follows a step, but not a run of fewer nights than half its window.
    const double far = std::max(outlierDeviations * m_noise, leastOutlier);
    double outliers = 0;
    double jumps = 0;
    for (std::size_t index = 0; index < present.size() && present.size() >= window; ++index) {
        const auto around = std::span(present).subspan(
            std::clamp(index, window / 2, present.size() - 1 - window / 2) - window / 2, window);
        const double distance = std::abs(present[index] - median({around.begin(), around.end()}));
        jumps += index > 0 && std::abs(present[index] - present[index - 1]) > far ? 1 : 0;
        if (distance > far) {
            m_outlierScores[nights[index]] = distance / m_noise;
            ++outliers;
        }
    }
    // Bad nights that happen to follow each other pass the filter, but each run of them makes two jumps.
    const double suspects = std::max(outliers, std::floor(jumps / 2));
    if (suspects > std::max(mostOutlierShare * static_cast<double>(present.size()), leastLastingNights - 1.0))
        std::ranges::fill(m_outlierScores, 0);
    else if (outliers > 0)
        m_outlierShare = suspects / static_cast<double>(present.size());

    for (std::size_t night = 0; night < m_values.size(); ++night) {
        const Moments last = m_before.back();
        const double value = m_values[night];
        m_before.push_back(std::isnan(value) || m_outlierScores[night] > 0
                               ? last
                               : Moments{last.count + 1, last.sum + value, last.squares + value * value});
    }
}

Moments Track::over(std::size_t begin, std::size_t end) const
{
    const Moments& low = m_before[begin];
    const Moments& high = m_before[end];
    return {high.count - low.count, high.sum - low.sum, high.squares - low.squares};
}

} // namespace mpilens
