// The ticked curves as runs to export, under the names that the user gave them.
#pragma once

#include "core/view/explore/workspace.h"

namespace mpilens
{

/// The ticked part of each run that has one; or the current run alone, if it holds a data set.
/// A series that the user did not name, by itself or through its run's title, keeps its own name.
std::vector<Run> namedRuns(const Workspace& workspace);
/// The same for one run.
Run namedRun(const Entry& entry);

} // namespace mpilens
