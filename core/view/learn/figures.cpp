#include "core/view/learn/figures.h"

#include "core/view/explore/curvefigure.h"
#include "core/view/explore/samplefigures.h"
#include "core/view/recording/sections.h"
#include "core/view/schedule/figures.h"

#include <algorithm>

namespace mpilens::learn
{
namespace
{

using lessons::Lesson;
using lessons::LessonData;
using lessons::Plot;

const std::string notMeasured = "The runs hold no data for this plot.";

ViewOptions viewFor(const Plot& plot, const LessonData& lessonData)
{
    ViewOptions view;
    view.models = plot.models;
    view.time = plot.show.contains("time");
    view.bandwidth = plot.show.contains("bandwidth");
    view.rate = plot.show.contains("rate");
    view.residuals = plot.show.contains("residuals");
    view.caches = plot.show.contains("caches");
    view.logSize = !plot.show.contains("linear");
    view.logTime = view.logSize;
    if (plot.show.contains("link") && std::isfinite(lessonData.linkBytesPerSecond))
        view.linkBytesPerSecond = lessonData.linkBytesPerSecond;
    if (plot.kind == Plot::Kind::Ranks)
        view.againstRanksAt = {plot.bytes};
    return view;
}

/// Each in the colour of the curve that it is the cost of.
void addTextbookTraces(Figure& figure, const Presentation& presentation, const Plot& plot, const LessonData& lessonData)
{
    if (!lessonData.messageTimes || figure.panels.empty() || figure.panels.front().y.quantity != Quantity::Seconds)
        return;
    for (const PlottedSeries& shown : presentation.shown) {
        const Series& series = shown.curve().series;
        if (&shown != &presentation.shown.back() && (&shown + 1)->style == shown.style)
            continue;
        Trace trace{.style = shown.style, .stroke = Stroke::Dashed};
        for (int ranks = 2; ranks <= series.ranks && plot.kind == Plot::Kind::Ranks; ++ranks)
            trace.points.push_back(
                {static_cast<double>(ranks),
                 lessons::textbookSeconds(lessonData, series, static_cast<double>(plot.bytes), ranks)});
        for (const Summary& point : shown.curve().points)
            if (const auto bytes = static_cast<double>(point.bytes); plot.kind == Plot::Kind::Sizes)
                trace.points.push_back({bytes, lessons::textbookSeconds(lessonData, series, bytes, series.ranks)});
        if (!trace.points.empty() && std::isfinite(trace.points.front().y))
            figure.panels.front().traces.push_back(std::move(trace));
    }
    figure.legend.push_back({"textbook model", {-1}, Stroke::Dashed});
}

/// Explore tells models apart by their strokes alone, which is too little at the back of a lecture hall.
void colourModels(Figure& figure)
{
    const auto styleOf = [](Stroke stroke) {
        if (stroke == Stroke::Solid)
            return SeriesStyle{1};
        return SeriesStyle{stroke == Stroke::Dashed ? 2 : 3};
    };
    for (Panel& panel : figure.panels)
        for (Trace& trace : panel.traces)
            if (trace.isModel)
                trace.style = styleOf(trace.stroke);
    for (LegendEntry& entry : figure.legend)
        if (entry.stroke != Stroke::None)
            entry.style = styleOf(entry.stroke);
}

Figure curvesFigure(const Lesson& lesson, const Plot& plot, const LessonData& lessonData)
{
    Presentation presentation;
    presentation.workspace.view = viewFor(plot, lessonData);
    SeriesStyle style;
    for (const std::string& name : plot.curves) {
        if (!lessonData.curvesByName.contains(name))
            continue;
        const lessons::MeasuredCurve& subject = lessonData.curvesByName.at(name);
        const auto analysed = analyseRun(*subject.run);
        for (const lessons::SeriesIndex& place :
             std::span(subject.matches).last(plot.kind == Plot::Kind::Ranks ? subject.matches.size() : 1)) {
            PlottedSeries& shown = presentation.shown.emplace_back();
            shown.key = {static_cast<int>(place.run), place.series};
            shown.label = std::ranges::find(lesson.curves, name, &lessons::CurveName::name)->label;
            shown.style = style;
            shown.analysed = analysed;
            for (const Model model : plot.models.empty() ? std::vector{Model::Piecewise} : plot.models)
                shown.fits.push_back(fitCurve(shown.curve(), {model}));
        }
        ++style.index;
    }
    if (presentation.shown.empty())
        return {.note = notMeasured};
    presentation.current = presentation.shown.front();
    presentation.workspace.current = presentation.current->key;
    Figure figure = figureOf(presentation);
    if (figure.panels.empty())
        return {.note = notMeasured};
    for (Guide& guide : figure.guides)
        guide.draggable = false;
    if (plot.models.size() == 1 && presentation.shown.size() == 1)
        figure.legend.push_back(
            {plot.models[0] == Model::Piecewise ? "fitted pieces" : "fitted line", {}, Stroke::Solid});
    if (!plot.models.empty() && presentation.shown.size() == 1)
        colourModels(figure);
    // A few percent of overlap must not fill the panel.
    for (Panel& panel : figure.panels)
        if (panel.y.quantity == Quantity::Share && !panel.y.range)
            panel.y.range = {-0.03, 1.03};
    if (plot.show.contains("textbook"))
        addTextbookTraces(figure, presentation, plot, lessonData);
    return figure;
}

Figure samplesFigure(const Plot& plot, const LessonData& lessonData)
{
    if (!lessonData.curvesByName.contains(plot.curves.front()))
        return {.note = notMeasured};
    const lessons::MeasuredCurve& subject = lessonData.curvesByName.at(plot.curves.front());
    const auto& points = subject.run->series[subject.matches.back().series].points;
    const auto point = std::ranges::find(points, plot.bytes, &Point::bytes);
    const auto summary = std::ranges::find(subject.curve.points, plot.bytes, &Summary::bytes);
    if (point == points.end() || summary == subject.curve.points.end() || !summary->median)
        return {.note = notMeasured};
    if (plot.kind == Plot::Kind::Histogram)
        return histogramFigure(*point, *summary, {});
    Figure figure = sequenceFigure(*point, *summary, subject.curve.drift, {});
    const bool numbered = figure.panels.front().traces.front().points.size() == point->samples.size();
    for (std::size_t index = 1; index < point->samples.size() && numbered; ++index)
        if (const int launch = point->samples[index].launch; launch != point->samples[index - 1].launch)
            figure.guides.push_back({static_cast<double>(index) + 0.5, "launch " + std::to_string(launch + 1)});
    figure.legend.push_back({"median", {-1}, Stroke::Dashed});
    if (!subject.curve.drift.setAside.empty())
        figure.note = "The median leaves out the hollow samples, taken in another state of the machine.";
    return figure;
}

Figure scheduleFigure(const LessonData& lessonData)
{
    if (!lessonData.profile)
        return {.note = notMeasured};
    const schedule::TimedSchedule timed{
        lessonData.schedule,
        {std::make_shared<const schedule::Prediction>(schedule::predict(*lessonData.schedule, *lessonData.profile))}};
    return schedule::timelineFigure(timed, schedule::selectJobs(*lessonData.schedule));
}

Figure programFigure(const Plot& plot, const LessonData& lessonData)
{
    if (!lessonData.program)
        return {.note = "This plot needs the recording of a program."};
    return recording::figureOf({.breakdowns = {*lessonData.program}},
                               enumNamed<recording::View>(recording::viewNames, plot.view));
}

} // namespace

Figure lessonFigure(const Lesson& lesson, const Plot& plot, const LessonData& lessonData)
{
    switch (plot.kind) {
    case Plot::Kind::Sizes:
    case Plot::Kind::Ranks:
        return curvesFigure(lesson, plot, lessonData);
    case Plot::Kind::Samples:
    case Plot::Kind::Histogram:
        return samplesFigure(plot, lessonData);
    case Plot::Kind::Timeline:
        return scheduleFigure(lessonData);
    case Plot::Kind::Program:
        return programFigure(plot, lessonData);
    default:
        return {};
    }
}

Figure manualModelFigure(const lessons::ManualModel& guess, const Curve& curve)
{
    const auto residuals = lessons::residualsOf(guess, curve);
    if (residuals.empty())
        return {.note = notMeasured};
    Trace times{.markers = true, .label = "measured", .owner = 0};
    Trace bandwidths = times;
    Trace errors = times;
    for (const Residual& residual : residuals) {
        const auto bytes = static_cast<double>(residual.bytes);
        times.points.push_back({bytes, residual.seconds});
        bandwidths.points.push_back({bytes, bytes / residual.seconds});
        errors.points.push_back({bytes, residual.relative});
    }
    Trace modelTimes{.style = {1}, .stroke = Stroke::Solid, .isModel = true};
    Trace modelBandwidths = modelTimes;
    const double last = times.points.back().x;
    for (double bytes = times.points.front().x; modelTimes.points.empty() || modelTimes.points.back().x < last;) {
        modelTimes.points.push_back({bytes, guess.timeAt(bytes)});
        modelBandwidths.points.push_back({bytes, bytes / guess.timeAt(bytes)});
        bytes = std::min(bytes * 1.2 + 0.25, last);
    }
    return {.x = {"Message size", Quantity::Size, true},
            .panels = {{{"Time", Quantity::Seconds, true}, 1, {times, modelTimes}},
                       {{"Bandwidth", Quantity::Bandwidth}, 0.7, {bandwidths, modelBandwidths}},
                       {{"Residual", Quantity::Share}, 0.45, {errors}, {{0, "", {-1}, Stroke::Thin}}}},
            .legend = {{"measured", {0}}, {"model: time = latency + size / bandwidth", {1}, Stroke::Solid}}};
}

} // namespace mpilens::learn
