// What counts as a launch in a comparison, and what as a copy.
#include "core/result/selection.h"
#include "core/view/text/comparisontext.h"
#include "tests/analysis/steadyruns.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

using testing::Contains;
using testing::HasSubstr;

TEST(Pooling, TablesThatALogRepeatsCountAsLaunches)
{
    const mpilens::Run base = readRun(osuTables(5, 1), "base");
    const Comparison comparison = compared(base, readRun(osuTables(4, 1.5), "new"));
    EXPECT_EQ(comparison.verdict, Verdict::Slower);
    ASSERT_EQ(comparison.series.size(), 1U);
    EXPECT_EQ(comparison.series[0].baseLaunches, 5);
    EXPECT_EQ(comparison.series[0].newLaunches, 4);
    const auto first = selected(base, [](std::size_t index) { return index == 0; });
    EXPECT_EQ(compared(first, readRun(osuTables(4, 1), "new")).series[0].baseLaunches, 5);
    EXPECT_EQ(compared(first, selected(base, [](std::size_t index) { return index == 1; })).series[0].baseLaunches, 1);
}

TEST(Pooling, BaseLaunchesAmongTheNewOnesHideNoSlowdown)
{
    auto changed = filesOf("new", [](int launch) { return osuLog(launch, 1.12); });
    std::ranges::copy(steadyOsuFiles(), std::back_inserter(changed));
    const Comparison comparison = compareRuns(steadyOsuFiles(), changed);
    EXPECT_EQ(comparison.series[0].newLaunches, 5);
    EXPECT_NEAR(comparison.series[0].sizes[0].ratio, 1.12, 0.002);
}

TEST(Pooling, ACopyOfTheBaseIsNoEvidenceThatNothingChanged)
{
    const Comparison comparison =
        compareRuns(steadyOsuFiles(), filesOf("new", [](int launch) { return osuLog(launch, 1.001); }));
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(describe(comparison), HasSubstr("are copies of the base's"));
}

TEST(Pooling, CopiesOfAFileCountOnce)
{
    const Comparison comparison = compareRuns(steadyOsuFiles(), filesOf("new", [](int) { return osuLog(0, 2); }));
    EXPECT_EQ(comparison.series[0].newLaunches, 1);
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(comparison.warnings, Contains(HasSubstr("new4 agrees with new0")));
    const auto growing = filesOf("new", [](int night) { return osuLog(0, 2) + osuLog(night + 1, 2); });
    EXPECT_EQ(compareRuns(steadyOsuFiles(), growing).series[0].newLaunches, 6);
    EXPECT_THAT(compared(readRun(osuLog(0), "base"), readRun(osuLog(1) + osuLog(1), "new")).warnings,
                Contains(HasSubstr("If they are copies")));
}

TEST(Pooling, ANoisyRunIsNotTheSameAsItself)
{
    const mpilens::Run noisy = inPairs(steadyRun("base", 4, levelOfLaunch));
    const Comparison comparison = compared(noisy, noisy);
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(comparison.warnings, Contains(HasSubstr("identical measurements")));
}

TEST(Pooling, ACopyOfAPairedFileIsNoFurtherEvidence)
{
    std::vector base(2, inPairs(steadyRun("base", 2)));
    std::vector changed(2, inPairs(steadyRun("new", 2)));
    base[1].source = changed[1].source = "copy";
    EXPECT_EQ(compareRuns(base, changed).series[0].newLaunches, 2);
}

} // namespace mpilens::test
