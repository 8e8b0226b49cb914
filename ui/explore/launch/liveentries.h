// Shows the jobs of a run as entries of the workspace while they are measured.
#pragma once

#include "core/launch/runcontroller.h"
#include "ui/explore/store.h"

namespace mpilens
{

/// The first job of an A/B run becomes the baseline. Of a survey's jobs only the first is plotted, and at its end
/// `surveyEnded` gets a workspace for its report.
RunObserver liveEntries(Store& store, const Work& work, const std::function<void(const Workspace&)>& surveyEnded = {});

} // namespace mpilens
