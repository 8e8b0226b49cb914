// Works out what a fit reports from its lines: pieces, latency, bandwidths, half-bandwidth size, and their intervals.
#pragma once

#include "core/analysis/bootstrap.h"
#include "core/analysis/fit.h"

namespace mpilens
{

/// Expects the model and the transfers to be set.
void setParameters(Fit& fit, std::span<const FittedSpan> spans);

} // namespace mpilens
