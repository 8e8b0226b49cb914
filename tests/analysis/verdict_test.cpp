// What a verdict needs, and what rules out "same".
#include "core/view/text/comparisontext.h"
#include "tests/analysis/steadyruns.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

using testing::AllOf;
using testing::HasSubstr;

TEST(Verdict, TenfoldAtTwoSizesIsSlowerBesideSizesWithTwoStates)
{
    const auto twoStates = [](Bytes bytes, int launch) { return bytes < 4096 && launch % 2 == 1 ? 2.0 : 1.0; };
    const Comparison comparison =
        compared(steadyRun("base", 4, twoStates), steadyRun("new", 4, [&](Bytes bytes, int launch) {
                     return bytes >= 2 * mebibyte ? 10 + launch : twoStates(bytes, launch);
                 }));
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
    EXPECT_THAT(describe(comparison), HasSubstr("slower at 2 of 23 sizes"));
}

TEST(Verdict, OneSizeWhoseBandPassesTheLeastEffectRulesOutSame)
{
    EXPECT_EQ(compared(steadyRun("base", 4), steadyRun("new", 4)).verdict, Verdict::Same);
    const Comparison comparison = compared(steadyRun("base", 4), steadyRun("new", 4, [](Bytes bytes, int launch) {
                                               if (bytes != 512)
                                                   return 1.0;
                                               return launch % 2 == 0 ? 0.8 : 1.25;
                                           }));
    EXPECT_NEAR(comparison.series[0].sizes[9].ratio, 1, 0.01);
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(describe(comparison), HasSubstr("at 1 of 23 sizes: 512 B"));
}

TEST(Verdict, ASizeIsJudgedOnTheLaunchesThatHaveIt)
{
    const Comparison comparison = compared(steadyRun("base", 4), steadyRun("new", 4, [](Bytes bytes, int launch) {
                                               if (bytes < 65536)
                                                   return 1;
                                               return launch == 1 ? 0 : 10;
                                           }));
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
    EXPECT_EQ(comparison.series[0].sizes.back().newLaunches, 3);
    EXPECT_NEAR(comparison.series[0].sizes.back().ratio, 10, 0.1);
}

TEST(Verdict, WhatCannotBeJudgedIsNamedAndRulesOutSame)
{
    const mpilens::Run base = steadyRun("base", 5);
    mpilens::Run more = steadyRun("new", 5);
    more.series.push_back(more.series[0]);
    more.series[1].name = more.series[1].benchmark = "bcast";
    mpilens::Run stopped = steadyRun("new", 5);
    stopped.plannedLaunches = 6;
    const std::vector<std::pair<mpilens::Run, const char*>> cases = {
        {steadyRun("new", 5, [](Bytes bytes, int) { return bytes < 2 * mebibyte; }), "no new time at 2 MiB, 4 MiB"},
        {steadyRun("new", 5, [](Bytes bytes, int launch) { return bytes != 64 || launch == 0; }),
         "too few launches at 64 B"},
        {more, "'bcast' has no counterpart"},
        {stopped, "new is incomplete"}};
    for (const auto& [changed, named] : cases) {
        EXPECT_THAT(describe(compared(base, changed)), HasSubstr(named));
        EXPECT_EQ(compared(base, changed).verdict, Verdict::Undecided) << named;
        EXPECT_EQ(compared(changed, base).verdict, Verdict::Undecided) << named;
    }
}

TEST(Verdict, SizesThatRefinementAddedRuleOutNothingUnlessTheEagerLimitMoved)
{
    mpilens::Run refined = steadyRun("new", 4);
    refined.launches[0].options.values = {{"sizes", {"1:4MiB"}}, {"refine", {"auto"}}};
    const auto samples = refined.series[0].at(2048).samples;
    refined.series[0].at(3000).samples = samples;
    EXPECT_EQ(compared(steadyRun("base", 4), refined).verdict, Verdict::Same);
    refined.series[0].steps = {{3000, 3001, 2, true}};
    EXPECT_EQ(compared(steadyRun("base", 4), refined).verdict, Verdict::Undecided);
}

TEST(Verdict, ARunThatFailedIsNeitherTheSameNorFaster)
{
    for (const Ending ending : {Ending::Corrupt, Ending::Failed}) {
        for (const double ratio : {1.0, 0.5}) {
            mpilens::Run changed = steadyRun("new", 5, [&](Bytes, int) { return ratio; });
            changed.launches[0].ending = Ending::Stopped;
            changed.launches[3].ending = ending;
            const Comparison comparison = compared(steadyRun("base", 5), changed);
            EXPECT_TRUE(comparison.newRunFailed);
            EXPECT_EQ(comparison.verdict, Verdict::Undecided);
            EXPECT_EQ(comparison.series[0].verdict, Verdict::Undecided);
        }
    }
}

TEST(Verdict, OneRunOfEachStatesALargeDifferenceAndHowToConfirmIt)
{
    const Comparison comparison = compared(readRun(osuTables(1, 1), "base"), readRun(osuTables(1, 13), "new"));
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(describe(comparison),
                AllOf(HasSubstr("13.0 times as long"), HasSubstr("mpilens ab"), HasSubstr("--launches 4")));
}

TEST(Verdict, PairsCancelWhatTheirLaunchesShareInAnyOrder)
{
    const mpilens::Run base = inPairs(steadyRun("base", 4, levelOfLaunch));
    mpilens::Run changed =
        inPairs(steadyRun("new", 4, [](Bytes bytes, int launch) { return 1.1 * levelOfLaunch(bytes, 3 - launch); }));
    std::ranges::reverse(changed.launches);
    const Comparison comparison = compared(base, changed);
    EXPECT_EQ(comparison.series[0].design, Design::Interleaved);
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
    EXPECT_NEAR(comparison.series[0].sizes[0].ratio, 1.1, 0.01);

    for (Launch& launch : changed.launches)
        launch.pairing.group += " of another day";
    EXPECT_EQ(compared(base, changed).series[0].design, Design::Unpaired);
    EXPECT_EQ(compared(base, changed).verdict, Verdict::Undecided);
}

TEST(Verdict, TwoSeriesOfOneLaunchArePaired)
{
    mpilens::Run both = steadyRun("file", 4, levelOfLaunch);
    both.series.push_back(
        steadyRun("other", 4, [](Bytes n, int launch) { return 1.1 * levelOfLaunch(n, launch); }).series[0]);
    both.series[1].name = "ssend";
    const Comparison comparison = compareSides({{&both, {&both.series[0]}}}, {{&both, {&both.series[1]}}});
    EXPECT_EQ(comparison.series[0].design, Design::Interleaved);
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
}

TEST(Verdict, LaunchesThatAreNowAndThenFarSlowerAreNotTheSame)
{
    const mpilens::Run base = inPairs(steadyRun("base", 40), true);
    const auto slowEvery = [](int period) {
        return inPairs(steadyRun("new", 40, [=](Bytes, int launch) { return launch % period == 0 ? 2 : 1; }), true);
    };
    EXPECT_EQ(compared(base, slowEvery(40)).verdict, Verdict::Same);
    EXPECT_EQ(compared(base, slowEvery(10)).verdict, Verdict::Undecided);
}

TEST(Verdict, ATestThatDoesNotAllowForLookingAfterEachPairEndsNoRun)
{
    const mpilens::Run base = steadyRun("base", 8);
    const mpilens::Run slower = steadyRun("new", 8, [](Bytes, int) { return 2; });
    EXPECT_TRUE(compared(inPairs(base, true), inPairs(slower, true)).isSettled());
    EXPECT_FALSE(compared(base, slower).isSettled());
}

TEST(Verdict, FasterSizesDoNotEndARunWhileOthersMayBeSlower)
{
    const Comparison comparison = compared(
        inPairs(steadyRun("base", 8), true),
        inPairs(
            steadyRun("new", 8, [](Bytes bytes, int launch) { return bytes < 4096 ? 0.5 : levelOfLaunch(0, launch); }),
            true));
    EXPECT_EQ(comparison.verdict, Verdict::Faster);
    EXPECT_FALSE(comparison.isSettled());
    EXPECT_FALSE(comparison.rulesOutSlower());
}

} // namespace mpilens::test
