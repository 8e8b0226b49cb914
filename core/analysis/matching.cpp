#include "core/analysis/matching.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <functional>

namespace mpilens
{
namespace
{

/// Units are a thousand times apart. A ratio beyond the square root of that is nearer to a wrong unit than to 1.
constexpr double wrongUnitRatio = 30;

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

/// Beside a one-way time, a round trip counts as two.
void halveRoundTrips(PooledSeries& side, const Series& other, std::vector<std::string>& warnings)
{
    if (side.series.traits.span != Span::RoundTrip)
        return;
    if (other.traits.span == Span::Unknown)
        throw InputError("'{}' is a round trip, and '{}' does not say whether it is, so the ratio could be wrong by a "
                         "factor of 2. Add 'one way' or 'round trip' to its heading.",
                         side.series.name, other.name);
    if (other.traits.span != Span::OneWay)
        return;
    for (auto& launch : side.launches)
        convertSpan(launch.second, Span::RoundTrip, Span::OneWay);
    side.series.traits.span = Span::OneWay;
    side.series.transfers /= 2;
    warnings.push_back(
        fmt::format("The round trips of '{}' were halved, to compare them with the one-way times of '{}'.",
                    side.series.name, other.name));
}

/// The options that decide what is timed, with the defaults that a series leaves unsaid.
std::map<std::string, std::string> methodOf(const Series& series)
{
    std::map<std::string, std::string> method = {{"threads", "1"}};
    if (series.traits.oneSided && series.traits.statistic == TimeStatistic::Samples)
        method["creation"] = "create";
    if (series.traits.pattern == Pattern::Atomic && series.setting("synchronization").empty())
        method["sync"] = "flush";
    if (!series.benchmark.empty() && !series.traits.oneSided)
        method["mode"] = series.setting("mode") == "persistent" ? "persistent" : "not persistent";
    for (const char* name : {"counts", "dimensions", "threads", "creation", "sync", "type"})
        if (series.settings.contains(name))
            method[name] = series.setting(name);
    return method;
}

/// Between two runs of the engine, other options are the point of the comparison. Against another tool or an earlier
/// method, they would pass for a change in the machine.
void checkMethods(SeriesPair& pair)
{
    const Series& base = pair.base.series;
    const Series& changed = pair.changed.series;
    if (base.settings.contains("places") && changed.settings.contains("places") &&
        base.setting("places") != changed.setting("places"))
        pair.changed.faults.push_back(
            fmt::format("One side of '{}' is from a release that sent all one-sided messages of a window to one place, "
                        "which stays in the cache. Measure those runs again.",
                        changed.name));
    if ((base.traits.statistic == TimeStatistic::Samples) == (changed.traits.statistic == TimeStatistic::Samples) ||
        base.benchmark.empty() || changed.benchmark.empty())
        return;
    const auto baseMethod = methodOf(base);
    for (const auto& [name, value] : methodOf(changed))
        if (const auto other = baseMethod.find(name); other != baseMethod.end() && other->second != value)
            pair.changed.faults.push_back(fmt::format("'{}' has {} {}, and its base has {}, so the two tools timed "
                                                      "different things.",
                                                      changed.name, name, value, other->second));
}

void checkTraits(SeriesPair& pair, std::vector<std::string>& warnings)
{
    const Series& base = pair.base.series;
    const Series& changed = pair.changed.series;
    const auto differ = [&]<typename Trait>(Trait SeriesTraits::* trait) {
        return base.traits.*trait != Trait::Unknown && changed.traits.*trait != Trait::Unknown &&
               base.traits.*trait != changed.traits.*trait;
    };
    if (differ(&SeriesTraits::span) || differ(&SeriesTraits::statistic) || differ(&SeriesTraits::clock))
        warnings.push_back(fmt::format("The times of '{}' are defined differently (base: {}; new: {}), which alone "
                                       "can move the ratio.",
                                       changed.name, describe(base.traits), describe(changed.traits)));
    if (differ(&SeriesTraits::span))
        pair.changed.faults.push_back(fmt::format("'{}' is timed {}, and its base {}.", changed.name,
                                                  nameOf(changed.traits.span), nameOf(base.traits.span)));
    if (base.benchmark.empty() != changed.benchmark.empty())
        warnings.push_back(fmt::format("'{}' does not say what it measured; it is taken to be {}.",
                                       base.benchmark.empty() ? base.name : changed.name,
                                       base.benchmark + changed.benchmark));
    else if (base.benchmark.empty() && base.name != changed.name)
        warnings.push_back(fmt::format("Neither '{}' nor '{}' says what it measured; they are taken to be comparable.",
                                       base.name, changed.name));
    checkMethods(pair);
    if (base.ranks > 0 && changed.ranks > 0 && base.ranks != changed.ranks) {
        const std::string ranks =
            fmt::format("'{}' ran on {} ranks, and its base on {}", changed.name, changed.ranks, base.ranks);
        if (base.transfers == changed.transfers)
            warnings.push_back(ranks + '.');
        else
            pair.changed.faults.push_back(ranks + ", so one time stands for more messages than the other.");
    }
}

std::set<std::vector<double>> fingerprintsOf(const PooledSeries& side)
{
    std::set<std::vector<double>> all;
    for (const auto& launch : side.launches)
        all.insert(fingerprintOf(launch.second));
    all.erase(std::vector<double>());
    return all;
}

/// A launch that is on both sides would pull the ratio towards 1. It stays only on a side that has no others.
void separateSharedLaunches(SeriesPair& pair, bool sameFiles, std::vector<std::string>& warnings)
{
    const auto inBase = fingerprintsOf(pair.base);
    const auto inNew = fingerprintsOf(pair.changed);
    const auto isShared = [&](const auto& launch) {
        const auto fingerprint = fingerprintOf(launch.second);
        return inBase.contains(fingerprint) && inNew.contains(fingerprint);
    };
    const auto shared = std::ranges::count_if(pair.changed.launches, isShared);
    if (shared == 0)
        return;
    std::vector<std::string> leftOutOf;
    for (PooledSeries* side : {&pair.base, &pair.changed}) {
        if (!std::ranges::all_of(side->launches, isShared)) {
            std::erase_if(side->launches, isShared);
            leftOutOf.emplace_back(side == &pair.base ? "base" : "new");
            continue;
        }
        // Paired with itself, the noisiest launch would have a ratio of exactly 1.
        for (auto& launch : side->launches)
            launch.second = {launch.second.sizes};
    }
    // Several different launches cannot all repeat exactly, so these are copies. One file named twice is deliberate.
    if (leftOutOf.empty() && inNew.size() > 1 && !sameFiles)
        pair.changed.faults.push_back(
            fmt::format("The new launches of '{}' are copies of the base's.", pair.changed.series.name));
    warnings.push_back(fmt::format("The base and the new runs contain identical measurements, in {} of '{}'. {}",
                                   counted(shared, "launch", "launches"), pair.changed.series.name,
                                   leftOutOf.empty()
                                       ? "Check that the right files were named."
                                       : "They were left out of the " + joined(leftOutOf, " and the ") + " side."));
}

/// A table without a unit gets one from the size of its numbers, so a slowdown can change the guess.
void requireCertainUnits(const SeriesPair& pair)
{
    std::set<std::string> guesses;
    for (const PooledSeries* side : {&pair.base, &pair.changed})
        for (const Series* series : side->members)
            guesses.insert(series->guessedUnit);
    if (guesses.size() == 1)
        return;
    std::map<Bytes, std::vector<double>> times;
    for (const PooledSeries* side : {&pair.base, &pair.changed})
        for (const auto& launch : side->launches)
            for (const auto& [bytes, size] : launch.second.sizes)
                times[bytes].push_back(size.seconds);
    const auto farApart = [](const auto& size) {
        return std::ranges::max(size.second) > wrongUnitRatio * std::ranges::min(size.second);
    };
    if (std::ranges::any_of(times, farApart))
        throw InputError(
            "the unit of '{}' was guessed for some files, and their times are so far from the others' "
            "that the guess may be wrong. State it in the heading, or with --time-unit or --bandwidth-unit.",
            pair.changed.series.name);
}

void addUnsharedSettings(const Series& one, const Series& other, std::set<std::string>& names)
{
    std::vector<std::pair<std::string, std::string>> unshared;
    std::ranges::set_symmetric_difference(one.settings, other.settings, std::back_inserter(unshared));
    for (const auto& setting : unshared)
        names.insert(setting.first);
}

/// The settings that tell the series of one side apart, as opposed to those that tell the sides apart.
std::set<std::string> varyingSettings(std::span<const PooledSeries> base, std::span<const PooledSeries> changed)
{
    std::set<std::string> names;
    for (const auto side : {base, changed})
        for (const PooledSeries& one : side)
            addUnsharedSettings(one.series, side.front().series, names);
    return names;
}

/// The same for each benchmark by itself.
std::map<std::string, std::set<std::string>> varyingByBenchmark(std::span<const PooledSeries> base,
                                                                std::span<const PooledSeries> changed)
{
    std::map<std::string, std::set<std::string>> names;
    for (const auto side : {base, changed}) {
        std::map<std::string, const Series*> firsts;
        for (const PooledSeries& one : side)
            addUnsharedSettings(one.series, *firsts.try_emplace(one.series.benchmark, &one.series).first->second,
                                names[one.series.benchmark]);
    }
    return names;
}

using MatchRule = std::function<bool(const Series&, const Series&)>;
/// For the index of a new series, that of its base series.
using Counterparts = std::map<std::size_t, std::size_t>;

/// Only an unambiguous match counts. Several new series may share a base series if they find it together.
void addCounterparts(Counterparts& baseOf, std::span<const PooledSeries> base, std::span<const PooledSeries> changed,
                     const MatchRule& alike)
{
    std::vector<bool> taken(base.size());
    for (const auto& known : baseOf)
        taken[known.second] = true;
    for (std::size_t c = 0; c < changed.size(); ++c) {
        std::vector<std::size_t> candidates;
        for (std::size_t b = 0; b < base.size() && !baseOf.contains(c); ++b)
            if (!taken[b] && alike(base[b].series, changed[c].series) &&
                whyUnlike(base[b].series, changed[c].series).empty())
                candidates.push_back(b);
        if (candidates.size() == 1)
            baseOf[c] = candidates.front();
    }
}

Counterparts counterparts(std::span<const PooledSeries> base, std::span<const PooledSeries> changed)
{
    const MatchRule sameName = [](const Series& a, const Series& b) { return a.name == b.name; };
    const MatchRule sameRanks = [](const Series& a, const Series& b) { return a.ranks == b.ranks; };
    const MatchRule sameSettings = [](const Series& a, const Series& b) {
        return a.ranks == b.ranks && a.settings == b.settings && !(a.benchmark.empty() && a.settings.empty());
    };
    const MatchRule sameVariant = [varying = varyingSettings(base, changed)](const Series& a, const Series& b) {
        return a.ranks == b.ranks &&
               std::ranges::all_of(varying, [&](const auto& name) { return a.setting(name) == b.setting(name); });
    };
    // OSU does not print its rank count, and another tool's file may hold several benchmarks.
    const MatchRule sameVariantInAnyTool = [varying = varyingByBenchmark(base, changed)](const Series& a,
                                                                                         const Series& b) {
        const auto& names = varying.at(a.benchmark);
        return (a.ranks == b.ranks || a.ranks == 0 || b.ranks == 0) && a.benchmark == b.benchmark && !names.empty() &&
               std::ranges::all_of(names, [&](const auto& name) { return a.setting(name) == b.setting(name); });
    };
    const MatchRule anything = [](const Series&, const Series&) { return true; };
    Counterparts baseOf;
    for (const MatchRule& alike : {MatchRule(isSameTable), sameName, sameSettings})
        addCounterparts(baseOf, base, changed, alike);
    // Once some curves have their true counterparts, those left over have none.
    for (const MatchRule& alike : {sameVariant, sameVariantInAnyTool, sameRanks, anything})
        if (baseOf.empty())
            addCounterparts(baseOf, base, changed, alike);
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
        // The reason that is of use is that of the two series that are most alike.
        const Series* one = &basePool.front().series;
        const Series* other = &newPool.front().series;
        const auto likeness = [](const Series& a, const Series& b) {
            return std::pair(a.benchmark == b.benchmark, a.benchmark == b.benchmark && a.ranks == b.ranks);
        };
        for (const PooledSeries& a : basePool) {
            for (const PooledSeries& b : newPool) {
                if (likeness(a.series, b.series) > likeness(*one, *other)) {
                    one = &a.series;
                    other = &b.series;
                }
            }
        }
        throw InputError("'{}' cannot be compared with '{}': {}. Give runs {}.", one->name, other->name,
                         whyUnlike(*one, *other),
                         one->benchmark == other->benchmark ? "that were measured alike" : "of the same benchmark");
    }
    const auto sourceOf = [](const ComparedRun& one) { return one.run->source; };
    const bool sameFiles = std::ranges::equal(base, changed, {}, sourceOf, sourceOf);
    std::vector<SeriesPair> pairs;
    std::set<std::size_t> used;
    for (std::size_t c = 0; c < newPool.size(); ++c) {
        if (!baseOf.contains(c)) {
            comparison.unjudged.push_back(
                fmt::format("'{}' has no counterpart on the base side.", newPool[c].series.name));
            continue;
        }
        used.insert(baseOf.at(c));
        SeriesPair& pair = pairs.emplace_back(SeriesPair{basePool[baseOf.at(c)], newPool[c]});
        dropEmptyCall(pair);
        halveRoundTrips(pair.base, pair.changed.series, comparison.warnings);
        halveRoundTrips(pair.changed, pair.base.series, comparison.warnings);
        requireCertainUnits(pair);
        checkTraits(pair, comparison.warnings);
        separateSharedLaunches(pair, sameFiles, comparison.warnings);
    }
    for (std::size_t b = 0; b < basePool.size(); ++b)
        if (!used.contains(b))
            comparison.unjudged.push_back(
                fmt::format("'{}' has no counterpart on the new side.", basePool[b].series.name));
    return pairs;
}

} // namespace mpilens
