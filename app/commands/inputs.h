// The files that a subcommand reads, and the options that say how.
#pragma once

#include "core/plan/option.h"
#include "core/result/run.h"

namespace mpilens
{

/// `options` followed by the options of every subcommand that reads results.
std::vector<Option> withInputOptions(std::vector<Option> options);

/// Opens each file, folder or "-", keeps the series that --series selects, and prints the readers' warnings on
/// standard error. Runs that --series leaves empty are left out.
std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings);
/// The same for the "base" or "new" side of a comparison, which may have its own --base-series or --new-series. A run
/// that may have lost a selected series stays, and so does a folder's file that should hold results and cannot be read.
std::vector<Run> openSide(std::span<const std::string> paths, const Settings& settings, const std::string& side);

} // namespace mpilens
