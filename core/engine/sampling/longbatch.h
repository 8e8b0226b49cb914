// Measures a long batch in parts, so that it ends on time even if its operations take far longer than was estimated.
#pragma once

#include "core/engine/sampling/backend.h"

#include <utility>

namespace mpilens
{

/// Stops at `endTime` on the backend's clock, though never before one timed operation. Returns the batch as it was
/// carried out, and the means over its parts.
std::pair<BatchRequest, BatchTime> measureInParts(Backend& backend, const BatchRequest& whole, double partSeconds,
                                                  double endTime);

} // namespace mpilens
