// Order statistics and moments of a list of numbers. No function here takes an empty list.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace mpilens
{

struct Interval {
    double low = 0;
    double high = 0;
};

double mean(std::span<const double> values);
/// Of a sample, with n - 1 degrees of freedom; 0 for one value.
double standardDeviation(std::span<const double> values);
double median(std::vector<double> values);

/// Linear interpolation between the two nearest of the `sorted` values; `share` runs from 0 to 1.
double quantile(std::span<const double> sorted, double share);

/// The distribution-free 95% interval of the median. Fewer than six values have none.
std::optional<Interval> medianInterval(std::span<const double> sorted);

/// How many standard errors a two-sided 95% interval reaches each way.
double studentT95(int freedom);
/// The t that is exceeded with this chance.
double studentQuantile(double chance, int freedom);
/// The two-sided p of a t statistic.
double studentP(double t, int freedom);

} // namespace mpilens
