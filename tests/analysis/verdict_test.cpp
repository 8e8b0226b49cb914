// What a verdict needs, and what rules out "same".
#include "core/analysis/wording.h"
#include "core/formats/open.h"
#include "core/result/error.h"
#include "core/result/records.h"
#include "core/result/selection.h"
#include "tests/analysis/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

using FactorOf = std::function<double(Bytes bytes, int launch)>;

/// Its launches differ by about 0.3%, apart from `factor`. A factor of 0 leaves the size out of that launch.
Run steadyRun(const std::string& source, int launches, const FactorOf& factor = [](Bytes, int) { return 1; })
{
    std::mt19937 random(source.size());
    Series series{.name = "pingpong", .benchmark = "pingpong", .ranks = 2};
    for (int launch = 0; launch < launches; ++launch)
        for (const Bytes bytes : doublingSizes())
            if (const double times = factor(bytes, launch); times > 0)
                series.at(bytes).samples.push_back({hockney(1e-6, 5e9)(static_cast<double>(bytes)) * times *
                                                        std::normal_distribution(1.0, 0.003)(random),
                                                    launch, 0});
    return {
        .source = source, .series = {series}, .launches = std::vector<Launch>(launches, {.ending = Ending::Complete})};
}

Comparison compared(const Run& base, const Run& changed)
{
    return compareRuns({&base, 1}, {&changed, 1});
}

Run inPairs(Run run, bool sequential = false)
{
    for (std::size_t launch = 0; launch < run.launches.size(); ++launch)
        run.launches[launch].pairing = {fmt::format("pair-{}", launch), true, sequential};
    return run;
}

double levelOfLaunch(Bytes /*bytes*/, int launch)
{
    return std::array{1.0, 2.4, 1.3, 0.6}[launch % 4];
}

std::string osuTables(int count, double microseconds)
{
    std::string text;
    for (int table = 0; table < count; ++table)
        text += fmt::format("# OSU MPI Latency Test v7.4\n# Size       Latency (us)\n8 {0:.3f}\n16 {0:.3f}\n",
                            microseconds * (1 + 0.002 * table));
    return text;
}

/// OSU's output for ten sizes from 1 B, or fewer. Launches differ by 0.2%.
std::string osuLog(int launch, double microseconds = 1, int sizes = 10, const std::string& setting = "")
{
    std::string text = "# OSU MPI Latency Test v7.4\n" + setting + "# Size       Latency (us)\n";
    for (int size = 0; size < sizes; ++size)
        text += fmt::format("{} {:.3f}\n", 1 << size, microseconds * (1 + 0.002 * launch));
    return text;
}

/// Five files, each with the text for its number.
std::vector<Run> filesOf(const std::string& side, const std::function<std::string(int)>& textOf)
{
    std::vector<Run> runs;
    runs.reserve(5);
    for (int launch = 0; launch < 5; ++launch)
        runs.push_back(readRun(textOf(launch), fmt::format("{}{}", side, launch)));
    return runs;
}

std::vector<Run> steadyOsuFiles()
{
    return filesOf("base", [](int launch) { return osuLog(launch, 1.001); });
}

} // namespace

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
                                               return bytes != 512 ? 1 : launch % 2 == 0 ? 0.8 : 1.25;
                                           }));
    EXPECT_NEAR(comparison.series[0].sizes[9].ratio, 1, 0.01);
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(describe(comparison), HasSubstr("at 1 of 23 sizes: 512 B"));
}

TEST(Verdict, ASizeIsJudgedOnTheLaunchesThatHaveIt)
{
    const Comparison comparison = compared(steadyRun("base", 4), steadyRun("new", 4, [](Bytes bytes, int launch) {
                                               return bytes < 65536 ? 1 : launch == 1 ? 0 : 10;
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

TEST(Verdict, TablesThatALogRepeatsCountAsLaunches)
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

TEST(Verdict, ALogThatLostResultsIsNamedAndRulesOutSame)
{
    struct Case {
        std::string lastLog;
        const char* named;
        bool failed;
    };
    for (const Case& one : std::vector<Case>{
             {osuLog(4, 1, 6) + "mpirun noticed that process rank 1 exited on signal 11 (Segmentation fault).\n",
              "its log says 'exited on signal'", true},
             {osuLog(4) + "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-01T00:00:00 ***\n", "CANCELLED AT",
              true},
             {osuLog(4) + "srun: error: n1: task 0: Bus error\n", "srun: error", true},
             {osuLog(4) + "osu_bw: error while loading shared libraries: libmpi.so.40\n", "shared libraries", true},
             {record::start({.benchmark = "pingpong"}) + record::end(Ending::Complete) + osuLog(4) +
                  "Segmentation fault\n",
              "Segmentation fault", true},
             {osuLog(4, 1, 6) + "64 1.0", "ends in the middle of this row", false},
             {osuLog(4) + osuLog(5, 1, 0), "no data rows follow the heading", false},
             {osuLog(4, 1, 9) + "512 0.000\n", "no usable time at 512 B", false}}) {
        const auto changed = filesOf("new", [&](int launch) { return launch < 4 ? osuLog(launch) : one.lastLog; });
        const Comparison comparison = compareRuns(steadyOsuFiles(), changed);
        EXPECT_EQ(comparison.verdict, Verdict::Undecided) << one.named;
        EXPECT_EQ(comparison.newRunFailed, one.failed) << one.named;
        EXPECT_THAT(describe(comparison), AllOf(HasSubstr("new4"), HasSubstr(one.named)));
    }
}

TEST(Verdict, WhatAJobScriptPrintsAroundATableRulesOutNothing)
{
    const auto changed = filesOf("new", [](int launch) {
        return "+ trap 'echo Segmentation fault' SEGV\n" + osuLog(launch) +
               "  1) gcc/12   2) openmpi/4.1\n2001 osu 0:0\n";
    });
    EXPECT_EQ(compareRuns(steadyOsuFiles(), changed).verdict, Verdict::Same);
}

TEST(Verdict, ImbsDefectsTimeOutsAndMissingLastLineAreNamed)
{
    const auto imb = [](const std::string& lastRow,
                        const std::string& end = "# All processes entering MPI_Finalize\n") {
        return readRun("# Intel(R) MPI Benchmarks 2021.7, MPI-1 part\n# Benchmarking Bcast\n# #processes = 2\n"
                       "#bytes #repetitions t[usec] defects\n8 1000 1.00 0.00\n" +
                           lastRow + '\n' + end,
                       "imb");
    };
    const mpilens::Run whole = imb("16 1000 1.00 0.00");
    EXPECT_THAT(compared(whole, whole).allUnjudged(), testing::IsEmpty());
    EXPECT_TRUE(compared(whole, imb("16 1000 1.00 1.00")).newRunFailed);
    EXPECT_THAT(compared(imb("16 time-out."), imb("16 time-out.")).allUnjudged(),
                Contains(HasSubstr("no usable time at 16 B")));
    EXPECT_THAT(compared(whole, imb("16 1000 1.00 0.00", "")).allUnjudged(), Contains(HasSubstr("cut short")));
}

TEST(Verdict, BaseLaunchesAmongTheNewOnesHideNoSlowdown)
{
    auto changed = filesOf("new", [](int launch) { return osuLog(launch, 1.12); });
    std::ranges::copy(steadyOsuFiles(), std::back_inserter(changed));
    const Comparison comparison = compareRuns(steadyOsuFiles(), changed);
    EXPECT_EQ(comparison.series[0].newLaunches, 5);
    EXPECT_NEAR(comparison.series[0].sizes[0].ratio, 1.12, 0.002);
}

TEST(Verdict, ACopyOfTheBaseIsNoEvidenceThatNothingChanged)
{
    const Comparison comparison =
        compareRuns(steadyOsuFiles(), filesOf("new", [](int launch) { return osuLog(launch, 1.001); }));
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(describe(comparison), HasSubstr("are copies of the base's"));
}

TEST(Verdict, ATableThatIsMerelyShorterIsJudgedOnTheOthersAndMentioned)
{
    const Comparison comparison = compareRuns(
        steadyOsuFiles(), filesOf("new", [](int launch) { return osuLog(launch, 1, launch < 4 ? 10 : 8); }));
    EXPECT_EQ(comparison.verdict, Verdict::Same);
    EXPECT_THAT(describe(comparison), HasSubstr("judged on the others: 256 B, 512 B"));
}

TEST(Verdict, CopiesOfAFileCountOnce)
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

TEST(Verdict, ANoisyRunIsNotTheSameAsItself)
{
    const mpilens::Run noisy = inPairs(steadyRun("base", 4, levelOfLaunch));
    const Comparison comparison = compared(noisy, noisy);
    EXPECT_EQ(comparison.verdict, Verdict::Undecided);
    EXPECT_THAT(comparison.warnings, Contains(HasSubstr("the very same measurements")));
}

TEST(Verdict, TablesOfOneHeadingAreMatchedBySettingsInAnyOrder)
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

TEST(Verdict, SeriesAreMatchedByTheSettingsThatVaryWithinASide)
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

TEST(Verdict, ColumnsThatOnlyOneSideHasAreNotMatchedWithEachOther)
{
    const Comparison comparison = compared(readRun("size,bcast (us),reduce (us)\n8,1,2\n64,2,3\n", "base"),
                                           readRun("size,bcast (us),gather (us)\n8,1,2\n64,2,3\n", "new"));
    EXPECT_EQ(comparison.series.size(), 1U);
    EXPECT_EQ(comparison.unjudged.size(), 2U);
}

TEST(Verdict, AGuessedUnitThatWouldDecideTheVerdictIsRefused)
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

TEST(Verdict, ARoundTripIsNotTheSameAsOneWay)
{
    mpilens::Run base = steadyRun("base", 4);
    mpilens::Run changed = steadyRun("new", 4);
    base.series[0].meaning.span = "round trip";
    changed.series[0].meaning.span = "one way";
    EXPECT_NE(compared(base, changed).verdict, Verdict::Same);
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

TEST(Verdict, ACopyOfAPairedFileIsNoFurtherEvidence)
{
    std::vector base(2, inPairs(steadyRun("base", 2)));
    std::vector changed(2, inPairs(steadyRun("new", 2)));
    base[1].source = changed[1].source = "copy";
    EXPECT_EQ(compareRuns(base, changed).series[0].newLaunches, 2);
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
