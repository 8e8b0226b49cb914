// Every benchmark and option. Flags, the run form, validation and the reference page all derive from this.
// The entries are in families/, a file for each family.
#pragma once

#include "core/plan/option.h"
#include "core/result/run.h"

namespace mpilens
{

enum class Family { PointToPoint, Local, Collective, Application };

/// What other tools call the same measurement, for --program. A name is empty where the tool has none.
struct ToolNames {
    std::string osu;
    std::string imb;
    std::string imbProgram = "IMB-MPI1";
};

/// A benchmark's part in a survey.
struct SurveyShare {
    double budgetShare = 0; ///< 0 if it is not part of a survey.
    std::string sizes;      ///< Empty for its default sizes.
};

/// Where a collective's data goes.
struct CollectiveFlow {
    enum Receivers { All, Root, AllButRoot, None };
    /// Whose blocks a rank gets the sum of.
    enum Sum { OfAllRanks, UpToOwnRank, BelowOwnRank };

    Receivers receivers = All;
    bool sendsBlockPerRank = false;
    bool receivesBlockPerRank = false;
    Sum sum = OfAllRanks;
    bool nonBlocking = false; ///< Its name is that of the blocking form, with an "i" in front.

    bool hasBlockPerRank() const { return sendsBlockPerRank || receivesBlockPerRank; }
};

struct Benchmark {
    std::string name;
    Family family = Family::PointToPoint;
    std::string summary;
    std::string time;      ///< What exactly one sample is.
    std::string bandwidth; ///< The formula; empty where there is no bandwidth.
    SeriesTraits traits;
    std::vector<SeriesColumn> columns;
    std::string sizes;           ///< The default for --sizes; empty if it has no size.
    std::vector<Option> options; ///< Its own: those that change what is measured.
    int leastRanks = 2;
    double transfers = 1; ///< See Series::transfers.
    /// Checks one value of each option, and corrects the series' ranks and transfers for them. Throws InputError.
    void (*configure)(const Settings& settings, int ranks, Series& series) = nullptr;
    /// In its place, for a benchmark that paces itself. `settings` has all its options, with their defaults.
    void (*checkOptions)(const Settings& userOptions, const Settings& settings, int ranks) = nullptr;
    /// For a trait that depends on the series' settings. It is applied to other tools' series too.
    void (*adjustTraits)(Series& series) = nullptr;
    CollectiveFlow flow;
    ToolNames inOtherTools;
    SurveyShare survey;
    bool mapsPairs = false;          ///< It measures a map of all nodes' links in place of curves.
    bool oneSamplePerLaunch = false; ///< So it has no use for a budget, and is launched several times.

    int usualRanks() const { return family == Family::Local ? 1 : 2; }
};

const std::vector<Benchmark>& benchmarks();

/// The one that runs where none is named: the ping-pong.
const Benchmark& defaultBenchmark();

/// What the engine does for schedules. These launch like benchmarks, but are not listed among them.
const Benchmark& calibrationTask();
const Benchmark& replayTask();

/// Null unless benchmarks() has one of exactly this name.
const Benchmark* findBenchmark(std::string_view name);

/// In any letter case, and the engine's other tasks too. Throws InputError listing the names.
const Benchmark& benchmarkNamed(std::string_view name);

/// Sets the traits that follow from the series' benchmark and settings. What the source states about its times stays.
void applyCatalogue(Series& series);

/// A series of this benchmark on all ranks, without points.
Series seriesOf(const Benchmark& benchmark, int ranks, std::map<std::string, std::string> settings = {});

/// Which sizes are measured, and how often.
std::vector<Option> samplingOptions(const Benchmark& benchmark);

/// All that mpilens-engine takes: the benchmark's own options and the sampling options.
std::vector<Option> engineOptions(const Benchmark& benchmark);

/// How and where the engine is started.
const std::vector<Option>& launchOptions();

} // namespace mpilens
