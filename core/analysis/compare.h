// Says whether one set of runs is slower than another. The unit of evidence is the launch, never the sample.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

enum class Verdict { Undecided, Same, Slower, Faster, Mixed };

/// "undecided", "same", "slower", "faster" or "mixed".
std::string nameOf(Verdict verdict);

/// SeriesComparison::launchesNeeded stops here, and then means "or more".
constexpr int mostLaunchesAdvised = 1000;

struct CompareOptions {
    double leastEffect = 0.05; ///< Ratios from 1 / (1 + this) to 1 + this count as the same.
};

struct SizeComparison {
    Bytes bytes = 0;
    double baseSeconds = 0; ///< The geometric mean of the launches' medians.
    double newSeconds = 0;
    double ratio = 1;             ///< New time over base time.
    std::optional<Interval> band; ///< 95% for this size taken alone; needs two launches a side.
    std::optional<double> p;      ///< Adjusted for everything tested; none with too few launches.
    Verdict verdict = Verdict::Undecided;
};

struct SeriesComparison {
    std::string baseName;
    std::string newName;
    bool sized = true;
    int baseLaunches = 0;
    int newLaunches = 0;
    bool tooFewLaunches = false; ///< No outcome could have been significant.
    /// When undecided, launches a side: the least for any verdict, or else enough to bring the band to the least
    /// effect.
    int launchesNeeded = 0;
    /// How far from 1 the band of a typical size reaches, as a share: a difference that could have been missed.
    std::optional<double> couldMiss;
    Verdict verdict = Verdict::Undecided;
    std::vector<SizeComparison> sizes; ///< Those that every launch measured; never empty.
};

/// A fact of the environment, or an option, that is not the same on both sides. A value is empty where it is not set.
struct Difference {
    std::string label;
    std::string baseValue;
    std::string newValue;
};

struct Comparison {
    CompareOptions options;
    Verdict verdict = Verdict::Undecided;
    std::vector<SeriesComparison> series; ///< Never empty.
    std::vector<Difference> differences;
    std::vector<std::string> warnings;

    bool isSlowerAnywhere() const { return verdict == Verdict::Slower || verdict == Verdict::Mixed; }
};

/// Throws InputError, with the reason, when the two sides have nothing that can be compared.
Comparison compareRuns(std::span<const Run> base, std::span<const Run> changed, const CompareOptions& options = {});

/// Environment, benchmark options and launch options, leaving out what differs between any two launches.
std::vector<Difference> differencesBetween(std::span<const Run> base, std::span<const Run> changed);

} // namespace mpilens
