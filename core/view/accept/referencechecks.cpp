// The checks against stored results, or against a base configuration.
#include "core/base/error.h"
#include "core/view/accept/acceptance.h"
#include "core/view/text/comparisontext.h"

#include "core/base/dates.h"
#include <algorithm>

namespace mpilens
{
namespace
{

/// "at 4 KiB: 5.40 µs against 4.10 µs, a ratio of 1.32 (1.25 to 1.39)".
std::string valuesAt(const SeriesComparison& series, const SizeComparison& size)
{
    return fmt::format("{}{} against {}, a ratio of {}{}", series.sized ? "at " + formatBytes(size.bytes) + ", " : "",
                       formatSeconds(size.newSeconds), formatSeconds(size.baseSeconds), formatDigits(size.ratio),
                       size.p ? fmt::format(" ({} to {})", formatDigits(size.band->low), formatDigits(size.band->high))
                              : "");
}

std::string adviceOnLaunches(const SeriesComparison& series)
{
    if (series.design != Design::Unpaired)
        return "More pairs would help: raise --budget or --launches.";
    if (!series.tooFewLaunches)
        return "More launches would help, and launches that take turns (--base and --new) far more.";
    return fmt::format(
        "That takes {} launches of each, or {} in the reference for a single new one. A limit needs only one.",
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

/// Without what has a check of its own and no counterpart: a map of pairs, or a benchmark that a limit names.
ComparedSide sideToCompare(const AcceptanceCase& judged)
{
    std::set<std::string> inReference;
    bool hasMap = false;
    for (const Run& run : judged.reference) {
        hasMap |= !run.all<PairMap>().empty();
        for (const Series& series : run.series)
            inReference.insert(series.benchmark);
    }
    ComparedSide side = sideOf(judged.runs);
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
    Comparison comparison;
    try {
        comparison = compareSides(sideOf(judged.reference), sideToCompare(judged), tolerances.compareOptions());
    } catch (const InputError& error) {
        comparison.unjudged = {capitalised(error.what())};
    }
    if (!comparison.unjudged.empty())
        coverage = {coverage.name, CheckResult::Undecided, firstSentences(comparison.unjudged)};
    if (!comparison.series.empty() || !comparison.unjudged.empty())
        acceptance.checks.push_back(coverage);
    for (const SeriesComparison& series : comparison.series)
        acceptance.checks.push_back(checkSeries(series, tolerances.of(series), against));
    if (comparison.maps)
        checkPairMapsAgainstReference(*comparison.maps, tolerances.of({.benchmark = std::string(PairMap::benchmark)}),
                                      acceptance);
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
