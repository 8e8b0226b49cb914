// Gives an open run the contents of a file that was overwritten.
#pragma once

#include "core/view/explore/workspace.h"

namespace mpilens
{

/// Unlike Workspace::update, it matches series by name, so that no label, fit or baseline passes to another series.
void replaceRun(Workspace& workspace, int id, std::shared_ptr<const AnalysedRun> analysed);

} // namespace mpilens
