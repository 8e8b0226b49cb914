#include "core/analysis/crossing.h"
#include "core/analysis/scaling.h"
#include "core/plan/catalogue.h"
#include "tests/analysis/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

constexpr double alpha = 1e-6;
constexpr double beta = 1e-9;

Fit messageFit()
{
    return fitCurve(curveOf(printedSeries(hockney(alpha, 1 / beta))));
}

Textbook algorithmOf(std::string_view benchmark, const std::string& name)
{
    const auto all = textbookAlgorithms(benchmarkNamed(benchmark).traits);
    return all.at(std::ranges::find(all, name, &Textbook::algorithm) - all.begin());
}

Curve collective(const std::string& algorithm, int ranks, const TimeOf& time)
{
    Series series = printedSeries(time);
    series.name = fmt::format("bcast {}, {} ranks", algorithm, ranks);
    series.benchmark = "bcast";
    applyCatalogue(series);
    series.ranks = ranks;
    series.settings["algorithm"] = algorithm;
    return curveOf(series);
}

} // namespace

TEST(Textbook, CostsAreTheClosedFormsOfTheHockneyModel)
{
    struct Case {
        std::string benchmark, algorithm;
        int ranks;
        double messages, blocks;
    };
    const Fit fit = messageFit();
    for (const Case& c : std::vector<Case>{{"bcast", "linear", 8, 7, 7},
                                           {"bcast", "binomial", 8, 3, 3},
                                           {"bcast", "binomial", 9, 4, 4},
                                           {"bcast", "ring", 8, 3 + 7, 2 * 7 / 8.0},
                                           {"allreduce", "ring", 8, 14, 14 / 8.0},
                                           {"allreduce", "recursive-doubling", 8, 3, 3},
                                           {"allreduce", "recursive-doubling", 6, 4, 4},
                                           {"gather", "binomial", 8, 3, 7},
                                           {"allgather", "recursive-doubling", 6, 3, 5},
                                           {"reduce-scatter", "recursive-halving", 8, 3, 7},
                                           {"alltoall", "pairwise", 8, 7, 7},
                                           {"alltoall", "bruck", 8, 3, 12},
                                           {"alltoall", "bruck", 5, 3, 2 + 2 + 1},
                                           {"scan", "linear", 1, 0, 0}})
        EXPECT_NEAR(algorithmOf(c.benchmark, c.algorithm).timeAt(fit, 4000, c.ranks),
                    c.messages * alpha + c.blocks * 4000 * beta, 1e-13)
            << c.benchmark << ' ' << c.algorithm << ' ' << c.ranks;
    EXPECT_TRUE(textbookAlgorithms(benchmarkNamed("pingpong").traits).empty());
}

TEST(Crossing, BruckGivesWayToPairwiseWhereTheirCostsAreEqual)
{
    // On 8 ranks, 3α + 12nβ = 7α + 7nβ at n = 4α / 5β.
    const auto crossings =
        findCrossings(textbookAlgorithms(benchmarkNamed("alltoall").traits), messageFit(), 8, 0, mebibyte);
    ASSERT_EQ(crossings.size(), 1);
    EXPECT_NEAR(crossings[0].bytes, 800, 2);
    EXPECT_EQ(crossings[0].fasterBelow, "bruck");
    EXPECT_TRUE(
        findCrossings(textbookAlgorithms(benchmarkNamed("alltoall").traits), messageFit(), 2, 0, mebibyte).empty());
}

TEST(Crossing, MeasuredCurvesCrossOnceDespiteNoise)
{
    // 1 µs + n / 1e9 = 4 µs + n / 4e9 at n = 4000.
    const auto crossings = findCrossings(std::vector{collective("a", 4, noisy(hockney(1e-6, 1e9), 0.03, 1)),
                                                     collective("b", 4, noisy(hockney(4e-6, 4e9), 0.03, 2))});
    ASSERT_EQ(crossings.size(), 1);
    EXPECT_NEAR(crossings[0].bytes, 4000, 800);
    EXPECT_EQ(crossings[0].fasterAbove, "bcast b, 4 ranks");
}

TEST(Crossing, TwoSlowerCurvesThatCrossChangeNoLead)
{
    std::vector curves = {collective("a", 4, hockney(2e-6, 1e9)), collective("b", 4, hockney(8e-6, 4e9)),
                          collective("c", 4, hockney(1e-6, 8e9))};
    EXPECT_EQ(findCrossings(curves).size(), 1);
    EXPECT_TRUE(findLeadChanges(curves).empty());

    // 1 µs + n / 8e9 = 17 µs + n / 16e9 at n = 256000.
    curves.push_back(collective("d", 4, hockney(17e-6, 16e9)));
    const auto changes = findLeadChanges(curves);
    ASSERT_EQ(changes.size(), 1);
    EXPECT_NEAR(changes[0].bytes, 256000, 5000);
    EXPECT_EQ(changes[0].fasterBelow + '|' + changes[0].fasterAbove, "bcast c, 4 ranks|bcast d, 4 ranks");
}

TEST(Crossing, OneSpikeIsNoCrossing)
{
    const auto spiked = [](double bytes) { return bytes == 512 ? 9e-6 : 1e-6; };
    EXPECT_TRUE(findCrossings(collective("a", 4, spiked), collective("b", 4, [](double) { return 2e-6; })).empty());
}

TEST(Scaling, GroupsCurvesThatDifferOnlyInRankCount)
{
    const std::vector curves = {collective("linear", 8, hockney(7, 1e9)), collective("binomial", 4, hockney(2, 1e9)),
                                collective("linear", 2, hockney(1, 1e9))};
    const auto scalings = byRankCount(rankSweepsOf(curves), curves, 1024);
    ASSERT_EQ(scalings.size(), 1);
    EXPECT_EQ(scalings[0].name, "bcast linear");
    ASSERT_EQ(scalings[0].points.size(), 2);
    EXPECT_EQ(scalings[0].points[1].ranks, 8);
    EXPECT_DOUBLE_EQ(scalings[0].points[1].seconds, 7 + 1024e-9);
    EXPECT_TRUE(byRankCount(rankSweepsOf(curves), curves, 1000).empty());
    EXPECT_EQ(scalingSizes(curves), doublingSizes());
}

} // namespace mpilens::test
