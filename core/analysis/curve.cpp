#include "core/analysis/curve.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace mpilens
{
namespace
{

/// A size that was hardly measured in the usual state keeps all its samples.
constexpr std::size_t leastUsualSamples = 3;

void summariseSamples(const Point& point, const std::vector<bool>& usual, Summary& summary)
{
    std::vector<double> all;
    std::vector<double> kept;
    std::map<int, std::vector<double>> byLaunch;
    for (std::size_t i = 0; i < point.samples.size(); ++i) {
        const Sample& sample = point.samples[i];
        all.push_back(sample.seconds);
        byLaunch[sample.launch].push_back(sample.seconds);
        if (usual[i])
            kept.push_back(sample.seconds);
    }
    std::ranges::sort(all);
    if (kept.size() == all.size())
        kept = all;
    else
        std::ranges::sort(kept);
    summary.median = quantile(kept, 0.5);
    summary.interval = medianInterval(kept);
    summary.minimum = all.front();
    summary.mean = mean(all);
    summary.maximum = all.back();
    summary.p5 = quantile(all, 0.05);
    summary.p25 = quantile(all, 0.25);
    summary.p75 = quantile(all, 0.75);
    summary.p95 = quantile(all, 0.95);
    summary.p99 = quantile(all, 0.99);
    for (auto& [launch, seconds] : byLaunch)
        summary.launchMedians[launch] = median(std::move(seconds));
}

std::optional<double> bandwidthAt(const Series& series, Bytes bytes, std::optional<double> seconds)
{
    if (!series.sized || series.transfers <= 0 || !seconds || *seconds <= 0)
        return std::nullopt;
    return series.transfers * static_cast<double>(bytes) / *seconds;
}

Summary summarisePoint(const Series& series, const Point& point, const Drift& drift)
{
    Summary summary{.bytes = point.bytes,
                    .samples = static_cast<int>(point.samples.size()),
                    .minimum = point.printed.minimum,
                    .mean = point.printed.mean,
                    .maximum = point.printed.maximum,
                    .notes = point.notes};
    std::vector<bool> usual;
    usual.reserve(point.samples.size());
    for (const Sample& sample : point.samples)
        usual.push_back(drift.isUsual(sample));
    if (std::cmp_less(std::count(usual.begin(), usual.end(), true), leastUsualSamples))
        usual.assign(usual.size(), true);
    if (!point.samples.empty())
        summariseSamples(point, usual, summary);
    summary.time = point.printed.time ? point.printed.time : summary.median;
    summary.bandwidth =
        point.printed.bandwidth ? point.printed.bandwidth : bandwidthAt(series, point.bytes, summary.time);

    for (const auto& [name, values] : point.columns) {
        std::vector<double> kept;
        for (std::size_t i = 0; i < values.size(); ++i)
            if (values.size() != usual.size() || usual[i])
                kept.push_back(values[i]);
        if (!kept.empty())
            summary.columns[name] = median(std::move(kept));
    }
    return summary;
}

int firstLaunch(const Series& series)
{
    int first = std::numeric_limits<int>::max();
    for (const Point& point : series.points)
        if (!point.samples.empty())
            first = std::min(first, point.samples.front().launch);
    return first;
}

} // namespace

const std::vector<std::string>& statisticNames()
{
    static const std::vector<std::string> names = {"median", "min", "mean"};
    return names;
}

Statistic statisticNamed(std::string_view name)
{
    return static_cast<Statistic>(std::ranges::find(statisticNames(), name) - statisticNames().begin());
}

std::optional<double> Summary::timeBy(Statistic statistic) const
{
    if (statistic == Statistic::Minimum && minimum)
        return minimum;
    return statistic == Statistic::Mean && mean ? mean : time;
}

std::optional<double> Curve::bandwidthBy(const Summary& point, Statistic statistic) const
{
    const auto seconds = point.timeBy(statistic);
    return seconds == point.time ? point.bandwidth : bandwidthAt(series, point.bytes, seconds);
}

std::optional<double> Curve::rateBy(const Summary& point, Statistic statistic) const
{
    if (const auto seconds = point.timeBy(statistic))
        return bandwidthAt(series, 1, seconds);
    if (!point.bandwidth || point.bytes == 0 || series.transfers <= 0)
        return std::nullopt;
    return *point.bandwidth / static_cast<double>(point.bytes);
}

std::vector<Curve> summarise(const Run& run)
{
    std::map<int, std::vector<const Series*>> byLaunch;
    for (const Series& series : run.series)
        byLaunch[firstLaunch(series)].push_back(&series);

    auto witnesses = byLaunch;
    for (const Series& series : run.unselected)
        witnesses[firstLaunch(series)].push_back(&series);

    std::vector<Curve> curves(run.series.size());
    for (const auto& [launch, interleaved] : byLaunch) {
        const Drift drift = findDrift(witnesses.at(launch));
        for (const Series* series : interleaved) {
            Curve& curve = curves[series - run.series.data()];
            curve.series = *series;
            curve.series.points = {};
            curve.drift = drift;
            for (const Point& point : series->points)
                curve.points.push_back(summarisePoint(*series, point, drift));
        }
    }
    return curves;
}

} // namespace mpilens
