// Says whether one set of runs is slower than another. The unit of evidence is the launch, never the sample.
#pragma once

#include "core/analysis/curve.h"
#include "core/analysis/pairmapcomparison.h"

namespace mpilens
{

/// SeriesComparison::launchesNeeded stops here, and then means "or more".
constexpr int mostLaunchesAdvised = 1000;
/// Of each configuration. With fewer, chance alone separates the two sides too often.
constexpr int leastLaunches = 4;
constexpr int leastLaunchesForOne = 8;

struct CompareOptions {
    double leastEffect = 0.05; ///< Ratios from 1 / (1 + this) to 1 + this count as the same.
    /// One new launch is judged against leastLaunchesForOne or more of the base, and is taken to vary as those do.
    bool judgesOneLaunch = false;
    double linkFactor = slowLinkFactor; ///< See comparePairMaps.
};

/// How the launches of the two sides belong together.
enum class Design {
    Unpaired,
    Alternated,  ///< In pairs of whole launches, each in random order.
    Interleaved, ///< In pairs that shared their rounds: two launches that took turns, or two series of one launch.
};

/// "unpaired", "alternated" or "interleaved".
std::string nameOf(Design design);

struct SizeComparison {
    Bytes bytes = 0;
    double baseSeconds = 0; ///< The geometric mean of the launches' medians.
    double newSeconds = 0;
    double ratio = 1;             ///< New time over base time; of paired launches, the mean of the pairs' ratios.
    std::optional<Interval> band; ///< For this size taken alone; needs two launches of each side.
    std::optional<double> p;      ///< Adjusted for everything tested; none with too few launches.
    Verdict verdict = Verdict::Undecided;
    int baseLaunches = 0; ///< Those that have this size.
    int newLaunches = 0;
};

struct SeriesComparison {
    std::string baseName;
    std::string newName;
    std::string benchmark;
    bool sized = true;
    Design design = Design::Unpaired;
    bool sequential = false; ///< The bands and p hold although the measuring stopped when they looked decisive.
    int baseLaunches = 0;
    int newLaunches = 0;
    bool tooFewLaunches = false; ///< No outcome could have been significant.
    /// When undecided, launches of each side: the least for any verdict, or else enough to decide the hardest size.
    int launchesNeeded = 0;
    /// How far from 1 the band of a typical size reaches, as a share: a difference that could have been missed.
    std::optional<double> couldMiss;
    Verdict verdict = Verdict::Undecided;
    std::vector<SizeComparison> sizes; ///< Those that both sides measured; never empty.
    /// Sentences on the sizes that cannot be judged, and on runs that did not end well. Any rules out Same.
    std::vector<std::string> unjudged;
    /// Sizes that the engine added to one side's curve by itself. Nobody asked for them, so they rule out nothing.
    int addedSizesLeftOut = 0;
    /// The series of both sides that went into it, to recognise them by. They may be gone, so nothing is read from
    /// them.
    std::set<const Series*> members;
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
    std::vector<SeriesComparison> series; ///< Empty only if both sides hold nothing but maps of pairs.
    std::optional<PairMapComparison> maps;
    /// Sentences on the series and benchmarks that cannot be judged at all. Any rules out Same.
    std::vector<std::string> unjudged;
    bool newRunFailed = false; ///< A launch of the new side failed, or its data arrived corrupt.
    std::vector<Difference> differences;
    std::vector<std::string> warnings;

    bool isSlowerAnywhere() const { return verdict == Verdict::Slower || verdict == Verdict::Mixed; }
    /// Whether everything was judged, and no size can be slower by more than the least effect.
    bool rulesOutSlower() const;
    /// Whether more launches would add little, so that a sequential run can stop. Never for a test that does not allow
    /// for that.
    bool isSettled() const;
    /// Its own and those of its series, each once.
    std::vector<std::string> allUnjudged() const;
};

/// What a comparison must know of a run as a whole. Finding it out takes a pass over all the run's series.
struct RunChecks {
    bool failed = false;
    std::vector<std::string> faults;
    std::optional<std::size_t>
        fingerprint; ///< Equal for files that agree in every digit. None if they hold too few values.
};

RunChecks checksOf(const Run& run);

/// Some series of a run. It points into the run, so that comparing a few curves of a large file copies nothing.
struct ComparedRun {
    const Run* run = nullptr;
    std::vector<const Series*> series;
    RunChecks checks = checksOf(*run); ///< Pass them in when one run takes part in many comparisons.
};
using ComparedSide = std::vector<ComparedRun>;

/// All the series of these runs.
ComparedSide sideOf(std::span<const Run> runs);

/// Throws InputError, with the reason, when the two sides have nothing that can be compared.
Comparison compareSides(const ComparedSide& base, const ComparedSide& changed, const CompareOptions& options = {});
Comparison compareRuns(std::span<const Run> base, std::span<const Run> changed, const CompareOptions& options = {});

/// The part of a comparison that is about these series, with the verdicts that they have in the whole. None if the
/// whole does not hold any of them against each other.
std::optional<Comparison> partAbout(const Comparison& whole, const ComparedSide& base, const ComparedSide& changed);

/// Whether a launch failed or ended corrupt, or another tool crashed or failed its own validation.
bool hasFailed(const Run& run);
/// Sentences on how the run failed, ended early or lost results; empty if it is whole.
std::vector<std::string> faultsOf(const Run& run);

/// Environment, benchmark options and launch options, leaving out what differs between any two launches.
std::vector<Difference> differencesBetween(const ComparedSide& base, const ComparedSide& changed);

} // namespace mpilens
