// mpilens fit: the model of each series, and for collectives the textbook costs, crossings and rank scaling.
#pragma once

#include "app/commands/command.h"
#include "core/analysis/fit.h"

namespace mpilens
{

/// The flags that choose a model and its data, for every subcommand that fits.
std::vector<Option> fitOptions();
/// Expects the defaults filled in. Throws InputError.
FitOptions fitOptionsFrom(const Settings& settings);

} // namespace mpilens
