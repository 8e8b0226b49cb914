// The common clock under a real mpirun, on one node whose ranks are given offsets and drifts.
#include "core/analysis/curve.h"
#include "core/base/cpus.h"
#include "core/formats/export.h"
#include "core/formats/open.h"
#include "tests/engine/attempt.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

const test::Variables skewedClocks = {{"LD_PRELOAD", MPILENS_TROUBLE_LIBRARY}, {"TROUBLE", "clocks"}};

/// What the clock's benchmark prints after this word, for each of its two spans.
std::vector<double> clockFigures(const std::string& ranks, const std::string& seconds, const std::string& word)
{
    const test::Outcome outcome = test::Sandbox().run(
        {"mpirun", "--allow-run-as-root", "--oversubscribe", "-np", ranks, MPILENS_CLOCK_BENCH, seconds, "0.5"});
    const std::regex pattern(word + " ([^ \n]+)");
    std::vector<double> figures;
    for (std::sregex_iterator found(outcome.out.begin(), outcome.out.end(), pattern), end; found != end; ++found)
        figures.push_back(parseNumber((*found)[1].str()).value());
    return figures;
}

} // namespace

TEST(CommonClockTiming, TheErrorStaysUnderAMicrosecondForTenSeconds)
{
    EXPECT_THAT(clockFigures("2", "10", "error_s"), testing::ElementsAre(testing::Lt(1e-6), testing::Lt(1e-6)));
}

TEST(CommonClock, TheErrorStaysWithinTheRecordedBoundDownATreeOfAnyShape)
{
    for (const char* ranks : {"3", "7"})
        EXPECT_THAT(clockFigures(ranks, "0.5", "error/bound"), testing::ElementsAre(testing::Le(1), testing::Le(1)));
}

TEST(CommonClockTiming, ArrivalPatternsShowInTheRanksTimesThoughTheClocksAreHoursApart)
{
    constexpr double delay = 500e-6;
    const auto [outcome, run] =
        attempt("bcast --start clock --arrival together,late-root,late-rank,random --delay 500us "
                "--root 0 --sizes 8 --rounds 60",
                skewedClocks);
    ASSERT_EQ(run.series.size(), 4U) << outcome.err;
    const auto curves = summarise(run);
    const auto arrivalsOf = [&run = run](int series) { return *run.series[series].points.at(0).arrivals; };
    const auto columnOf = [&](int series, const char* name) { return curves[series].points.at(0).columns.at(name); };

    EXPECT_NEAR(arrivalsOf(0).arrivalSeconds[0], arrivalsOf(0).arrivalSeconds[1], 1e-6);
    EXPECT_LT(columnOf(0, "clock_error_s"), 3e-6);
    EXPECT_LT(arrivalsOf(0).lateCalls, arrivalsOf(0).calls / 2);
    // The other rank waits for a late root. An early root sends eagerly, and does not wait for a late rank.
    EXPECT_NEAR(arrivalsOf(1).arrivalSeconds[0], delay, 0.05 * delay);
    EXPECT_NEAR(arrivalsOf(1).exitSeconds[1], delay, 0.1 * delay);
    EXPECT_NEAR(columnOf(1, "rank_mean_s"), delay / 2, 0.05 * delay);
    EXPECT_NEAR(arrivalsOf(2).arrivalSeconds[1], delay, 0.05 * delay);
    EXPECT_LT(arrivalsOf(2).exitSeconds[0], 0.1 * delay);
    EXPECT_NEAR(columnOf(2, "from_first_arrival_s"), delay, 0.1 * delay);
    // The median distance between two uniform times is 1 - 1/√2 of their range.
    EXPECT_NEAR(columnOf(3, "from_first_arrival_s"), 0.293 * delay, 0.13 * delay);
    for (const Curve& curve : curves)
        EXPECT_LT(*curve.points.at(0).time, 0.05 * delay) << curve.series.name;

    const mpilens::Run exported = readRun(exportText({&run, 1}, ExportFormat::Json), "export");
    EXPECT_EQ(exported.series.at(1).points.at(0).arrivals->exitSeconds, arrivalsOf(1).exitSeconds);
}

TEST(CommonClock, RanksThatShareOneCoreAreAlwaysLateAndGiveNoTime)
{
    const test::Sandbox sandbox;
    const std::string wrapper =
        sandbox.writeProgram("pin", fmt::format(R"(exec taskset -c {} "$@")", allowedCpus().front()));
    const auto [outcome, run] = attempt("barrier --start clock -n 4 --bind-to none --wrapper " + wrapper);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("missed its start in every call"));
    EXPECT_FALSE(run.hasResults());
}

} // namespace mpilens
