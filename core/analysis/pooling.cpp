#include "core/analysis/pooling.h"

#include "core/analysis/pathkinds.h"
#include "core/analysis/timings.h"
#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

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
    const auto asked = first < std::ssize(run.launches) && series.launch < 0 && series.hasSizes()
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
        const bool recorded =
            isTable ? series.launch >= 0 : hasRounds || series.traits.statistic == TimeStatistic::Samples;
        if (launch >= std::ssize(run.launches) || !recorded)
            continue;
        times.pairing = run.launches[launch].pairing;
        if (hasRounds && !run.source.empty())
            times.origin = fmt::format("{} {}", launch, run.source);
    }
    return launches;
}

/// A time-out, or a time or a bandwidth of 0, is no measurement, and may stand for a launch that was far slower.
void nameSizesWithoutTime(PooledSeries& pooled, const Run& run, const Curve& curve)
{
    const auto timings = timingsOf(curve);
    std::vector<Bytes> sizes = curve.series.gaps;
    for (const Summary& point : curve.points)
        if (point.bytes > 0 && !std::ranges::binary_search(timings, point.bytes, {}, &Timing::bytes))
            sizes.push_back(point.bytes);
    std::ranges::sort(sizes);
    if (!sizes.empty())
        pooled.faults.push_back(
            fmt::format("'{}' in {} has no usable time at {}.", curve.series.name, run.source, formatSizeList(sizes)));
}

/// A pooled series, with what tells a further launch of it from a copy.
struct Pool {
    PooledSeries pooled;
    const Run* lastRun = nullptr;
    std::set<std::string> groups;
    std::map<std::vector<double>, std::size_t> runByFingerprint;
    int copies = 0;              ///< Of launches in another file.
    bool repeatsExactly = false; ///< Within one file.
};

void addLaunches(Pool& pool, const Run& run, std::size_t index, const Series& series, Comparison& comparison)
{
    PooledSeries& pooled = pool.pooled;
    int table = series.launch;
    if (table < 0)
        table = pooled.launches.empty() || pooled.launches.rbegin()->first.first != index
                    ? 0
                    : pooled.launches.rbegin()->first.second + 1;
    const Curve curve = summariseAlone(series);
    pooled.returnsAtOnce |= returnsAtOnce(curve);
    pooled.members.push_back(&series);
    // A file that does not say whether it times a round trip is taken to agree with the first that does.
    if (pooled.series.traits.span == Span::Unknown &&
        (series.traits.span == Span::OneWay || series.traits.span == Span::RoundTrip)) {
        pooled.series.traits.span = series.traits.span;
        pooled.series.transfers = series.transfers;
    }
    bool inKnownGroup = false;
    bool isPartner = false;
    for (auto& [launch, times] : launchesIn(run, series, curve, table)) {
        convertSpan(times, series.traits.span, pooled.series.traits.span);
        if (!times.pairing.group.empty() && !pool.groups.insert(times.pairing.group).second) {
            inKnownGroup = true;
            isPartner |= !pool.runByFingerprint.contains(fingerprintOf(times)) || fingerprintOf(times).empty();
            continue;
        }
        const auto [first, isNew] = pool.runByFingerprint.try_emplace(fingerprintOf(times), index);
        const bool seenBefore = !isNew && !first->first.empty();
        if (seenBefore && first->second != index) {
            ++pool.copies;
            continue;
        }
        pool.repeatsExactly |= seenBefore;
        pooled.launches.emplace(LaunchId(index, launch), std::move(times));
    }
    if (isPartner)
        pooled.faults.push_back(
            fmt::format("'{}' in {} was measured in turns with another file on its side, and is not "
                        "judged. Name only one of the two configurations.",
                        series.name, run.source));
    else if (inKnownGroup)
        comparison.warnings.push_back(
            fmt::format("'{}' in {} is a copy of another series on its side. Its paired launches were left out.",
                        series.name, run.source));
    addAskedSizes(pooled, run, series);
    nameSizesWithoutTime(pooled, run, curve);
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

/// With `anyName`, the side's files hold one series each. Those are repeats of one measurement, whatever each calls it.
Pool* poolFor(std::vector<Pool>& pools, const Series& series, bool anyName)
{
    Pool* named = nullptr;
    for (Pool& pool : pools) {
        const Series& first = pool.pooled.series;
        if (isSameTable(first, series))
            return &pool;
        if (named == nullptr && (anyName || pooledName(first) == pooledName(series)) &&
            whyUnlike(first, series).empty() && first.setting(pathSetting) == series.setting(pathSetting))
            named = &pool;
    }
    return named;
}

std::optional<std::size_t> fingerprintOf(const Run& run)
{
    std::vector<double> values;
    for (const auto* list : {&run.series, &run.unselected}) {
        for (const Series& series : *list)
            for (const Point& point : series.points)
                values.push_back(point.samples.empty()
                                     ? point.reported.time.value_or(point.reported.bandwidth.value_or(0))
                                     : point.samples.back().seconds);
    }
    if (values.size() < leastSizesOfCopy)
        return std::nullopt;
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
}

void nameEmptyRun(const Run& run, std::vector<std::string>& unjudged)
{
    const auto faults = faultsOf(run);
    unjudged.insert(unjudged.end(), faults.begin(), faults.end());
    if (faults.empty() && run.dataSets.empty())
        unjudged.push_back(run.source + " holds no curve.");
    else if (faults.empty())
        unjudged.push_back(
            fmt::format("{} holds a {}, which cannot be compared.", run.source, nounOf(run.dataSets.front())));
}

} // namespace

void convertSpan(LaunchTimes& launch, Span from, Span to)
{
    if (std::set{from, to} != std::set{Span::OneWay, Span::RoundTrip})
        return;
    const double factor = to == Span::OneWay ? 0.5 : 2;
    for (auto& [bytes, size] : launch.sizes) {
        size.seconds *= factor;
        for (auto& round : size.secondsByRound)
            round.second *= factor;
    }
}

RunChecks checksOf(const Run& run)
{
    return {hasFailed(run), faultsOf(run), fingerprintOf(run)};
}

std::string whyUnlike(const Series& one, const Series& other)
{
    if (!one.benchmark.empty() && !other.benchmark.empty() && one.benchmark != other.benchmark)
        return fmt::format("{} and {} are different benchmarks, so their times mean different things", one.benchmark,
                           other.benchmark);
    if (one.traits.pattern == Pattern::Atomic && other.traits.pattern == Pattern::Atomic &&
        one.setting("operation") != other.setting("operation"))
        return fmt::format("{} and {} are different operations", one.setting("operation"), other.setting("operation"));
    if (one.hasSizes() != other.hasSizes())
        return "only one of them has message sizes";
    const auto eitherIs = [&](SizeKind size) { return one.traits.size == size || other.traits.size == size; };
    if (eitherIs(SizeKind::Block) && eitherIs(SizeKind::AllBlocks))
        return fmt::format("the {} side's sizes are all ranks' blocks together, and the other's are one rank's block",
                           one.traits.size == SizeKind::AllBlocks ? "base" : "new");
    if (eitherIs(SizeKind::Work) && one.traits.size != other.traits.size)
        return "the sizes of one are amounts of work, and those of the other are messages";
    // A call that mpilens does not know may involve all ranks too.
    const auto involvesAllRanks = [](const SeriesTraits& traits) {
        return traits.pattern == Pattern::Collective || traits.pattern == Pattern::StartUp ||
               (traits.pattern == Pattern::Unknown && traits.span == Span::PerCall);
    };
    if (one.ranks <= 0 || other.ranks <= 0 || one.ranks == other.ranks)
        return {};
    if (involvesAllRanks(one.traits) || involvesAllRanks(other.traits))
        return fmt::format("{} on {} ranks and on {} ranks do different amounts of work",
                           one.benchmark.empty() ? other.benchmark : one.benchmark, one.ranks, other.ranks);
    const auto isUnstated = [](const Series& series) {
        return series.benchmark.empty() && series.traits.span == Span::Unknown;
    };
    if (isUnstated(one) && isUnstated(other))
        return fmt::format("they may be collectives, which on {} ranks and on {} ranks do different amounts of work",
                           one.ranks, other.ranks);
    return {};
}

std::string_view headingOf(std::string_view name)
{
    const auto open = name.rfind(" (");
    const bool numbered =
        open != std::string_view::npos && name.find_first_not_of("0123456789", open + 2) == name.size() - 1;
    return numbered ? name.substr(0, open) : name;
}

bool isSameTable(const Series& one, const Series& other)
{
    return !one.benchmark.empty() && one.benchmark == other.benchmark && one.ranks == other.ranks &&
           one.hasSizes() == other.hasSizes() && one.settings == other.settings &&
           headingOf(one.name) == headingOf(other.name);
}

std::vector<double> fingerprintOf(const LaunchTimes& launch)
{
    std::vector<double> times;
    if (launch.sizes.size() >= leastSizesOfCopy)
        for (const auto& size : launch.sizes)
            times.push_back(size.second.seconds);
    return times;
}

std::vector<PooledSeries> poolSide(const ComparedSide& runs, const ComparedSide& otherSide, std::string_view side,
                                   Comparison& comparison)
{
    auto& warnings = comparison.warnings;
    const bool oneEach = std::ranges::all_of(runs, [](const ComparedRun& one) {
        return std::ranges::all_of(
            one.series, [&](const Series* series) { return pooledName(*series) == pooledName(*one.series.front()); });
    });
    std::vector<Pool> pools;
    std::set<std::string> sources;
    std::map<std::size_t, const Run*> originals;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Run& run = *runs[i].run;
        if (!run.source.empty() && !sources.insert(run.source).second) {
            warnings.push_back(fmt::format("{} is named twice on the {} side, and counts once.", run.source, side));
            continue;
        }
        if (runs[i].series.empty()) {
            nameEmptyRun(run, comparison.unjudged);
            continue;
        }
        const auto& faults = runs[i].checks.faults;
        if (const auto fingerprint = runs[i].checks.fingerprint; fingerprint && faults.empty()) {
            if (const auto [first, isNew] = originals.try_emplace(*fingerprint, &run); !isNew) {
                warnings.push_back(fmt::format("{} agrees with {} in every digit, and is left out as a copy.",
                                               run.source, first->second->source));
                continue;
            }
        }
        bool saidRepeats = false;
        for (const Series* series : withRepeats(runs[i], otherSide)) {
            throwIfCancelled();
            Pool* pool = poolFor(pools, *series, oneEach);
            if (pool == nullptr)
                pool = &pools.emplace_back(Pool{{identityOf(*series)}});
            else if (const Series& first = pool->pooled.series; first.settings != series->settings ||
                                                                first.traits != series->traits ||
                                                                first.ranks != series->ranks)
                warnings.push_back(fmt::format("'{}' in {} was not measured like the first file of the {} side, but is "
                                               "counted as a repetition of it.",
                                               series->name, run.source, side));
            else if (!series->repeats.empty() && series->launch < 0 && !std::exchange(saidRepeats, true))
                warnings.push_back(
                    fmt::format("{} repeats the table '{}'. Each counts as a launch of one configuration.", run.source,
                                series->repeats));
            if (std::exchange(pool->lastRun, &run) != &run)
                std::ranges::copy(faults, std::back_inserter(pool->pooled.faults));
            addLaunches(*pool, run, i, *series, comparison);
        }
    }
    std::vector<PooledSeries> pooled;
    for (Pool& pool : pools) {
        const std::string name = pool.pooled.series.name;
        if (pool.copies > 0)
            warnings.push_back(fmt::format(
                "Launches that appear in several files are counted once. That leaves out {} of '{}' on the {} side.",
                counted(pool.copies, "launch", "launches"), name, side));
        if (pool.repeatsExactly)
            warnings.push_back(fmt::format("A file on the {} side holds launches of '{}' that agree in every digit. If "
                                           "they are copies, the verdict is too confident: remove them.",
                                           side, name));
        if (pool.pooled.launches.empty())
            comparison.unjudged.push_back(fmt::format("'{}' has no times on the {} side.", name, side));
        else
            pooled.push_back(std::move(pool.pooled));
    }
    const auto withData = std::ranges::find_if(runs, [](const ComparedRun& one) { return !one.run->dataSets.empty(); });
    if (pooled.empty())
        throw InputError("the {} side holds no series with a time or a bandwidth, so there is nothing to compare.{}",
                         side,
                         withData == runs.end() ? ""
                                                : fmt::format(" Its {} is not compared with curves.",
                                                              nounOf(withData->run->dataSets.front())));
    return pooled;
}

} // namespace mpilens
