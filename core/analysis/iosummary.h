// Grid's summary of an I/O benchmark, for our own runs and for Grid's logs alike.
#pragma once

#include "core/analysis/curve.h"

namespace mpilens
{

/// Of the rates of the passes, in bytes a second. As in Grid, it is rates that are averaged, and not times.
struct RateSummary {
    double mean = 0;
    std::optional<double> deviation; ///< The sample standard deviation; one pass has none.

    /// 1 - deviation / mean.
    std::optional<double> robustness() const;
};

struct IoSummary {
    std::size_t series = 0; ///< Index into the run's series.
    std::string name;
    std::map<int, RateSummary> byEdge; ///< By L.
    std::optional<RateSummary> large;  ///< Of each pass's average over L from largeEdge up.
};

constexpr int largeEdge = 24;

/// One for each I/O series that says which L and pass its samples are of.
std::vector<IoSummary> summariseIo(const Run& run);

} // namespace mpilens
