// The checks on a map of pairs: each node and link against the others, and against its own earlier values.
#include "core/base/error.h"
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
        doubts.insert(
            doubts.begin(),
            fmt::format("The map in {} has only {} of {} pairs, so a slow link may have been missed. Raise --budget.",
                        run.source, matrix.measuredPairs(), matrix.allPairs()));
    if (hosts < leastComparedHosts && failures.empty() && doubts.empty()) {
        if (hosts > 1)
            acceptance.notes.emplace_back(
                "At least three nodes are needed to identify a slow node or link, and the map of pairs has only two.");
        return;
    }
    if (!failures.empty() || !doubts.empty())
        check.result = failures.empty() ? CheckResult::Undecided : CheckResult::Fail;
    failures.insert(failures.end(), doubts.begin(), doubts.end());
    check.message = failures.empty() ? fmt::format("Among {} nodes, no node or link is {:g} times worse than the "
                                                   "others in bandwidth, or {:g} times in latency.",
                                                   hosts, linkFactor, slowFactorOf(PairMetric::Latency, linkFactor))
                                     : firstSentences(failures);
    acceptance.checks.push_back(std::move(check));
}

constexpr const char* pairsCheckName = "pairs against the reference";

/// Empty unless all of the map's nodes are the reference's. Other nodes altogether are another allocation.
std::vector<std::string> missingNodes(std::span<const PairMap* const> reference, const PairMap& map)
{
    std::set<std::string> names(reference.back()->names.begin(), reference.back()->names.end());
    if (!std::ranges::all_of(map.names, [&](const std::string& name) { return names.erase(name) > 0; }))
        return {};
    return {names.begin(), names.end()};
}

void checkAgainstMaps(std::span<const PairMap* const> reference, const PairMap& map, const Tolerances& tolerances,
                      Acceptance& acceptance)
{
    const double tolerance = tolerances.of({.benchmark = std::string(PairMap::benchmark)});
    const auto maps = comparePairMaps(reference, std::array{&map}, tolerance, tolerances.linkFactor());
    if (!maps.acrossHosts)
        return;
    auto slower = maps.changes;
    std::erase_if(slower, [](const PairChange& change) { return change.ratio < 1; });
    const PairChange typical = std::ranges::max(maps.typical, {}, &PairChange::ratio);
    Check check{pairsCheckName, CheckResult::Undecided, describe(slower),
                slower.empty() ? typical.ratio : slower.front().ratio};
    const auto missing = missingNodes(reference, map);
    if (std::ranges::any_of(slower, &PairChange::confirmed))
        check.result = CheckResult::Fail;
    else if (!missing.empty())
        check.message = fmt::format("The map lacks {} of the reference's: {}. {}",
                                    counted(missing.size(), "node", "nodes"), formatHostList(missing), describe(maps));
    else if (slower.empty() && typical.ratio > 1 + tolerance)
        check.message =
            fmt::format("The typical pair is {} worse in {}, but one map cannot show how much maps vary. {}",
                        formatPercent(typical.ratio - 1), nameOf(typical.metric), describeTypicalPair(maps));
    else if (slower.empty())
        check = {check.name, CheckResult::Pass, describe(maps), check.ratio};
    acceptance.checks.push_back(std::move(check));
}

} // namespace

void checkPairMaps(const AcceptanceCase& judged, Acceptance& acceptance)
{
    for (const Run& run : judged.runs)
        for (const PairMap* map : run.all<PairMap>())
            checkPairMap(run, *map, judged.limits.tolerances.linkFactor(), acceptance);
}

void checkPairMapsAgainstReference(const AcceptanceCase& judged, Acceptance& acceptance)
{
    std::vector<const PairMap*> reference;
    for (const Run& run : judged.reference)
        std::ranges::copy(run.all<PairMap>(), std::back_inserter(reference));
    // Each by itself, so that a good map cannot make up for a bad one.
    for (const Run& run : judged.runs)
        for (const PairMap* map : run.all<PairMap>())
            if (const std::string problem =
                    problemOf([&] { checkAgainstMaps(reference, *map, judged.limits.tolerances, acceptance); });
                !problem.empty())
                acceptance.checks.push_back({pairsCheckName, CheckResult::Undecided, capitalised(problem)});
}

} // namespace mpilens
