// Whether a comparison shows that nothing is slower than allowed.
#pragma once

#include "core/analysis/compare.h"

namespace mpilens
{

/// In rising order of severity, so that the result of several checks is their maximum.
enum class CheckResult { Pass, Undecided, Fail };
/// "pass", "undecided" or "fail".
std::string nameOf(CheckResult result);

/// By how much of the base's time a benchmark may be slower.
struct Tolerances {
    double usual = 0.1;
    std::map<std::string, double> byName; ///< By benchmark or series, in lower case.

    double of(const SeriesComparison& series) const;
    /// For slowSpots. The usual tolerance does not apply, since one reading of a pair cannot show so little.
    double linkFactor() const;
    CompareOptions compareOptions() const { return {usual, true, linkFactor()}; }
};

/// It passes if its whole band is within the tolerance, and fails if its whole band is beyond and that is significant.
CheckResult resultOf(const SizeComparison& size, double tolerance);
/// The most severe result of its sizes. It does not pass while a part of it is unjudged.
/// For each size. Significance over all sizes decides whether the series fails. Once it does, each size whose own band
/// is beyond the tolerance is named with it, or the sizes that are slowest but noisy would go unmentioned.
std::vector<CheckResult> resultsBySize(const SeriesComparison& series, double tolerance);
CheckResult resultOf(const SeriesComparison& series, double tolerance);

} // namespace mpilens
