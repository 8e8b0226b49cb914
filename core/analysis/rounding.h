// How coarse another tool's printed values are. OSU's 0.08 µs and 0.09 µs may be all but equal.
#pragma once

#include "core/result/series.h"

namespace mpilens
{

/// What one in the last printed digit is worth. Both are 0 unless all values have two decimals at most, of µs or MB/s.
struct PrintedStep {
    double seconds = 0;
    double bytesPerSecond = 0;

    /// As a share of this time.
    double shareAt(Bytes bytes, double time) const;
};

PrintedStep printedStepOf(const Series& series);

} // namespace mpilens
