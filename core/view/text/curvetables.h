// Measured values as tables.
#pragma once

#include "core/analysis/curve.h"
#include "core/analysis/iosummary.h"
#include "core/base/text.h"

namespace mpilens
{

/// Only the columns that the source holds. `withStops` adds why the sampling of each size ended.
TextTable pointTable(const Curve& curve, bool withStops = false);

/// A row for each L, and a column for each series. Empty without series.
TextTable ioRateTable(std::span<const IoSummary> summaries);
TextTable ioRobustnessTable(std::span<const IoSummary> summaries);

/// At the largest size; empty if the curves are of no redistribution.
TextTable kernelTable(std::span<const Curve> curves);

} // namespace mpilens
