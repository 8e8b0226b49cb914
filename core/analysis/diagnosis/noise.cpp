// Findings on how far the times can be trusted: drift, scatter, and the clock.
#include "core/analysis/diagnosis/families.h"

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

void checkDrift(std::span<const Curve> curves, Findings& findings)
{
    const auto worst = std::ranges::max_element(curves, {}, [](const Curve& curve) { return curve.drift.ratio; });
    if (worst == curves.end() || worst->drift.ratio < notableDrift)
        return;
    const Drift& drift = worst->drift;
    std::string evidence = fmt::format("Over {} rounds, the slowest tenth took at least {} times as long as the "
                                       "fastest tenth.",
                                       drift.rounds, formatDigits(drift.ratio));
    if (!drift.setAside.empty())
        evidence += fmt::format(" The medians use the {} rounds that were in their launch's most common state.",
                                drift.usualRounds);
    const bool ofAll = std::ranges::all_of(curves, [&](const Curve& c) { return c.drift.ratio == drift.ratio; });
    findings.push_back(
        {"drift", drift.ratio >= seriousDrift ? Severity::Warning : Severity::Info,
         "The machine's speed changed during the run, so another run may come out at another level, and "
         "its steps at other heights.",
         evidence,
         "Other load, frequency scaling and a virtual machine's moving cores all do this. Use "
         "--launches 5 for results that repeat, and compare with 'mpilens ab', whose launches take turns.",
         ofAll ? "" : worst->series.name});
}

bool isScattered(const Summary& point, bool drifts)
{
    if (point.noiseWidth > noisyIntervalWidth)
        return true;
    // Drift widens the quartiles too, and has its own finding.
    return !drifts && point.samples >= 4 && *point.p75 > noisyQuartileRatio * *point.p25;
}

/// How far a typical size lies from the line through its neighbours, on log axes. Steps and bends hardly move it.
double zigzagOf(std::span<const Timing> timings)
{
    std::vector<double> departures;
    for (std::size_t i = 1; i + 1 < timings.size(); ++i) {
        const auto x = [&](std::size_t at) { return std::log1p(static_cast<double>(timings[at].bytes)); };
        const auto y = [&](std::size_t at) { return std::log(timings[at].seconds); };
        if (x(i + 1) > x(i - 1))
            departures.push_back(
                std::abs(y(i) - std::lerp(y(i - 1), y(i + 1), (x(i) - x(i - 1)) / (x(i + 1) - x(i - 1)))));
    }
    return departures.size() < 6 ? 0 : median(std::move(departures));
}

void checkScatter(const Curve& curve, const Fit& fit, Findings& findings)
{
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
    } else if (const double zigzag = zigzagOf(communicatingTimings(curve));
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
    findings.push_back({"noisy", Severity::Warning,
                        "The times scatter widely, so small differences and small steps in this curve mean nothing.",
                        evidence,
                        "Measure for longer (--budget) on an idle machine, with ranks bound to cores. Fitting the "
                        "minimum (--statistic min) shows the undisturbed case.",
                        curve.series.name, sizes});
}

void checkClock(const Run& run, Findings& findings)
{
    for (const Launch& launch : run.launches) {
        const Environment& environment = launch.environment;
        if (std::max(environment.clockResolutionSeconds, environment.clockOverheadSeconds) < coarseTick)
            continue;
        findings.push_back({"coarse-timer", Severity::Warning,
                            "The clock is coarse or slow to read beside the times of small messages. Each sample is "
                            "the mean of a long batch, which hides the spread between single messages.",
                            fmt::format("The clock's resolution is {}, and reading it takes {}.",
                                        formatSeconds(environment.clockResolutionSeconds),
                                        formatSeconds(environment.clockOverheadSeconds)),
                            "Look at /sys/devices/system/clocksource/clocksource0/current_clocksource: tsc is fine, "
                            "while hpet, acpi_pm and jiffies are not. Trust medians rather than percentiles."});
        return;
    }
}

/// Another tool's file gives no resolution, but rounding shows as times that repeat on a decimal grid.
void checkRounding(const Curve& curve, Findings& findings)
{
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
                                "Time many repetitions at once and print more digits, or measure with 'mpilens run'.",
                                curve.series.name, sizes});
        return;
    }
}

} // namespace

void checkNoise(const Run& run, std::span<const Curve> curves, std::span<const Fit> fits, Findings& findings)
{
    checkDrift(curves, findings);
    checkClock(run, findings);
    for (std::size_t i = 0; i < curves.size(); ++i) {
        checkScatter(curves[i], fits[i], findings);
        if (run.launches.empty())
            checkRounding(curves[i], findings);
    }
}

} // namespace mpilens::diagnosis
