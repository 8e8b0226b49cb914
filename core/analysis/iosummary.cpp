#include "core/analysis/iosummary.h"

namespace mpilens
{
namespace
{

RateSummary summaryOfRates(const std::vector<double>& rates)
{
    return {mean(rates), rates.size() > 1 ? std::optional(standardDeviation(rates)) : std::nullopt};
}

/// A rate that another tool printed has more digits than the time beside it.
std::vector<double> ratesOf(const Point& point)
{
    if (point.columns.contains(repeatBandwidth))
        return point.columns.at(repeatBandwidth);
    if (point.samples.empty() && point.reported.bandwidth)
        return {*point.reported.bandwidth};
    const auto bytes = static_cast<double>(point.bytes);
    return transformed(point.samples, [&](const Sample& sample) { return bytes / std::max(sample.seconds, 1e-12); });
}

IoSummary summaryOfSeries(const Series& series)
{
    IoSummary summary{.name = shortName(series)};
    std::map<std::pair<int, double>, std::vector<double>> largeByPass;
    std::size_t largeEdges = 0;
    for (const Point& point : series.points) {
        const auto rates = ratesOf(point);
        if (rates.empty() || !point.columns.contains("L") || !point.columns.contains("pass") ||
            point.columns.at("L").empty())
            continue;
        const auto edge = static_cast<int>(std::clamp(point.columns.at("L").front(), 0.0, 1e6));
        summary.byEdge[edge] = summaryOfRates(rates);
        const auto& passes = point.columns.at("pass");
        largeEdges += edge >= largeEdge ? 1 : 0;
        for (std::size_t i = 0; i < std::min(rates.size(), passes.size()) && edge >= largeEdge; ++i)
            largeByPass[{i < point.samples.size() ? point.samples[i].launch : 0, passes[i]}].push_back(rates[i]);
    }
    // A pass that was cut short would average over other sizes than the rest.
    std::vector<double> averages;
    for (const auto& [pass, rates] : largeByPass)
        if (rates.size() == largeEdges)
            averages.push_back(mean(rates));
    if (!averages.empty())
        summary.large = summaryOfRates(averages);
    return summary;
}

} // namespace

std::optional<double> RateSummary::robustness() const
{
    return deviation && mean > 0 ? std::optional(1 - *deviation / mean) : std::nullopt;
}

std::vector<IoSummary> summariseIo(const Run& run)
{
    std::vector<IoSummary> summaries;
    for (std::size_t index = 0; index < run.series.size(); ++index) {
        if (run.series[index].traits.pattern != Pattern::FileIo)
            continue;
        IoSummary summary = summaryOfSeries(run.series[index]);
        summary.series = index;
        if (!summary.byEdge.empty())
            summaries.push_back(std::move(summary));
    }
    return summaries;
}

} // namespace mpilens
