#include "core/lessons/lessondata.h"

#include <algorithm>
#include <ranges>

namespace mpilens::lessons
{
namespace
{

using Values = std::span<const double>;

constexpr Amount aNumber;
constexpr Amount aShare{0, plainUnit, true};
constexpr Amount aTime{0, timeUnit};
constexpr Amount aSize{0, sizeUnit};
constexpr Amount aBandwidth{0, bandwidthUnit};

template <typename Number>
double orUnknown(const std::optional<Number>& number)
{
    return number ? static_cast<double>(*number) : NAN;
}

double valueOrUnknown(const std::optional<Estimate>& estimate)
{
    return estimate ? estimate->value : NAN;
}

/// `ValueOf` is a lambda type that takes the measured curve.
template <typename ValueOf>
Measure ofCurve(Amount like, ValueOf /*valueOf*/)
{
    return {true, {}, like, [](const LessonData&, const MeasuredCurve* measured, Values) -> double {
                return ValueOf()(*measured);
            }};
}

/// A measure at a size that was measured. Nothing is interpolated.
template <typename ValueOf>
Measure ofPoint(Amount like, ValueOf /*valueOf*/)
{
    return {true, {sizeUnit}, like, [](const LessonData&, const MeasuredCurve* measured, Values values) -> double {
                for (const Summary& point : measured->curve.points)
                    if (static_cast<double>(point.bytes) == values[0])
                        return ValueOf()(point);
                return NAN;
            }};
}

template <auto member>
Measure statistic()
{
    return ofPoint(aTime, [](const Summary& point) { return orUnknown(point.*member); });
}

double columnOf(const Summary& point, const std::string& name)
{
    return point.columns.contains(name) ? point.columns.at(name) : NAN;
}

Interval launchRange(const Summary& point)
{
    if (point.launchMedians.empty())
        return {NAN, NAN};
    const auto [low, high] = std::ranges::minmax(std::views::values(point.launchMedians));
    return {low, high};
}

std::optional<Step> rendezvousOf(const MeasuredCurve& measured)
{
    const auto& steps = measured.curve.series.steps;
    const auto found = std::ranges::find_if(steps, &Step::rendezvous);
    return found == steps.end() ? std::nullopt : std::optional(*found);
}

template <Fit MeasuredCurve::* fit>
void addFitMeasures(std::map<std::string, Measure, std::less<>>& all, const std::string& prefix)
{
    all[prefix + "latency"] =
        ofCurve(aTime, [](const MeasuredCurve& s) { return (s.*fit).ok() ? (s.*fit).latency.value : NAN; });
    all[prefix + "bandwidth"] =
        ofCurve(aBandwidth, [](const MeasuredCurve& s) { return valueOrUnknown((s.*fit).bandwidth); });
    all[prefix + "error"] =
        ofCurve(aShare, [](const MeasuredCurve& s) { return (s.*fit).ok() ? (s.*fit).rmsRelativeError : NAN; });
    all[prefix + "model"] = {
        true, {sizeUnit}, aTime, [](const LessonData&, const MeasuredCurve* s, Values values) -> double {
            return (s->*fit).ok() ? (s->*fit).timeAt(values[0]) : NAN;
        }};
}

double cacheBytes(const LessonData& /*lessonData*/, const MeasuredCurve* measured, Values level)
{
    for (const Launch& launch : measured->run->launches)
        for (const Cache& cache : launch.environment.caches)
            if (cache.level == level[0])
                return static_cast<double>(cache.bytes);
    return NAN;
}

/// Returns nothing if some work has no cost, since the times would then be lower bounds.
std::optional<schedule::Prediction> predictSchedule(const LessonData& lessonData, double latency, double bandwidth)
{
    if (!lessonData.profile || latency <= 0 || bandwidth <= 0)
        return std::nullopt;
    auto prediction =
        schedule::predict(*lessonData.schedule, schedule::withWhatIf(*lessonData.profile, {latency, bandwidth}));
    return prediction.lowerBound ? std::nullopt : std::optional(std::move(prediction));
}

double scheduleSeconds(const LessonData& lessonData, const MeasuredCurve* /*measured*/, Values factors)
{
    const auto prediction = predictSchedule(lessonData, factors[0], factors[1]);
    return prediction ? prediction->seconds : NAN;
}

double jobSeconds(const LessonData& lessonData, const MeasuredCurve* /*measured*/, Values id)
{
    const auto prediction = predictSchedule(lessonData, 1, 1);
    if (!prediction || id[0] < 0 || id[0] >= static_cast<double>(prediction->jobs.size()))
        return NAN;
    const schedule::JobTime& job = prediction->jobs[static_cast<std::size_t>(id[0])];
    return job.end - job.start;
}

std::map<std::string, Measure, std::less<>> allMeasures()
{
    std::map<std::string, Measure, std::less<>> all = {
        {"time", statistic<&Summary::time>()},
        {"minimum", statistic<&Summary::minimum>()},
        {"mean", statistic<&Summary::mean>()},
        {"maximum", statistic<&Summary::maximum>()},
        {"p5", statistic<&Summary::p5>()},
        {"p95", statistic<&Summary::p95>()},
        {"low", ofPoint(aTime, [](const Summary& p) { return p.interval ? p.interval->low : NAN; })},
        {"high", ofPoint(aTime, [](const Summary& p) { return p.interval ? p.interval->high : NAN; })},
        {"samples", ofPoint(aNumber, [](const Summary& p) { return p.samples; })},
        {"launches", ofPoint(aNumber, [](const Summary& p) { return static_cast<double>(p.launchMedians.size()); })},
        {"fastest_launch", ofPoint(aTime, [](const Summary& p) { return launchRange(p).low; })},
        {"slowest_launch", ofPoint(aTime, [](const Summary& p) { return launchRange(p).high; })},
        {"throughput", ofPoint(aBandwidth, [](const Summary& p) { return orUnknown(p.bandwidth); })},
        {"exchange", ofPoint(aTime, [](const Summary& p) { return columnOf(p, "communication_s"); })},
        {"compute", ofPoint(aTime, [](const Summary& p) { return columnOf(p, "compute_s"); })},
        {"overlap", ofPoint(aShare, [](const Summary& p) { return columnOf(p, "overlap_share"); })},
        {"largest",
         ofCurve(aSize, [](const MeasuredCurve& s) { return static_cast<double>(s.curve.points.back().bytes); })},
        {"peak", ofCurve(aBandwidth, [](const MeasuredCurve& s) { return valueOrUnknown(s.piecewise.peakBandwidth); })},
        {"half", ofCurve(aSize, [](const MeasuredCurve& s) { return valueOrUnknown(s.piecewise.halfBandwidthBytes); })},
        {"pieces", ofCurve(aNumber,
                           [](const MeasuredCurve& s) {
                               return s.piecewise.ok() ? static_cast<double>(s.piecewise.pieces.size()) : NAN;
                           })},
        {"eager_limit", ofCurve(aSize,
                                [](const MeasuredCurve& s) {
                                    return rendezvousOf(s) ? static_cast<double>(rendezvousOf(s)->below) : NAN;
                                })},
        {"ranks", ofCurve(aNumber, [](const MeasuredCurve& s) { return s.curve.series.ranks; })},
        {"crowded", ofCurve(aNumber, [](const MeasuredCurve& s) { return s.oversubscribed; })},
        {"disturbed", ofCurve(aNumber, [](const MeasuredCurve& s) { return s.disturbed(); })},
        {"cache", {true, {plainUnit}, aSize, cacheBytes}},
        {"link",
         {false,
          {},
          aBandwidth,
          [](const LessonData& e, const MeasuredCurve*, Values) { return e.linkBytesPerSecond; }}},
        {"schedule", {false, {plainUnit, plainUnit}, aTime, scheduleSeconds}},
        {"job", {false, {plainUnit}, aTime, jobSeconds}}};
    addFitMeasures<&MeasuredCurve::piecewise>(all, "");
    addFitMeasures<&MeasuredCurve::weighted>(all, "weighted_");
    addFitMeasures<&MeasuredCurve::ols>(all, "ols_");
    return all;
}

} // namespace

bool MeasuredCurve::disturbed() const
{
    // A machine's fast and slow periods differ up to about threefold. A rank that loses its core is hundreds of times
    // slower.
    constexpr double widestQuartiles = 5;
    constexpr int leastSamples = 5;
    return std::ranges::any_of(curve.points, [](const Summary& point) {
        const bool cutShort =
            point.samples < leastSamples && point.notes.contains("stop") && point.notes.at("stop") == "budget";
        return cutShort || (point.p25 && point.p75 && *point.p75 > widestQuartiles * *point.p25);
    });
}

const std::map<std::string, Measure, std::less<>>& measures()
{
    static const auto all = allMeasures();
    return all;
}

} // namespace mpilens::lessons
