#include "core/analysis/matching.h"

#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/result/error.h"
#include "core/result/sizes.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace mpilens
{
namespace
{

using Warnings = std::vector<std::string>;

/// Empty if the two measure the same thing, as far as is known.
std::string whyUnlike(const Series& one, const Series& other)
{
    if (!one.benchmark.empty() && !other.benchmark.empty() && one.benchmark != other.benchmark)
        return fmt::format("{} and {} are different benchmarks, so their times mean different things", one.benchmark,
                           other.benchmark);
    if (one.sized != other.sized)
        return "only one of them has message sizes";
    if (isCollective(one.benchmark) && one.ranks > 0 && other.ranks > 0 && one.ranks != other.ranks)
        return fmt::format("{} on {} ranks and on {} ranks do different amounts of work", one.benchmark, one.ranks,
                           other.ranks);
    return {};
}

/// Those that the options of the series' first launch name; empty if they are not known.
std::vector<Bytes> sizesInOptions(const Settings& options)
{
    try {
        return options.has("refine") ? parseSizes(options.text("sizes")).values : std::vector<Bytes>();
    } catch (const InputError&) {
        return {};
    }
}

void addAskedSizes(PooledSeries& pooled, const Run& run, const Series& series)
{
    const int first = firstLaunchOf(series);
    const auto asked = first < std::ssize(run.launches) && series.launch < 0 && series.sized
                           ? sizesInOptions(run.launches[first].options)
                           : std::vector<Bytes>();
    const bool refined = !asked.empty() && run.launches[first].options.text("refine") != "off";
    for (const Point& point : series.points)
        if (!refined || std::ranges::binary_search(asked, point.bytes))
            pooled.askedSizes.insert(point.bytes);
    if (!asked.empty() && std::ranges::any_of(series.points, [](const Point& point) {
            return point.notes.contains("stop") && point.notes.at("stop") == "budget";
        }))
        pooled.unreachedSizes.insert(std::ranges::upper_bound(asked, series.points.back().bytes), asked.end());
    // If the eager limit has moved, the sizes between the two limits differ, and no other size shows that.
    for (const Step& step : series.steps)
        if (step.rendezvous)
            pooled.askedSizes.insert({step.below, step.above});
}

/// By launch. Another tool's table is one launch, numbered `table`.
std::map<int, LaunchTimes> launchesIn(const Run& run, const Series& series, const Curve& curve, int table)
{
    std::map<int, LaunchTimes> launches;
    const bool isTable = !series.repeats.empty() || series.launch >= 0;
    for (const Timing& timing : timingsOf(curve)) {
        if (isTable || timing.point->launchMedians.empty()) {
            launches[table].sizes[timing.bytes].seconds = timing.seconds;
            continue;
        }
        for (const auto& [launch, seconds] : timing.point->launchMedians)
            if (seconds > 0)
                launches[launch].sizes[timing.bytes].seconds = seconds;
        for (const Sample& sample : series.points[timing.point - curve.points.data()].samples)
            if (sample.round >= 0 && sample.seconds > 0 && timing.point->launchMedians.at(sample.launch) > 0)
                launches[sample.launch].sizes[timing.bytes].secondsByRound[sample.round] = sample.seconds;
    }
    for (auto& [launch, times] : launches) {
        const bool hasRounds = !times.sizes.begin()->second.secondsByRound.empty();
        const bool recorded = isTable ? series.launch >= 0 : hasRounds || series.meaning.statistic == "samples";
        if (launch >= std::ssize(run.launches) || !recorded)
            continue;
        times.pairing = run.launches[launch].pairing;
        if (hasRounds && !run.source.empty())
            times.origin = fmt::format("{} {}", launch, run.source);
    }
    return launches;
}

void addLaunches(PooledSeries& pooled, const Run& run, std::size_t index, const Series& series, Warnings& warnings)
{
    int table = series.launch;
    if (table < 0)
        table = pooled.launches.empty() || pooled.launches.rbegin()->first.first != index
                    ? 0
                    : pooled.launches.rbegin()->first.second + 1;
    std::set<std::string> groups;
    for (const auto& launch : pooled.launches)
        groups.insert(launch.second.pairing.group);
    const Curve curve = summariseAlone(series);
    pooled.returnsAtOnce |= returnsAtOnce(curve);
    pooled.members.push_back(&series);
    bool copied = false;
    for (auto& [launch, times] : launchesIn(run, series, curve, table)) {
        if (!times.pairing.group.empty() && groups.contains(times.pairing.group))
            copied = true;
        else
            pooled.launches.emplace(LaunchId(index, launch), std::move(times));
    }
    if (copied)
        warnings.push_back(fmt::format("'{}' in {} is a copy or the partner of another series on its side. Its paired "
                                       "launches were left out.",
                                       series.name, run.source));
    addAskedSizes(pooled, run, series);
    if (pooled.runs.empty() || pooled.runs.back() != &run)
        pooled.runs.push_back(&run);
}

/// The chosen series, and the tables that repeat them, unless the other side is from the same file.
std::vector<const Series*> withRepeats(const ComparedRun& compared, const ComparedSide& other)
{
    auto all = compared.series;
    const Run& run = *compared.run;
    if (std::ranges::any_of(other, [&](const ComparedRun& one) { return one.run->source == run.source; }))
        return all;
    std::set<std::string_view> names;
    for (const Series* series : all)
        names.insert(series->name);
    for (const auto* list : {&run.series, &run.unselected})
        for (const Series& series : *list)
            if (!series.repeats.empty() && names.contains(series.repeats) && !names.contains(series.name))
                all.push_back(&series);
    return all;
}

std::vector<PooledSeries> poolSide(const ComparedSide& runs, const ComparedSide& otherSide, std::string_view side,
                                   Comparison& comparison)
{
    Warnings& warnings = comparison.warnings;
    // Files of one series each are repeats of one measurement, whatever each calls it.
    const bool oneEach = std::ranges::all_of(runs, [](const ComparedRun& one) {
        return std::ranges::all_of(
            one.series, [&](const Series* series) { return pooledName(*series) == pooledName(*one.series.front()); });
    });
    std::vector<PooledSeries> pool;
    std::set<std::string> sources;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Run& run = *runs[i].run;
        if (!run.source.empty() && !sources.insert(run.source).second) {
            warnings.push_back(fmt::format("{} is named twice on the {} side, and counts once.", run.source, side));
            continue;
        }
        if (runs[i].series.empty())
            comparison.unjudged.push_back(
                fmt::format("{} holds {}.", run.source,
                            run.pairMaps.empty() ? "no curve" : "a map of pairs, which is not compared"));
        bool saidRepeats = false;
        for (const Series* series : withRepeats(runs[i], otherSide)) {
            auto pooled = std::ranges::find_if(pool, [&](const PooledSeries& other) {
                return (oneEach || pooledName(other.series) == pooledName(*series)) &&
                       whyUnlike(other.series, *series).empty();
            });
            if (pooled == pool.end())
                pooled = pool.insert(pool.end(), {identityOf(*series)});
            else if (pooled->series.settings != series->settings || pooled->series.meaning != series->meaning ||
                     pooled->series.ranks != series->ranks)
                warnings.push_back(fmt::format("'{}' in {} was not measured like the first file of the {} side, yet "
                                               "counts as a repeat of it.",
                                               series->name, run.source, side));
            else if (!series->repeats.empty() && series->launch < 0 && !std::exchange(saidRepeats, true))
                warnings.push_back(
                    fmt::format("{} repeats the table '{}'. Each counts as a launch of one configuration.", run.source,
                                series->repeats));
            addLaunches(*pooled, run, i, *series, warnings);
        }
    }
    for (const PooledSeries& pooled : pool)
        if (pooled.launches.empty())
            comparison.unjudged.push_back(fmt::format("'{}' has no times on the {} side.", pooled.series.name, side));
    std::erase_if(pool, [](const PooledSeries& pooled) { return pooled.launches.empty(); });
    if (pool.empty())
        throw InputError("the {} side holds no series with a time or a bandwidth, so there is nothing to compare.",
                         side);
    return pool;
}

/// The ratio of two calls that do nothing says nothing about communication.
void dropEmptyCall(SeriesPair& pair)
{
    const auto sends = [](const PooledSeries& side) { return side.askedSizes.contains(0) && !side.returnsAtOnce; };
    if (sends(pair.base) || sends(pair.changed))
        return;
    for (PooledSeries* side : {&pair.base, &pair.changed}) {
        side->askedSizes.erase(0);
        for (auto& launch : side->launches)
            launch.second.sizes.erase(0);
    }
}

void warnOfMeaning(const Series& base, const Series& changed, Warnings& warnings)
{
    const auto differ = [&](std::string Meaning::* part) {
        return !(base.meaning.*part).empty() && !(changed.meaning.*part).empty() &&
               base.meaning.*part != changed.meaning.*part;
    };
    if (differ(&Meaning::span) || differ(&Meaning::statistic) || differ(&Meaning::ranks))
        warnings.push_back(fmt::format("The times of '{}' are defined differently (base: {}; new: {}), which alone "
                                       "can move the ratio.",
                                       changed.name, describe(base.meaning), describe(changed.meaning)));
    if (base.benchmark.empty() != changed.benchmark.empty())
        warnings.push_back(fmt::format("'{}' does not say what it measured; it is taken to be {}.",
                                       base.benchmark.empty() ? base.name : changed.name,
                                       base.benchmark + changed.benchmark));
}

/// The index of each new series' counterpart. Closer likenesses are tried first, and only an unambiguous one counts.
std::map<std::size_t, std::size_t> counterparts(std::span<const PooledSeries> base,
                                                std::span<const PooledSeries> changed)
{
    using Likeness = bool (*)(const Series&, const Series&);
    static constexpr Likeness likenesses[] = {
        [](const Series& a, const Series& b) { return a.name == b.name; },
        [](const Series& a, const Series& b) { return a.ranks == b.ranks && a.settings == b.settings; },
        [](const Series& a, const Series& b) { return a.ranks == b.ranks; },
        [](const Series&, const Series&) { return true; }};
    std::map<std::size_t, std::size_t> baseOf;
    std::set<std::size_t> taken;
    for (const Likeness alike : likenesses) {
        // Once some curves have their true counterparts, those left over have none.
        if (alike == likenesses[2] && !baseOf.empty())
            break;
        std::map<std::size_t, std::size_t> found;
        for (std::size_t c = 0; c < changed.size(); ++c) {
            std::vector<std::size_t> candidates;
            for (std::size_t b = 0; b < base.size(); ++b)
                if (!taken.contains(b) && alike(base[b].series, changed[c].series) &&
                    whyUnlike(base[b].series, changed[c].series).empty())
                    candidates.push_back(b);
            if (candidates.size() == 1 && !baseOf.contains(c))
                found[c] = candidates.front();
        }
        for (const auto& [c, b] : found) {
            baseOf[c] = b;
            taken.insert(b);
        }
    }
    return baseOf;
}

} // namespace

std::vector<SeriesPair> matchSeries(const ComparedSide& base, const ComparedSide& changed, Comparison& comparison)
{
    const auto basePool = poolSide(base, changed, "base", comparison);
    const auto newPool = poolSide(changed, base, "new", comparison);
    const auto baseOf = counterparts(basePool, newPool);
    if (baseOf.empty()) {
        for (const PooledSeries& one : basePool)
            for (const PooledSeries& other : newPool)
                if (whyUnlike(one.series, other.series).empty())
                    throw InputError(
                        "several base series could be the counterpart of '{}'. Choose one with --base-series.",
                        other.series.name);
        throw InputError("'{}' cannot be compared with '{}': {}. Give runs of the same benchmark.",
                         basePool.front().series.name, newPool.front().series.name,
                         whyUnlike(basePool.front().series, newPool.front().series));
    }
    std::vector<SeriesPair> pairs;
    std::set<std::size_t> used;
    for (std::size_t c = 0; c < newPool.size(); ++c) {
        if (!baseOf.contains(c)) {
            comparison.unjudged.push_back(
                fmt::format("'{}' has no counterpart on the base side.", newPool[c].series.name));
            continue;
        }
        used.insert(baseOf.at(c));
        pairs.push_back({basePool[baseOf.at(c)], newPool[c]});
        dropEmptyCall(pairs.back());
        warnOfMeaning(pairs.back().base.series, pairs.back().changed.series, comparison.warnings);
    }
    for (std::size_t b = 0; b < basePool.size(); ++b)
        if (!used.contains(b))
            comparison.unjudged.push_back(
                fmt::format("'{}' has no counterpart on the new side.", basePool[b].series.name));
    return pairs;
}

} // namespace mpilens
