// Findings on the shape of one curve: a collapse, steps, falling bandwidth, larger sizes that are faster, and its
// range.
#include "core/analysis/curveends.h"
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/analysis/outliers.h"
#include "core/analysis/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <ranges>

namespace mpilens::diagnosis
{
namespace
{

constexpr double notableJump = 1.25;
constexpr double seriousInversion = 2;
/// From one size to the next, the caches and protocols of sound runs cost up to 5 times the time per byte, and those of
/// troubled runs about 12 times.
constexpr double unusualJump = 8;
constexpr double suddenCollapse = 20;
/// Over several sizes, from the best time per byte. The fastest cache is not this much faster than memory.
constexpr double gradualCollapse = 100;

double rateOf(const Timing& timing)
{
    return static_cast<double>(timing.bytes) / timing.seconds;
}

/// How to move the size at which this series' library changes its method.
std::string adviceOnLimit(const ExaminedCurve& examined)
{
    const SeriesTraits& traits = examined.curve.series.traits;
    return traits.pattern == Pattern::Collective ? adviceOnAlgorithm(examined.setup, traits.operation)
                                                 : adviceOnProtocolLimit(examined.setup);
}

/// The sizes between which the time per byte rises further than any cache or protocol explains.
struct Collapse {
    std::size_t lastFast = 0; ///< Index into the timings.
    std::size_t firstSlow = 0;
    Bytes below = 0;
    Bytes above = 0;

    bool overlaps(Bytes from, Bytes to) const { return from < above && to > below; }
};

std::vector<Collapse> collapsesIn(std::span<const Timing> timings)
{
    std::vector<Collapse> collapses;
    double peak = 0;
    std::size_t peakIndex = 0;
    for (std::size_t i = 2; i < timings.size(); ++i) {
        // Two sizes must be fast and two slow, so that one odd size makes no collapse.
        const Timing& before = timings[i - 1];
        if (const double rate = std::min(rateOf(timings[i - 2]), rateOf(before));
            rate >= fallenShareOfPeak * peak && (collapses.empty() || collapses.back().firstSlow + 2 <= i)) {
            peak = std::max(peak, rate);
            peakIndex = i - 1;
        }
        if (i + 1 < timings.size() && 2 * timings[i + 1].seconds < timings[i].seconds)
            continue;
        const double rateBefore = static_cast<double>(before.bytes) / std::max(before.seconds, timings[i - 2].seconds);
        const bool sudden = rateBefore >= suddenCollapse * rateOf(timings[i]);
        if (!sudden && peak < gradualCollapse * rateOf(timings[i]))
            continue;
        const std::size_t lastFast = sudden ? i - 1 : peakIndex;
        collapses.push_back({lastFast, i, timings[lastFast].bytes, timings[i].bytes});
        peak = 0;
    }
    return collapses;
}

Finding findingOf(const ExaminedCurve& examined, std::span<const Timing> timings, const Collapse& collapse)
{
    const Curve& curve = examined.curve;
    const Timing& fast = timings[collapse.lastFast];
    const Timing& slow = timings[collapse.firstSlow];
    const auto valueOf = [&](const Timing& timing) {
        return fmt::format("{} at {}",
                           isBandwidthOnly(curve) ? formatBandwidth(transfersOf(curve) * rateOf(timing))
                                                  : formatSeconds(timing.seconds),
                           formatBytes(timing.bytes));
    };
    Finding finding{"collapse",
                    Severity::Warning,
                    fmt::format("Performance collapses above {}. That is far more than a cache or a change of protocol "
                                "should cost: the larger messages stall, or take a much slower path.",
                                formatBytes(fast.bytes)),
                    fmt::format("The {} goes from {} to {}, so each byte takes {} times as long.",
                                isBandwidthOnly(curve) ? "bandwidth" : "time", valueOf(fast), valueOf(slow),
                                formatDigits(rateOf(fast) / rateOf(slow))),
                    adviceOnStall(examined.setup),
                    curve.series.name,
                    {fast.bytes, slow.bytes}};
    if (collapse.firstSlow + 1 == timings.size() && collapse.lastFast + 1 == collapse.firstSlow)
        finding.evidence += " Only the largest size shows it, so it may also be an outlier.";
    if (std::ranges::any_of(curve.series.steps, [&](const Step& step) {
            return step.rendezvous && collapse.overlaps(step.below, step.above);
        }))
        finding.evidence += " MPI goes from eager to rendezvous there.";
    if (curve.series.traits.pattern == Pattern::Collective)
        finding.advice += ' ' + adviceOnLimit(examined);
    return finding;
}

std::string judgementOfStep(double ratio)
{
    return ratio < unusualJump ? "Such steps are normal. " : "";
}

std::string remarkOnStep(double ratio)
{
    return ratio < unusualJump ? "" : " That is unusually large for a step.";
}

/// For a step that only the fit has found.
std::string adviceOnJump(const ExaminedCurve& examined, double ratio)
{
    const bool narrows = canBeRemeasured(examined.setup) && examined.curve.series.traits.pattern != Pattern::Collective;
    return judgementOfStep(ratio) + adviceOnLimit(examined) +
           (narrows
                ? " 'mpilens run pingpong' narrows a step to the byte, and tests whether sends start to block there."
                : "");
}

void checkSteps(const ExaminedCurve& examined, std::span<const Collapse> collapses, bool fallIsExplained,
                Findings& findings)
{
    const Curve& curve = examined.curve;
    const Fit& fit = examined.fit;
    const auto isCollapse = [&](Bytes below, Bytes above) {
        return std::ranges::any_of(collapses, [&](const Collapse& one) { return one.overlaps(below, above); });
    };
    for (const Step& step : curve.series.steps) {
        if (isCollapse(step.below, step.above))
            continue;
        const std::string cheapSide =
            judgementOfStep(step.ratio) + "Keep frequent messages on the faster side of the step.";
        const std::string where = fmt::format("between {} and {}", formatBytes(step.below), formatBytes(step.above));
        findings.push_back(
            {"protocol-step",
             Severity::Info,
             step.rendezvous
                 ? fmt::format("MPI goes from eager to rendezvous {}: a larger send waits until its receive is posted.",
                               where)
                 : fmt::format("The time {} {}, where the library or the hardware changes how it moves a message.",
                               step.ratio > 1 ? "jumps" : "drops", where),
             fmt::format("Timed in pairs, the larger size takes {} times as long{}.", formatDigits(step.ratio),
                         step.rendezvous ? ", and only it blocks on a late receiver" : "") +
                 remarkOnStep(step.ratio),
             step.rendezvous ? cheapSide + ' ' + adviceOnProtocolLimit(examined.setup) : cheapSide,
             curve.series.name,
             {step.below, step.above}});
    }
    // Beside steps that the engine confirmed, the fit's own jumps are mostly the edges of caches.
    if (!curve.series.steps.empty() || curve.series.traits.pattern == Pattern::LocalCopy)
        return;
    // A bandwidth that falls over several sizes is one matter, and two sizes show no trend to depart from.
    const auto fallOf = [](const Break& gap) { return gap.bandwidthFalls ? gap.ratio : 0; };
    const auto steepest = std::ranges::max_element(fit.breaks, {}, fallOf);
    const auto isReported = [&](const Break& gap) {
        return gap.ratio >= notableJump && fit.residuals.size() > 2 && !isCollapse(gap.below, gap.above) &&
               (!gap.bandwidthFalls || (!fallIsExplained && &gap == &*steepest));
    };
    for (const Break& gap : fit.breaks)
        if (isReported(gap))
            findings.push_back(
                {"protocol-step",
                 Severity::Info,
                 fmt::format(
                     "The time jumps between {} and {}. {}", formatBytes(gap.below), formatBytes(gap.above),
                     gap.below == 0 && gap.above <= smallMessageBytes
                         ? "An empty message takes a shorter path than one with data."
                         : "A change of protocol or algorithm is the usual cause, but a cache can do the same."),
                 fmt::format("The time is at least {} times the time expected from the smaller sizes.",
                             formatDigits(gap.ratio)) +
                     (gap.below > 0 ? remarkOnStep(gap.ratio) : ""),
                 gap.below == 0 && gap.above <= smallMessageBytes
                     ? "Take the latency from the smallest size that carries data, as the fit does."
                     : adviceOnJump(examined, gap.ratio),
                 curve.series.name,
                 {gap.below, gap.above}});
}

/// A rank holds a send and a receive buffer and shares some caches, so the edge can come well before the cache's size.
const Cache* cacheNear(const Launch& launch, Bytes lastFast, Bytes firstSlow)
{
    const Cache* nearest = nullptr;
    for (const Cache& cache : launch.environment.caches)
        if (!nearest && cache.bytes >= lastFast / 2 && cache.bytes / 16 <= firstSlow)
            nearest = &cache;
    return nearest;
}

void checkCacheEdge(const ExaminedCurve& examined, std::span<const Timing> timings, Findings& findings)
{
    const Curve& curve = examined.curve;
    if (transfersOf(curve) <= 0 || timings.size() < 4)
        return;
    // Two neighbours must both reach the peak, so that one lucky size does not make all the others look slow.
    double peak = 0;
    for (std::size_t i = 1; i < timings.size(); ++i)
        peak = std::max(peak, std::min(rateOf(timings[i - 1]), rateOf(timings[i])));
    std::size_t firstSlow = timings.size();
    while (rateOf(timings[firstSlow - 1]) < fallenShareOfPeak * peak)
        --firstSlow;
    const auto slow = timings.subspan(firstSlow);
    const Timing& lastFast = timings[firstSlow - 1];
    if (slow.empty() || lastFast.bytes < smallestCache || (slow.size() == 1 && rateOf(slow[0]) > 0.7 * peak))
        return;
    if (std::ranges::any_of(curve.series.steps,
                            [&](const Step& s) { return s.rendezvous && s.below == lastFast.bytes; }))
        return;

    const Launch* launch = examined.launch;
    const Cache* cache = launch ? cacheNear(*launch, lastFast.bytes, slow.front().bytes) : nullptr;
    const bool onDevice = examined.setup.deviceMemory;
    std::string cause = cache ? "That is about where the buffers outgrow a cache."
                              : "It does so when the buffers outgrow a cache, or the protocol changes.";
    if (onDevice)
        cause = "The library may change how it moves GPU buffers there.";
    Finding finding{"cache-edge",
                    Severity::Info,
                    fmt::format("Bandwidth falls above {}. {} The peak holds only for smaller messages.",
                                formatBytes(lastFast.bytes), cause),
                    fmt::format("It reaches {}, and is {} at {}.", formatBandwidth(transfersOf(curve) * peak),
                                formatBandwidth(transfersOf(curve) * rateOf(slow.back())),
                                formatBytes(slow.back().bytes)),
                    onDevice ? "For large messages, use the bandwidth of the largest sizes. " + adviceOnLimit(examined)
                             : "For data that is not in cache, use the bandwidth of the largest sizes. " +
                                   adviceOnColdBuffers(examined.setup),
                    curve.series.name};
    if (slow.size() == 1)
        finding.evidence += " Only the largest size shows it, so it may also be an outlier.";
    if (cache)
        finding.evidence += fmt::format(" The L{} cache holds {}.", cache->level, formatBytes(cache->bytes));
    for (const Timing& timing : slow)
        finding.sizes.push_back(timing.bytes);
    findings.push_back(std::move(finding));
}

void checkInversions(const ExaminedCurve& examined, std::span<const Timing> timings, Findings& findings)
{
    const Curve& curve = examined.curve;
    std::set<Bytes> sizes;
    const Timing* quickest = nullptr; // Of the larger sizes.
    std::pair<const Timing*, const Timing*> worst;
    double worstRatio = 0;
    bool onlyFirst = true;
    for (const Timing& timing : std::views::reverse(timings)) {
        const double ratio = quickest ? timing.seconds / quickest->seconds : 0;
        if (ratio >= notableJump && timing.range().low > quickest->range().high) {
            sizes.insert({timing.bytes, quickest->bytes});
            onlyFirst &= &timing == &timings.front();
            if (ratio > worstRatio) {
                worst = {&timing, quickest};
                worstRatio = ratio;
            }
        }
        if (!quickest || timing.seconds < quickest->seconds)
            quickest = &timing;
    }
    if (sizes.empty())
        return;
    std::string advice = "Repeat the run, to see whether the effect persists.";
    if (onlyFirst && examined.setup.tool != RunSetup::Tool::Mpilens)
        advice =
            "Only the smallest size is slow, as it is when the warm-up is too short. Repeat the run with a longer one.";
    else if (curve.series.traits.pattern != Pattern::LocalCopy)
        advice = "Repeat the run. If the effect persists, pad messages to the faster size, or change the library's "
                 "choice. " +
                 adviceOnLimit(examined);
    findings.push_back({"larger-is-faster",
                        worstRatio >= seriousInversion ? Severity::Warning : Severity::Info,
                        "A larger message takes less time than a smaller one. The library changes protocol or "
                        "algorithm at the wrong size for this machine, or the smaller size was disturbed.",
                        fmt::format("{} takes {}, but {} takes {}.", formatBytes(worst.first->bytes),
                                    formatSeconds(worst.first->seconds), formatBytes(worst.second->bytes),
                                    formatSeconds(worst.second->seconds)),
                        advice,
                        curve.series.name,
                        {sizes.begin(), sizes.end()}});
}

void checkRange(const ExaminedCurve& examined, std::span<const Timing> timings, bool collapses, Findings& findings)
{
    const Curve& curve = examined.curve;
    const Fit& fit = examined.fit;
    if (timings.empty())
        return;
    const bool noLatency = fit.startsTooLarge && !fit.bandwidthOnly;
    // A stall hides the slope, and larger sizes are not the cure for it.
    const bool noBandwidth = fit.endsTooSmall && fit.transfers > 0 && !collapses;
    if (fit.ok() && !noLatency && !noBandwidth)
        return;
    std::string missing = "a latency and a bandwidth";
    if (fit.ok() && noLatency != noBandwidth)
        missing = noLatency ? "a latency: the fitted intercept is an extrapolation"
                            : "a peak bandwidth: larger messages may be faster";
    const Bytes largest = std::max(4 * mebibyte, (noBandwidth ? 16 : 1) * timings.back().bytes);
    Finding finding{
        "short-range",
        fit.ok() ? Severity::Warning : Severity::Info,
        fmt::format("The measured sizes are not enough to determine {}.", missing),
        fmt::format("The sizes cover {}, where the time goes from {} to {}.",
                    formatSizeRange(timings.front().bytes, timings.back().bytes),
                    formatSeconds(timings.front().seconds), formatSeconds(timings.back().seconds)),
        adviceOnSizes(examined.setup, static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(largest)))),
        curve.series.name};
    if (!fit.ok())
        finding.evidence = fmt::format("Only {} was measured.", formatBytes(timings.front().bytes));
    if (noLatency || !fit.ok())
        finding.sizes.push_back(timings.front().bytes);
    if (noBandwidth)
        finding.sizes.push_back(timings.back().bytes);
    findings.push_back(std::move(finding));
}

} // namespace

void checkShape(const ExaminedCurve& examined, Findings& findings)
{
    const Series& series = examined.curve.series;
    const Pattern pattern = series.traits.pattern;
    // Advice about messages does not apply to the sizes of a tensor, a file or an integer.
    if (!series.hasSizes() || series.traits.size == SizeKind::Element || pattern == Pattern::FileIo ||
        pattern == Pattern::Redistribution || sendsNothing(series))
        return;
    const auto timings = timingsWithoutOutliers(examined.curve);
    const bool sendsItsSizes = pattern != Pattern::LocalCopy && series.traits.size != SizeKind::Work;
    const auto collapses = sendsItsSizes ? collapsesIn(timings) : std::vector<Collapse>();
    checkRange(examined, communicatingTimings(examined.curve), !collapses.empty(), findings);
    const std::size_t before = findings.size();
    for (const Collapse& collapse : collapses)
        findings.push_back(findingOf(examined, timings, collapse));
    checkCacheEdge(examined,
                   std::span(timings).first(collapses.empty() ? timings.size() : collapses.front().lastFast + 1),
                   findings);
    checkSteps(examined, collapses, findings.size() > before, findings);
    // A collective of no data may take a slower path of its own, which says nothing about the other sizes.
    const bool skipEmpty = pattern == Pattern::Collective && !timings.empty() && timings.front().bytes == 0;
    checkInversions(examined, std::span(timings).subspan(skipEmpty ? 1 : 0), findings);
}

} // namespace mpilens::diagnosis
