#include "tests/analysis/synthetic.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

TEST(Curve, SummarisesSamplesAndTheirLaunches)
{
    Series series{.transfers = 2};
    series.at(100).samples = {{1, 0}, {2, 0}, {9, 0}, {4, 1}, {6, 1}};
    series.at(100).columns["gap_s"] = {5, 4, 3, 2, 1};
    const Curve curve = curveOf(series);
    const Summary& point = curve.points.front();
    EXPECT_EQ(point.time, 4);
    EXPECT_EQ(point.mean, 4.4);
    EXPECT_EQ(point.maximum, 9);
    EXPECT_EQ(point.bandwidth, 50);
    EXPECT_EQ(curve.bandwidthBy(point, Statistic::Minimum), 200);
    EXPECT_EQ(point.launchMedians, (std::map<int, double>{{0, 2}, {1, 5}}));
    EXPECT_EQ(point.columns.at("gap_s"), 3);
}

TEST(Drift, ASteadyMachineKeepsEveryRound)
{
    Series series;
    addLaunch(series, 0, 40, noisy(hockney(1e-6, 1e9), 0.05, 1));
    const Drift drift = curveOf(series).drift;
    EXPECT_EQ(drift.rounds, 40);
    EXPECT_LT(drift.ratio, 1.1);
    EXPECT_TRUE(drift.setAside.empty());
}

TEST(Drift, AMachineOfTwoStatesFakesNoStep)
{
    // Half the rounds take twice as long, and one sample in ten is caught in the other state.
    std::mt19937_64 random(1);
    Series series;
    for (int round = 0; round < 60; ++round)
        for (const Bytes bytes : doublingSizes())
            series.at(bytes).samples.push_back({(round % 2 == 0) == (random() % 10 > 0) ? 1e-6 : 2e-6, 0, round});
    const Curve curve = curveOf(series);
    EXPECT_NEAR(curve.drift.ratio, 2, 0.01);
    EXPECT_EQ(curve.drift.setAside.size(), 30);
    for (const Summary& point : curve.points)
        EXPECT_EQ(point.median, curve.points.front().median);
}

} // namespace mpilens::test
