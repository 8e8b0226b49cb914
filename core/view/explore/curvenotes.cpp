#include "core/view/explore/curvenotes.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

/// Names the first curve that has a trait, if some other curve lacks it.
std::string noteIfMixed(std::span<const PlottedSeries> shown, bool (*has)(const SeriesTraits&), std::string_view fact)
{
    const auto test = [&](const PlottedSeries& one) { return has(one.curve().series.traits); };
    const auto first = std::ranges::find_if(shown, test);
    return first == shown.end() || std::ranges::all_of(shown, test) ? ""
                                                                    : fmt::format("For {}, {}.", first->label, fact);
}

} // namespace

std::string mixedMeaningsNote(std::span<const PlottedSeries> shown)
{
    const auto isRoundTrip = [](const SeriesTraits& traits) { return traits.span == Span::RoundTrip; };
    const auto hasAllBlocks = [](const SeriesTraits& traits) { return traits.size == SizeKind::AllBlocks; };
    return std::string(trimmed(noteIfMixed(shown, isRoundTrip, "the time is a whole round trip") + ' ' +
                               noteIfMixed(shown, hasAllBlocks, "the size is that of all ranks' blocks together")));
}

/// IMB's PingPing counts one of an exchange's two messages, and mpilens counts both.
std::string unlikeBandwidthsNote(std::span<const PlottedSeries> shown)
{
    std::map<std::pair<std::string, int>, const PlottedSeries*> firsts;
    for (const PlottedSeries& one : shown) {
        const Series& series = one.curve().series;
        if (series.benchmark.empty() || series.transfers <= 0)
            continue;
        const PlottedSeries& first = *firsts.try_emplace({series.benchmark, series.ranks}, &one).first->second;
        if (first.curve().series.transfers != series.transfers && first.analysed->run.tool != one.analysed->run.tool)
            return fmt::format("Bandwidth is {:g} × size / time for {}, and {:g} × size / time for {}.",
                               first.curve().series.transfers, first.label, series.transfers, one.label);
    }
    return {};
}

/// With more pairs of ranks, one time stands for more messages.
std::string unlikeRatioNote(const Presentation& presentation)
{
    const auto& shown = presentation.shown;
    const auto base = std::ranges::find(shown, presentation.workspace.baseline,
                                        [](const PlottedSeries& one) { return std::optional(one.key); });
    if (base == shown.end())
        return {};
    const Series& first = base->curve().series;
    const auto other = std::ranges::find_if(shown, [&](const PlottedSeries& one) {
        const Series& series = one.curve().series;
        return series.benchmark == first.benchmark && series.ranks != first.ranks &&
               series.transfers != first.transfers;
    });
    return other == shown.end()
               ? ""
               : fmt::format("The ratio is of times, and one time of {} stands for another number of messages.",
                             other->label);
}

std::string plottedStatistic(const Curve& curve, Statistic asked)
{
    const auto allHave = [&](std::optional<double> Summary::* value) {
        return std::ranges::all_of(curve.points, [&](const Summary& point) { return (point.*value).has_value(); });
    };
    if (asked != Statistic::Median && allHave(asked == Statistic::Mean ? &Summary::mean : &Summary::minimum))
        return asked == Statistic::Mean ? "mean" : "minimum";
    static const std::map<TimeStatistic, std::string> words = {
        {TimeStatistic::Unknown, "as printed"}, {TimeStatistic::Samples, "median"},
        {TimeStatistic::Median, "median"},      {TimeStatistic::Mean, "mean"},
        {TimeStatistic::Minimum, "minimum"},    {TimeStatistic::Maximum, "maximum"}};
    return words.at(curve.series.traits.statistic);
}

std::string lackingStatisticNote(std::span<const PlottedSeries> shown, Statistic statistic)
{
    const std::string asked = statistic == Statistic::Mean ? "mean" : "minimum";
    const auto lacks = [&](const PlottedSeries& one) { return plottedStatistic(one.curve(), statistic) != asked; };
    const auto first = std::ranges::find_if(shown, lacks);
    if (statistic == Statistic::Median || first == shown.end())
        return {};
    const auto others = std::ranges::count_if(shown, lacks) - 1;
    return fmt::format("There is no {} for {}{}, so the times are as printed.", asked, first->label,
                       others > 0 ? " and " + counted(others, "other curve", "other curves") : "");
}

} // namespace mpilens
