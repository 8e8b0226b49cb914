// The files that a command reads, and the options that say how.
#pragma once

#include "core/formats/options.h"
#include "core/plan/option.h"
#include "core/result/run.h"

#include <functional>
#include <set>

namespace mpilens
{

/// `options` followed by the options of every subcommand that reads results.
std::vector<Option> withInputOptions(std::vector<Option> options);

/// "run12.out" and "run3.out" give the same text, and so are taken for files of one kind.
std::string withoutDigits(std::string name);

using Warn = std::function<void(const std::string&)>;
/// On standard error.
void printWarning(const std::string& warning);

/// What becomes of a file that should hold results and cannot be read. If it is kept, it is a run without series.
enum class LostRuns {
    LeftOut,       ///< It is skipped in a folder, and is an error if it was named.
    KeptInFolders, ///< It is an error if it was named.
    Kept,
};

/// Throws InputError.
ReadOptions readOptionsFrom(const Settings& settings);
/// Reads each file, folder or "-", and passes on one run at a time.
void forEachInput(std::span<const std::string> paths, const ReadOptions& options, LostRuns lost, const Warn& warn,
                  const std::function<void(Run)>& take);
/// Opens them all, keeps the series that --series selects, and prints the readers' warnings. Runs that --series leaves
/// empty are left out.
std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings);

struct OpenedSides {
    std::vector<Run> base;
    std::vector<Run> changed;
};
/// The same for two sides, either of which may have no files. Each may have its own --base-series or --new-series. A
/// run that may have lost a selected series stays.
OpenedSides openSides(std::span<const std::string> basePaths, std::span<const std::string> newPaths,
                      const Settings& settings, LostRuns lost = LostRuns::KeptInFolders,
                      const Warn& warn = printWarning);

/// What one value of --series selects. A whole name selects only that series, although it may be part of others' names.
/// With `prefersWords`, so do whole words: "=4096" is then no part of "=40960".
std::set<const Series*> seriesMatching(std::span<const Series* const> all, const std::string& text, bool prefersWords);

} // namespace mpilens
