// Fits and models as sentences and tables.
#pragma once

#include "core/analysis/crossing.h"
#include "core/analysis/loggp.h"
#include "core/analysis/scaling.h"
#include "core/base/text.h"

namespace mpilens
{

struct ParameterRow {
    std::string label;    ///< "Latency".
    std::string value;    ///< "0.262 µs".
    std::string interval; ///< "0.255 µs to 0.270 µs"; empty where there is none.
};

/// "0.255 µs to 0.270 µs"; empty where there is no interval.
std::string intervalText(const std::optional<Interval>& interval, std::string (*format)(double));

/// "piecewise fit of the median; 95% intervals within one launch", or why there is no fit.
std::string describe(const Fit& fit);
/// Those that the fit has of latency, peak bandwidth and half-bandwidth size.
std::vector<ParameterRow> headlineRows(const Fit& fit);
/// The headline, then the other parameters and the error.
std::vector<ParameterRow> fitRows(const Fit& fit);
TextTable pieceTable(const Fit& fit);
/// "between 4040 B and 4041 B: time × 2.31, eager to rendezvous".
std::string describe(const Break& gap);

TextTable logGpTable(std::span<const LogGp> pieces);
/// What a reader must know to use these values.
std::vector<std::string> logGpNotes(std::span<const LogGp> pieces);

/// Measured times beside each textbook cost. Empty unless the curve is a collective with a known rank count.
TextTable textbookTable(const Curve& curve, const Fit& pingpong, Statistic statistic = Statistic::Median);
/// With textbook costs too, if `pingpong` is given.
TextTable scalingTable(const Scaling& scaling, const Fit* pingpong = nullptr);
std::string describe(const Crossing& crossing);

} // namespace mpilens
