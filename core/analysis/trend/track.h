// One value for each night, prepared for the search for steps: single bad nights are set aside, and the mean of any
// stretch of nights costs the same.
#pragma once

#include <cstddef>
#include <vector>

namespace mpilens
{

/// A change has lasted once it has held for this many nights.
constexpr int leastLastingNights = 3;

/// Of the nights of a stretch that have a value and are no outliers.
struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;

    double mean() const { return sum / count; }
    /// The sum of the squared distances from the mean.
    double scatter() const;
};

class Track
{
public:
    /// `values` are logarithms, and NaN where a night has none. No outlier is nearer than `leastOutlier` to the nights
    /// around it.
    Track(std::vector<double> values, double leastOutlier);

    double operator[](std::size_t night) const { return m_values[night]; }
    bool isKept(std::size_t night) const { return over(night, night + 1).count > 0; }
    /// From `begin` up to but not including `end`.
    Moments over(std::size_t begin, std::size_t end) const;
    /// The standard deviation between nights, from neighbours only, so that neither steps nor outliers widen it.
    double noise() const { return m_noise; }
    /// How far the night is from the median of the nights around it, in units of noise(). 0 unless it is an outlier.
    double outlierScore(std::size_t night) const { return m_outlierScores[night]; }
    /// Of the nights that have a value. 0 if outliers are so common that they count as noise.
    double outlierShare() const { return m_outlierShare; }

private:
    std::vector<double> m_values;
    std::vector<double> m_outlierScores;
    std::vector<Moments> m_before; ///< For each night, of all that come before it.
    double m_noise = 0;
    double m_outlierShare = 0;
};

/// Tools print few digits, so nights may agree exactly. They are taken to vary by at least this much.
constexpr double leastNoise = 0.003;

} // namespace mpilens
