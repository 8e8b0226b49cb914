// Tells whether a workspace has changes that would be lost if it were closed.
#pragma once

#include "core/view/workspace/snapshot.h"

namespace mpilens
{

/// Compares the open files, all that was set for them, and the view's options. The selection, zoom, filters, page and
/// form do not count, nor do new points in a run. Both snapshots must come from one window.
bool sameContents(const Snapshot& one, const Snapshot& other);

/// Whether it holds anything that opening its files again would not bring back, such as notes, colours or measured
/// times.
bool hasAnnotations(const Snapshot& snapshot);

} // namespace mpilens
