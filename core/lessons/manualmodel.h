// The playground's model: one latency and one bandwidth, set by hand.
#pragma once

#include "core/analysis/fit.h"

namespace mpilens::lessons
{

struct ManualModel {
    double latencySeconds = 0;
    double bytesPerSecond = 1;

    double timeAt(double bytes) const { return latencySeconds + bytes / bytesPerSecond; }
};

/// A residual for each size that has a time, defined as for a fit.
std::vector<Residual> residualsOf(const ManualModel& model, const Curve& curve);
/// The root mean square of the relative residuals.
double errorOf(const ManualModel& model, const Curve& curve);
/// The model with the least error. Returns nothing if the curve has no fit, or does not rise.
std::optional<ManualModel> bestManualModel(const Curve& curve);

} // namespace mpilens::lessons
