#include "core/analysis/compare.h"

#include "core/analysis/sequential.h"
#include "core/analysis/significance.h"
#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

/// So that a ratio of exactly the least effect is inside it, whatever the rounding.
constexpr double roundingSlack = 1e-12;

bool isAbove(double ratio, const CompareOptions& options)
{
    return ratio > 1 + options.leastEffect + roundingSlack;
}

bool isBelow(double ratio, const CompareOptions& options)
{
    return isAbove(1 / ratio, options);
}

std::optional<Interval> bandOfRatio(const SizeRatio& size, bool sequential)
{
    if (size.freedom < (sequential ? 2 : 1))
        return std::nullopt;
    const double reach =
        (sequential ? sequentialReach(size.freedom + 1) : studentT95(size.freedom)) * size.deviation * size.errorFactor;
    // Launches that are now and then far slower must not pass for the same.
    return Interval{std::exp(std::min(size.effect - reach, size.plainEffect)),
                    std::exp(std::max(size.effect + reach, size.plainEffect))};
}

SizeComparison judgeSize(const SizeRatio& ratio, bool sequential, std::optional<double> p,
                         const CompareOptions& options)
{
    const auto times = std::span(ratio.logTimes);
    SizeComparison size{.bytes = ratio.bytes,
                        .baseSeconds = std::exp(mean(times.first(ratio.baseLaunches.size()))),
                        .newSeconds = std::exp(mean(times.last(ratio.newLaunches.size()))),
                        .ratio = std::exp(ratio.effect),
                        .band = bandOfRatio(ratio, sequential),
                        .p = p,
                        .baseLaunches = static_cast<int>(ratio.baseLaunches.size()),
                        .newLaunches = static_cast<int>(ratio.newLaunches.size())};
    if (!p)
        return size;
    if (!isAbove(size.band->high, options) && !isBelow(size.band->low, options))
        size.verdict = Verdict::Same;
    else if (*p <= significance && isAbove(size.ratio, options))
        size.verdict = Verdict::Slower;
    else if (*p <= significance && isBelow(size.ratio, options))
        size.verdict = Verdict::Faster;
    return size;
}

Verdict combined(const std::vector<Verdict>& verdicts, bool allJudged)
{
    const auto any = [&](Verdict verdict) { return std::ranges::count(verdicts, verdict) > 0; };
    if (any(Verdict::Mixed) || (any(Verdict::Slower) && any(Verdict::Faster)))
        return Verdict::Mixed;
    if (any(Verdict::Slower) || any(Verdict::Faster))
        return any(Verdict::Slower) ? Verdict::Slower : Verdict::Faster;
    return allJudged && !any(Verdict::Undecided) ? Verdict::Same : Verdict::Undecided;
}

/// Sizes that the engine added to some launches only cannot be judged, and need not be.
int dropAddedSizes(const SeriesPair& pair, SeriesRatios& ratios)
{
    const auto enough = [&](const SizeRatio& size) { return hasEnoughLaunches(size, ratios.design); };
    const auto asked = [&](Bytes n) { return pair.base.askedSizes.contains(n) || pair.changed.askedSizes.contains(n); };
    if (std::ranges::any_of(ratios.sizes, enough))
        std::erase_if(ratios.sizes, [&](const SizeRatio& size) { return !enough(size) && !asked(size.bytes); });
    std::set<Bytes> dropped;
    for (const PooledSeries* side : {&pair.base, &pair.changed})
        for (const auto& launch : side->launches)
            for (const auto& size : launch.second.sizes)
                if (!asked(size.first) && !std::ranges::binary_search(ratios.sizes, size.first, {}, &SizeRatio::bytes))
                    dropped.insert(size.first);
    return static_cast<int>(dropped.size());
}

void nameUnjudgedSizes(const SeriesPair& pair, SeriesComparison& series)
{
    const auto name = [&](const std::vector<Bytes>& sizes, std::string_view fault) {
        if (!sizes.empty())
            series.unjudged.push_back(fmt::format("'{}' {} at {}.", series.newName, fault, formatSizeList(sizes)));
    };
    for (const PooledSeries* side : {&pair.base, &pair.changed}) {
        std::vector<Bytes> alone;
        for (const Bytes bytes : side->askedSizes)
            // A bandwidth says nothing of an empty message, so no launch can have a time for it.
            if (!std::ranges::binary_search(series.sizes, bytes, {}, &SizeComparison::bytes) &&
                std::ranges::any_of(side->launches, [&](const auto& one) { return one.second.sizes.contains(bytes); }))
                alone.push_back(bytes);
        name(alone, side == &pair.base ? "has no new time" : "has no base time");
    }
    std::vector<Bytes> neither;
    std::ranges::set_intersection(pair.base.unreachedSizes, pair.changed.unreachedSizes, std::back_inserter(neither));
    std::erase_if(neither, [&](Bytes bytes) { return bytes <= series.sizes.back().bytes; });
    name(neither, "ran out of budget before measuring");
    std::vector<Bytes> few;
    for (const SizeComparison& size : series.sizes)
        if (!size.p && !series.tooFewLaunches)
            few.push_back(size.bytes);
    name(few, "has too few launches");
}

/// A band narrows with the square root of the launches, until it lies on one side of the least effect.
int launchesToDecide(const SeriesComparison& series, const CompareOptions& options)
{
    const double least = std::log1p(options.leastEffect);
    double needed = 0;
    for (const SizeComparison& size : series.sizes) {
        if (size.verdict != Verdict::Undecided || !size.p)
            continue;
        const double effect = std::abs(std::log(size.ratio));
        // An estimate close to the least effect is as likely to move away from it as not.
        const double room = effect > least ? effect / 2 : std::max(least - effect, least / 2);
        const double launches = 2 / (1.0 / size.baseLaunches + 1.0 / size.newLaunches);
        needed = std::max({needed, launches * std::pow(std::log(size.band->high / size.band->low) / 2 / room, 2),
                           std::min(series.baseLaunches, series.newLaunches) + 1.0});
    }
    return least > 0 ? static_cast<int>(std::ceil(std::min<double>(needed, mostLaunchesAdvised))) : 0;
}

SeriesComparison judgeSeries(const SeriesPair& pair, const SeriesRatios& ratios,
                             std::span<const std::optional<double>> p, const CompareOptions& options)
{
    SeriesComparison series{.baseName = pair.base.series.name,
                            .newName = pair.changed.series.name,
                            .benchmark =
                                (pair.changed.series.benchmark.empty() ? pair.base : pair.changed).series.benchmark,
                            .sized = pair.base.series.hasSizes(),
                            .design = ratios.design,
                            .sequential = ratios.sequential,
                            .baseLaunches = ratios.baseLaunches,
                            .newLaunches = ratios.newLaunches};
    for (const PooledSeries* side : {&pair.base, &pair.changed})
        series.members.insert(side->members.begin(), side->members.end());
    std::vector<double> reaches;
    for (std::size_t i = 0; i < ratios.sizes.size(); ++i) {
        const auto& size = series.sizes.emplace_back(judgeSize(ratios.sizes[i], ratios.sequential, p[i], options));
        if (size.p)
            reaches.push_back(std::max(size.band->high, 1 / size.band->low) - 1);
    }
    series.tooFewLaunches = reaches.empty();
    if (!reaches.empty())
        series.couldMiss = median(std::move(reaches));
    series.unjudged = pair.base.faults;
    series.unjudged.insert(series.unjudged.end(), pair.changed.faults.begin(), pair.changed.faults.end());
    nameUnjudgedSizes(pair, series);
    series.verdict = combined(transformed(series.sizes, &SizeComparison::verdict), series.unjudged.empty());
    if (series.verdict == Verdict::Undecided)
        series.launchesNeeded = series.tooFewLaunches ? leastLaunches : launchesToDecide(series, options);
    return series;
}

void warnOfLoneLaunches(const SeriesPair& pair, const SeriesRatios& ratios, std::vector<std::string>& warnings)
{
    const auto lone =
        std::ssize(pair.base.launches) + std::ssize(pair.changed.launches) - ratios.baseLaunches - ratios.newLaunches;
    if (lone > 0)
        warnings.push_back(fmt::format("'{}' is compared in pairs of launches, which leaves out {} without a partner.",
                                       pair.changed.series.name, counted(lone, "launch", "launches")));
}

template <typename Test>
bool anySize(const Comparison& comparison, Test test)
{
    return std::ranges::any_of(comparison.series,
                               [&](const SeriesComparison& series) { return std::ranges::any_of(series.sizes, test); });
}

bool mayBeSlower(const Comparison& comparison)
{
    return (comparison.maps && !comparison.maps->rulesOutSlower) ||
           anySize(comparison,
                   [&](const SizeComparison& size) { return !size.p || isAbove(size.band->high, comparison.options); });
}

void compareCurves(const ComparedSide& base, const ComparedSide& changed, Comparison& comparison)
{
    const CompareOptions& options = comparison.options;
    std::vector<SeriesPair> pairs;
    std::vector<SeriesRatios> ratios;
    std::vector<int> added;
    for (SeriesPair& pair : matchSeries(base, changed, comparison)) {
        throwIfCancelled();
        SeriesRatios found = ratiosOf(pair, options);
        if (found.sizes.empty()) {
            comparison.unjudged.push_back(
                fmt::format("'{}' has no size that both sides measured.", pair.changed.series.name));
            continue;
        }
        warnOfLoneLaunches(pair, found, comparison.warnings);
        added.push_back(dropAddedSizes(pair, found));
        ratios.push_back(std::move(found));
        pairs.push_back(std::move(pair));
    }
    if (pairs.empty())
        throw InputError("the runs have no size in common, so there is nothing to compare. Measure both with the "
                         "same --sizes.");
    const auto p = adjustedPOf(ratios);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        SeriesComparison& series = comparison.series.emplace_back(judgeSeries(pairs[i], ratios[i], p[i], options));
        series.addedSizesLeftOut = added[i];
        // A run that broke may be quick because it broke.
        if (series.verdict == Verdict::Faster && comparison.newRunFailed)
            series.verdict = Verdict::Undecided;
    }
}

/// Of the runs that take part as a whole.
std::vector<const PairMap*> mapsOf(const ComparedSide& side)
{
    std::vector<const PairMap*> maps;
    for (const ComparedRun& one : side)
        if (one.series.size() == one.run->series.size())
            std::ranges::copy(one.run->all<PairMap>(), std::back_inserter(maps));
    return maps;
}

/// Leaves out the runs that hold only maps, and adds their faults to `unjudged`.
ComparedSide withoutMaps(const ComparedSide& side, std::vector<std::string>& unjudged)
{
    ComparedSide rest;
    for (const ComparedRun& one : side) {
        if (one.series.empty() && !one.run->all<PairMap>().empty())
            std::ranges::copy(one.checks.faults, std::back_inserter(unjudged));
        else
            rest.push_back(one);
    }
    return rest;
}

} // namespace

std::string nameOf(Verdict verdict)
{
    static const std::vector<std::string> names = {"undecided", "same", "slower", "faster", "mixed"};
    return names[static_cast<std::size_t>(verdict)];
}

std::string nameOf(Design design)
{
    static const std::vector<std::string> names = {"unpaired", "alternated", "interleaved"};
    return names[static_cast<std::size_t>(design)];
}

bool Comparison::rulesOutSlower() const
{
    return allUnjudged().empty() && !mayBeSlower(*this);
}

bool Comparison::isSettled() const
{
    if (!std::ranges::all_of(series, &SeriesComparison::sequential))
        return false;
    // Stopping at the first estimate beyond the least effect would pick one that is too large.
    const auto surelySlower = [&](const SizeComparison& size) {
        return size.verdict == Verdict::Slower && isAbove(size.band->low, options);
    };
    const auto surelyFaster = [&](const SizeComparison& size) {
        return size.verdict == Verdict::Faster && isBelow(size.band->high, options);
    };
    const auto aboutToDiffer = [&](const SizeComparison& size) {
        return size.verdict == Verdict::Undecided && size.band &&
               ((isAbove(size.ratio, options) && size.band->low > 1) ||
                (isBelow(size.ratio, options) && size.band->high < 1));
    };
    if (anySize(*this, aboutToDiffer))
        return false;
    // That some sizes are faster is no reason to stop while others may be slower.
    return anySize(*this, surelySlower) || (anySize(*this, surelyFaster) && !mayBeSlower(*this)) ||
           !anySize(*this, [](const SizeComparison& size) { return size.verdict != Verdict::Same; });
}

std::vector<std::string> Comparison::allUnjudged() const
{
    std::vector<std::string> all = unjudged;
    std::set<std::string> seen(all.begin(), all.end());
    for (const SeriesComparison& one : series)
        std::ranges::copy_if(one.unjudged, std::back_inserter(all),
                             [&](const std::string& text) { return seen.insert(text).second; });
    return all;
}

bool hasFailed(const Run& run)
{
    const auto failed = [](const Launch& one) { return one.ending == Ending::Failed || one.ending == Ending::Corrupt; };
    const auto invalid = [](const Series& series) {
        return std::ranges::any_of(series.points, [](const Point& point) { return failsValidation(point.notes); });
    };
    return std::ranges::any_of(run.launches, failed) || !run.failure.empty() || !run.corruption.empty() ||
           (run.dataRows > 0 && std::ranges::any_of(run.series, invalid));
}

std::vector<std::string> faultsOf(const Run& run)
{
    std::vector<std::string> faults;
    const bool corrupt = std::ranges::count(run.launches, Ending::Corrupt, &Launch::ending) > 0;
    if (run.ending() != Ending::Complete)
        faults.push_back(fmt::format("{} is {}.", run.source, describe(corrupt ? Ending::Corrupt : run.ending())));
    else if (!run.failure.empty())
        faults.push_back(fmt::format("{} is from a run that failed: {}.", run.source, run.failure));
    else if (hasFailed(run))
        faults.push_back(fmt::format("{} failed the tool's own validation.", run.source));
    for (const std::string& loss : run.losses)
        faults.push_back(fmt::format("{}: {}.", run.source, loss));
    return faults;
}

ComparedSide sideOf(std::span<const Run> runs)
{
    ComparedSide side;
    for (const Run& run : runs) {
        side.push_back({&run});
        for (const Series& series : run.series)
            side.back().series.push_back(&series);
    }
    return side;
}

Comparison compareSides(const ComparedSide& base, const ComparedSide& changed, const CompareOptions& options)
{
    const auto failed = [](const ComparedRun& one) { return one.checks.failed; };
    Comparison comparison{.options = options,
                          .newRunFailed = std::ranges::any_of(changed, failed),
                          .differences = differencesBetween(base, changed)};
    const auto baseMaps = mapsOf(base);
    const auto newMaps = mapsOf(changed);
    if (baseMaps.empty() || newMaps.empty()) {
        compareCurves(base, changed, comparison);
    } else {
        const ComparedSide baseCurves = withoutMaps(base, comparison.unjudged);
        const ComparedSide newCurves = withoutMaps(changed, comparison.unjudged);
        const auto compareMaps = [&] {
            comparison.maps = comparePairMaps(baseMaps, newMaps, options.leastEffect, options.linkFactor);
        };
        if (baseCurves.empty() || newCurves.empty()) {
            compareMaps();
            for (const ComparedRun& one : baseCurves.empty() ? newCurves : baseCurves)
                comparison.unjudged.push_back(one.run->source + " has nothing to be compared with.");
        } else {
            compareCurves(baseCurves, newCurves, comparison);
            if (const std::string problem = problemOf(compareMaps); !problem.empty())
                comparison.unjudged.push_back(capitalised(problem));
        }
    }
    auto verdicts = transformed(comparison.series, &SeriesComparison::verdict);
    if (comparison.maps)
        verdicts.push_back(comparison.maps->verdict);
    comparison.verdict = combined(verdicts, comparison.unjudged.empty());
    return comparison;
}

std::optional<Comparison> partAbout(const Comparison& whole, const ComparedSide& base, const ComparedSide& changed)
{
    Comparison part{.options = whole.options, .newRunFailed = whole.newRunFailed, .warnings = whole.warnings};
    std::set<const Series*> judged;
    for (const SeriesComparison& series : whole.series) {
        const auto holdsMember = [&](const ComparedRun& one) {
            return std::ranges::any_of(one.series, [&](const Series* own) { return series.members.contains(own); });
        };
        if (std::ranges::any_of(base, holdsMember) && std::ranges::any_of(changed, holdsMember)) {
            part.series.push_back(series);
            judged.insert(series.members.begin(), series.members.end());
        }
    }
    if (part.series.empty())
        return std::nullopt;
    for (const ComparedSide* side : {&base, &changed})
        for (const ComparedRun& one : *side)
            for (const Series* series : one.series)
                if (!judged.contains(series))
                    part.unjudged.push_back(
                        fmt::format("'{}' in {} has nothing to be compared with.", series->name, one.run->source));
    part.verdict = combined(transformed(part.series, &SeriesComparison::verdict), part.unjudged.empty());
    part.differences = differencesBetween(base, changed);
    return part;
}

Comparison compareRuns(std::span<const Run> base, std::span<const Run> changed, const CompareOptions& options)
{
    return compareSides(sideOf(base), sideOf(changed), options);
}

} // namespace mpilens
