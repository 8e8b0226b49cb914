// mpilens compare: a verdict between two sets of runs.
#pragma once

#include "app/commands/command.h"
#include "core/analysis/compare.h"

namespace mpilens
{

/// --least-effect, --fail-if-slower, --fail-if-undecided and --json.
std::vector<Option> compareOptions();
/// Throws InputError, so call it before measuring anything.
CompareOptions compareOptionsFrom(const Settings& settings);

/// Prints the comparison and returns the exit status. `settings` holds compareOptions(), with the defaults filled in.
int printComparison(const Comparison& comparison, const Settings& settings);

} // namespace mpilens
