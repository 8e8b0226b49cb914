// The files that a subcommand reads, and the options that say how.
#pragma once

#include "core/result/run.h"

namespace mpilens
{

/// `options` followed by the options of every subcommand that reads results.
std::vector<Option> withInputOptions(std::vector<Option> options);

/// Opens each file, folder or "-", keeps the series that --series selects, and prints the readers' warnings on
/// standard error. Runs that --series leaves empty are left out.
std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings);

} // namespace mpilens
