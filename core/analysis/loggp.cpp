#include "core/analysis/loggp.h"

#include "core/analysis/line.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

std::optional<Line> columnLine(const Curve& curve, const Fit& fit, const Piece& piece, const std::string& column)
{
    LineSums sums;
    for (const Residual& size : fit.residuals) {
        if (!size.fitted || size.bytes < piece.from || size.bytes > piece.to)
            continue;
        const auto point = std::ranges::lower_bound(curve.points, size.bytes, {}, &Summary::bytes);
        if (point == curve.points.end() || !point->columns.contains(column))
            continue;
        // These are differences of timings, so one can come out near zero and must not take all the weight.
        const double seconds = point->columns.at(column);
        const double scale = std::max(std::abs(seconds), 0.1 * size.seconds);
        sums.add(static_cast<double>(size.bytes), seconds, fit.model == Model::Ols ? 1 : 1 / (scale * scale));
    }
    if (sums.weight == 0)
        return std::nullopt;
    return fit.model == Model::Ols ? sums.free() : sums.nonNegative();
}

} // namespace

std::vector<LogGp> deriveLogGp(const Curve& curve, const Fit& fit)
{
    std::vector<LogGp> pieces;
    for (const Piece& piece : fit.pieces) {
        const auto gap = columnLine(curve, fit, piece, "gap_s");
        const auto send = columnLine(curve, fit, piece, "send_overhead_s");
        const auto receive = columnLine(curve, fit, piece, "receive_overhead_s");
        if (!gap || !send || !receive)
            return {};
        pieces.push_back({.from = piece.from,
                          .to = piece.to,
                          .latency = piece.intercept.value - send->intercept - receive->intercept,
                          .sendOverhead = send->intercept,
                          .receiveOverhead = receive->intercept,
                          .gap = gap->intercept,
                          .gapPerByte = gap->slope,
                          .sendOverheadPerByte = send->slope,
                          .receiveOverheadPerByte = receive->slope});
    }
    return pieces;
}

} // namespace mpilens
