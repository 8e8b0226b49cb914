// Puts the runs on the two sides of a change into a workspace, as two groups that are compared.
#pragma once

#include "core/analysis/trend/trend.h"
#include "core/view/explore/workspace.h"

namespace mpilens
{

struct RunGroup {
    std::string name;
    /// Each run with the index of its series.
    std::vector<std::pair<std::shared_ptr<const AnalysedRun>, std::size_t>> series;
};

/// Reads the files again. Throws InputError if one has gone, or no longer holds the series.
RunGroup openRunGroup(std::string name, std::span<const SeriesPlace> places);

/// Shows one run of each group, with the first group as the baseline. A run that is open already is reused.
void showBeforeAndAfter(Workspace& workspace, const RunGroup& before, const RunGroup& after);

} // namespace mpilens
