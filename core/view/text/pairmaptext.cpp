#include "core/view/text/pairmaptext.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

std::string placeOfChange(const PairChange& change)
{
    if (change.from.empty())
        return "The typical pair";
    return change.to.empty() ? change.from : fmt::format("The link between {} and {}", change.from, change.to);
}

} // namespace

std::string describe(const PairChange& change)
{
    return fmt::format("{} is {} times {} in {} than before ({} against {}{}).", placeOfChange(change),
                       formatDigits(std::max(change.ratio, 1 / change.ratio)), change.ratio > 1 ? "worse" : "better",
                       nameOf(change.metric), formatMetric(change.metric, change.newValue),
                       formatMetric(change.metric, change.baseValue), change.confirmed ? "" : ", in a single reading");
}

std::string describe(std::span<const PairChange> changes)
{
    constexpr std::size_t mostNamed = 6;
    const auto named = changes.first(std::min(changes.size(), mostNamed));
    return joined(named, " ", [](const PairChange& change) { return describe(change); }) +
           (changes.size() > mostNamed ? fmt::format(" There are {} more.", changes.size() - mostNamed) : "");
}

std::string describeTypicalPair(const PairMapComparison& maps)
{
    const auto& [bandwidth, latency] = maps.typical;
    return fmt::format("The typical pair has {} and {}, against {} and {} before. {}",
                       formatBandwidth(bandwidth.newValue), formatSeconds(latency.newValue),
                       formatBandwidth(bandwidth.baseValue), formatSeconds(latency.baseValue),
                       maps.unsharedPairs == 0 ? "Both maps have the same pairs."
                                               : fmt::format("The maps share {}, and {} in only one of them.",
                                                             counted(maps.commonPairs, "pair", "pairs"),
                                                             counted(maps.unsharedPairs, "is", "are")));
}

std::string describe(const PairMapComparison& maps)
{
    std::string text = describe(maps.changes);
    if (maps.verdict == Verdict::Same)
        text = "Every pair is within the least effect.";
    else if (maps.changes.empty() && maps.commonPairs > 0)
        text = fmt::format(
            "No node or link changed by a factor of {:g} in bandwidth or {:g} in latency, and a map cannot show less.",
            maps.linkFactor, slowFactorOf(PairMetric::Latency, maps.linkFactor));
    return std::string(trimmed(
        fmt::format("{} {}{}", text, describeTypicalPair(maps),
                    maps.acrossHosts || maps.verdict == Verdict::Same
                        ? ""
                        : " Pairs within a host depend on the cores that their ranks got, so there is no verdict.")));
}

std::string briefVerdictOf(const PairMapComparison& maps)
{
    std::vector<std::string> places;
    for (const PairChange& change : maps.changes) {
        const std::string place =
            change.from.empty() ? "all pairs" : change.from + (change.to.empty() ? "" : " – ") + change.to;
        if (std::ranges::count(places, place) == 0)
            places.push_back(place);
    }
    return fmt::format("{}{}{}", nameOf(maps.verdict), places.empty() ? "" : ": " + places.front(),
                       places.size() > 1 ? fmt::format(" and {} more", places.size() - 1) : "");
}

TextTable pairChangeTable(const PairMapComparison& maps)
{
    constexpr std::size_t mostRows = 200;
    TextTable table = {{"pairs", "value", "base", "new", "time ratio"}};
    const auto add = [&](const PairChange& change, const std::string& name) {
        table.push_back({name, nameOf(change.metric), formatMetric(change.metric, change.baseValue),
                         formatMetric(change.metric, change.newValue), formatDigits(change.ratio)});
    };
    for (const PairChange& change : maps.typical)
        add(change, "typical pair");
    for (const PairChange& change : maps.changes)
        if (!change.from.empty() && table.size() <= mostRows)
            add(change, change.to.empty() ? "all of " + change.from : fmt::format("{} and {}", change.from, change.to));
    return table;
}

} // namespace mpilens
