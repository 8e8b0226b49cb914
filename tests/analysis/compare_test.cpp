#include "core/analysis/permutation.h"
#include "core/base/error.h"
#include "core/plan/catalogue.h"
#include "core/view/text/comparisontext.h"
#include "tests/analysis/trials.h"

#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

double baseTime(double bytes)
{
    return 1e-6 + bytes / 5e9;
}

std::vector<Run> side(const TimeOf& time, int launches, unsigned seed)
{
    return {launchesOf(time, launches, 0.01, seed)};
}

/// Four launches with the noise of side() cannot rule out the usual 5%.
constexpr CompareOptions withinTenPercent{.leastEffect = 0.1};

TimeOf scaled(double small, double large)
{
    return [=](double bytes) { return baseTime(bytes) * (bytes < 4096 ? small : large); };
}

} // namespace

TEST(Permutation, CountsRelabellingsExactly)
{
    // Of the 70 ways to pick four of eight, two separate the groups fully, and two more are one swap away.
    using Rows = std::vector<std::vector<double>>;
    EXPECT_DOUBLE_EQ(adjustedP(Rows{{1, 2, 3, 4, 5, 6, 7, 8}}, 4)[0], 2.0 / 70);
    EXPECT_DOUBLE_EQ(adjustedP(Rows{{1, 2, 3, 5, 4, 6, 7, 8}}, 4)[0], 4.0 / 70);
    EXPECT_DOUBLE_EQ(adjustedP(Rows{{3, 3, 3, 3, 3, 3}}, 3)[0], 1);
    EXPECT_DOUBLE_EQ(smallestP(3, 3), 0.1);
    EXPECT_DOUBLE_EQ(smallestP(3, 4), 1.0 / 35);
}

TEST(Compare, TheBandIsStudentsInterval)
{
    // Logs of 0, 0.2 against 1, 1.2: the standard error is 0.1 √2, and t for two degrees of freedom 4.3027.
    const auto files = [](double first) {
        std::vector<mpilens::Run> runs;
        for (const double logTime : {first, first + 0.2})
            runs.push_back({.series = {printedSeries([&](double) { return std::exp(logTime); }, {8})}});
        return runs;
    };
    const SizeComparison size = compareRuns(files(0), files(1)).series[0].sizes[0];
    EXPECT_NEAR(std::log(size.ratio), 1, 1e-12);
    EXPECT_NEAR(std::log(size.band->high), 1 + 4.3027 * 0.1 * std::sqrt(2), 1e-4);
}

TEST(Compare, FourLaunchesASideGiveEveryVerdict)
{
    const auto verdictOf = [](const TimeOf& time) {
        return compareRuns(side(baseTime, 4, 1), side(time, 4, 2), withinTenPercent).verdict;
    };
    EXPECT_EQ(verdictOf(scaled(1.5, 1)), Verdict::Slower);
    EXPECT_EQ(verdictOf(scaled(0.7, 0.7)), Verdict::Faster);
    EXPECT_EQ(verdictOf(scaled(1.5, 0.7)), Verdict::Mixed);
    EXPECT_EQ(verdictOf(baseTime), Verdict::Same);
}

TEST(Compare, OnlyTheSizesThatChangedAreCalledSlower)
{
    const Comparison comparison = compareRuns(side(baseTime, 12, 1), side(scaled(1, 1.2), 12, 2));
    for (const SizeComparison& size : comparison.series[0].sizes)
        EXPECT_EQ(size.verdict, size.bytes < 4096 ? Verdict::Same : Verdict::Slower) << size.bytes;
}

TEST(Compare, AChangeWithinTheLeastEffectIsTheSame)
{
    const Comparison comparison = compareRuns(side(baseTime, 6, 1), side(scaled(1.2, 1.2), 6, 2), {.leastEffect = 0.3});
    EXPECT_EQ(comparison.verdict, Verdict::Same);
    EXPECT_THAT(describe(comparison), HasSubstr("could have been missed"));
}

TEST(Compare, ThreeLaunchesGiveRatiosAndTheNumberNeeded)
{
    const Comparison comparison = compareRuns(side(baseTime, 3, 1), side(scaled(10, 10), 3, 2));
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_NEAR(comparison.series[0].sizes[0].ratio, 10, 0.6);
    EXPECT_THAT(describe(comparison), HasSubstr("4 launches of each configuration"));
}

TEST(Compare, AFileNamedAgainIsNoFurtherLaunch)
{
    const std::vector<mpilens::Run> base(4, {.source = "a", .series = {printedSeries(baseTime)}});
    const std::vector<mpilens::Run> changed(4, {.source = "b", .series = {printedSeries(scaled(2, 2))}});
    EXPECT_EQ(compareRuns(base, changed).verdict, Verdict::Undecided);
}

TEST(Compare, IdenticalInputsAreTheSame)
{
    EXPECT_EQ(compareRuns(side(baseTime, 4, 1), side(baseTime, 4, 1), withinTenPercent).verdict, Verdict::Same);
}

TEST(Compare, LessBandwidthIsSlower)
{
    const auto files = [](double bandwidth) {
        Series series;
        series.at(1024).reported.bandwidth = bandwidth;
        return std::vector<mpilens::Run>(4, {.series = {series}});
    };
    const Comparison comparison = compareRuns(files(2e9), files(1e9));
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
    EXPECT_NEAR(comparison.series[0].sizes[0].ratio, 2, 1e-12);
}

TEST(Compare, SameAgainstSameIsSeldomCalledDifferent)
{
    EXPECT_LE(differentRate(4, 1, 400), 0.05);
}

TEST(Compare, RefusesWhatCannotBeCompared)
{
    const auto refusalOf = [](const Series& base, const Series& changed) -> std::string {
        try {
            compareRuns(std::vector<mpilens::Run>{{.series = {base}}},
                        std::vector<mpilens::Run>{{.series = {changed}}});
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    };
    Series bcast = printedSeries(baseTime);
    bcast.benchmark = "bcast";
    applyCatalogue(bcast);
    Series wider = bcast;
    wider.ranks = 4;
    EXPECT_THAT(refusalOf(printedSeries(baseTime), bcast), HasSubstr("different benchmarks"));
    EXPECT_THAT(refusalOf(bcast, wider), HasSubstr("4 ranks"));
    EXPECT_THAT(refusalOf(printedSeries(baseTime), printedSeries(baseTime, {3})), HasSubstr("no size in common"));
    EXPECT_THAT(refusalOf({}, bcast), HasSubstr("nothing to compare"));
}

TEST(Compare, MatchesSeriesByNameAndListsWhatDiffers)
{
    auto base = side(baseTime, 4, 1);
    auto changed = side(scaled(2, 2), 4, 2);
    for (auto* runs : {&base, &changed}) {
        Series ssend = side(baseTime, 4, runs == &base ? 3 : 4)[0].series[0];
        ssend.name = "ssend";
        auto& series = runs->front().series;
        series.insert(runs == &base ? series.begin() : series.end(), ssend);
        for (Launch& launch : runs->front().launches)
            launch.environment = {.started = runs == &base ? "Monday" : "Tuesday", .mpi = runs == &base ? "4" : "5"};
    }
    base[0].series[0].traits.clock = RankClock::FirstRank;
    changed[0].series[1].traits.clock = RankClock::SlowestRank;
    const Comparison comparison = compareRuns(base, changed, withinTenPercent);
    ASSERT_EQ(comparison.series.size(), 2);
    EXPECT_EQ(comparison.series[0].verdict, Verdict::Slower);
    EXPECT_EQ(comparison.series[1].verdict, Verdict::Same);
    EXPECT_THAT(comparison.warnings, testing::ElementsAre(HasSubstr("slowest rank")));
    EXPECT_THAT(comparison.differences, testing::ElementsAre(testing::FieldsAre("MPI library", "4", "5")));
}

TEST(Compare, ManyHostsAndRanksThatDifferTakeOneLineEach)
{
    const auto placed = [](const std::string& prefix, int firstCpu) {
        auto runs = side(baseTime, 1, 1);
        Environment& environment = runs[0].launches[0].environment;
        for (int host = 0; host < 100; ++host) {
            environment.hosts.push_back({prefix + std::to_string(host), 8, 8});
            for (int cpu = 0; cpu < 4; ++cpu)
                environment.ranks.push_back({host, {firstCpu + cpu}});
        }
        return runs;
    };
    using testing::ElementsAre;
    using testing::FieldsAre;
    EXPECT_THAT(compareRuns(placed("a", 0), placed("b", 0)).differences,
                ElementsAre(FieldsAre("Hosts that differ", "100, such as Host a0: 8 cores, 8 CPUs",
                                      "100, such as Host b0: 8 cores, 8 CPUs"),
                            FieldsAre("Ranks placed differently", "400, such as Rank 0: a0, CPU 0",
                                      "400, such as Rank 0: b0, CPU 0")));
    EXPECT_THAT(compareRuns(placed("a", 0), placed("b", 4)).differences.back(),
                FieldsAre("Ranks on other CPUs", "400, such as Rank 0: CPU 0", "400, such as Rank 0: CPU 4"));
    auto moved = placed("a", 0);
    moved[0].launches[0].environment.ranks[7].host = 9;
    EXPECT_THAT(compareRuns(placed("a", 0), moved).differences,
                ElementsAre(FieldsAre("Rank 7", "a1, CPU 3", "a9, CPU 3")));
}

} // namespace mpilens::test
