#include "core/lessons/lessondata.h"

#include "core/analysis/textbook.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace mpilens::lessons
{
namespace
{

using Values = std::span<const double>;
using Curves = Measure::Curves;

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
    return {1, {}, like, [](const LessonData&, Curves curves, Values) -> double { return ValueOf()(*curves[0]); }};
}

/// A measure at a size that was measured. Nothing is interpolated.
template <typename ValueOf>
Measure ofPoint(Amount like, ValueOf /*valueOf*/)
{
    return {1, {sizeUnit}, like, [](const LessonData&, Curves curves, Values values) -> double {
                for (const Summary& point : curves[0]->curve.points)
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
    all[prefix + "model"] = {1, {sizeUnit}, aTime, [](const LessonData&, Curves curves, Values values) -> double {
                                 return (curves[0]->*fit).ok() ? (curves[0]->*fit).timeAt(values[0]) : NAN;
                             }};
}

double cacheBytes(const LessonData& /*lessonData*/, Curves curves, Values level)
{
    for (const Launch& launch : curves[0]->run->launches)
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

double scheduleSeconds(const LessonData& lessonData, Curves /*curves*/, Values factors)
{
    const auto prediction = predictSchedule(lessonData, factors[0], factors[1]);
    return prediction ? prediction->seconds : NAN;
}

double jobSeconds(const LessonData& lessonData, Curves /*curves*/, Values id)
{
    const auto prediction = predictSchedule(lessonData, 1, 1);
    if (!prediction || id[0] < 0 || id[0] >= static_cast<double>(prediction->jobs.size()))
        return NAN;
    const schedule::JobTime& job = prediction->jobs[static_cast<std::size_t>(id[0])];
    return job.end - job.start;
}

double textbookTime(const LessonData& lessonData, Curves curves, Values bytes)
{
    return textbookSeconds(lessonData, curves[0]->curve.series, bytes[0], curves[0]->curve.series.ranks);
}

/// The smallest size from which the second curve is always the faster. Unknown unless the first is faster at the start.
double crossoverBytes(const LessonData& /*lessonData*/, Curves curves, Values /*values*/)
{
    double crossover = NAN;
    bool started = false;
    for (const Summary& first : curves[0]->curve.points) {
        const auto second = std::ranges::find(curves[1]->curve.points, first.bytes, &Summary::bytes);
        if (second == curves[1]->curve.points.end() || !first.time || !second->time)
            continue;
        if (!std::exchange(started, true) && *first.time >= *second->time)
            return NAN;
        if (*first.time <= *second->time)
            crossover = NAN;
        else if (std::isnan(crossover))
            crossover = static_cast<double>(first.bytes);
    }
    return crossover;
}

/// A measure of the recorded program. It is unknown where 'mpilens breakdown' gives no load balance either.
template <typename ValueOf>
Measure ofProgram(Amount like, ValueOf /*valueOf*/)
{
    return {0, {}, like, [](const LessonData& lessonData, Curves, Values) -> double {
                return lessonData.program && lessonData.program->loadBalance ? ValueOf()(*lessonData.program) : NAN;
            }};
}

template <double recording::RankTime::* part>
double rankSeconds(const LessonData& lessonData, Curves /*curves*/, Values rank)
{
    if (!lessonData.program || !lessonData.program->loadBalance || rank[0] != std::floor(rank[0]) || rank[0] < 0 ||
        rank[0] >= static_cast<double>(lessonData.program->ranks.size()))
        return NAN;
    return lessonData.program->ranks[static_cast<std::size_t>(rank[0])].*part;
}

void addProgramMeasures(std::map<std::string, Measure, std::less<>>& all)
{
    using recording::Breakdown;
    using recording::RankTime;
    all["run_time"] = ofProgram(aTime, [](const Breakdown& b) { return b.wallSeconds; });
    all["load_balance"] = ofProgram(aShare, [](const Breakdown& b) { return *b.loadBalance; });
    all["communication_efficiency"] =
        ofProgram(aShare, [](const Breakdown& b) { return orUnknown(b.communicationEfficiency); });
    all["mean_computation"] = ofProgram(aTime, [](const Breakdown& b) { return b.mean.compute; });
    all["program_ranks"] = ofProgram(aNumber, [](const Breakdown& b) { return b.recording->size; });
    all["program_crowded"] = ofProgram(aNumber, [](const Breakdown& b) { return b.recording->oversubscribed; });
    all["busiest_rank"] = ofProgram(aNumber, [](const Breakdown& b) {
        return static_cast<double>(std::ranges::max_element(b.ranks, {}, &RankTime::compute) - b.ranks.begin());
    });
    all["idlest_rank"] = ofProgram(aNumber, [](const Breakdown& b) {
        return static_cast<double>(std::ranges::min_element(b.ranks, {}, &RankTime::compute) - b.ranks.begin());
    });
    all["computation"] = {0, {plainUnit}, aTime, rankSeconds<&RankTime::compute>};
    all["waiting"] = {0, {plainUnit}, aTime, rankSeconds<&RankTime::waiting>};
    all["transfer"] = {0, {plainUnit}, aTime, rankSeconds<&RankTime::transfer>};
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
        {"textbook", {1, {sizeUnit}, aTime, textbookTime}},
        {"crossover", {2, {}, aSize, crossoverBytes}},
        {"cache", {1, {plainUnit}, aSize, cacheBytes}},
        {"link", {0, {}, aBandwidth, [](const LessonData& e, Curves, Values) { return e.linkBytesPerSecond; }}},
        {"schedule", {0, {plainUnit, plainUnit}, aTime, scheduleSeconds}},
        {"job", {0, {plainUnit}, aTime, jobSeconds}}};
    addFitMeasures<&MeasuredCurve::piecewise>(all, "");
    addFitMeasures<&MeasuredCurve::weighted>(all, "weighted_");
    addFitMeasures<&MeasuredCurve::ols>(all, "ols_");
    addProgramMeasures(all);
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

bool LessonData::isIncomplete() const
{
    return std::ranges::any_of(
        runs, [](const auto& run) { return !run->launches.empty() && run->ending() != Ending::Complete; });
}

Fit messageTimesOf(const MeasuredCurve& pingpong)
{
    const auto rendezvous = std::ranges::find_if(pingpong.piecewise.breaks, &Break::rendezvous);
    Fit times;
    Bytes from = 0;
    std::optional<double> before;
    for (const Summary& point : pingpong.curve.points) {
        if (!point.time)
            continue;
        if (point.bytes > from) {
            const double start = before.value_or(*point.time);
            const double slope = (*point.time - start) / static_cast<double>(point.bytes - from);
            if (times.ok())
                times.breaks.push_back(
                    {.below = from,
                     .above = from,
                     .rendezvous = rendezvous != pingpong.piecewise.breaks.end() && from >= rendezvous->above});
            times.pieces.push_back({from, point.bytes, 2, {start - slope * static_cast<double>(from)}, {slope}});
        }
        from = point.bytes;
        before = point.time;
    }
    // A line that falls would give negative times beyond the largest size.
    return times.ok() && times.pieces.back().secondsPerByte.value >= 0 ? times : pingpong.piecewise;
}

double textbookSeconds(const LessonData& lessonData, const Series& series, double bytes, int ranks)
{
    for (const Textbook& algorithm : textbookAlgorithms(series.traits))
        if (lessonData.messageTimes && series.setting("algorithm") == algorithm.algorithm)
            return algorithm.timeAt(*lessonData.messageTimes, bytes, ranks);
    return NAN;
}

const std::map<std::string, Measure, std::less<>>& measures()
{
    static const auto all = allMeasures();
    return all;
}

} // namespace mpilens::lessons
