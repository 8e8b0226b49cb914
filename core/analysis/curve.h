// A series summarised for each size. Tables, plots, fits and exports all start from this.
#pragma once

#include "core/analysis/drift.h"
#include "core/analysis/statistics.h"

namespace mpilens
{

enum class Statistic { Median, Minimum, Mean };

/// As the command line spells them.
inline const std::vector<std::string> statisticNames = {"median", "min", "mean"};

/// Times are in seconds. Whatever the source does not hold is left empty.
struct Summary {
    Bytes bytes = 0;
    int samples = 0;
    /// The headline: the median of the samples, or the time that another tool printed.
    std::optional<double> time;
    std::optional<Interval> interval; ///< 95%, of the median. Of several launches, it covers their spread.
    /// The width of that interval within a typical launch's usual state, as a share of its median: noise without drift.
    std::optional<double> noiseWidth;
    /// The median is that of the launches' medians, less the rounds that Drift sets aside. The other statistics are of
    /// all samples.
    std::optional<double> median, minimum, mean, maximum, p5, p25, p75, p95, p99;
    /// As printed, or else transfers × bytes / time.
    std::optional<double> bandwidth;
    std::map<int, double> launchMedians;   ///< By launch, over all of that launch's samples.
    std::map<std::string, double> columns; ///< The median of each further column.
    std::map<std::string, std::string> notes;

    /// That statistic, or the headline time where the source holds only that.
    std::optional<double> timeBy(Statistic statistic) const;
};

struct Curve {
    Series series; ///< Its identity and steps; the points are left out.
    std::vector<Summary> points;
    Drift drift;

    /// The bandwidth that goes with Summary::timeBy.
    std::optional<double> bandwidthBy(const Summary& point, Statistic statistic) const;
    /// The message rate that goes with Summary::timeBy, in messages a second.
    std::optional<double> rateBy(const Summary& point, Statistic statistic) const;
};

/// A curve for each series, in the same order.
std::vector<Curve> summarise(const Run& run);
/// One series, with no round set aside for drift.
Curve summariseAlone(const Series& series);

} // namespace mpilens
