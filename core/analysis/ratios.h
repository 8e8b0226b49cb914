// The ratio of two sides' times at each size, from their launches, with what a test of it needs. All in logarithms.
#pragma once

#include "core/analysis/matching.h"

namespace mpilens
{

struct SizeRatio {
    Bytes bytes = 0;
    std::vector<LaunchId> baseLaunches; ///< Those that have this size.
    std::vector<LaunchId> newLaunches;
    std::vector<double> logTimes; ///< Of each of those launches, the base ones first.

    double effect = 0;      ///< The estimate of log(new time / base time).
    double plainEffect = 0; ///< The same, with outlying pairs counted in full.
    double deviation = 0;   ///< Of one launch, or of one pair's ratio.
    double errorFactor = 0; ///< The standard error of `effect` is this times `deviation`.
    int freedom = 0;        ///< 0 where the launches are too few to show any spread.
};

struct SeriesRatios {
    Design design = Design::Unpaired;
    bool sequential = false;
    int baseLaunches = 0; ///< Those that count, which of paired launches are the whole pairs.
    int newLaunches = 0;
    std::vector<SizeRatio> sizes; ///< Those that both sides have.
};

/// Launches are taken in pairs if most of them have a partner on the other side.
SeriesRatios ratiosOf(const SeriesPair& pair, const CompareOptions& options);

} // namespace mpilens
