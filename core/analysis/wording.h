// Fits and comparisons in words and table cells, shared by the terminal and the window.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/crossing.h"
#include "core/analysis/loggp.h"
#include "core/analysis/scaling.h"

namespace mpilens
{

/// Rows of cells, headings first. Empty when there is nothing to show.
using TextTable = std::vector<std::vector<std::string>>;

struct FigureRow {
    std::string label;    ///< "Latency".
    std::string value;    ///< "0.262 µs".
    std::string interval; ///< "0.255 µs to 0.270 µs"; empty where there is none.
};

/// "4 KiB to 1 MiB", or the one size.
std::string formatSizeRange(Bytes from, Bytes to);
/// "3.1%", "48%".
std::string formatPercent(double share);
/// "1 size", "3 sizes".
std::string counted(std::size_t count, std::string_view one, std::string_view several);

/// Only the columns that the source holds. `withStops` adds why the sampling of each size ended.
TextTable pointTable(const Curve& curve, bool withStops = false);

/// "piecewise fit of the median; 95% intervals within one launch", or why there is no fit.
std::string describe(const Fit& fit);
/// Those that the fit has of latency, peak bandwidth and half-bandwidth size.
std::vector<FigureRow> headlineRows(const Fit& fit);
/// The headline, then the other parameters and the error.
std::vector<FigureRow> fitRows(const Fit& fit);
TextTable pieceTable(const Fit& fit);
/// "between 4040 B and 4041 B: time × 2.31, eager to rendezvous".
std::string describe(const Break& gap);

TextTable logGpTable(std::span<const LogGp> pieces);
/// What a reader must know to use these figures.
std::vector<std::string> logGpNotes(std::span<const LogGp> pieces);

/// Measured times beside each textbook cost. Empty unless the curve is a collective with a known rank count.
TextTable textbookTable(const Curve& curve, const Fit& pingpong, Statistic statistic = Statistic::Median);
/// With textbook costs too, if `pingpong` is given.
TextTable scalingTable(const Scaling& scaling, const Fit* pingpong = nullptr);
std::string describe(const Crossing& crossing);

/// "8 B, 1 KiB", or of many "12 sizes from 8 B to 1 MiB".
std::string formatSizeList(std::span<const Bytes> sizes);
/// "9 pairs of launches, interleaved".
std::string describeLaunches(const SeriesComparison& series);
/// The verdict and its grounds, in a sentence or two.
std::string describe(const SeriesComparison& series, const CompareOptions& options);
std::string describe(const Comparison& comparison);
TextTable comparisonTable(const SeriesComparison& series);
TextTable differenceTable(const Comparison& comparison);

} // namespace mpilens
