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

/// For each size with a time, as a fit defines them.
std::vector<Residual> residualsOf(const ManualModel& guess, const Curve& curve);
/// The root mean square of the relative residuals.
double errorOf(const ManualModel& guess, const Curve& curve);
/// The guess with the least error. Nothing if the curve has no fit, or does not rise.
std::optional<ManualModel> bestManualModel(const Curve& curve);

} // namespace mpilens::lessons
