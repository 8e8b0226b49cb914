// Where a curve leaves the straight line between its neighbours.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// How far a point lies above (+) or below (-) its neighbours' line, as a share of that line.
/// Zero at the ends and beside a step, where there is no such line.
double departureAt(const Curve& curve, std::size_t index);

/// Slower than both neighbours and well above their line: more often a disturbance than the machine's nature.
bool isSpike(const Curve& curve, std::size_t index);

struct BendLimits {
    double tolerance = 0;
    std::optional<Bytes> spacing; ///< Without one, a fifth of the size.
    Bytes sizeMultiple = 1;
};

/// The middles of the intervals on each side of every bend, the sharpest bends first.
std::vector<Bytes> sizesAtBends(const Curve& curve, const BendLimits& limits);

} // namespace mpilens
