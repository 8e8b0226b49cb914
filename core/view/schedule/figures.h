// The figures of a schedule, as plain descriptions. The page shows them, and the command line saves them.
#pragma once

#include "core/schedule/breakdown/composition.h"
#include "core/schedule/breakdown/tree.h"
#include "core/view/figure/figure.h"

namespace mpilens::schedule
{

/// A bar for each of the kernels that take longest, whichever job they are in.
Figure costliestFigure(const TimedSchedule& timed, const Selection& selection);
/// A bar for each child of the node, stacked by kernel type. A single child is replaced by its own children.
Figure typeFigure(const Tree& tree, int node, Weight weight);
Figure histogramFigure(const Statistics& statistics, Metric metric, Level level);
/// `profile` may be null.
Figure trafficFigure(const MessageSizes& sizes, const Profile* profile);
/// A panel for each machine.
Figure timelineFigure(const TimedSchedule& timed, const Selection& selection);
Figure splitFigure(const TimedSchedule& timed, const Selection& selection);
/// Each kernel's predicted time against its measured time.
Figure accuracyFigure(const TimedSchedule& timed, const Selection& selection);

} // namespace mpilens::schedule
