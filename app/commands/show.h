// mpilens show: a run's table, fit and findings.
#pragma once

#include "app/commands/command.h"
#include "core/analysis/textbooksource.h"

namespace mpilens
{

/// What `show` prints for one run. Safe for a terminal.
std::string showText(const Run& run, const FitOptions& options = {},
                     const std::optional<TextbookSource>& pingpong = {});

} // namespace mpilens
