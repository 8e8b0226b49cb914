#include "core/result/traits.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <span>

namespace mpilens
{
namespace
{

// Each list is in the order of its enumeration.
constexpr std::array spanNames = {"",         "one way",           "round trip", "per message", "per exchange",
                                  "per call", "CPU time per call", "per file",   "per phase",   "per kernel"};
constexpr std::array spanPhrases = {"time with no stated definition",
                                    "one-way time",
                                    "round-trip time",
                                    "time per message",
                                    "time per exchange",
                                    "time per call",
                                    "CPU time per call",
                                    "time per file",
                                    "time per phase",
                                    "time per kernel"};
static_assert(spanPhrases.size() == spanNames.size());
constexpr std::array timeStatisticNames = {"", "samples", "mean", "median", "minimum", "maximum"};
constexpr std::array rankClockNames = {"", "first rank", "slowest rank", "mean over ranks", "common clock"};
constexpr std::array operationNames = {"",       "barrier", "bcast",     "reduce",   "allreduce",
                                       "gather", "scatter", "allgather", "alltoall", "reduce_scatter_block",
                                       "scan"};
constexpr std::array unitSuffixes = {"", "_share", "_s", "_per_s", "_Bps"};

template <typename Enum>
Enum valueNamed(std::span<const char* const> names, std::string_view name)
{
    const auto found = std::ranges::find(names, lowerCase(trimmed(name)), lowerCase);
    return found == names.end() ? Enum::Unknown : static_cast<Enum>(found - names.begin());
}

} // namespace

SeriesColumn columnNamed(std::string name)
{
    using enum ColumnUnit;
    for (const ColumnUnit unit : {BytesPerSecond, PerSecond, Seconds, Share})
        if (name.ends_with(suffixOf(unit)))
            return {std::move(name), unit};
    return {std::move(name)};
}

std::string_view suffixOf(ColumnUnit unit)
{
    return unitSuffixes[static_cast<std::size_t>(unit)];
}

std::string nameOf(Span span)
{
    return spanNames[static_cast<std::size_t>(span)];
}

std::string nameOf(TimeStatistic statistic)
{
    return timeStatisticNames[static_cast<std::size_t>(statistic)];
}

std::string nameOf(RankClock clock)
{
    return rankClockNames[static_cast<std::size_t>(clock)];
}

std::string nameOf(Operation operation)
{
    return operationNames[static_cast<std::size_t>(operation)];
}

Span spanNamed(std::string_view name)
{
    return valueNamed<Span>(spanNames, name);
}

TimeStatistic timeStatisticNamed(std::string_view name)
{
    return valueNamed<TimeStatistic>(timeStatisticNames, name);
}

RankClock rankClockNamed(std::string_view name)
{
    return valueNamed<RankClock>(rankClockNames, name);
}

std::string describe(const SeriesTraits& traits)
{
    std::string text = spanPhrases[static_cast<std::size_t>(traits.span)];
    if (traits.statistic != TimeStatistic::Unknown && traits.statistic != TimeStatistic::Samples)
        text = nameOf(traits.statistic) + ' ' + text;
    if (traits.clock == RankClock::MeanOverRanks)
        text += ", averaged over ranks";
    else if (traits.clock == RankClock::Common)
        text += ", from the last arrival";
    else if (traits.clock != RankClock::Unknown)
        text += ", on the " + nameOf(traits.clock);
    return text;
}

} // namespace mpilens
