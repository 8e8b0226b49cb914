// A collective that returns at once for 0 B.
#include "core/analysis/diagnose.h"
#include "core/analysis/ranking.h"
#include "core/analysis/scaling.h"
#include "core/plan/catalogue.h"
#include "tests/analysis/synthetic.h"

#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

/// 2 µs and 1 GB/s, but for 0 B.
Curve withEmptyCall(const std::string& benchmark, double emptySeconds, int ranks = 4, Bytes largest = mebibyte)
{
    Series series = printedSeries(hockney(2e-6, 1e9), doublingSizes(1, largest));
    series.name = benchmark;
    series.benchmark = benchmark;
    series.ranks = ranks;
    series.traits.span = benchmark == "pingpong" ? Span::OneWay : Span::PerCall;
    applyCatalogue(series);
    series.at(0).reported.time = emptySeconds;
    return curveOf(series);
}

} // namespace

TEST(EmptyCall, IsNoLatencyOfACollectiveThatTheCatalogueLacks)
{
    const Fit fit = fitCurve(withEmptyCall("gatherv", 3e-8), {.model = Model::Weighted});
    EXPECT_NEAR(fit.latency.value, 2e-6, 1e-9);
    EXPECT_EQ(fit.pieces.front().from, 1);
}

TEST(EmptyCall, MakesNoLineWithOneOtherSize)
{
    EXPECT_THAT(fitCurve(withEmptyCall("bcast", 3e-8, 4, 1)).refusal, testing::HasSubstr("return at once"));
}

TEST(EmptyCall, StaysWhereItSendsAMessage)
{
    EXPECT_EQ(fitCurve(withEmptyCall("bcast", 1.9e-6)).pieces.front().from, 0);
    EXPECT_EQ(fitCurve(withEmptyCall("pingpong", 3e-8)).pieces.front().from, 0);
}

TEST(EmptyCall, MovesNoRanking)
{
    const Curve usual = withEmptyCall("bcast", 1e-8);
    const Curve odd = withEmptyCall("bcast", 5e-7);
    const auto rankedCurves = rankCurves(std::vector{&usual, &usual, &odd}, Statistic::Median);
    EXPECT_DOUBLE_EQ(rankedCurves.front().worstRatio, 1);
    EXPECT_FALSE(rankedCurves.front().standsOut);
}

TEST(EmptyCall, IsNoSizeToPlotAgainstRanks)
{
    const std::vector curves = {withEmptyCall("bcast", 3e-8, 2), withEmptyCall("bcast", 3e-8, 4)};
    EXPECT_EQ(scalingSizes(curves).front(), 1);
    EXPECT_TRUE(byRankCount(rankSweepsOf(curves), curves, 0).empty());
}

TEST(EmptyCall, IsNoEvidenceInAFinding)
{
    const auto findings = diagnose({}, std::vector{withEmptyCall("bcast", 3e-8, 4, 64)});
    ASSERT_EQ(findings.size(), 1);
    EXPECT_THAT(findings[0].evidence, testing::HasSubstr("cover 1 B to 64 B, where the time goes from 2.00 µs"));
}

} // namespace mpilens::test
