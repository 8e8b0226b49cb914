#include "core/analysis/wording.h"

#include "core/result/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

std::string missable(double share)
{
    return share < 1 ? formatPercent(share) : "a factor of " + formatDigits(1 + share);
}

std::size_t sizesCalled(const SeriesComparison& series, Verdict verdict)
{
    return std::ranges::count(series.sizes, verdict, &SizeComparison::verdict);
}

/// "slower at 3 of 24 sizes, most at 4 KiB (2.10 times the base time)".
std::string extentOf(const SeriesComparison& series, Verdict verdict)
{
    const auto& most = *std::ranges::max_element(series.sizes, {}, [&](const SizeComparison& size) {
        return size.verdict == verdict ? std::abs(std::log(size.ratio)) : 0;
    });
    if (series.sizes.size() == 1)
        return fmt::format("{} ({} times the base time)", nameOf(verdict), formatDigits(most.ratio));
    return fmt::format("{} at {} of {} sizes, most at {} ({} times the base time)", nameOf(verdict),
                       sizesCalled(series, verdict), series.sizes.size(), formatBytes(most.bytes),
                       formatDigits(most.ratio));
}

} // namespace

std::string describe(const SeriesComparison& series, const CompareOptions& options)
{
    const std::string sizes = counted(series.sizes.size(), "size", "sizes");
    const std::string least = fmt::format("{:g}%", 100 * options.leastEffect);
    switch (series.verdict) {
    case Verdict::Slower:
    case Verdict::Faster:
        return fmt::format("The new side is {}.", extentOf(series, series.verdict));
    case Verdict::Mixed:
        return fmt::format("The new side is {}, and {}.", extentOf(series, Verdict::Slower),
                           extentOf(series, Verdict::Faster));
    case Verdict::Same:
        return fmt::format("The two are within {} at {} of {}. At a typical size, a difference of up to {} could "
                           "have been missed.",
                           least, sizesCalled(series, Verdict::Same), sizes, missable(*series.couldMiss));
    default:
        break;
    }
    if (series.tooFewLaunches)
        return fmt::format("With {} against {}, chance could explain any ratio: {} launches a side are needed.",
                           counted(series.baseLaunches, "base launch", "base launches"),
                           counted(series.newLaunches, "new launch", "new launches"), series.launchesNeeded);
    std::string text = fmt::format("The ratio is beyond {} at {} of {}, but launches vary too much to tell that from "
                                   "chance. At a typical size, a difference of up to {} could have been missed.",
                                   least, sizesCalled(series, Verdict::Undecided), sizes, missable(*series.couldMiss));
    if (series.launchesNeeded > 0)
        text += fmt::format(" Resolving {} would take {} {} launches a side.", least,
                            series.launchesNeeded < mostLaunchesAdvised ? "about" : "at least", series.launchesNeeded);
    return text;
}

std::string describe(const Comparison& comparison)
{
    if (comparison.series.size() == 1)
        return describe(comparison.series.front(), comparison.options);
    std::vector<std::string> counts;
    for (const Verdict verdict : {Verdict::Slower, Verdict::Mixed, Verdict::Faster, Verdict::Same, Verdict::Undecided})
        if (const auto count = std::ranges::count(comparison.series, verdict, &SeriesComparison::verdict); count > 0)
            counts.push_back(fmt::format("{} {}", count, nameOf(verdict)));
    return fmt::format("Of {} series: {}.", comparison.series.size(), joined(counts, ", "));
}

TextTable comparisonTable(const SeriesComparison& series)
{
    TextTable table = {{"size", "base", "new", "new / base", "95% band", "adjusted p", "verdict"}};
    for (const SizeComparison& size : series.sizes)
        table.push_back({series.sized ? formatBytes(size.bytes) : "-", formatSeconds(size.baseSeconds),
                         formatSeconds(size.newSeconds), formatDigits(size.ratio),
                         size.band ? formatDigits(size.band->low) + " to " + formatDigits(size.band->high) : "-",
                         size.p ? fmt::format("{:.2g}", *size.p) : "-", nameOf(size.verdict)});
    return table;
}

TextTable differenceTable(const Comparison& comparison)
{
    if (comparison.differences.empty())
        return {};
    TextTable table = {{"what differs", "base", "new"}};
    const auto shown = [](const std::string& value) { return value.empty() ? "-" : value; };
    for (const Difference& difference : comparison.differences)
        table.push_back({difference.label, shown(difference.baseValue), shown(difference.newValue)});
    return table;
}

} // namespace mpilens
