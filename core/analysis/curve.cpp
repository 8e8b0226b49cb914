#include "core/analysis/curve.h"

#include "core/base/cancellation.h"
#include "core/result/validation.h"

#ifndef MPILENS_WITHOUT_BOOST
#include <boost/sort/pdqsort/pdqsort.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{
namespace
{

/// A size that was hardly measured in a launch's usual state keeps all its samples of that launch.
constexpr std::size_t leastUsualSamples = 3;

Interval hull(const Interval& one, const Interval& other)
{
    return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

/// Where the median of many more launches would lie. Samples of one launch say nothing of that.
Interval intervalAcrossLaunches(std::vector<double> medians)
{
    std::ranges::sort(medians);
    if (const auto interval = medianInterval(medians))
        return *interval;
    // Fewer than six have no distribution-free interval, and their range alone covers too little.
    const Interval range{medians.front(), medians.back()};
    if (range.low <= 0)
        return range;
    for (double& seconds : medians)
        seconds = std::log(seconds);
    const double reach =
        studentT95(static_cast<int>(medians.size()) - 1) * standardDeviation(medians) / std::sqrt(medians.size());
    return hull(range, {std::exp(mean(medians) - reach), std::min(std::exp(mean(medians) + reach), maxSeconds)});
}

void summariseSamples(const Point& point, const std::vector<bool>& usual, Summary& summary)
{
    struct Flagged {
        double seconds;
        int launch;
        bool usual;
    };
    std::vector<Flagged> sorted;
    sorted.reserve(usual.size());
    for (std::size_t i = 0; i < usual.size(); ++i)
        sorted.push_back({point.samples[i].seconds, point.samples[i].launch, usual[i]});
#ifdef MPILENS_WITHOUT_BOOST
    std::ranges::sort(sorted, {}, &Flagged::seconds);
#else
    boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                    [](const Flagged& a, const Flagged& b) { return a.seconds < b.seconds; });
#endif
    // Taken in this order, each of these lists is sorted too.
    std::vector<double> all;
    all.reserve(sorted.size());
    std::map<int, std::vector<double>> byLaunch;
    std::map<int, std::vector<double>> keptByLaunch;
    for (const Flagged& sample : sorted) {
        all.push_back(sample.seconds);
        byLaunch[sample.launch].push_back(sample.seconds);
        if (sample.usual)
            keptByLaunch[sample.launch].push_back(sample.seconds);
    }
    // The samples of the usual state were chosen for being alike, so their own interval would be too narrow.
    summary.interval = medianInterval(all);
    std::vector<double> medians;
    std::vector<double> widths;
    for (const auto& [launch, kept] : keptByLaunch) {
        medians.push_back(quantile(kept, 0.5));
        if (const auto interval = kept.size() == all.size() ? summary.interval : medianInterval(kept);
            interval && medians.back() > 0)
            widths.push_back((interval->high - interval->low) / medians.back());
    }
    summary.median = median(medians);
    if (!widths.empty())
        summary.noiseWidth = median(std::move(widths));

    const auto& kept = keptByLaunch.begin()->second;
    if (medians.size() > 1) {
        const Interval across = intervalAcrossLaunches(medians);
        summary.interval = hull(across, summary.interval.value_or(across));
    } else if (summary.interval && kept.size() < all.size()) {
        summary.interval = hull(*summary.interval, medianInterval(kept).value_or(Interval{kept.front(), kept.back()}));
    }
    summary.minimum = all.front();
    summary.mean = mean(all);
    summary.maximum = all.back();
    summary.p5 = quantile(all, 0.05);
    summary.p25 = quantile(all, 0.25);
    summary.p75 = quantile(all, 0.75);
    summary.p95 = quantile(all, 0.95);
    summary.p99 = quantile(all, 0.99);
    for (const auto& [launch, seconds] : byLaunch)
        summary.launchMedians[launch] = std::midpoint(seconds[(seconds.size() - 1) / 2], seconds[seconds.size() / 2]);
}

std::optional<double> bandwidthAt(const Series& series, Bytes bytes, std::optional<double> seconds)
{
    if (!series.hasSizes() || series.transfers <= 0 || !seconds || *seconds <= 0)
        return std::nullopt;
    return series.transfers * static_cast<double>(bytes) / *seconds;
}

Summary summarisePoint(const Series& series, const Point& point, const Drift& drift)
{
    Summary summary{.bytes = point.bytes,
                    .samples = static_cast<int>(point.samples.size()),
                    .minimum = point.reported.minimum,
                    .mean = point.reported.mean,
                    .maximum = point.reported.maximum,
                    .notes = point.notes};
    std::vector<bool> usual;
    usual.reserve(point.samples.size());
    std::map<int, std::size_t> usualByLaunch;
    for (const Sample& sample : point.samples) {
        usual.push_back(drift.isUsual(sample));
        usualByLaunch[sample.launch] += usual.back() ? 1 : 0;
    }
    for (std::size_t i = 0; i < usual.size(); ++i)
        usual[i] = usual[i] || usualByLaunch[point.samples[i].launch] < leastUsualSamples;
    if (!point.samples.empty())
        summariseSamples(point, usual, summary);
    summary.time = point.reported.time ? point.reported.time : summary.median;
    summary.bandwidth =
        point.reported.bandwidth ? point.reported.bandwidth : bandwidthAt(series, point.bytes, summary.time);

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

Curve curveOfSeries(const Series& series, const Drift& drift)
{
    throwIfCancelled();
    const auto summaryOf = [&](const Point& point) { return summarisePoint(series, point, drift); };
    return {identityOf(series), transformed(series.points, summaryOf), drift};
}

/// For each launch, the first of those that it took turns with.
std::vector<int> leadersOf(const Run& run)
{
    std::map<std::string, int> firstOfGroup;
    std::vector<int> leaders;
    for (const Launch& launch : run.launches) {
        const auto own = static_cast<int>(leaders.size());
        leaders.push_back(launch.pairing.tookTurns ? firstOfGroup.try_emplace(launch.pairing.group, own).first->second
                                                   : own);
    }
    return leaders;
}

} // namespace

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
    const auto leaders = leadersOf(run);
    const auto leaderOf = [&](const Series& series) {
        const int first = firstLaunchOf(series);
        return first < std::ssize(leaders) ? leaders[first] : first;
    };
    std::map<int, std::vector<const Series*>> byLaunch;
    for (const Series& series : run.series)
        byLaunch[leaderOf(series)].push_back(&series);

    auto withUnselected = byLaunch;
    for (const Series& series : run.unselected)
        withUnselected[leaderOf(series)].push_back(&series);

    std::vector<Curve> curves(run.series.size());
    for (const auto& [launch, interleaved] : byLaunch) {
        const Drift drift = findDrift(withUnselected.at(launch), leaders);
        for (const Series* series : interleaved)
            curves[series - run.series.data()] = curveOfSeries(*series, drift);
    }
    return curves;
}

Curve summariseAlone(const Series& series)
{
    return curveOfSeries(series, {});
}

} // namespace mpilens
