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
    EXPECT_EQ(point.time, 3.5);
    EXPECT_EQ(point.mean, 4.4);
    EXPECT_EQ(point.maximum, 9);
    EXPECT_EQ(point.bandwidth, 200 / 3.5);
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

TEST(Curve, TheMedianAndItsIntervalCoverAllLaunches)
{
    Series series;
    int launch = 0;
    for (const double level : {1.0, 1.02, 1.5, 1.9, 2.4})
        addLaunch(series, launch++, 15, noisy(hockney(level * 1e-6, 1e15), 0.005, 1));
    const Curve curve = curveOf(series);
    EXPECT_TRUE(curve.drift.setAside.empty());
    EXPECT_NEAR(*curve.points[0].time, 1.5e-6, 0.02e-6);
    EXPECT_LT(curve.points[0].interval->low, 1.01e-6);
    EXPECT_GT(curve.points[0].interval->high, 2.39e-6);
}

TEST(Curve, SettingRoundsAsideDoesNotNarrowTheInterval)
{
    Series series;
    for (int round = 0; round < 21; ++round)
        for (const Bytes bytes : doublingSizes())
            series.at(bytes).samples.push_back({round < 11 ? 1e-6 : 2e-6, 0, round});
    const Summary point = curveOf(series).points[0];
    EXPECT_EQ(point.time, 1e-6);
    EXPECT_EQ(point.interval->high, 2e-6);
}

TEST(Curve, LaunchesThatTookTurnsAreShownInOneState)
{
    // The machine slows down in the middle of round 10, between the two launches' turns.
    mpilens::Run run{.series = {{.name = "first"}, {.name = "second"}},
                     .launches = std::vector<Launch>(2, {.pairing = {"sweep", true}})};
    for (int launch = 0; launch < 2; ++launch)
        for (int round = 0; round < 21; ++round)
            for (const Bytes bytes : doublingSizes())
                run.series[launch].at(bytes).samples.push_back({round + launch <= 10 ? 1e-6 : 2e-6, launch, round});
    const auto curves = summarise(run);
    EXPECT_EQ(curves[0].points[0].time, curves[1].points[0].time);
}

} // namespace mpilens::test
