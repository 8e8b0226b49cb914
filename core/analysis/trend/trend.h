// The history of each series over many nights: its times, its lasting changes, and what else changed with them.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/trend/changes.h"
#include "core/analysis/trend/reading.h"

namespace mpilens
{

/// Of a history that can show a change.
constexpr std::size_t leastTrendNights = std::size_t{2} * leastLastingNights;

struct SeriesPlace {
    std::string file;
    std::size_t index = 0; ///< In Run::series.
};

struct Night {
    std::time_t date = 0; ///< Of its first run, like the source.
    DateSource dateSource = DateSource::Unknown;
    std::string file; ///< Of its first run. For an export, the file that was exported.
    std::vector<SeriesPlace> runs;
};

/// What one step of a history is.
enum class Spacing {
    Nights,
    Runs,        ///< All runs are of one night, and each counts by itself.
    UndatedRuns, ///< Likewise, but their dates do not say when they ran, so they are in the order of their names.
};

/// An empty value is an option that was not set.
struct StepDifferences {
    std::vector<Difference> atStep;
    std::vector<Difference> shortlyBefore;
};

struct SeriesTrend {
    std::string name;
    Series series; ///< The identity of its last run.
    Spacing spacing = Spacing::Nights;
    std::vector<Night> nights;
    std::vector<Bytes> sizes;
    NightlyTimes seconds; ///< The median over each night's runs.
    FoundChanges found;
    std::map<std::size_t, StepDifferences> differences; ///< By the first night of a change.
    /// The names of the histories whose place it took and than which it is slower, each with the ratio of the times.
    std::vector<std::pair<std::string, double>> predecessors;
    double usualGap = 0;           ///< Between nights, in seconds.
    std::size_t laterFailures = 0; ///< Files from after its last night that failed or cannot be read.
    bool recordsEnvironment = false;
    std::vector<std::string> notes; ///< Sentences on what makes the answer less certain.

    /// Whether several nights are missing before this one.
    bool followsGap(std::size_t night) const;
    /// The runs of up to `most` nights on one side of a change, the nearest that surely belong there. Never empty.
    std::vector<SeriesPlace> runsBeside(const LastingChange& change, bool after, std::size_t most) const;
};

struct Trend {
    double leastEffect = 0;
    std::vector<SeriesTrend> series; ///< Those that became slower come first, and those with too few nights last.
    std::vector<std::string> notes;  ///< Sentences on files that were left out, or dated in a doubtful way.
};

std::vector<SeriesTrend> findTrends(std::span<const TrendReading> readings, double leastEffect);

} // namespace mpilens
