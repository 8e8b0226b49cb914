#include "core/analysis/ranking.h"

#include <gmock/gmock.h>

#include <random>

namespace mpilens
{
namespace
{

/// Thirty curves, each scaled by its factor, with noise in each run and at each size.
std::vector<RankedCurve> rankingWith(double firstFactor, double noise, unsigned seed)
{
    std::mt19937 random(seed);
    std::lognormal_distribution<double> wobble(0, noise);
    std::vector<Curve> curves(30);
    std::vector<const Curve*> all;
    all.reserve(curves.size());
    for (Curve& curve : curves) {
        const double factor = (all.empty() ? firstFactor : 1) * wobble(random);
        for (Bytes bytes = 1; bytes <= mebibyte; bytes *= 2)
            curve.points.push_back(
                {.bytes = bytes, .time = factor * wobble(random) * (1e-6 + 1e-10 * static_cast<double>(bytes))});
        all.push_back(&curve);
    }
    return rankCurves(all, Statistic::Median);
}

} // namespace

TEST(Ranking, TheSlowRunStandsOutAndChanceRarelyDoes)
{
    int falseAlarms = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        const RankedCurve slowest = rankingWith(2, 0.05, seed).front();
        EXPECT_TRUE(slowest.curve == 0 && slowest.standsOut) << seed;
        falseAlarms += rankingWith(1, 0.05, seed).front().standsOut ? 1 : 0;
    }
    EXPECT_LE(falseAlarms, 6);
    EXPECT_NEAR(rankingWith(2, 1e-9, 1).front().ratio, 2, 1e-6);
}

TEST(Ranking, NeedsThreeCurvesThatMeanTheSame)
{
    const Curve curve{.points = {{.bytes = 8, .time = 1e-6}}};
    EXPECT_THAT(rankCurves(std::vector{&curve, &curve}, Statistic::Median), testing::IsEmpty());
    const Series oneWay{.benchmark = "pingpong", .traits = {Span::OneWay}};
    EXPECT_TRUE(areAlike(oneWay, oneWay));
    EXPECT_FALSE(areAlike(oneWay, {.benchmark = "pingpong", .traits = {Span::RoundTrip}}));
}

} // namespace mpilens
