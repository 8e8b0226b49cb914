// Comparisons as sentences and tables.
#pragma once

#include "core/analysis/compare.h"
#include "core/base/text.h"

namespace mpilens
{

/// "9 pairs of launches, interleaved".
std::string describeLaunches(const SeriesComparison& series);
/// The verdict and its grounds, in a sentence or two.
std::string describe(const SeriesComparison& series, const CompareOptions& options);
std::string describe(const Comparison& comparison);

struct SideNames {
    std::string reference = "base";
    std::string tested = "new";
};
TextTable comparisonTable(const SeriesComparison& series, const SideNames& names = {});
TextTable differenceTable(const Comparison& comparison, const SideNames& names = {});

} // namespace mpilens
