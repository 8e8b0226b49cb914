// Estimates the cost of a step at a larger size from those at the smaller ones, for benchmarks that pace themselves.
#pragma once

#include <map>

namespace mpilens
{

class GrowingCost
{
public:
    void learn(double size, double seconds) { m_secondsBySize[size] = seconds; }

    /// Whether the largest size so far cost far more than the smallest. Until then, cost is mostly a fixed part, and
    /// says nothing about how it grows.
    bool grows() const
    {
        return !m_secondsBySize.empty() && m_secondsBySize.rbegin()->second > 3 * m_secondsBySize.begin()->second;
    }

    /// 0 if nothing is known.
    double secondsAt(double size) const
    {
        if (m_secondsBySize.empty())
            return 0;
        if (const auto known = m_secondsBySize.lower_bound(size); known != m_secondsBySize.end())
            return known->second;
        const auto& [least, leastSeconds] = *m_secondsBySize.begin();
        const auto& [most, mostSeconds] = *m_secondsBySize.rbegin();
        return grows() ? mostSeconds + (mostSeconds - leastSeconds) * (size - most) / (most - least) : mostSeconds;
    }

private:
    std::map<double, double> m_secondsBySize;
};

} // namespace mpilens
