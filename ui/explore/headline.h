// The current series' latency, peak bandwidth and half-bandwidth size, and a count of its warnings.
#pragma once

#include "ui/explore/store.h"

namespace mpilens
{

/// A click on the count calls `showFindings`.
QWidget* newHeadline(Store& store, const std::function<void()>& showFindings);

} // namespace mpilens
