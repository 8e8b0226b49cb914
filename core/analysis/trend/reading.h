// What a trend keeps of one series of one run, so that thousands of runs need little memory.
#pragma once

#include "core/analysis/rounding.h"
#include "core/result/run.h"

#include <ctime>
#include <memory>

namespace mpilens
{

/// Where and how a series was measured.
struct Circumstances {
    std::string tool; ///< Without its version.
    std::string login;
    std::size_t hostCount = 0; ///< 0 if unknown.
    /// The launch options that say what to measure, and not merely where or for how long.
    std::map<std::string, std::string> launchChoices;
    /// By label. One that is missing was not recorded.
    std::map<std::string, std::string> facts;
    /// Options and environment variables. One that is missing was not set.
    std::map<std::string, std::string> options;

    /// Empty if it was not recorded.
    std::string fact(const std::string& label) const { return facts.contains(label) ? facts.at(label) : ""; }
};

/// Labels of Circumstances::facts.
inline const std::string libraryFact = "MPI library";
inline const std::string libraryBuildFact = "MPI library build";
inline const std::string hostsFact = "Hosts";

struct TrendReading {
    std::string file;
    std::size_t index = 0; ///< In Run::series.
    /// The file in which it was first stored, which differs from `file` for a series of an export.
    std::string firstFile;
    std::string undatedPath; ///< That path without a date in it. Whoever reads the file fills it in.
    std::time_t date = 0;
    DateSource dateSource = DateSource::Unknown;
    Series identity; ///< Under a name that is the same from night to night.
    std::shared_ptr<const Circumstances> circumstances;
    std::vector<std::pair<Bytes, double>> seconds; ///< By rising size; never empty.
    PrintedStep printedStep;

    std::optional<double> secondsAt(Bytes bytes) const;
};

/// For each series that has a time.
std::vector<TrendReading> trendReadingsOf(const Run& run);

} // namespace mpilens
