#include "core/analysis/fit.h"

#include "core/analysis/curveends.h"
#include "core/analysis/fitparameters.h"
#include "core/analysis/segments.h"
#include "core/base/cancellation.h"
#include "core/base/lists.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

/// MPI libraries change protocol as late as this, so smaller sizes say little about large ones.
constexpr Bytes leastSizeForBandwidth = 64 * kibibyte;
constexpr double poorFitError = 0.15;

bool isFitted(const FitOptions& options, Bytes bytes)
{
    return bytes >= options.from && bytes <= options.to && !options.excluded.contains(bytes);
}

std::string refusalOf(const Curve& curve, std::size_t timed, std::size_t fitted)
{
    if (!curve.series.hasSizes())
        return "this series has no message size, so there is no line to fit";
    if (timed == 0)
        return "no size has a time or a bandwidth above zero";
    if (timed == 1)
        return "a line needs two sizes, and only one was measured";
    if (timed == 2 && communicatingTimings(curve).size() == 1)
        return "a line needs two sizes, and the collective seems to return at once for 0 B";
    if (fitted < 2)
        return fmt::format("a line needs two sizes, and the range and exclusions leave {} of {}", fitted, timed);
    return {};
}

std::size_t firstAtOrAbove(std::span<const Timing> timings, Bytes bytes)
{
    return std::ranges::lower_bound(timings, bytes, {}, &Timing::bytes) - timings.begin();
}

/// Whether the time of the smallest sizes is a latency, rather than a stream's gap or the time of some work.
bool startsAtLatency(const Curve& curve, const Fit& fit)
{
    const SizeKind size = curve.series.traits.size;
    return !fit.streamed && (size == SizeKind::Message || size == SizeKind::Block || size == SizeKind::AllBlocks);
}

/// Excludes those within the fitted range, unless no line would be left.
void leaveOutOutliers(Fit& fit, const Curve& curve, std::vector<Timing>& timings, FitOptions& options)
{
    auto outliers = outliersOf(curve, options.statistic);
    std::erase_if(outliers, [&](const Outlier& outlier) { return !isFitted(options, outlier.bytes); });
    if (outliers.empty() || timings.size() < outliers.size() + 2)
        return;
    for (const Outlier& outlier : outliers)
        options.excluded.insert(outlier.bytes);
    std::erase_if(timings, [&](const Timing& timing) { return !isFitted(options, timing.bytes); });
    constexpr std::size_t mostNamed = 5;
    fit.warnings.push_back(fmt::format("Left out as {}: {}.", outliers.size() == 1 ? "an outlier" : "outliers",
                                       outliers.size() > mostNamed ? counted(outliers.size(), "size", "sizes")
                                                                   : joined(outliers, ", ", [](const Outlier& one) {
                                                                         return formatBytes(one.bytes);
                                                                     })));
    fit.outliers = std::move(outliers);
}

std::vector<PieceStart> pieceStarts(const Curve& curve, std::span<const Timing> timings, const FitOptions& options,
                                    Fit& fit)
{
    if (options.model != Model::Piecewise)
        return {PieceStart()};
    std::set<std::size_t> starts = {0, timings.size()};
    if (options.breaks) {
        for (const Bytes bytes : *options.breaks)
            if (!starts.insert(firstAtOrAbove(timings, bytes)).second)
                fit.warnings.push_back(fmt::format(
                    "The break at {} would leave a piece without sizes, so it is not used.", formatBytes(bytes)));
    } else {
        for (const Step& step : curve.series.steps)
            starts.insert(firstAtOrAbove(timings, step.above));
    }
    starts.erase(timings.size());
    if (options.breaks)
        return transformed(starts, [](std::size_t index) { return PieceStart{index}; });
    return piecesFollowingEnds(timings, std::move(starts), startsAtLatency(curve, fit));
}

Line lineThrough(std::span<const Timing> timings, Model model)
{
    if (model != Model::Ols)
        return relativeSums(timings).nonNegative();
    LineSums sums;
    for (const Timing& timing : timings)
        sums.add(static_cast<double>(timing.bytes), timing.seconds, 1);
    return sums.free();
}

Break breakBetween(const FittedSpan& lower, const FittedSpan& upper, const Curve& curve, const FitOptions& options)
{
    const Timing& below = lower.timings.back();
    const Timing& above = upper.timings.front();
    const auto lowerAt = [&](const Timing& size) { return lower.line.at(static_cast<double>(size.bytes)); };
    const auto lineRatio = [&](const Timing& size) {
        return upper.line.at(static_cast<double>(size.bytes)) / lowerAt(size);
    };
    const double measured = above.seconds / below.seconds * lowerAt(below) / lowerAt(above);
    for (const Step& step : curve.series.steps)
        if (step.above > below.bytes && step.above <= above.bytes)
            return {std::max(step.below, below.bytes), step.above,     step.ratio, measured,
                    Break::Origin::Confirmed,          step.rendezvous};
    const auto [least, most] = std::minmax({lineRatio(below), lineRatio(above), measured});
    return {below.bytes, above.bytes, std::clamp(1.0, least, most), measured,
            options.breaks ? Break::Origin::User : Break::Origin::Found};
}

void addResiduals(Fit& fit, std::span<const Timing> timings, const FitOptions& options)
{
    double count = 0;
    double relativeSquares = 0;
    double squares = 0;
    double squaredSizes = 0;
    for (const Timing& timing : timings) {
        const auto bytes = static_cast<double>(timing.bytes);
        const double error = timing.seconds - fit.timeAt(bytes);
        const double relative = error / timing.seconds;
        fit.residuals.push_back({timing.bytes, timing.seconds, relative, isFitted(options, timing.bytes)});
        if (!fit.residuals.back().fitted)
            continue;
        ++count;
        relativeSquares += relative * relative;
        squares += error * error;
        squaredSizes += bytes * bytes;
        fit.worstRelativeError = std::max(fit.worstRelativeError, std::abs(relative));
    }
    fit.rmsRelativeError = std::sqrt(relativeSquares / count);
    if (fit.model == Model::Ols && count > 2)
        fit.relativeVariance = squares / squaredSizes / (count - 2);
}

void warnOfRange(Fit& fit, std::span<const Timing> timings)
{
    const Piece& first = fit.pieces.front();
    const Piece& last = fit.pieces.back();
    const auto transferDominates = [](const Piece& piece, Bytes bytes) {
        return piece.secondsPerByte.value * static_cast<double>(bytes) > piece.intercept.value;
    };
    fit.startsTooLarge =
        first.from > 4 * kibibyte ||
        (first.from > 16 && 2 * first.secondsPerByte.value * static_cast<double>(first.from) > timings.front().seconds);
    // A short last piece does not undo a plateau that was reached just before it.
    fit.endsTooSmall =
        last.to < leastSizeForBandwidth ||
        std::ranges::none_of(
            fit.pieces,
            [&](const Piece& piece) { return piece.to >= last.to / 8 && transferDominates(piece, piece.to); });
    if (fit.startsTooLarge && !fit.bandwidthOnly)
        fit.warnings.push_back(fmt::format("The smallest size, {}, is too large to show the latency: the intercept is "
                                           "an extrapolation. Include sizes of a few bytes.",
                                           formatBytes(first.from)));
    if (last.sizes == 1 && !fit.breaks.empty() && fit.breaks.back().bandwidthFalls)
        fit.warnings.push_back(fmt::format("The bandwidth is still falling at the largest size, {}, so the last piece "
                                           "rests on that size alone. Include larger sizes to see where it settles.",
                                           formatBytes(last.to)));
    if (fit.transfers <= 0)
        return;
    if (fit.endsTooSmall)
        fit.warnings.push_back(fmt::format("The largest size, {}, is too small to show the bandwidth of large "
                                           "messages. Include larger sizes.",
                                           formatBytes(last.to)));
    else if (!fit.bandwidth)
        fit.warnings.push_back(fmt::format("The last piece, from {}, has a slope that is not significantly different "
                                           "from zero, so it gives no bandwidth. Include larger sizes.",
                                           formatBytes(last.from)));
}

void warnOfLatency(Fit& fit, std::span<const Timing> timings)
{
    const auto plausible = plausibleLatencies(timings);
    if (!plausible || !fit.hasLatency())
        return;
    const Timing& smallest = timings[timings.front().bytes == 0 ? 1 : 0];
    fit.missesSmallest = fit.latency.value < plausible->low || fit.latency.value > plausible->high;
    if (fit.missesSmallest && fit.latency.value >= 0)
        fit.warnings.push_back(fmt::format("The intercept is not the latency: {} takes {}. The piecewise model with "
                                           "automatic breaks follows the smallest sizes.",
                                           formatBytes(smallest.bytes), formatSeconds(smallest.seconds)));
}

void warnOfQuality(Fit& fit, const Curve& curve, std::span<const Timing> timings, std::size_t untimed)
{
    if (fit.bandwidthOnly)
        fit.warnings.emplace_back("This series holds only bandwidths. Its times are derived from them, and their "
                                  "intercept is the cost of one more message in a stream, not a latency.");
    if (fit.latency.value < 0)
        fit.warnings.emplace_back(
            "The fitted latency is negative, which is impossible: ordinary least squares follows the largest sizes and "
            "almost ignores the small ones. Use the piecewise or weighted model.");
    else if (fit.rmsRelativeError > poorFitError)
        fit.warnings.push_back(fmt::format(
            "The model misses the measured times by {:.0f}% (RMS), so its parameters are rough. {}",
            100 * fit.rmsRelativeError,
            fit.model == Model::Piecewise ? "Look at the residuals for outliers." : "Try the piecewise model."));
    if (untimed > 0)
        fit.warnings.push_back(
            fmt::format("Left out, because the time is not above zero: {} of {} sizes.", untimed, curve.points.size()));
    const auto lacksStatistic = [&](const Timing& timing) {
        return !(fit.statistic == Statistic::Minimum ? timing.point->minimum : timing.point->mean);
    };
    const bool isHeadline = curve.series.traits.statistic ==
                            (fit.statistic == Statistic::Mean ? TimeStatistic::Mean : TimeStatistic::Minimum);
    if (fit.statistic != Statistic::Median && !isHeadline && std::ranges::any_of(timings, lacksStatistic))
        fit.warnings.push_back(
            fmt::format("The file has no {} for some sizes, so the only time that it gives was fitted there.",
                        fit.statistic == Statistic::Mean ? "mean" : "minimum"));
}

} // namespace

double Fit::timeAt(double bytes) const
{
    if (!ok())
        return 0;
    std::size_t index = 0;
    while (index < breaks.size() && bytes >= static_cast<double>(breaks[index].above))
        ++index;
    // A last piece without a slope of its own would make ever larger messages free.
    if (const auto end = static_cast<double>(pieces.back().to); bytes > end && !pieces.back().bandwidth)
        for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece)
            if (piece->bandwidth)
                return pieces.back().timeAt(end) + piece->secondsPerByte.value * (bytes - end);
    if (index < breaks.size() && breaks[index].bandwidthFalls && bytes > static_cast<double>(breaks[index].below)) {
        const auto below = static_cast<double>(breaks[index].below);
        const auto above = static_cast<double>(breaks[index].above);
        return std::lerp(pieces[index].timeAt(below), pieces[index + 1].timeAt(above),
                         (bytes - below) / (above - below));
    }
    return pieces[index].timeAt(bytes);
}

std::optional<double> Fit::bandwidthAt(double bytes) const
{
    const double seconds = timeAt(bytes);
    return seconds > 0 && transfers > 0 ? std::optional(transfers * bytes / seconds) : std::nullopt;
}

Fit fitCurve(const Curve& curve, const FitOptions& asked)
{
    throwIfCancelled();
    const auto all = timingsOf(curve, asked.statistic);
    FitOptions options = asked;
    const bool skipsEmpty = returnsAtOnce(curve) && isFitted(options, 0);
    if (skipsEmpty)
        options.excluded.insert(0);
    auto timings = all;
    std::erase_if(timings, [&](const Timing& timing) { return !isFitted(options, timing.bytes); });
    Fit fit{.model = options.model,
            .statistic = options.statistic,
            .refusal = refusalOf(curve, all.size(), timings.size())};
    if (!fit.refusal.empty())
        return fit;
    if (skipsEmpty)
        fit.warnings.emplace_back("The collective seems to return at once for 0 B, so that size is left out.");
    fit.transfers = transfersOf(curve);
    fit.bandwidthOnly = isBandwidthOnly(curve);
    fit.streamed = fit.bandwidthOnly || curve.series.traits.span == Span::PerMessage;
    if (options.model != Model::Ols)
        leaveOutOutliers(fit, curve, timings, options);

    auto starts = pieceStarts(curve, timings, options, fit);
    starts.push_back({timings.size()});
    std::vector<FittedSpan> spans;
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        const auto own = std::span(timings).subspan(starts[i].index, starts[i + 1].index - starts[i].index);
        const bool oneBandwidth = isOneBandwidth(starts[i], own);
        spans.push_back(
            {own, oneBandwidth ? relativeSums(own).throughOrigin() : lineThrough(own, options.model), oneBandwidth});
    }
    setParameters(fit, spans);
    for (std::size_t i = 1; i < fit.pieces.size(); ++i) {
        Break& gap = fit.breaks.emplace_back(breakBetween(spans[i - 1], spans[i], curve, options));
        gap.bandwidthFalls = starts[i].bandwidthFalls && gap.origin == Break::Origin::Found;
    }
    addResiduals(fit, all, options);
    warnOfQuality(fit, curve, timings, curve.points.size() - all.size());
    warnOfRange(fit, timings);
    if (startsAtLatency(curve, fit))
        warnOfLatency(fit, timings);
    return fit;
}

std::vector<Fit> fitCurves(std::span<const Curve> curves, const FitOptions& options)
{
    return transformed(curves, [&](const Curve& curve) { return fitCurve(curve, options); });
}

} // namespace mpilens
