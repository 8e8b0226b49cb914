// Findings on how far the times can be trusted: drift, scatter, outliers and the clock.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/analysis/outliers.h"
#include "core/analysis/segments.h"
#include "core/analysis/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens::diagnosis
{
namespace
{

constexpr double notableDrift = 1.2;
constexpr double seriousDrift = 1.5;
constexpr double noisyIntervalWidth = 0.2;
constexpr double noisyQuartileRatio = 1.5;
constexpr double noisyShareOfSizes = 0.25;
constexpr double noisyZigzag = 0.1;
/// A clock should tick ten times within the shortest batch worth timing, which is some tens of microseconds.
constexpr double coarseTick = 1e-6;

void checkDrift(ExaminedCurves examined, Findings& findings)
{
    const auto driftOf = [](const ExaminedCurve& one) { return one.curve.drift.ratio; };
    const auto worst = std::ranges::max_element(examined, {}, driftOf);
    if (worst == examined.end() || driftOf(*worst) < notableDrift)
        return;
    const Drift& drift = worst->curve.drift;
    std::string evidence = fmt::format("Over {} rounds, the slowest tenth took at least {} times as long as the "
                                       "fastest tenth.",
                                       drift.rounds, formatDigits(drift.ratio));
    if (!drift.setAside.empty())
        evidence += fmt::format(" The medians use the {} rounds that were in their launch's most common state.",
                                drift.usualRounds);
    const bool ofAll = std::ranges::count(examined, drift.ratio, driftOf) == std::ssize(examined);
    findings.push_back(
        {"drift", drift.ratio >= seriousDrift ? Severity::Warning : Severity::Info,
         "The machine's speed changed during the run, so another run may give different times and different step "
         "heights.",
         evidence,
         std::string("Common causes are other load, frequency scaling, and virtual CPUs that move between cores. ") +
             (worst->setup.tool == RunSetup::Tool::Mpilens
                  ? "Use --launches 5 for results that repeat, and compare with 'mpilens ab', whose launches take "
                    "turns."
                  : "Repeat the run several times, and let the runs that you compare take turns."),
         ofAll ? "" : worst->curve.series.name});
}

bool isScattered(const Summary& point, bool drifts)
{
    if (point.noiseWidth > noisyIntervalWidth)
        return true;
    // Drift widens the quartiles too, and has its own finding.
    return !drifts && point.samples >= 4 && *point.p75 > noisyQuartileRatio * *point.p25;
}

std::string adviceOnScatter(const ExaminedCurve& examined)
{
    // The minimum that another tool prints is most often that of its ranks, which is no undisturbed time.
    const bool hasSamples =
        std::ranges::any_of(examined.curve.points, [](const Summary& point) { return point.samples > 1; });
    if (examined.curve.series.traits.pattern == Pattern::FileIo)
        return adviceOnDuration(examined.setup) + " Other users of the file system disturb it too.";
    return adviceOnDuration(examined.setup) + ' ' + adviceOnBinding(examined.setup) +
           (hasSamples ? " Fitting the minimum (--statistic min) shows the undisturbed case." : "");
}

void checkScatter(const ExaminedCurve& examined, Findings& findings)
{
    const Curve& curve = examined.curve;
    const Fit& fit = examined.fit;
    std::vector<Bytes> sizes;
    for (const Summary& point : communicatingPoints(curve))
        if (isScattered(point, curve.drift.ratio >= notableDrift))
            sizes.push_back(point.bytes);
    std::string evidence;
    if (!sizes.empty() && static_cast<double>(sizes.size()) >= noisyShareOfSizes * std::ssize(curve.points)) {
        evidence = fmt::format("The median's interval is wider than {}, or the upper quartile over {} times the "
                               "lower, {}{}.",
                               formatPercent(noisyIntervalWidth), noisyQuartileRatio, atSizes(curve, sizes),
                               curve.points.size() > 1 ? fmt::format(" (of {})", curve.points.size()) : "");
    } else if (const double zigzag = zigzagOf(timingsWithoutOutliers(curve));
               zigzag > noisyZigzag && fit.rmsRelativeError > noisyZigzag) {
        sizes.clear();
        for (const Residual& residual : fit.residuals)
            if (residual.fitted && std::abs(residual.relative) > noisyZigzag)
                sizes.push_back(residual.bytes);
        evidence = fmt::format("A typical size lies {} off the line through its two neighbours.",
                               formatPercent(std::expm1(zigzag)));
    } else {
        return;
    }
    findings.push_back(
        {"noisy", Severity::Warning,
         "The times scatter widely, so small differences and small steps in this curve are not significant.", evidence,
         adviceOnScatter(examined), curve.series.name, sizes});
}

void checkOutliers(const ExaminedCurve& examined, Findings& findings)
{
    const auto& outliers = examined.fit.outliers;
    if (outliers.empty())
        return;
    const auto factorOf = [](const Outlier& one) { return std::abs(std::log(one.seconds / one.expectedSeconds)); };
    const Outlier& worst = *std::ranges::max_element(outliers, {}, factorOf);
    const auto sizes = transformed(outliers, &Outlier::bytes);
    // The engine warms up and takes the sizes in turns. Other tools begin with the smallest.
    const bool warmUp = examined.launch == nullptr && worst.bytes == examined.curve.points.front().bytes;
    findings.push_back(
        {"outlier", Severity::Info,
         "A single size lies far off a curve that is smooth around it. The fit and the other findings leave it out.",
         fmt::format("{} takes {}, where the neighbouring sizes suggest {}.{}{}", formatBytes(worst.bytes),
                     formatSeconds(worst.seconds), formatSeconds(worst.expectedSeconds),
                     worst.repeats ? " Its samples agree with each other, so this is not chance." : "",
                     sizes.size() > 1 ? " There are outliers " + atSizes(examined.curve, sizes) + '.' : ""),
         warmUp ? "The first size pays for setting up the connection, if the warm-up is short or missing. Take the "
                  "latency from the sizes after it. " +
                      adviceOnDuration(examined.setup)
                : "Repeat the run: a disturbance will not come back at the same size. If the time is the same again, "
                  "that size is treated differently, or it was measured before the warm-up had ended.",
         examined.curve.series.name, sizes});
}

void checkClock(const Run& run, Findings& findings)
{
    for (const Launch& launch : run.launches) {
        const Environment& environment = launch.environment;
        if (std::max(environment.clockResolutionSeconds, environment.clockOverheadSeconds) < coarseTick)
            continue;
        findings.push_back({"coarse-timer", Severity::Warning,
                            "The clock is coarse or slow to read, compared with the times of small messages. Each "
                            "sample is the mean of a long batch, which hides the spread between single messages.",
                            fmt::format("The clock's resolution is {}, and reading it takes {}.",
                                        formatSeconds(environment.clockResolutionSeconds),
                                        formatSeconds(environment.clockOverheadSeconds)),
                            "Look at /sys/devices/system/clocksource/clocksource0/current_clocksource: tsc is fine, "
                            "while hpet, acpi_pm and jiffies are not. Trust medians rather than percentiles."});
        return;
    }
}

/// Another tool's file gives no resolution, but rounding shows as times that repeat on a decimal grid.
void checkRounding(const ExaminedCurve& examined, Findings& findings)
{
    const Curve& curve = examined.curve;
    std::vector<const Summary*> timed;
    for (const Summary& point : curve.points)
        if (point.time && point.samples <= 1)
            timed.push_back(&point);
    for (int exponent = -2; exponent >= -9 && timed.size() >= 4; --exponent) {
        const double unit = std::pow(10.0, exponent);
        if (std::ranges::any_of(timed, [&](auto* p) { return std::abs(std::remainder(*p->time / unit, 1)) > 1e-6; }))
            continue;
        std::vector<Bytes> sizes;
        std::set<double> values;
        for (const Summary* point : timed) {
            if (*point->time < 19.5 * unit) {
                sizes.push_back(point->bytes);
                values.insert(*point->time);
            }
        }
        if (values.size() < sizes.size() || values.contains(0))
            findings.push_back({"coarse-timer", values.contains(0) ? Severity::Warning : Severity::Info,
                                "The shortest times were measured or printed too coarsely: one step of the last digit "
                                "is over 5% of the time.",
                                fmt::format("Every time is a multiple of {}, and is under 20 such steps {}.",
                                            formatSeconds(unit), atSizes(curve, sizes)),
                                fmt::format("Time many repetitions at once and print more digits{}.",
                                            canBeRemeasured(examined.setup) ? ", or measure with 'mpilens run'" : ""),
                                curve.series.name, sizes});
        return;
    }
}

} // namespace

void checkNoise(const Run& run, ExaminedCurves examined, Findings& findings)
{
    checkDrift(examined, findings);
    checkClock(run, findings);
    for (const ExaminedCurve& one : examined) {
        if (sendsNothing(one.curve.series))
            continue;
        checkScatter(one, findings);
        checkOutliers(one, findings);
        if (run.launches.empty())
            checkRounding(one, findings);
    }
}

} // namespace mpilens::diagnosis
