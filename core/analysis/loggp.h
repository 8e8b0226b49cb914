// The LogGP parameters of each piece, from a series that holds gaps and overheads beside its one-way times.
#pragma once

#include "core/analysis/fit.h"

namespace mpilens
{

/// Each time is the intercept of a line over the piece's sizes, in seconds.
struct LogGp {
    Bytes from = 0;
    Bytes to = 0;
    /// L: the one-way time less both overheads. Negative where the overheads overlap, as on shared memory.
    double latency = 0;
    double sendOverhead = 0;
    double receiveOverhead = 0;
    double gap = 0;        ///< g.
    double gapPerByte = 0; ///< G.
    /// How the overheads grow with size, which plain LogGP takes to be zero.
    double sendOverheadPerByte = 0;
    double receiveOverheadPerByte = 0;
};

/// One for each piece of `fit`. Empty unless the curve has gap_s, send_overhead_s and receive_overhead_s.
std::vector<LogGp> deriveLogGp(const Curve& curve, const Fit& fit);

} // namespace mpilens
