// mpilens plot: the window's figure, as a file.
#pragma once

#include "app/commands/command.h"
#include "core/result/run.h"

namespace mpilens
{

/// With every option at its default.
void plotRuns(std::vector<Run> runs, const std::string& path);

} // namespace mpilens
