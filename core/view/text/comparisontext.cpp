#include "core/view/text/comparisontext.h"

#include "core/base/text.h"
#include "core/view/text/pairmaptext.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens
{
namespace
{

std::string formatMissableDifference(double share)
{
    return share < 1 ? formatPercent(share) : "a factor of " + formatDigits(1 + share);
}

std::vector<Bytes> sizesCalled(const SeriesComparison& series, Verdict verdict)
{
    std::vector<Bytes> sizes;
    for (const SizeComparison& size : series.sizes)
        if (size.verdict == verdict)
            sizes.push_back(size.bytes);
    return sizes;
}

/// The size with this verdict whose ratio is furthest from 1.
const SizeComparison& furthest(const SeriesComparison& series, Verdict verdict)
{
    return *std::ranges::max_element(series.sizes, {}, [&](const SizeComparison& size) {
        return size.verdict == verdict ? std::abs(std::log(size.ratio)) : -1;
    });
}

/// "slower at 3 of 24 sizes, most at 4 KiB (2.10 times the base time)".
std::string extentOf(const SeriesComparison& series, Verdict verdict)
{
    const SizeComparison& most = furthest(series, verdict);
    if (series.sizes.size() == 1)
        return fmt::format("{} ({} times the base time)", nameOf(verdict), formatDigits(most.ratio));
    return fmt::format("{} at {} of {} sizes, most at {} ({} times the base time)", nameOf(verdict),
                       sizesCalled(series, verdict).size(), series.sizes.size(), formatBytes(most.bytes),
                       formatDigits(most.ratio));
}

/// "13.0 times as long as the base", "4% less time than the base".
std::string plainRatio(double ratio)
{
    if (std::abs(ratio - 1) < 0.0005)
        return "as long as the base";
    if (ratio >= 2)
        return formatDigits(ratio) + " times as long as the base";
    if (ratio <= 0.5)
        return fmt::format("1/{} of the base's time", formatDigits(1 / ratio));
    return formatPercent(std::abs(ratio - 1)) + (ratio >= 1 ? " longer than the base" : " less time than the base");
}

/// "The new side took 13.0 times as long as the base at 8 B, and ... at a typical size."
std::string whatWasSeen(const SeriesComparison& series)
{
    const SizeComparison& most = furthest(series, Verdict::Undecided);
    if (series.sizes.size() == 1)
        return fmt::format("The new side took {}.", plainRatio(most.ratio));
    return fmt::format("The new side took {} at {}; the median ratio over all sizes is {}.", plainRatio(most.ratio),
                       formatBytes(most.bytes),
                       formatDigits(median(transformed(series.sizes, &SizeComparison::ratio))));
}

std::string whyUndecided(const SeriesComparison& series, const CompareOptions& options, const std::string& least)
{
    if (series.tooFewLaunches && series.design != Design::Unpaired)
        return fmt::format("{} A verdict needs at least {} pairs of launches, and this has {}.", whatWasSeen(series),
                           leastLaunches, series.newLaunches);
    if (series.tooFewLaunches)
        return fmt::format(
            "{} {} and {} cannot show how much launches vary, so there is no verdict. To confirm it, run 'mpilens ab', "
            "or compare {} launches of each configuration (--launches {}, or a file for each).",
            whatWasSeen(series), counted(series.baseLaunches, "base launch", "base launches"),
            counted(series.newLaunches, "new launch", "new launches"), leastLaunches, leastLaunches);
    const auto open = sizesCalled(series, Verdict::Undecided);
    if (open.empty())
        return sizesCalled(series, Verdict::Faster).empty()
                   ? fmt::format("The sizes that were compared are within {}.", least)
                   : "Its times are shorter, but the times of a failed run are not used.";
    std::string text = series.sizes.size() == 1
                           ? fmt::format("A difference of more than {} is neither shown nor ruled out.", least)
                           : fmt::format("A difference of more than {} is neither shown nor ruled out at {} of {} "
                                         "sizes: {}.",
                                         least, open.size(), series.sizes.size(), formatSizeList(open));
    const SizeComparison& most = furthest(series, Verdict::Undecided);
    if (most.band)
        text += fmt::format(" The ratio{} is {} ({} to {}).",
                            open.size() > 1 ? " furthest from 1, at " + formatBytes(most.bytes) + "," : "",
                            formatDigits(most.ratio), formatDigits(most.band->low), formatDigits(most.band->high));
    if (most.p && (most.band->low > 1 || most.band->high < 1) &&
        std::max(most.ratio, 1 / most.ratio) > 1 + options.leastEffect)
        text +=
            " That band is for this size alone. A verdict must allow for all the sizes and series that were tested.";
    if (series.launchesNeeded > 0)
        text += fmt::format(" Deciding would take {} {} {}.",
                            series.launchesNeeded < mostLaunchesAdvised ? "about" : "at least", series.launchesNeeded,
                            series.design == Design::Unpaired
                                ? "launches of each configuration, or far fewer that take turns in 'mpilens ab'"
                                : "pairs of launches");
    return text;
}

std::string reasonsForVerdict(const SeriesComparison& series, const CompareOptions& options)
{
    const std::string least = fmt::format("{:g}%", 100 * options.leastEffect);
    const std::size_t open = sizesCalled(series, Verdict::Undecided).size();
    const std::string rest = open > 0 ? fmt::format(" {} undecided.", counted(open, "size is", "sizes are")) : "";
    switch (series.verdict) {
    case Verdict::Slower:
    case Verdict::Faster:
        return fmt::format("The new side is {}.{}", extentOf(series, series.verdict), rest);
    case Verdict::Mixed:
        return fmt::format("The new side is {}, and {}.{}", extentOf(series, Verdict::Slower),
                           extentOf(series, Verdict::Faster), rest);
    case Verdict::Same:
        return fmt::format("The two are within {}{}. A difference of up to {} could have been missed{}.", least,
                           series.sizes.size() > 1 ? fmt::format(" at all {} sizes", series.sizes.size()) : "",
                           formatMissableDifference(*series.couldMiss),
                           series.sizes.size() > 1 ? " at a typical size" : "");
    default:
        return whyUndecided(series, options, least);
    }
}

std::string notJudged(const std::vector<std::string>& unjudged)
{
    constexpr std::size_t mostNamed = 12;
    if (unjudged.empty())
        return "";
    return fmt::format(
        " Not judged in full: {}{}", joined(std::span(unjudged).first(std::min(unjudged.size(), mostNamed)), " "),
        unjudged.size() > mostNamed ? fmt::format(" There are {} more.", unjudged.size() - mostNamed) : "");
}

std::vector<Bytes> sizesInFewerLaunches(const SeriesComparison& series)
{
    std::vector<Bytes> lacking;
    for (const SizeComparison& size : series.sizes)
        if (size.p && (size.baseLaunches < series.baseLaunches || size.newLaunches < series.newLaunches))
            lacking.push_back(size.bytes);
    return lacking;
}

std::string unevenSizesNote(const SeriesComparison& series)
{
    std::string text;
    if (const auto lacking = sizesInFewerLaunches(series); !lacking.empty())
        text = fmt::format(" Missing from some launches, and judged on the others: {}.", formatSizeList(lacking));
    if (series.addedSizesLeftOut > 0)
        text += fmt::format(" Left out: {} that refinement added to some launches only.",
                            counted(series.addedSizesLeftOut, "size", "sizes"));
    return text;
}

} // namespace

std::string describeLaunches(const SeriesComparison& series)
{
    if (series.design == Design::Unpaired)
        return fmt::format("{} against {}", counted(series.newLaunches, "new launch", "new launches"),
                           counted(series.baseLaunches, "base launch", "base launches"));
    return counted(series.newLaunches, "pair of launches", "pairs of launches") +
           (series.design == Design::Interleaved ? ", interleaved" : ", each run one after the other");
}

std::string describe(const SeriesComparison& series, const CompareOptions& options)
{
    return reasonsForVerdict(series, options) + unevenSizesNote(series) + notJudged(series.unjudged);
}

std::string describe(const Comparison& comparison)
{
    const std::string maps = comparison.maps ? describe(*comparison.maps) : "";
    if (comparison.series.empty())
        return maps + notJudged(comparison.allUnjudged());
    const std::string rest =
        (comparison.maps ? fmt::format(" The maps of pairs: {}. {}", nameOf(comparison.maps->verdict), maps) : "") +
        notJudged(comparison.allUnjudged());
    if (const SeriesComparison& only = comparison.series.front(); comparison.series.size() == 1)
        return reasonsForVerdict(only, comparison.options) + unevenSizesNote(only) + rest;
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> counts;
    for (const Verdict verdict :
         {Verdict::Slower, Verdict::Mixed, Verdict::Faster, Verdict::Same, Verdict::Undecided}) {
        std::vector<std::string> names;
        for (const SeriesComparison& series : comparison.series)
            if (series.verdict == verdict)
                names.push_back(series.newName);
        const bool named = verdict != Verdict::Same && names.size() <= mostNamed;
        if (!names.empty())
            counts.push_back(
                fmt::format("{} {}{}", names.size(), nameOf(verdict), named ? " (" + joined(names, "; ") + ")" : ""));
    }
    std::string text = fmt::format("Of {} series: {}.", comparison.series.size(), joined(counts, ", "));
    const auto uneven =
        std::ranges::count_if(comparison.series, [](const auto& one) { return !sizesInFewerLaunches(one).empty(); });
    if (uneven > 0)
        text += fmt::format(" In {} of them, some launches lack sizes, which were judged on the others.", uneven);
    // Without a verdict, the largest difference must not hide in a table.
    const SeriesComparison& most = *std::ranges::max_element(comparison.series, {}, [](const SeriesComparison& series) {
        return series.tooFewLaunches ? std::abs(std::log(furthest(series, Verdict::Undecided).ratio)) : -1;
    });
    if (most.tooFewLaunches)
        text += fmt::format(" In '{}': {}", most.newName, reasonsForVerdict(most, comparison.options));
    return text + rest;
}

TextTable comparisonTable(const SeriesComparison& series, const SideNames& names)
{
    TextTable table = {{"size", names.reference, names.tested, names.tested + " / " + names.reference,
                        series.sequential ? "band" : "95% band", "adjusted p", "verdict"}};
    for (const SizeComparison& size : series.sizes)
        table.push_back({series.sized ? formatBytes(size.bytes) : "-", formatSeconds(size.baseSeconds),
                         formatSeconds(size.newSeconds), formatDigits(size.ratio),
                         size.band ? formatDigits(size.band->low) + " to " + formatDigits(size.band->high) : "-",
                         size.p ? fmt::format("{:.2g}", *size.p) : "-", nameOf(size.verdict)});
    return table;
}

TextTable differenceTable(const Comparison& comparison, const SideNames& names)
{
    if (comparison.differences.empty())
        return {};
    TextTable table = {{"what differs", names.reference, names.tested}};
    const auto shown = [](const std::string& value) {
        // A list of nodes can be many pages long. It is cut at a comma, which is never inside a character.
        const auto cut = value.find(',', 200);
        if (cut != std::string::npos)
            return fmt::format("{} and {} more", value.substr(0, cut), std::ranges::count(value.substr(cut), ','));
        return value.empty() ? "-" : value;
    };
    for (const Difference& difference : comparison.differences)
        table.push_back({difference.label, shown(difference.baseValue), shown(difference.newValue)});
    return table;
}

} // namespace mpilens
