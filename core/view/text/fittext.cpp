#include "core/view/text/fittext.h"

#include "core/analysis/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

using Formatter = std::string (*)(double);

/// A piece that is a single bandwidth has no intercept to be unsure of.
std::string interceptInterval(const Piece& piece)
{
    const auto& interval = piece.intercept.interval;
    return interval && interval->high > 0 ? intervalText(interval, formatSeconds) : "";
}

ParameterRow parameterRow(std::string label, const Estimate& estimate, Formatter format)
{
    return {std::move(label), format(estimate.value), intervalText(estimate.interval, format)};
}

std::string formatPerByte(double seconds)
{
    return formatDigits(seconds * 1e9) + " ns/B";
}

} // namespace

std::string intervalText(const std::optional<Interval>& interval, Formatter format)
{
    return interval ? fmt::format("{} to {}", format(interval->low), format(interval->high)) : "";
}

std::string describe(const Fit& fit)
{
    if (!fit.ok())
        return "no fit: " + fit.refusal;
    std::string text = modelNames[static_cast<std::size_t>(fit.model)] + " fit";
    if (fit.statistic != Statistic::Median)
        text += fit.statistic == Statistic::Mean ? " of the mean" : " of the minimum";
    if (fit.latency.interval)
        text += fit.launches > 1 ? fmt::format(", with 95% intervals over {} launches", fit.launches)
                                 : ", with 95% intervals that hold for this launch only";
    return text;
}

std::vector<ParameterRow> headlineRows(const Fit& fit)
{
    if (!fit.ok())
        return {};
    std::vector rows = {parameterRow(fit.hasLatency() ? "Latency" : "Intercept", fit.latency, formatSeconds)};
    if (fit.peakBandwidth)
        rows.push_back(parameterRow("Peak bandwidth", *fit.peakBandwidth, formatBandwidth));
    if (fit.halfBandwidthBytes)
        rows.push_back(parameterRow("Half of peak at", *fit.halfBandwidthBytes, formatRoughBytes));
    return rows;
}

std::vector<ParameterRow> fitRows(const Fit& fit)
{
    if (!fit.ok())
        return {};
    auto rows = headlineRows(fit);
    if (fit.bandwidth && fit.bandwidth->value != fit.peakBandwidth->value)
        rows.push_back(parameterRow("Last piece's bandwidth", *fit.bandwidth, formatBandwidth));
    rows.push_back({"Relative error", fmt::format("{} RMS, {} at worst", formatPercent(fit.rmsRelativeError),
                                                  formatPercent(fit.worstRelativeError))});
    if (fit.relativeVariance)
        rows.push_back({"Relative variance", fmt::format("{:.3g} (s/B)²", *fit.relativeVariance)});
    return rows;
}

TextTable pieceTable(const Fit& fit)
{
    if (!fit.ok())
        return {};
    TextTable table = {{"piece", "sizes", "intercept", "95% interval", "per byte", "bandwidth", "95% interval"}};
    for (const Piece& piece : fit.pieces)
        table.push_back({formatSizeRange(piece.from, piece.to), std::to_string(piece.sizes),
                         formatSeconds(piece.intercept.value), interceptInterval(piece),
                         formatPerByte(piece.secondsPerByte.value),
                         piece.bandwidth ? formatBandwidth(piece.bandwidth->value) : "-",
                         piece.bandwidth ? intervalText(piece.bandwidth->interval, formatBandwidth) : ""});
    return table;
}

std::string describe(const Break& gap)
{
    const bool jumps = gap.origin == Break::Origin::Confirmed || gap.ratio > 1.05 || gap.ratio < 1 / 1.05;
    std::string text = fmt::format("between {} and {}: {}", formatBytes(gap.below), formatBytes(gap.above),
                                   jumps ? "time × " + formatDigits(gap.ratio) : "a bend with no clear jump");
    // A machine with several states can have been in another one when the engine timed the step.
    if (gap.origin == Break::Origin::Confirmed && std::abs(std::log(gap.measuredRatio / gap.ratio)) > std::log(1.25))
        text += fmt::format(" when timed in pairs but × {} in this curve", formatDigits(gap.measuredRatio));
    if (gap.origin == Break::Origin::Confirmed)
        return text + (gap.rendezvous ? ", eager to rendezvous" : ", confirmed by paired timings");
    if (gap.bandwidthFalls)
        return text + ", past the peak bandwidth";
    return text + (gap.origin == Break::Origin::User ? ", set by hand" : ", found by the fit");
}

TextTable logGpTable(std::span<const LogGp> pieces)
{
    if (pieces.empty())
        return {};
    TextTable table = {{"piece", "L", "o send", "o receive", "g", "G", "send per byte", "receive per byte"}};
    for (const LogGp& piece : pieces)
        table.push_back({formatSizeRange(piece.from, piece.to), formatSeconds(piece.latency),
                         formatSeconds(piece.sendOverhead), formatSeconds(piece.receiveOverhead),
                         formatSeconds(piece.gap), formatPerByte(piece.gapPerByte),
                         formatPerByte(piece.sendOverheadPerByte), formatPerByte(piece.receiveOverheadPerByte)});
    return table;
}

std::vector<std::string> logGpNotes(std::span<const LogGp> pieces)
{
    std::vector<std::string> notes;
    if (pieces.size() > 1)
        notes.emplace_back(
            "L, o and g are each piece's lines extended to 0 B; add the per-byte terms for a real size.");
    if (std::ranges::any_of(pieces, [](const LogGp& piece) { return piece.latency < 0; }))
        notes.emplace_back(
            "L is the one-way time less both overheads. It is negative where sender and receiver are busy at the same "
            "time, as on shared memory or in a rendezvous; in those cases it is not a network transit time.");
    return notes;
}

TextTable textbookTable(const Curve& curve, const Fit& pingpong, Statistic statistic)
{
    const auto algorithms = textbookAlgorithms(curve.series.traits);
    if (algorithms.empty() || curve.series.ranks < 2)
        return {};
    TextTable table = {{"size", "measured"}};
    for (const Textbook& algorithm : algorithms)
        table.front().push_back(algorithm.algorithm);
    for (const Timing& timing : communicatingTimings(curve, statistic)) {
        table.push_back({curve.series.hasSizes() ? formatBytes(timing.bytes) : "-", formatSeconds(timing.seconds)});
        for (const Textbook& algorithm : algorithms)
            table.back().push_back(
                formatSeconds(algorithm.timeAt(pingpong, static_cast<double>(timing.bytes), curve.series.ranks)));
    }
    return table;
}

TextTable scalingTable(const Scaling& scaling, const Fit* pingpong)
{
    const auto algorithms = pingpong ? textbookAlgorithms(scaling.traits) : std::vector<Textbook>();
    TextTable table = {{"ranks", "measured", "95% interval"}};
    for (const Textbook& algorithm : algorithms)
        table.front().push_back(algorithm.algorithm);
    for (const ScalingPoint& point : scaling.points) {
        table.push_back(
            {std::to_string(point.ranks), formatSeconds(point.seconds), intervalText(point.interval, formatSeconds)});
        for (const Textbook& algorithm : algorithms)
            table.back().push_back(
                formatSeconds(algorithm.timeAt(*pingpong, static_cast<double>(scaling.bytes), point.ranks)));
    }
    return table;
}

std::string describe(const Crossing& crossing)
{
    return fmt::format("'{}' overtakes '{}' at about {} (between {} and {})", crossing.fasterAbove,
                       crossing.fasterBelow, formatRoughBytes(crossing.bytes), formatBytes(crossing.below),
                       formatBytes(crossing.above));
}

} // namespace mpilens
