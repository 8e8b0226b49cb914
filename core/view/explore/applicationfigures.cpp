#include "core/view/explore/applicationfigures.h"

#include "core/base/error.h"
#include "core/plan/catalogue.h"

namespace mpilens
{

Figure boxFigure(std::span<const KernelResult> kernels, const Entry& entry)
{
    constexpr double halfWidth = 0.28;
    Figure figure{.x = {"Kernel", Quantity::Count, false, Interval{-0.5, static_cast<double>(kernels.size()) - 0.5}}};
    Panel panel{{"Time", Quantity::Seconds}};
    for (const auto& [curve, name, point] : kernels) {
        const auto x = static_cast<double>(figure.x.names.size());
        const SeriesStyle& style = entry.series[curve].style;
        figure.x.names.push_back(name.substr(0, name.find(',')));
        if (point.p25 && point.p75)
            panel.traces.push_back(
                {.style = style,
                 .band = {{x - halfWidth, {*point.p25, *point.p75}}, {x + halfWidth, {*point.p25, *point.p75}}}});
        if (point.minimum && point.maximum)
            panel.traces.push_back(
                {.style = style, .points = {{x, *point.minimum}, {x, *point.maximum}}, .stroke = Stroke::Thin});
        panel.traces.push_back({.style = style,
                                .points = {{x - halfWidth, *point.time}, {x + halfWidth, *point.time}},
                                .stroke = Stroke::Solid});
    }
    if (!kernels.empty())
        figure.panels.push_back(std::move(panel));
    return figure;
}

Figure ioFigure(std::span<const IoSummary> summaries, const Entry& entry)
{
    if (summaries.empty())
        return {.note = "This source does not say which lattice size and pass its rates belong to."};
    Panel panel{{"Mean rate", Quantity::Bandwidth}};
    Interval edges{1e9, 0};
    Interval rates{1e99, 0};
    for (const IoSummary& summary : summaries) {
        Trace trace{.style = entry.series[summary.series].style,
                    .stroke = Stroke::Thin,
                    .markers = true,
                    .label = summary.name,
                    .owner = static_cast<int>(summary.series)};
        for (const auto& [edge, rate] : summary.byEdge) {
            const auto x = static_cast<double>(edge);
            edges = {std::min(edges.low, x - 1), std::max(edges.high, x + 1)};
            rates = {std::min(rates.low, rate.mean), std::max(rates.high, rate.mean)};
            trace.points.push_back({x, rate.mean});
            if (rate.deviation)
                trace.band.push_back({x, {std::max(rate.mean - *rate.deviation, 0.0), rate.mean + *rate.deviation}});
        }
        panel.traces.push_back(std::move(trace));
    }
    panel.y.logarithmic = rates.high > 20 * rates.low;
    return {.x = {"L; bands are one standard deviation", Quantity::Count, false, edges}, .panels = {panel}};
}

std::optional<TensorPlan> planBehind(const PlottedSeries& shown)
{
    const auto& launches = shown.analysed->run.launches;
    const std::string& benchmark = shown.curve().series.benchmark;
    const auto launch = std::ranges::find(launches, benchmark, &Launch::benchmark);
    try {
        if (launch != launches.end())
            return tensorPlanOf(checked(engineOptions(benchmarkNamed(benchmark)), launch->options),
                                shown.curve().series.ranks);
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the picture is left out
    }
    return std::nullopt;
}

} // namespace mpilens
