#include "core/view/trend/trendfigure.h"

#include "core/analysis/fit.h"
#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/view/figure/scale.h"
#include "core/view/trend/trendtext.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace mpilens
{
namespace
{

/// Okabe and Ito's vermilion and blue, which can be told apart with any colour vision.
constexpr std::string_view slowerColour = "d55e00";
constexpr std::string_view fasterColour = "0072b2";

double placeOfNight(const SeriesTrend& trend, std::size_t night)
{
    return static_cast<double>(trend.spacing == Spacing::UndatedRuns ? static_cast<std::time_t>(night + 1)
                                                                     : trend.nights[night].date);
}

double usualDistance(const SeriesTrend& trend)
{
    return trend.spacing == Spacing::UndatedRuns ? 1 : std::max(trend.usualGap, 1.0);
}

/// A line across missing nights would look like a slope.
void breakLinesAtGaps(Panel& panel, const SeriesTrend& trend)
{
    std::vector<double> resumptions;
    for (std::size_t night = 1; night < trend.nights.size(); ++night)
        if (trend.followsGap(night))
            resumptions.push_back(placeOfNight(trend, night));
    constexpr std::size_t mostGaps = 6;
    if (resumptions.empty() || resumptions.size() > mostGaps)
        return;
    resumptions.push_back(HUGE_VAL);
    for (Trace& whole : std::exchange(panel.traces, {})) {
        const auto points = std::exchange(whole.points, {});
        auto begin = points.begin();
        for (const double x : resumptions) {
            const auto end = std::ranges::lower_bound(points, x, {}, &DataPoint::x);
            panel.traces.emplace_back(whole).points.assign(std::exchange(begin, end), end);
        }
    }
}

/// Nights that are drawn as one, with their median times.
struct NightColumn {
    Interval x;
    std::string name;
    std::vector<double> seconds;

    double middle() const { return (x.low + x.high) / 2; }
};

std::vector<NightColumn> nightColumns(const SeriesTrend& trend)
{
    constexpr std::size_t mostColumns = 240;
    const std::size_t count = trend.nights.size();
    const double usualGap = usualDistance(trend);
    const std::size_t step = (count + mostColumns - 1) / mostColumns;
    std::vector<NightColumn> columns;
    for (std::size_t first = 0; first < count; first += step) {
        const std::size_t last = std::min(first + step, count) - 1;
        NightColumn column{{placeOfNight(trend, first) - usualGap / 2, placeOfNight(trend, last) + usualGap / 2},
                           nameOfNight(trend, first) + (last > first ? " to " + nameOfNight(trend, last) : "")};
        for (std::size_t size = 0; size < trend.sizes.size(); ++size) {
            std::vector<double> times;
            for (std::size_t night = first; night <= last; ++night)
                if (!std::isnan(trend.seconds[night][size]))
                    times.push_back(trend.seconds[night][size]);
            column.seconds.push_back(times.empty() ? NAN : median(times));
        }
        columns.push_back(std::move(column));
    }
    return columns;
}

/// The size's level before the first change. A size that came later is held against its own first time.
double usualSeconds(const SeriesTrend& trend, std::size_t size)
{
    if (!std::isnan(trend.found.firstSeconds[size]))
        return trend.found.firstSeconds[size];
    return (*std::ranges::find_if(trend.seconds, [&](const auto& night) { return !std::isnan(night[size]); }))[size];
}

double sizePlace(Bytes bytes)
{
    return bytes > 0 ? std::log2(static_cast<double>(bytes)) : -1;
}

std::set<std::size_t> sizesToDraw(const SeriesTrend& trend, std::span<const Bytes> wanted)
{
    const auto nearest = [&](Bytes bytes) -> std::size_t {
        return std::ranges::min_element(trend.sizes, {},
                                        [&](Bytes one) { return std::abs(sizePlace(one) - sizePlace(bytes)); }) -
               trend.sizes.begin();
    };
    std::set<std::size_t> chosen;
    for (const Bytes bytes :
         wanted.empty() ? std::vector<Bytes>{8, 4 * kibibyte, mebibyte} : std::vector(wanted.begin(), wanted.end()))
        chosen.insert(nearest(bytes));
    if (wanted.empty() && !trend.found.changes.empty())
        if (const LevelShift& shift = trend.found.changes.back().shift;
            chosen.lower_bound(shift.fromSize) == chosen.upper_bound(shift.toSize))
            chosen.insert(shift.worstSize);
    return chosen;
}

void addSizePanel(Figure& figure, const SeriesTrend& trend, std::span<const Bytes> wanted)
{
    // The first two colours are those of the map.
    constexpr int firstStyle = 2;
    const bool single = trend.sizes.size() == 1;
    Panel& panel = figure.panels.emplace_back(Panel{{"Time", Quantity::Seconds}});
    if (!single)
        panel = {{"Time ratio", Quantity::Ratio, true}, 1.3, {}, {{1}}};
    for (const std::size_t size : sizesToDraw(trend, wanted)) {
        const int index = static_cast<int>(panel.traces.size());
        const double usual = usualSeconds(trend, size);
        Trace& trace = panel.traces.emplace_back(
            Trace{.style = {firstStyle + index}, .stroke = Stroke::Thin, .markers = true, .owner = index});
        trace.label = trend.series.hasSizes() ? formatBytes(trend.sizes[size]) : "";
        for (std::size_t night = 0; night < trend.nights.size(); ++night)
            if (const double seconds = trend.seconds[night][size]; !std::isnan(seconds))
                trace.points.push_back(
                    {placeOfNight(trend, night), seconds / (single ? 1 : usual),
                     std::ranges::binary_search(trend.found.outliers, night, {}, &OutlyingNight::night)});
        if (!single)
            figure.legend.push_back({fmt::format("{} (1× = {})", trace.label, formatSeconds(usual)), trace.style});
    }
}

/// Changes are labelled along the top of the panel, so the curves must stay below that.
void leaveRoomForLabels(Panel& panel)
{
    std::vector<double> values;
    for (const Trace& trace : panel.traces)
        for (const DataPoint& point : trace.points)
            values.push_back(point.y);
    panel.y.to = Scale(panel.y, values).valueAt(1.15);
}

void addFitPanels(Figure& figure, const SeriesTrend& trend, std::span<const NightColumn> columns)
{
    const int owner = static_cast<int>(figure.panels.front().traces.size());
    Trace latency{.style = {-1}, .stroke = Stroke::Thin, .markers = true, .label = "fitted", .owner = owner};
    Trace bandwidth = latency;
    Curve curve{trend.series};
    curve.series.steps.clear();
    for (const NightColumn& column : columns) {
        throwIfCancelled();
        curve.points.clear();
        for (std::size_t size = 0; size < trend.sizes.size(); ++size)
            if (!std::isnan(column.seconds[size]))
                curve.points.push_back({.bytes = trend.sizes[size], .time = column.seconds[size]});
        const Fit fit = fitCurve(curve);
        if (fit.hasLatency())
            latency.points.push_back({column.middle(), fit.latency.value});
        if (fit.peakBandwidth)
            bandwidth.points.push_back({column.middle(), fit.peakBandwidth->value});
    }
    const auto add = [&](const char* title, Quantity quantity, const Trace& trace) {
        if (trace.points.empty())
            return;
        // From zero, a change of a tenth would hardly show.
        const auto [least, most] = std::ranges::minmax(trace.points, {}, &DataPoint::y);
        const double margin = std::max((most.y - least.y) / 8, least.y / 25);
        figure.panels.push_back(
            {{title, quantity, false, Interval{std::max(least.y - margin, 0.0), most.y + margin}}, 0.9, {trace}});
    };
    add("Latency", Quantity::Seconds, latency);
    add("Bandwidth", Quantity::Bandwidth, bandwidth);
}

/// Neighbours that overlap share the overlap, which would otherwise be drawn darker, as if it were slower.
std::vector<NightColumn> withoutOverlaps(std::vector<NightColumn> columns)
{
    for (std::size_t i = 1; i < columns.size(); ++i)
        if (columns[i - 1].x.high > columns[i].x.low)
            columns[i - 1].x.high = columns[i].x.low = std::midpoint(columns[i - 1].x.high, columns[i].x.low);
    return columns;
}

void addMapPanel(Figure& figure, const SeriesTrend& trend, std::span<const NightColumn> columns)
{
    double full = std::log(1.2);
    for (const LastingChange& change : trend.found.changes)
        full = std::max(full, std::abs(std::log(change.shift.ratio)));
    const auto edgeBelow = [&](std::size_t size) {
        const auto placeOf = [&](std::size_t index) { return sizePlace(trend.sizes[index]); };
        const std::size_t upper = std::clamp<std::size_t>(size, 1, trend.sizes.size() - 1);
        const double place =
            std::lerp(placeOf(upper - 1), placeOf(upper), 0.5 + static_cast<double>(size) - static_cast<double>(upper));
        return place < 0 ? place + 1 : std::exp2(place);
    };
    Panel& panel = figure.panels.emplace_back(
        Panel{{"Size", Quantity::Size, true, Interval{edgeBelow(0), edgeBelow(trend.sizes.size())}}, 1.3});
    for (std::size_t size = 0; size < trend.sizes.size(); ++size) {
        const double usual = usualSeconds(trend, size);
        for (const NightColumn& column : columns) {
            const double ratio = column.seconds[size] / usual;
            if (std::isnan(ratio))
                continue;
            const auto opacity = std::lround(255 * std::min(std::abs(std::log(ratio)) / full, 1.0));
            panel.boxes.push_back(
                {column.x,
                 {edgeBelow(size), edgeBelow(size + 1)},
                 {.colour = fmt::format("#{:02x}{}", opacity, ratio > 1 ? slowerColour : fasterColour)},
                 fmt::format("{}\n{}: {}, {}", column.name, formatBytes(trend.sizes[size]),
                             formatSeconds(column.seconds[size]), describeRatio(ratio))});
        }
    }
    constexpr int square = 1;
    figure.legend.push_back({describeRatio(std::exp(full)) + " or more", {square, fmt::format("#{}", slowerColour)}});
    figure.legend.push_back({describeRatio(std::exp(-full)) + " or more", {square, fmt::format("#{}", fasterColour)}});
}

} // namespace

Figure trendFigure(const SeriesTrend& trend, std::span<const Bytes> sizes)
{
    const auto columns = nightColumns(trend);
    Figure figure{.title = trend.name,
                  .x = trend.spacing == Spacing::UndatedRuns ? Axis{"Run, in the order of the names", Quantity::Count}
                                                             : Axis{"", Quantity::Date}};
    figure.x.range = {columns.front().x.low, columns.back().x.high};
    addSizePanel(figure, trend, sizes);
    if (!trend.found.changes.empty())
        leaveRoomForLabels(figure.panels.front());
    if (trend.sizes.size() > 1) {
        addFitPanels(figure, trend, columns);
        addMapPanel(figure, trend, withoutOverlaps(columns));
        figure.note = fmt::format("Ratios are to the level {}. Latency and peak bandwidth are fitted.{}",
                                  trend.found.changes.empty() ? "of all runs" : "before the first change",
                                  trend.found.outliers.empty() ? "" : " Hollow markers are outliers.");
    }
    for (Panel& panel : figure.panels)
        breakLinesAtGaps(panel, trend);
    for (const LastingChange& change : trend.found.changes) {
        const std::size_t night = change.step.night;
        figure.guides.push_back({std::max(std::midpoint(placeOfNight(trend, night - 1), placeOfNight(trend, night)),
                                          placeOfNight(trend, night) - usualDistance(trend) / 2),
                                 fmt::format("{}: {}", change.step.gradual ? "gradually" : nameOfNight(trend, night),
                                             describeRatio(change.shift.ratio)),
                                 {change.shift.ratio > 1 ? 1 : 0},
                                 change.step.gradual ? Stroke::Dotted : Stroke::Dashed});
    }
    return figure;
}

std::vector<Bytes> trendSizesFrom(const std::string& text)
{
    return transformed(split(text, ','), [](const std::string& word) {
        const auto bytes = parseBytes(word);
        if (!bytes)
            throw InputError("'{}' is not a size. Give a list such as 8,4KiB,1MiB.", word);
        return *bytes;
    });
}

std::size_t nightAt(const SeriesTrend& trend, double x)
{
    std::size_t nearest = 0;
    for (std::size_t night = 1; night < trend.nights.size(); ++night)
        if (std::abs(placeOfNight(trend, night) - x) < std::abs(placeOfNight(trend, nearest) - x))
            nearest = night;
    return nearest;
}

} // namespace mpilens
