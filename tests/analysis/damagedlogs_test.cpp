// Verdicts on other tools' logs of jobs that crashed or were cut short.
#include "core/result/records.h"
#include "core/view/text/comparisontext.h"
#include "tests/analysis/steadyruns.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

TEST(DamagedLogs, ALogThatLostResultsIsNamedAndRulesOutSame)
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

TEST(DamagedLogs, WhatAJobScriptPrintsAroundATableRulesOutNothing)
{
    const auto changed = filesOf("new", [](int launch) {
        return "+ trap 'echo Segmentation fault' SEGV\n" + osuLog(launch) +
               "  1) gcc/12   2) openmpi/4.1\n2001 osu 0:0\n";
    });
    EXPECT_EQ(compareRuns(steadyOsuFiles(), changed).verdict, Verdict::Same);
}

TEST(DamagedLogs, ImbsDefectsTimeOutsAndMissingLastLineAreNamed)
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

TEST(DamagedLogs, ATableThatIsMerelyShorterIsJudgedOnTheOthersAndMentioned)
{
    const Comparison comparison = compareRuns(
        steadyOsuFiles(), filesOf("new", [](int launch) { return osuLog(launch, 1, launch < 4 ? 10 : 8); }));
    EXPECT_EQ(comparison.verdict, Verdict::Same);
    EXPECT_THAT(describe(comparison), HasSubstr("judged on the others: 256 B, 512 B"));
}

} // namespace mpilens::test
