#include "core/analysis/limits.h"

#include "core/analysis/pathkinds.h"
#include "core/analysis/ranking.h"
#include "core/analysis/timings.h"
#include "core/base/error.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mpilens
{
namespace
{

/// So that a value that is printed as the limit keeps it.
constexpr double limitSlack = 1 + 1e-9;

/// The launches of one series of a run. A table that a log repeats for the same hosts is a further launch.
struct SeriesLaunches {
    const Run* run;
    std::string hosts; ///< As a log states them.
    std::vector<Curve> curves;

    const Series& series() const { return curves.front().series; }
};

std::vector<SeriesLaunches> launchesBySeries(std::span<const Run> runs)
{
    std::vector<SeriesLaunches> all;
    for (const Run& run : runs) {
        std::map<std::pair<std::string, std::string>, std::size_t> places;
        for (const Series& series : run.series) {
            const auto [place, isNew] = places.try_emplace({pooledName(series), series.origin.hosts}, all.size());
            (isNew ? all.emplace_back(SeriesLaunches{&run, series.origin.hosts}) : all[place->second])
                .curves.push_back(summariseAlone(series));
        }
    }
    return all;
}

/// For each size, a value for each launch. A ping-pong's time is one way, whatever its tool printed.
std::map<Bytes, std::vector<double>> launchValues(const SeriesLaunches& launches, Dimension dimension)
{
    std::map<Bytes, std::vector<double>> values;
    for (const Curve& curve : launches.curves) {
        for (const Timing& timing : timingsOf(curve)) {
            const Summary& point = *timing.point;
            std::optional<double> value = timing.seconds / curve.series.traits.trips();
            if (dimension != Dimension::Time)
                value = dimension == Dimension::Rate ? curve.rateBy(point, Statistic::Median) : point.bandwidth;
            if (value <= 0)
                continue;
            if (point.launchMedians.size() < 2)
                values[timing.bytes].push_back(*value);
            for (const auto& [launch, seconds] : point.launchMedians)
                if (point.launchMedians.size() >= 2 && seconds > 0)
                    values[timing.bytes].push_back(
                        *value * (dimension == Dimension::Time ? seconds / timing.seconds : timing.seconds / seconds));
        }
    }
    return values;
}

/// With `eachCounts`, the values may be of different things, so none is outvoted.
LimitReading readingOf(const Limit& limit, std::vector<double> values, bool eachCounts = true)
{
    std::ranges::sort(values);
    const Interval range{values.front(), values.back()};
    LimitReading reading{.value = quantile(values, 0.5),
                         .interval = eachCounts ? range : medianInterval(values).value_or(range),
                         .launches = static_cast<int>(values.size())};
    const auto [least, most] =
        std::minmax({limit.excessOf(reading.interval.low), limit.excessOf(reading.interval.high)});
    if (most <= limitSlack)
        reading.result = CheckResult::Pass;
    else if (least > limitSlack)
        reading.result = CheckResult::Fail;
    return reading;
}

/// Empty if the values are all that the limit asks for.
std::string whatIsLacking(const Limit& limit, const SeriesLaunches& launches,
                          const std::map<Bytes, std::vector<double>>& values)
{
    const std::string noun = limit.dimension == Dimension::Time ? "time" : "bandwidth or rate";
    if (values.empty())
        return "has no " + noun;
    if (limit.sizes && !launches.series().hasSizes())
        return "has no message sizes";
    const auto [from, to] = limit.sizes.value_or(std::pair(values.begin()->first, values.rbegin()->first));
    const auto first = values.lower_bound(from);
    if (first == values.end() || first->first > to)
        return fmt::format("has no {} at {}", noun, formatSizeRange(from, to));
    if (values.rbegin()->first < to || values.begin()->first > std::max<Bytes>(from, 1))
        return "covers only " + formatSizeRange(values.begin()->first, values.rbegin()->first);
    for (const Curve& curve : launches.curves) {
        const auto timings = timingsOf(curve);
        std::vector<Bytes> gaps = curve.series.gaps;
        for (const Summary& point : curve.points)
            if (point.bytes > 0 && !std::ranges::binary_search(timings, point.bytes, {}, &Timing::bytes))
                gaps.push_back(point.bytes);
        for (const Bytes bytes : gaps)
            if (!limit.sizes || (bytes >= from && bytes <= to))
                return fmt::format("has no usable {} at {}", noun, formatBytes(bytes));
    }
    return {};
}

void applyToSeries(const Limit& limit, const SeriesLaunches& launches, LimitOutcome& outcome)
{
    const Series& series = launches.series();
    const auto leaveUnjudged = [&](const std::string& reason) {
        outcome.unjudged.push_back(fmt::format("'{}' in {} {}.", series.name, launches.run->source, reason));
    };
    if (limit.ranks > 0 && series.ranks == 0)
        return leaveUnjudged("does not state its rank count. Give it with --file-ranks");
    if (!series.guessedUnit.empty())
        return leaveUnjudged("does not state its unit. Give it with --time-unit or --bandwidth-unit");
    const auto values = launchValues(launches, limit.dimension);
    if (const std::string lacking = whatIsLacking(limit, launches, values); !lacking.empty())
        leaveUnjudged(lacking);
    for (const auto& [bytes, ofLaunches] : values) {
        if (limit.sizes && (bytes < limit.sizes->first || bytes > limit.sizes->second || !series.hasSizes()))
            continue;
        LimitReading& reading = outcome.readings.emplace_back(readingOf(limit, ofLaunches, launches.curves.size() > 1));
        reading.place =
            launches.hosts.empty() ? series.name : fmt::format("{} on {}", pooledName(series), launches.hosts);
        reading.file = launches.run->source;
        reading.bytes = series.hasSizes() ? std::optional(bytes) : std::nullopt;
    }
}

void applyToPairs(const Limit& limit, const Run& run, const PairMap& map, LimitOutcome& outcome)
{
    const PairMatrix matrix(map);
    const PairMetric metric = limit.dimension == Dimension::Time ? PairMetric::Latency : PairMetric::Bandwidth;
    const Bytes bytes = metric == PairMetric::Latency ? map.latencyBytes : map.bandwidthBytes;
    if (limit.sizes && (bytes < limit.sizes->first || bytes > limit.sizes->second)) {
        outcome.unjudged.push_back(
            fmt::format("The map in {} has its {} at {}.", run.source, nameOf(metric), formatBytes(bytes)));
        return;
    }
    if (matrix.measuredPairs() < matrix.allPairs())
        outcome.unjudged.push_back(fmt::format("The map in {} has only {} of {} pairs.", run.source,
                                               matrix.measuredPairs(), matrix.allPairs()));
    for (int from = 0; from < matrix.size(); ++from) {
        for (int to = from + 1; to < matrix.size(); ++to) {
            if (matrix.readings(from, to) == 0)
                continue;
            LimitReading reading = readingOf(limit, {matrix.value(metric, from, to)});
            // A map has millions of pairs, and of those that pass only the worst is of interest.
            const bool followsPass = !outcome.readings.empty() && outcome.readings.back().result == CheckResult::Pass;
            if (reading.result == CheckResult::Pass && followsPass) {
                if (limit.excessOf(reading.value) <= limit.excessOf(outcome.readings.back().value))
                    continue;
                outcome.readings.pop_back();
            }
            reading.place = fmt::format("{} and {}", map.names[from], map.names[to]);
            reading.file = run.source;
            outcome.readings.push_back(std::move(reading));
        }
    }
}

/// From 8 B in steps of 8 times, and the largest: few enough to read, and close enough to see the middle sizes.
std::vector<Bytes> sizesWorthLimits(const std::map<Bytes, std::vector<double>>& values, std::size_t leastCount)
{
    std::vector<Bytes> sizes;
    Bytes last = -1;
    for (const auto& [bytes, ofLaunches] : values) {
        if (ofLaunches.size() < leastCount)
            continue;
        last = bytes;
        if (bytes >= (sizes.empty() ? 8 : 8 * sizes.back()))
            sizes.push_back(bytes);
    }
    if (last >= 0 && (sizes.empty() || sizes.back() != last))
        sizes.push_back(last);
    return sizes;
}

DerivedLimit deriveLimit(Limit limit, const std::vector<double>& values, double tolerance)
{
    constexpr double chanceOfMiss = 0.02;
    const auto logs = transformed(values, [](double value) { return std::log(value); });
    const auto count = static_cast<int>(values.size());
    const double typical = std::exp(mean(logs));
    const double reach = count < leastLaunches ? 0
                                               : studentQuantile(chanceOfMiss / count, count - 1) *
                                                     standardDeviation(logs) * std::sqrt(1 + 1.0 / count);
    const bool isTime = limit.dimension == Dimension::Time;
    const double worst = isTime ? std::ranges::max(values) : std::ranges::min(values);
    const double factor = std::max(1 + tolerance, std::exp(reach));
    limit.value = isTime ? std::max(typical * factor, worst) : std::min(typical / factor, worst);
    return {limit, typical, worst, count};
}

void deriveForSeries(std::span<const SeriesLaunches* const> alike, const std::string& subject, double tolerance,
                     std::vector<DerivedLimit>& derived)
{
    constexpr Bytes leastBandwidthBytes = 64 * kibibyte;
    std::map<Dimension, std::map<Bytes, std::vector<double>>> values;
    std::size_t mostLaunches = 0;
    for (const Dimension dimension : {Dimension::Time, Dimension::Bandwidth})
        for (const SeriesLaunches* launches : alike)
            for (const auto& [bytes, own] : launchValues(*launches, dimension)) {
                std::ranges::copy(own, std::back_inserter(values[dimension][bytes]));
                mostLaunches = std::max(mostLaunches, values[dimension][bytes].size());
            }
    const Curve& first = alike.front()->curves.front();
    const Series& series = first.series;
    const bool dependsOnRanks = series.traits.pattern != Pattern::PingPong && series.traits.pattern != Pattern::Stream;
    // Sizes that refinement added are in few runs, and would be missing from the next.
    auto& times = values[Dimension::Time];
    if (std::ranges::count_if(times, [](const auto& size) { return std::has_single_bit<std::uint64_t>(size.first); }) >
        2)
        std::erase_if(times, [](const auto& size) { return !std::has_single_bit<std::uint64_t>(size.first); });
    for (const Bytes bytes : sizesWorthLimits(times, (mostLaunches + 1) / 2)) {
        const bool asBandwidth = values[Dimension::Bandwidth].contains(bytes) &&
                                 series.traits.pattern != Pattern::Collective &&
                                 (bytes >= leastBandwidthBytes || isBandwidthOnly(first));
        const Limit limit{subject, dependsOnRanks ? series.ranks : 0,
                          series.hasSizes() ? std::optional(std::pair(bytes, bytes)) : std::nullopt,
                          asBandwidth ? Dimension::Bandwidth : Dimension::Time};
        derived.push_back(deriveLimit(limit, values[limit.dimension][bytes], tolerance));
    }
}

} // namespace

bool Limit::names(const Series& series) const
{
    const std::string lower = lowerCase(subject);
    const std::string name = lowerCase(pooledName(series));
    return lower == series.benchmark || lower == name ||
           lowerCase(subject + ", " + series.setting(pathSetting)) == name;
}

std::string formatQuantity(Dimension dimension, double value)
{
    if (dimension == Dimension::Time)
        return formatSeconds(value);
    return dimension == Dimension::Rate ? formatRate(value) : formatBandwidth(value);
}

CheckResult LimitOutcome::result() const
{
    const CheckResult least = unjudged.empty() && !readings.empty() ? CheckResult::Pass : CheckResult::Undecided;
    return readings.empty() ? least : std::max(least, readings.front().result);
}

std::vector<LimitOutcome> applyLimits(std::span<const Limit> limits, std::span<const Run> runs)
{
    const auto all = limits.empty() ? std::vector<SeriesLaunches>() : launchesBySeries(runs);
    return transformed(limits, [&](const Limit& limit) {
        throwIfCancelled();
        LimitOutcome outcome;
        for (const SeriesLaunches& launches : all)
            if (const int ranks = launches.series().ranks;
                limit.names(launches.series()) && (limit.ranks == 0 || ranks == 0 || ranks == limit.ranks))
                applyToSeries(limit, launches, outcome);
        for (const Run& run : limit.isOfPairs() ? runs : std::span<const Run>())
            for (const PairMap* map : run.all<PairMap>())
                applyToPairs(limit, run, *map, outcome);
        std::ranges::stable_sort(outcome.readings, std::greater(), [&](const LimitReading& reading) {
            return std::pair(reading.result, limit.excessOf(reading.value));
        });
        return outcome;
    });
}

std::vector<DerivedLimit> deriveLimits(std::span<const Run> good, double tolerance)
{
    for (const Run& run : good)
        if (const auto faults = faultsOf(run); !faults.empty())
            throw InputError("{} Limits are made from good runs only, so leave it out.", faults.front());
    const auto all = launchesBySeries(good);
    std::vector<std::vector<const SeriesLaunches*>> groups;
    for (const SeriesLaunches& launches : all) {
        if (!launches.series().guessedUnit.empty())
            throw InputError("{} does not state its unit. Give it with --time-unit or --bandwidth-unit.",
                             launches.run->source);
        const auto group = std::ranges::find_if(
            groups, [&](const auto& one) { return areAlike(one.front()->series(), launches.series()); });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&launches);
    }

    std::vector<DerivedLimit> derived;
    for (const auto& group : groups) {
        const Series& series = group.front()->series();
        const auto countNamed = [&](const std::string& subject) {
            return std::ranges::count_if(groups, [&](const auto& other) {
                const Series& its = other.front()->series();
                return Limit{subject}.names(its) &&
                       (its.ranks == series.ranks || its.traits.pattern != Pattern::Collective);
            });
        };
        const bool byBenchmark = !series.benchmark.empty() && countNamed(series.benchmark) == 1;
        if (!byBenchmark && countNamed(series.name) > 1)
            throw InputError("'{}' was measured in different ways under one name, as in {}, and a limit cannot tell "
                             "them apart. Make limits for each kind of run.",
                             series.name, group.front()->run->source);
        deriveForSeries(group, byBenchmark ? series.benchmark : series.name, tolerance, derived);
    }
    if (derived.empty())
        throw InputError("these runs contain no curve with times, so no limits can be set. Give the results of a "
                         "benchmark or a survey.");
    return derived;
}

} // namespace mpilens
