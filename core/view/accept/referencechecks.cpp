// The checks against stored results, or against a base configuration.
#include "core/analysis/rounding.h"
#include "core/analysis/straylaunch.h"
#include "core/analysis/trend/paths.h"
#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/plan/catalogue.h"
#include "core/view/accept/acceptance.h"
#include "core/view/text/comparisontext.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

/// "at 4 KiB: 5.40 µs against 4.10 µs, a time ratio of 1.32 (1.25 to 1.39)".
std::string valuesAt(const SeriesComparison& series, const SizeComparison& size)
{
    const Series& member = **series.members.begin();
    const bool streams =
        member.traits.pattern == Pattern::Stream || member.traits.pattern == Pattern::BidirectionalStream;
    const auto shown = [&](double seconds) {
        return streams && member.transfers > 0 && size.bytes > 0
                   ? formatBandwidth(member.transfers * static_cast<double>(size.bytes) / seconds)
                   : formatSeconds(seconds);
    };
    return fmt::format(
        "{}{} against {}, a time ratio of {}{}", series.sized ? "at " + formatBytes(size.bytes) + ", " : "",
        shown(size.newSeconds), shown(size.baseSeconds), formatDigits(size.ratio),
        size.p ? fmt::format(" ({} to {})", formatDigits(size.band->low), formatDigits(size.band->high)) : "");
}

std::string adviceOnLaunches(const SeriesComparison& series)
{
    if (series.design != Design::Unpaired)
        return "More pairs would help: raise --budget or --launches.";
    constexpr double wide = 0.15;
    if (!series.tooFewLaunches && series.couldMiss > wide)
        return "The launches vary widely. If they measure different things, give each kind a folder of its own.";
    if (!series.tooFewLaunches)
        return "More launches would help, and launches that take turns (--base and --new) far more.";
    return fmt::format("A verdict needs {} launches of each configuration, or {} in the reference for a single new "
                       "launch. A limit needs only one.",
                       leastLaunches, leastLaunchesForOne);
}

Check checkSeries(const SeriesComparison& series, double tolerance, const std::string& against)
{
    const auto results = resultsBySize(series, tolerance);
    const CheckResult result = std::ranges::max(results);
    std::vector<SizeComparison> named;
    for (std::size_t index = 0; index < results.size(); ++index)
        if (results[index] == result)
            named.push_back(series.sizes[index]);
    const SizeComparison worst = std::ranges::max(named, {}, &SizeComparison::ratio);
    const auto sizes = transformed(named, &SizeComparison::bytes);
    std::string where;
    if (series.sizes.size() > 1)
        where =
            sizes.size() == series.sizes.size()
                ? fmt::format(" at all {} sizes", sizes.size())
                : fmt::format(" at {} of {} sizes ({})", sizes.size(), series.sizes.size(),
                              sizes.size() > 4 ? formatSizeRange(sizes.front(), sizes.back()) : formatSizeList(sizes));
    const std::string values = capitalised((sizes.size() > 1 ? "worst " : "") + valuesAt(series, worst));
    const std::string allowed = fmt::format("{:g}%", 100 * tolerance);

    std::string message;
    if (result == CheckResult::Fail)
        message = fmt::format("More than {} slower{}. {}.", allowed, where, values);
    else if (result == CheckResult::Pass)
        message = fmt::format("At most {} slower{}. {}.", allowed, where, values);
    else if (series.tooFewLaunches)
        message = fmt::format("{}. But {} cannot show how much launches vary. {}", values, describeLaunches(series),
                              adviceOnLaunches(series));
    else
        message = fmt::format("A slowdown of more than {} is neither shown nor ruled out{}. {}. {}", allowed, where,
                              values, adviceOnLaunches(series));
    if (!series.unjudged.empty())
        message = fmt::format("Not judged in full: {} Of the rest: {}", firstSentences(series.unjudged), message);
    return {.name = fmt::format("{} against the {}", series.newName, against),
            .result = resultOf(series, tolerance),
            .message = message,
            .ratio = worst.ratio,
            .bytes = series.sized ? std::optional(worst.bytes) : std::nullopt,
            .tolerance = tolerance,
            .comparison = series};
}

/// Launches that all print the same digits have no spread, but their ratio is no better known than those digits.
void allowForRounding(SeriesComparison& series)
{
    PrintedStep step;
    for (const Series* member : series.members) {
        const PrintedStep own = printedStepOf(*member);
        step = {std::max(step.seconds, own.seconds), std::max(step.bytesPerSecond, own.bytesPerSecond)};
    }
    for (SizeComparison& size : series.sizes) {
        const double factor =
            1 + (step.shareAt(size.bytes, size.baseSeconds) + step.shareAt(size.bytes, size.newSeconds)) / 2;
        if (size.band)
            size.band = {std::min(size.band->low, size.ratio / factor), std::max(size.band->high, size.ratio * factor)};
    }
}

/// On how many nodes one side of the comparison ran, as far as its files or their paths say.
std::set<std::string> extentsOf(const SeriesComparison& compared, std::span<const Run> runs, bool byPath)
{
    std::set<std::string> extents;
    for (const Run& run : runs) {
        for (const Series& series : run.series) {
            if (!compared.members.contains(&series))
                continue;
            if (const std::size_t nodes = hostCountOf(originOf(run, series).hosts); !byPath && nodes > 0)
                extents.insert(counted(nodes, "node", "nodes"));
            else if (byPath && series.ranks == 0)
                extents.insert(countsInPath(run.source));
        }
    }
    extents.erase("");
    return extents;
}

void doubtOtherExtent(Check& check, std::span<const Run> runs, std::span<const Run> reference)
{
    for (const bool byPath : {false, true}) {
        const auto own = extentsOf(*check.comparison, runs, byPath);
        const auto theirs = extentsOf(*check.comparison, reference, byPath);
        if (own.empty() || theirs.empty() || (own == theirs && own.size() == 1) ||
            check.comparison->design != Design::Unpaired)
            continue;
        check.result = CheckResult::Undecided;
        check.message =
            fmt::format("It ran on {}, and the reference on {}, so the launches are not all alike. As they are: {}",
                        fmt::join(own, " and "), fmt::join(theirs, " and "), check.message);
        return;
    }
}

/// The mean of many launches passes even if one of them, on a slow node, is far too slow.
void doubtStrayLaunch(Check& check, std::span<const Run> runs, std::span<const Run> reference)
{
    if (check.result == CheckResult::Fail || check.comparison->design != Design::Unpaired)
        return;
    const auto stray = slowestLaunchOf(*check.comparison, runs);
    const double usual = slowestLaunchOf(*check.comparison, reference).value_or(StrayLaunch()).ratio;
    if (!stray || stray->ratio * std::min(*check.ratio, 1.0) <= usual * (1 + check.tolerance))
        return;
    const std::string hosts = originOf(*stray->run, *stray->series).hosts;
    check.result = CheckResult::Undecided;
    check.message = fmt::format(
        "A launch in {}{} takes {} times as long as the others, unlike any of the reference. Measure "
        "it again. On average: {}",
        stray->run->source, hosts.empty() ? "" : ", on " + hosts + ',', formatDigits(stray->ratio), check.message);
}

/// A size that the reference lacks needs no counterpart if a limit holds it.
std::vector<Run> withoutSizesOfLimitsAlone(const AcceptanceCase& judged)
{
    std::set<std::pair<std::string, Bytes>> inReference;
    for (const Run& run : judged.reference)
        for (const Series& series : run.series)
            for (const Point& point : series.points)
                inReference.emplace(series.benchmark, point.bytes);
    std::vector<Run> runs = judged.runs;
    for (Run& run : runs)
        for (Series& series : run.series)
            for (const Limit& limit : judged.limits.limits)
                if (limit.sizes && limit.names(series))
                    std::erase_if(series.points, [&](const Point& point) {
                        return point.bytes >= limit.sizes->first && point.bytes <= limit.sizes->second &&
                               !inReference.contains({series.benchmark, point.bytes});
                    });
    return runs;
}

/// A tolerance under a misspelt name would leave its series with the usual one.
void checkNamesOfTolerances(const AcceptanceCase& judged, const Comparison& comparison, Acceptance& acceptance)
{
    for (const auto& tolerance : judged.limits.tolerances.byName)
        if (findBenchmark(tolerance.first) == nullptr && std::ranges::none_of(comparison.series, [&](const auto& one) {
                return lowerCase(one.newName) == tolerance.first;
            }))
            acceptance.checks.push_back(
                {fmt::format("tolerance of \"{}\"", tolerance.first), CheckResult::Undecided,
                 fmt::format("No series of this name was compared. Correct it in {}.", judged.limits.source)});
}

/// Without what has a check of its own and no counterpart: a map of pairs, or a benchmark that a limit names.
ComparedSide sideToCompare(const AcceptanceCase& judged, std::span<const Run> runs)
{
    std::set<std::string> inReference;
    bool hasMap = false;
    for (const Run& run : judged.reference) {
        hasMap |= !run.all<PairMap>().empty();
        for (const Series& series : run.series)
            inReference.insert(series.benchmark);
    }
    ComparedSide side = sideOf(runs);
    for (ComparedRun& one : side)
        std::erase_if(one.series, [&](const Series* series) {
            return !inReference.contains(series->benchmark) &&
                   std::ranges::any_of(judged.limits.limits, [&](const Limit& limit) { return limit.names(*series); });
        });
    std::erase_if(side, [&](const ComparedRun& one) {
        return one.series.empty() && (!hasMap || one.run->all<PairMap>().empty());
    });
    return side;
}

/// Whether the launches had no time to show how the machine drifts, and did not take turns with the others either.
bool isOfOneSitting(std::span<const Run> reference, const Comparison& comparison)
{
    constexpr std::time_t hour = 3600;
    std::set<std::time_t> times;
    for (const Run& run : reference)
        for (const Series& series : run.series)
            if (const Origin origin = originOf(run, series); origin.dateSource == DateSource::Run)
                times.insert(parseDate(origin.date).value_or(0));
    return !times.empty() && *times.rbegin() - *times.begin() < hour &&
           std::ranges::count(comparison.series, Design::Unpaired, &SeriesComparison::design) > 0;
}

} // namespace

void checkAgainstReference(const AcceptanceCase& judged, Acceptance& acceptance)
{
    const std::string against = judged.paired ? "base" : "reference";
    const Tolerances& tolerances = judged.limits.tolerances;
    Check coverage{"same benchmarks as the " + against, CheckResult::Pass, "Each series has its counterpart."};
    const std::vector<Run> runs = withoutSizesOfLimitsAlone(judged);
    Comparison comparison;
    try {
        comparison = compareSides(sideOf(judged.reference), sideToCompare(judged, runs), tolerances.compareOptions());
    } catch (const InputError& error) {
        comparison.unjudged = {capitalised(error.what())};
    }
    if (!comparison.unjudged.empty())
        coverage = {coverage.name, CheckResult::Undecided, firstSentences(comparison.unjudged)};
    if (!comparison.series.empty() || !comparison.unjudged.empty())
        acceptance.checks.push_back(coverage);
    for (SeriesComparison& series : comparison.series) {
        allowForRounding(series);
        Check& check = acceptance.checks.emplace_back(checkSeries(series, tolerances.of(series), against));
        doubtStrayLaunch(check, runs, judged.reference);
        if (!judged.paired)
            doubtOtherExtent(check, runs, judged.reference);
        if (std::ranges::any_of(series.members, [](const Series* one) {
                return one->ranks == 0 && one->traits.pattern == Pattern::Collective;
            }))
            acceptance.notes.push_back(fmt::format("'{}' does not state its rank count, which is taken to be the same "
                                                   "in all files. --file-ranks gives it.",
                                                   series.newName));
    }
    const auto isInReference = [&](const Run& run) {
        return std::ranges::count(judged.reference, run.source, &Run::source) > 0;
    };
    if (const auto shared = std::ranges::find_if(judged.runs, isInReference); shared != judged.runs.end())
        acceptance.notes.push_back(shared->source + " is part of the reference too.");
    if (comparison.maps)
        checkPairMapsAgainstReference(judged, acceptance);
    checkNamesOfTolerances(judged, comparison, acceptance);
    if (std::ranges::count(acceptance.checks, CheckResult::Fail, &Check::result) > 0 && !judged.paired &&
        isOfOneSitting(judged.reference, comparison))
        acceptance.notes.emplace_back(
            "The reference was measured within one hour, so a machine whose speed drifts can fail against it without "
            "any fault. Add references from other days, or use --base and --new.");
    acceptance.differences = comparison.differences;
    std::ranges::copy(comparison.warnings, std::back_inserter(acceptance.notes));
    if (judged.paired && !comparison.series.empty() && comparison.differences.empty())
        acceptance.notes.emplace_back("Nothing recorded differs between the two configurations.");
}

} // namespace mpilens
