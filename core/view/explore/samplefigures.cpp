#include "core/view/explore/samplefigures.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{

Figure histogramFigure(const Point& point, const Summary& summary, const SeriesStyle& style)
{
    // One slow outlier would squeeze all the rest into a single bar.
    const double low = *summary.minimum;
    const double high = std::max(std::min(*summary.maximum, *summary.p95 + (*summary.p95 - low)), low * 1.01 + 1e-12);
    std::vector<double> counts(std::clamp(static_cast<int>(2 * std::sqrt(summary.samples)), 5, 60));
    const double width = (high - low) / static_cast<double>(counts.size());
    int beyond = 0;
    for (const Sample& sample : point.samples) {
        if (sample.seconds > high)
            ++beyond;
        else
            ++counts[std::min(static_cast<std::size_t>((sample.seconds - low) / width), counts.size() - 1)];
    }
    Trace bars{.style = style};
    for (std::size_t bin = 0; bin < counts.size(); ++bin)
        for (const double edge : {0.0, 1.0})
            bars.band.push_back({low + (static_cast<double>(bin) + edge) * width, {0, counts[bin]}});
    return {.x = {beyond > 0 ? "Time; " + std::to_string(beyond) + " slower, not shown" : "Time", Quantity::Seconds,
                  false, Interval{low - width, high + width}},
            .panels = {{{"Samples"}, 1, {bars}}},
            .guides = {{*summary.median, "median", {-1}, Stroke::Dashed}}};
}

Figure sequenceFigure(const Point& point, const Summary& summary, const Drift& drift, const SeriesStyle& style)
{
    constexpr std::size_t maxPlottedPoints = 2000;
    const std::size_t every = point.samples.size() / maxPlottedPoints + 1;
    Trace trace{.style = style, .markers = true, .owner = 0};
    for (std::size_t index = 0; index < point.samples.size(); index += every)
        trace.points.push_back(
            {static_cast<double>(index + 1), point.samples[index].seconds, !drift.isUsual(point.samples[index])});
    return {.x = {every > 1 ? "Sample, in order; one in " + std::to_string(every) : "Sample, in order"},
            .panels = {{{"Time", Quantity::Seconds, true}, 1, {trace}, {{*summary.median, "", {-1}, Stroke::Dashed}}}}};
}

} // namespace mpilens
