// The checks on a map of pairs: each node and link against the others, and against its own earlier values.
#include "core/view/accept/acceptance.h"
#include "core/view/text/pairmaptext.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

/// With fewer, none can be told from the others.
constexpr std::size_t leastComparedHosts = 3;

std::string describeSpot(const PairMap& map, PairMetric metric, const SlowSpot& spot, bool confirmed)
{
    return fmt::format("{} is {} times worse in {} than a typical {} ({} against {}{}).",
                       spot.to ? fmt::format("The link between {} and {}", map.names[spot.from], map.names[*spot.to])
                               : map.names[spot.from],
                       formatDigits(spot.factor), nameOf(metric), spot.to ? "link" : "node",
                       formatMetric(metric, spot.value), formatMetric(metric, spot.typical),
                       confirmed ? "" : ", in a single reading");
}

void checkPairMap(const Run& run, const PairMap& map, double linkFactor, Acceptance& acceptance)
{
    const PairMatrix matrix(map);
    const std::size_t hosts = std::set(map.hosts.begin(), map.hosts.end()).size();
    Check check{"slow nodes and links", CheckResult::Pass};
    std::vector<std::string> failures;
    std::vector<std::string> doubts;
    std::vector<std::string> withinHosts;
    for (const PairMetric metric : {PairMetric::Bandwidth, PairMetric::Latency}) {
        for (const SlowSpot& spot : slowSpots(map, matrix, metric, linkFactor)) {
            const bool confirmed = !spot.to || matrix.readings(spot.from, *spot.to) > 1;
            auto& acrossHosts = confirmed ? failures : doubts;
            (spot.withinHost ? withinHosts : acrossHosts).push_back(describeSpot(map, metric, spot, confirmed));
            if (!spot.withinHost)
                check.ratio = std::max(check.ratio.value_or(1), spot.factor);
        }
    }
    if (!withinHosts.empty())
        acceptance.notes.push_back(
            "Pairs within a host differ with their sockets and caches, so this does not count: " + withinHosts.front());
    if (matrix.measuredPairs() < matrix.allPairs())
        doubts.insert(doubts.begin(),
                      fmt::format("The map in {} has only {} of {} pairs, so a slow one may hide. Raise --budget.",
                                  run.source, matrix.measuredPairs(), matrix.allPairs()));
    if (hosts < leastComparedHosts && failures.empty() && doubts.empty()) {
        if (hosts > 1)
            acceptance.notes.emplace_back(
                "It takes three nodes to tell a slow node or link from the others, and the map of pairs has two.");
        return;
    }
    if (!failures.empty() || !doubts.empty())
        check.result = failures.empty() ? CheckResult::Undecided : CheckResult::Fail;
    failures.insert(failures.end(), doubts.begin(), doubts.end());
    check.message = failures.empty() ? fmt::format("Of {} nodes, none and no link is {:g} times worse than the others "
                                                   "in bandwidth, or {:g} times in latency.",
                                                   hosts, linkFactor, slowFactorOf(PairMetric::Latency, linkFactor))
                                     : firstSentences(failures);
    acceptance.checks.push_back(std::move(check));
}

} // namespace

void checkPairMaps(const AcceptanceCase& judged, Acceptance& acceptance)
{
    for (const Run& run : judged.runs)
        for (const PairMap* map : run.all<PairMap>())
            checkPairMap(run, *map, judged.limits.tolerances.linkFactor(), acceptance);
}

void checkPairMapsAgainstReference(const PairMapComparison& maps, double tolerance, Acceptance& acceptance)
{
    if (!maps.acrossHosts)
        return;
    auto slower = maps.changes;
    std::erase_if(slower, [](const PairChange& change) { return change.ratio < 1; });
    const PairChange& bandwidth = maps.typical.front();
    Check check{"pairs against the reference", CheckResult::Pass, describe(maps),
                slower.empty() ? bandwidth.ratio : slower.front().ratio};
    if (!slower.empty()) {
        check.result = std::ranges::any_of(slower, &PairChange::confirmed) ? CheckResult::Fail : CheckResult::Undecided;
        check.message = describe(slower);
    } else if (bandwidth.ratio > 1 + tolerance) {
        check.result = CheckResult::Undecided;
        check.message = fmt::format(
            "The typical pair takes {} longer for its large message, but one map cannot show how much maps vary. {}",
            formatPercent(bandwidth.ratio - 1), describeTypicalPair(maps));
    }
    acceptance.checks.push_back(std::move(check));
}

} // namespace mpilens
