#include "core/view/trend/trendtext.h"

#include "core/base/dates.h"
#include "core/view/text/terminaltext.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

namespace mpilens
{
namespace
{

std::string countedNights(const SeriesTrend& trend, std::size_t count)
{
    return trend.spacing == Spacing::Nights && trend.usualGap > 0.75 * secondsPerDay ? counted(count, "night", "nights")
                                                                                     : counted(count, "run", "runs");
}

/// " from 4 KiB up"; empty for a series without sizes.
std::string sizesOfShift(const SeriesTrend& trend, const LevelShift& shift)
{
    const std::string from = formatBytes(trend.sizes[shift.fromSize]);
    const std::string to = formatBytes(trend.sizes[shift.toSize]);
    const bool toLargest = shift.toSize + 1 == trend.sizes.size();
    if (!trend.series.hasSizes())
        return {};
    if (from == to)
        return " at " + from;
    if (shift.fromSize == 0)
        return toLargest ? " at all sizes" : " up to " + to;
    return toLargest ? fmt::format(" from {} up", from) : fmt::format(" from {} to {}", from, to);
}

std::string describeShift(const SeriesTrend& trend, const LevelShift& shift)
{
    // One figure stands for all the sizes only if none moved much further.
    const bool isUneven =
        std::abs(std::log(shift.worstRatio / shift.ratio)) > std::max(0.1, std::abs(std::log(shift.ratio)) / 3);
    return describeRatio(shift.ratio) + sizesOfShift(trend, shift) +
           (isUneven ? fmt::format(" on average, and {} at {}", describeRatio(shift.worstRatio),
                                   formatBytes(trend.sizes[shift.worstSize]))
                     : "");
}

std::string describeDifference(const Difference& difference)
{
    const auto& [label, before, after] = difference;
    if (before.empty())
        return fmt::format("{} was set to {}.", label, after);
    if (after.empty())
        return fmt::format("{} was {}, and is no longer set.", label, before);
    // A label such as "Kernel" is a noun, and one such as "--mca" or "UCX_TLS" is a name.
    const bool isWord = label.size() > 1 && std::isupper(static_cast<unsigned char>(label[0])) != 0 &&
                        std::islower(static_cast<unsigned char>(label[1])) != 0;
    const bool isNoun = isWord || label.find(' ') != std::string::npos;
    return fmt::format("{}{} changed from {} to {}.", isNoun ? "The " : "", isWord ? lowerCase(label) : label, before,
                       after);
}

std::string describeDifferences(const SeriesTrend& trend, std::size_t night)
{
    constexpr std::size_t mostNamed = 4;
    const std::span all(trend.differences.at(night).atStep);
    if (all.empty())
        return trend.recordsEnvironment ? "Nothing in the recorded environment changed at that time."
                                        : "The files do not record the environment.";
    std::string text = joined(all.first(std::min(all.size(), mostNamed)), " ", describeDifference);
    if (all.size() > mostNamed)
        text += fmt::format(" {} too.", counted(all.size() - mostNamed, "more thing changed", "more things changed"));
    return text;
}

/// Those at the very end, which may be the beginning of a change.
std::size_t recentOutliers(const SeriesTrend& trend)
{
    const auto& outliers = trend.found.outliers;
    std::size_t recent = 0;
    while (recent < outliers.size() && outliers[outliers.size() - 1 - recent].night + 1 + recent == trend.nights.size())
        ++recent;
    return recent;
}

std::string describeOutliers(const SeriesTrend& trend, std::span<const OutlyingNight> outliers)
{
    constexpr std::size_t mostNamed = 5;
    return fmt::format("{}{}, and no lasting change: {}.", outliers.size() == 1 ? "An outlier" : "Outliers",
                       outliers.size() > mostNamed ? fmt::format(" (the last {} of {})", mostNamed, outliers.size())
                                                   : "",
                       joined(outliers.last(std::min(outliers.size(), mostNamed)), "; ", [&](const OutlyingNight& one) {
                           return fmt::format("{}, {}", nameOfNight(trend, one.night), describeShift(trend, one.shift));
                       }));
}

} // namespace

std::string nameOfNight(const SeriesTrend& trend, std::size_t night)
{
    const std::time_t date = trend.nights[night].date;
    if (trend.spacing == Spacing::UndatedRuns) {
        const std::string& file = trend.nights[night].file;
        const auto nameOfFile = [](const Night& one) { return std::filesystem::path(one.file).filename(); };
        if (trend.nights.front().file == trend.nights.back().file)
            return fmt::format("run {}", night + 1);
        return nameOfFile(trend.nights.front()) == nameOfFile(trend.nights.back())
                   ? file
                   : nameOfFile(trend.nights[night]).string();
    }
    if (trend.spacing == Spacing::Runs)
        return formatTimeOfDay(date);
    constexpr double unambiguousDays = 300;
    const std::string day = formatDay(date, static_cast<double>(trend.nights.back().date - trend.nights.front().date) >
                                                unambiguousDays * secondsPerDay);
    const auto isSameDay = [&](std::size_t other) {
        return other < trend.nights.size() && isoDay(trend.nights[other].date) == isoDay(date);
    };
    return isSameDay(night - 1) || isSameDay(night + 1) ? fmt::format("{} at {}", day, formatTimeOfDay(date)) : day;
}

std::string describeRatio(double ratio)
{
    const char* direction = ratio >= 1 ? "slower" : "faster";
    const double factor = std::max(ratio, 1 / ratio);
    return factor >= 2 ? fmt::format("{} times {}", formatDigits(factor), direction)
                       : fmt::format("{} {}", formatPercent(factor - 1), direction);
}

std::string describe(const SeriesTrend& trend, const LastingChange& change)
{
    const Boundary& step = change.step;
    std::vector<std::string> sentences;
    if (step.gradual)
        sentences = {fmt::format("Between {} and {}, it gradually became {}.", nameOfNight(trend, change.begin),
                                 nameOfNight(trend, change.end - 1), describeShift(trend, change.shift))};
    else if (change.end == trend.nights.size())
        sentences = {fmt::format("Since {}, {}.", nameOfNight(trend, step.night), describeShift(trend, change.shift))};
    else
        sentences = {fmt::format("{} {}, it became {}.", trend.spacing == Spacing::Nights ? "On" : "With",
                                 nameOfNight(trend, step.night), describeShift(trend, change.shift))};
    sentences.push_back(describeDifferences(trend, step.night));
    if (const auto& earlier = trend.differences.at(step.night).shortlyBefore; !earlier.empty())
        sentences.push_back("Shortly before: " + describeDifference(earlier.front()));
    const std::size_t earliest = std::min(step.earliest, step.night);
    if (!step.gradual && trend.followsGap(earliest))
        sentences.push_back(fmt::format("Runs are missing, so it may have begun at any time after {}.",
                                        nameOfNight(trend, earliest - 1)));
    else if (!step.gradual && step.earliest < step.latest)
        sentences.push_back(fmt::format("It may have begun at any time from {} to {}.",
                                        nameOfNight(trend, step.earliest), nameOfNight(trend, step.latest)));
    if (change.shift.othersUnclear)
        sentences.emplace_back("The sizes next to these vary too much to tell.");
    return joined(sentences, " ");
}

std::string describeNights(const SeriesTrend& trend)
{
    const std::string count = countedNights(trend, trend.nights.size());
    const std::time_t first = trend.nights.front().date;
    const std::time_t last = trend.nights.back().date;
    if (trend.spacing == Spacing::UndatedRuns && trend.nights.size() > 1)
        return fmt::format("{} in the order of their names, because their dates do not tell them apart. To date them, "
                           "print the date above the results, or put it in the path.",
                           count);
    std::map<DateSource, std::size_t> sources;
    for (const Night& night : trend.nights)
        ++sources[night.dateSource];
    const std::string dated = joined(sources, ", and ", [&](const auto& source) {
        constexpr std::array names = {"nothing", "the runs' own records", "the text of the files",
                                      "the paths of the files", "the modification times of the files"};
        return fmt::format("{}by {}", sources.size() > 1 ? fmt::format("{} ", source.second) : "",
                           names.at(static_cast<std::size_t>(source.first)));
    });
    const std::string span =
        isoDay(first) == isoDay(last)
            ? "on " + formatDay(last, true)
            : fmt::format("from {} to {}", formatDay(first, localTime(first).tm_year != localTime(last).tm_year),
                          formatDay(last, true));
    return fmt::format("{} {}, dated{} {}.", count, span, sources.size() > 1 ? ":" : "", dated);
}

std::vector<std::string> remarksOn(const SeriesTrend& trend)
{
    const FoundChanges& found = trend.found;
    std::vector<std::string> remarks;
    if (trend.laterFailures > 0)
        remarks.push_back(fmt::format("The last good run is from {}, and {} or cannot be read.",
                                      nameOfNight(trend, trend.nights.size() - 1),
                                      counted(trend.laterFailures, "later file failed", "later files failed")));
    for (const auto& [name, ratio] : trend.predecessors)
        remarks.push_back(fmt::format("It took the place of '{}', and is {} than that. The two were not measured "
                                      "alike, so this is not listed as a change.",
                                      name, describeRatio(ratio)));
    if (found.changes.empty() && found.detectable)
        remarks.push_back(fmt::format("{} {} or more{} would have shown after {}.",
                                      found.tooNoisy
                                          ? "The times vary too much to tell whether they changed. Only a change of"
                                          : "No lasting change. One of",
                                      formatPercent(*found.detectable), trend.sizes.size() > 1 ? " at all sizes" : "",
                                      countedNights(trend, found.detectableNights)));
    else if (found.changes.empty() && trend.nights.size() >= leastTrendNights)
        remarks.emplace_back("No lasting change is visible, but one cannot be ruled out.");
    else if (found.changes.empty())
        remarks.push_back(
            fmt::format("There are too few runs to distinguish a change from noise; that needs at least {}.",
                        countedNights(trend, leastTrendNights)));
    const std::span outliers(found.outliers);
    const std::size_t recent = recentOutliers(trend);
    if (recent > 0)
        remarks.push_back(fmt::format("The last {} {}. It is too early to tell whether that will last.",
                                      recent == 1 ? countedNights(trend, 1).substr(2) + " was"
                                                  : countedNights(trend, recent) + " were",
                                      describeShift(trend, outliers.back().shift)));
    if (recent < outliers.size())
        remarks.push_back(describeOutliers(trend, outliers.first(outliers.size() - recent)));
    remarks.insert(remarks.end(), trend.notes.begin(), trend.notes.end());
    return remarks;
}

std::string outcomeOf(const SeriesTrend& trend)
{
    const auto& changes = trend.found.changes;
    const auto slower = std::ranges::count_if(changes, [](const LastingChange& one) { return one.shift.ratio > 1; });
    if (changes.empty())
        return trend.found.detectable && !trend.found.tooNoisy && recentOutliers(trend) == 0 &&
                       trend.laterFailures == 0 && trend.predecessors.empty()
                   ? "steady"
                   : "undecided";
    if (slower == 0)
        return "faster";
    return slower == std::ssize(changes) ? "slower" : "mixed";
}

std::string trendText(const Trend& trend)
{
    constexpr std::size_t mostShortOnes = 5;
    const auto isShort = [](const SeriesTrend& one) { return one.nights.size() < leastTrendNights; };
    const auto shortOnes = static_cast<std::size_t>(std::ranges::count_if(trend.series, isShort));
    std::vector<std::string> blocks;
    for (const SeriesTrend& series : trend.series) {
        if (isShort(series) && shortOnes > mostShortOnes)
            continue;
        std::string text = printable(series.name) + '\n' + paragraph("  ", describeNights(series));
        for (const LastingChange& change : series.found.changes)
            text += paragraph("  * ", describe(series, change)) +
                    printable(fmt::format("    First run: {}\n", series.nights[change.step.night].file));
        for (const std::string& remark : remarksOn(series))
            text += paragraph("  ", remark);
        blocks.push_back(text);
    }
    std::string notes;
    if (shortOnes > mostShortOnes)
        notes = paragraph("", fmt::format("{} series have fewer than {} nights, too few to tell a change from noise. "
                                          "--json lists them.",
                                          shortOnes, leastTrendNights));
    for (const std::string& note : trend.notes)
        notes += paragraph("Note: ", note);
    if (!notes.empty())
        blocks.push_back(notes);
    return joined(blocks, "\n");
}

} // namespace mpilens
