#include "core/analysis/matching.h"

#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/result/error.h"

#include <algorithm>
#include <functional>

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

void addLaunches(PooledSeries& pooled, const Curve& curve, std::size_t run)
{
    for (const Timing& timing : timingsOf(curve)) {
        if (timing.point->launchMedians.empty())
            pooled.launches[{run, 0}][timing.bytes] = timing.seconds;
        for (const auto& [launch, seconds] : timing.point->launchMedians)
            if (seconds > 0)
                pooled.launches[{run, launch}][timing.bytes] = seconds;
    }
}

std::vector<PooledSeries> poolSide(std::span<const Run> runs, std::string_view side, Warnings& warnings)
{
    // Files of one series each are repeats of one measurement, whatever each calls it.
    const bool oneEach = std::ranges::all_of(runs, [](const Run& run) { return run.series.size() <= 1; });
    std::vector<PooledSeries> pool;
    std::set<std::string> sources;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Run& run = runs[i];
        if (!run.source.empty() && !sources.insert(run.source).second) {
            warnings.push_back(fmt::format("{} is named twice on the {} side, and counts once.", run.source, side));
            continue;
        }
        if (run.ending() != Ending::Complete)
            warnings.push_back(fmt::format("{} is {}.", run.source, describe(run.ending())));
        for (const Curve& curve : summarise(run)) {
            const Series& series = curve.series;
            auto pooled = std::ranges::find_if(pool, [&](const PooledSeries& other) {
                return (oneEach || other.series.name == series.name) && whyUnlike(other.series, series).empty();
            });
            if (pooled == pool.end())
                pooled = pool.insert(pool.end(), {series});
            else if (pooled->series.settings != series.settings || pooled->series.meaning != series.meaning ||
                     pooled->series.ranks != series.ranks)
                warnings.push_back(fmt::format("'{}' in {} was not measured like the first file of the {} side, yet "
                                               "counts as a repeat of it.",
                                               series.name, run.source, side));
            addLaunches(*pooled, curve, i);
        }
    }
    std::erase_if(pool, [](const PooledSeries& pooled) { return pooled.launches.empty(); });
    if (pool.empty())
        throw InputError("the {} side holds no series with a time or a bandwidth, so there is nothing to compare.",
                         side);
    return pool;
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

std::vector<SeriesPair> matchSeries(std::span<const Run> base, std::span<const Run> changed, Warnings& warnings)
{
    const auto basePool = poolSide(base, "base", warnings);
    const auto newPool = poolSide(changed, "new", warnings);
    const auto baseOf = counterparts(basePool, newPool);
    if (baseOf.empty()) {
        for (const PooledSeries& one : basePool)
            for (const PooledSeries& other : newPool)
                if (whyUnlike(one.series, other.series).empty())
                    throw InputError("several base series could be the counterpart of '{}'. Choose one with --series.",
                                     other.series.name);
        throw InputError("'{}' cannot be compared with '{}': {}. Give runs of the same benchmark.",
                         basePool.front().series.name, newPool.front().series.name,
                         whyUnlike(basePool.front().series, newPool.front().series));
    }
    std::vector<SeriesPair> pairs;
    std::set<std::size_t> used;
    for (std::size_t c = 0; c < newPool.size(); ++c) {
        if (!baseOf.contains(c)) {
            warnings.push_back(fmt::format("'{}' has no counterpart on the base side.", newPool[c].series.name));
            continue;
        }
        used.insert(baseOf.at(c));
        pairs.push_back({basePool[baseOf.at(c)], newPool[c]});
        warnOfMeaning(pairs.back().base.series, pairs.back().changed.series, warnings);
    }
    for (std::size_t b = 0; b < basePool.size(); ++b)
        if (!used.contains(b))
            warnings.push_back(fmt::format("'{}' has no counterpart on the new side.", basePool[b].series.name));
    return pairs;
}

} // namespace mpilens
