// Which series of two sides are compared with each other.
#include "core/base/error.h"
#include "tests/analysis/steadyruns.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

using testing::HasSubstr;

TEST(Matching, TablesOfOneHeadingAreMatchedBySettingsInAnyOrder)
{
    const auto log = [](int launch, bool deviceFirst) {
        const auto host = osuLog(launch);
        const auto device = osuLog(launch, 9, 10, "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n");
        return deviceFirst ? device + host : host + device;
    };
    const Comparison comparison = compareRuns(filesOf("base", [&](int launch) { return log(launch, false); }),
                                              filesOf("new", [&](int launch) { return log(5 + launch, launch < 3); }));
    EXPECT_EQ(comparison.series.size(), 2U);
    EXPECT_EQ(comparison.verdict, Verdict::Same);
}

TEST(Matching, SeriesAreMatchedByTheSettingsThatVaryWithinASide)
{
    const auto withModes = [](mpilens::Run run, const std::vector<std::string>& modes, const std::string& buffers) {
        const Series plain = std::exchange(run.series, {}).front();
        for (const std::string& mode : modes) {
            run.series.push_back(plain);
            run.series.back().name = fmt::format("{}, {}", mode, buffers);
            run.series.back().settings = {{"mode", mode}, {"buffers", buffers}};
        }
        return run;
    };
    const Comparison comparison = compared(withModes(steadyRun("base", 4), {"blocking", "ssend"}, "reuse"),
                                           withModes(steadyRun("new", 4), {"ssend", "blocking"}, "touch"));
    ASSERT_EQ(comparison.series.size(), 2U);
    EXPECT_EQ(comparison.series[0].newName, "ssend, touch");
    EXPECT_EQ(comparison.series[0].baseName, "ssend, reuse");
}

TEST(Matching, ColumnsThatOnlyOneSideHasAreNotMatchedWithEachOther)
{
    const Comparison comparison = compared(readRun("size,bcast (us),reduce (us)\n8,1,2\n64,2,3\n", "base"),
                                           readRun("size,bcast (us),gather (us)\n8,1,2\n64,2,3\n", "new"));
    EXPECT_EQ(comparison.series.size(), 1U);
    EXPECT_EQ(comparison.unjudged.size(), 2U);
}

TEST(Matching, AGuessedUnitThatWouldDecideTheVerdictIsRefused)
{
    // Milliseconds. The shorter times pass for seconds, and the longer for microseconds.
    const auto table = [](double time) { return fmt::format("size,time\n8,{0}\n64,{0}\n512,{0}\n", time); };
    EXPECT_THAT([&] { compared(readRun(table(0.02), "base"), readRun(table(0.08), "new")); },
                testing::ThrowsMessage<InputError>(HasSubstr("--time-unit")));
    const ReadOptions stated{.timeUnit = "ms"};
    EXPECT_NEAR(
        compared(readRun(table(0.02), "base", stated), readRun(table(0.8), "new", stated)).series[0].sizes[0].ratio, 40,
        1e-9);
}

TEST(Matching, ARoundTripIsNotTheSameAsOneWay)
{
    mpilens::Run base = steadyRun("base", 4);
    mpilens::Run changed = steadyRun("new", 4);
    base.series[0].traits.span = Span::RoundTrip;
    changed.series[0].traits.span = Span::OneWay;
    EXPECT_NE(compared(base, changed).verdict, Verdict::Same);
}

} // namespace mpilens::test
