// Real launches that take turns, and what happens where they cannot.
#include "core/analysis/curve.h"
#include "core/base/text.h"
#include "core/formats/open.h"
#include "tests/support/processes.h"
#include "tests/support/program.h"

#include <QProcess>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

class PairedLaunches : public testing::Test
{
protected:
    test::Outcome mpilens(const std::string& line, const test::Words& more = {}) const
    {
        test::Words words = split(line + " --oversubscribe", ' ');
        words.insert(words.end(), more.begin(), more.end());
        return sandbox.mpilens(words);
    }

    std::string program(const std::string& name, const std::string& body) const
    {
        const std::string path = sandbox.write(name, "#!/bin/sh\n" + body + '\n');
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
        return path;
    }

    /// Shell lines, and then the engine.
    std::string engineAfter(const std::string& name, const std::string& lines) const
    {
        return "--engine=" + program(name, lines + "\nexec " MPILENS_BIN_DIR "/mpilens-engine \"$@\"");
    }

    /// Starts an A/B run that goes on until it is ended, and returns the ranks of both launches.
    std::vector<int> startEndless(const char* deadline = "auto")
    {
        process.setWorkingDirectory(QString::fromStdString(sandbox.path("")));
        process.start(MPILENS_BIN_DIR "/mpilens",
                      QString("ab pingpong --oversubscribe --sizes 8 --rounds 1000000 --goal 300ms --budget 200 "
                              "--launches 1 -o ab --deadline %1")
                          .arg(deadline)
                          .split(' '));
        EXPECT_TRUE(test::waitUntil([&] {
            return std::ranges::all_of(std::array{"ab-base.mpilens", "ab-new.mpilens"}, [&](const char* file) {
                return test::readFile(sandbox.path(file)).find("\"samples\"") != std::string::npos;
            });
        }));
        return test::ranksUnder(process.processId());
    }

    mpilens::Run open(const std::string& name) const { return openRun(sandbox.path(name)); }

    test::Sandbox sandbox;
    QProcess process;
};

bool isAsleep(int pid)
{
    const std::string status = test::readFile(fmt::format("/proc/{}/stat", pid));
    return status.at(status.rfind(')') + 2) == 'S';
}

} // namespace

TEST_F(PairedLaunches, TheGateFiresOnASlowerLibraryAndCompareAgrees)
{
    const test::Outcome ab =
        mpilens("ab pingpong --sizes 8,64KiB,128KiB --total-budget 100 -o ab --json --fail-if-slower",
                {"--new=" + engineAfter("slow", "export SLOWDOWN=2 LD_PRELOAD=" MPILENS_SLOWDOWN_LIBRARY)});
    EXPECT_EQ(ab.status, 1) << ab.err;
    const auto json = nlohmann::json::parse(ab.out);
    EXPECT_EQ(json["verdict"], "slower");
    EXPECT_EQ(json["series"][0]["design"], "interleaved");
    EXPECT_EQ(json["series"][0]["sequential"], true);
    EXPECT_NEAR(json["sizes"][2]["ratio"], 3, 0.8);
    EXPECT_LT(json["series"][0]["new_launches"], 40) << "it stops at the verdict";
    const test::Outcome again =
        sandbox.mpilens(split("compare --base ab-base.mpilens --new ab-new.mpilens --json --fail-if-slower", ' '));
    EXPECT_EQ(again.status, 1);
    EXPECT_EQ(again.out, ab.out);
}

TEST_F(PairedLaunches, TheBudgetEndsARunThatCannotBeDecided)
{
    const test::Outcome ab =
        mpilens("ab pingpong --sizes 8 --total-budget 1 --least-effect 0% -o ab --fail-if-undecided");
    EXPECT_EQ(ab.status, 1);
    EXPECT_THAT(ab.err, HasSubstr("Raise --total-budget"));
    EXPECT_EQ(open("ab-new.mpilens").ending(), Ending::Complete);
}

TEST_F(PairedLaunches, OneLaunchSleepsWhileTheOtherMeasuresAndKillingMpilensEndsBoth)
{
    const auto ranks = startEndless();
    ASSERT_EQ(ranks.size(), 4U);
    std::map<long, int> looksBySleepers;
    for (int look = 0; look < 100; ++look) {
        ++looksBySleepers[std::ranges::count_if(ranks, isAsleep)];
        test::waitUntil([] { return false; }, 0.01);
    }
    EXPECT_GE(looksBySleepers[2], 80);
    process.kill();
    process.waitForFinished();
    EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 15));
}

TEST_F(PairedLaunches, ARankThatDiesFailsItsOwnSideAndEndsTheOther)
{
    const auto ranks = startEndless();
    ASSERT_EQ(ranks.size(), 4U);
    kill(ranks.back(), SIGKILL);
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitCode(), 1);
    EXPECT_THAT(process.readAllStandardError().toStdString(), HasSubstr("died on signal 9"));
    EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 10));
    EXPECT_THAT((std::array{open("ab-base.mpilens").ending(), open("ab-new.mpilens").ending()}),
                testing::UnorderedElementsAre(Ending::Failed, Ending::Stopped));
}

TEST_F(PairedLaunches, ASweepMeasuresTheSameRoundsInOneFileAndStillFindsEachStep)
{
    const test::Outcome outcome =
        mpilens("run pingpong --sizes 2KiB:32KiB --sweep-mca btl_vader_eager_limit=4096,8192,16384 -o sweep");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const mpilens::Run run = open("sweep");
    ASSERT_EQ(run.series.size(), 3U);
    // The limit includes room for ob1's largest header.
    const int header = run.launches.front().environment.mpi.starts_with("Open MPI v4") ? 56 : 80;
    for (int member = 0; member < 3; ++member) {
        const Series& series = run.series[member];
        EXPECT_THAT(series.name, HasSubstr(std::to_string(4096 << member)));
        EXPECT_THAT(series.steps, testing::Contains(testing::Field(&Step::below, (4096 << member) - header)));
        EXPECT_TRUE(run.launches[member].pairing.tookTurns);
        EXPECT_EQ(series.points.back().samples.back().launch, member);
        EXPECT_EQ(series.points.back().samples.back().round, run.series[0].points.back().samples.back().round);
    }
}

TEST_F(PairedLaunches, ADeviceThatAdmitsOneJobMakesThemAlternateAndSaySo)
{
    // Rank 0 holds the lock for as long as it lives.
    const std::string engine = engineAfter("exclusive", R"([ "$OMPI_COMM_WORLD_RANK" != 0 ] || {
    exec 9>device; flock -n 9 || { echo "the device is busy" >&2; exit 1; }; })");
    const test::Outcome ab = mpilens("ab pingpong --sizes 8 --rounds 3 --launches 2 -o ab", {engine});
    EXPECT_EQ(ab.status, 0) << ab.err;
    EXPECT_THAT(ab.err, testing::AllOf(HasSubstr("one after the other"), HasSubstr("the device is busy")));
    const mpilens::Run run = open("ab-new.mpilens");
    EXPECT_EQ(run.ending(), Ending::Complete);
    ASSERT_EQ(run.launches.size(), 2U);
    EXPECT_FALSE(run.launches[0].pairing.tookTurns);

    const test::Outcome insisting = mpilens("ab pingpong --sizes 8 --rounds 3 --launches 2 --paired on", {engine});
    EXPECT_EQ(insisting.status, 1);
    EXPECT_THAT(insisting.err, HasSubstr("cannot take turns"));
}

TEST_F(PairedLaunches, AThreadThatNeverSleepsMakesThemAlternateAndSaySo)
{
    const test::Outcome ab =
        mpilens("ab pingpong --sizes 8 --rounds 3 --launches 1 -o ab",
                {"--new=" + engineAfter("busy", "export TROUBLE=thread LD_PRELOAD=" MPILENS_TROUBLE_LIBRARY)});
    EXPECT_EQ(ab.status, 0) << ab.err;
    EXPECT_THAT(ab.err, HasSubstr("a thread that never sleeps"));
    EXPECT_FALSE(open("ab-base.mpilens").launches.at(0).pairing.tookTurns);
}

TEST_F(PairedLaunches, OneValueOfASweepThatCrashesLeavesTheCurvesBeforeIt)
{
    const std::string engine = engineAfter("fragile", R"([ "$OMPI_MCA_btl_vader_eager_limit" != 16384 ] ||
    export TROUBLE=crash LD_PRELOAD=)" MPILENS_TROUBLE_LIBRARY);
    const test::Outcome outcome =
        mpilens("run pingpong --sizes 8,64KiB --sweep-mca btl_vader_eager_limit=4096,8192,16384 -o sweep", {engine});
    EXPECT_EQ(outcome.status, 1);
    const mpilens::Run run = open("sweep");
    EXPECT_EQ(run.ending(), Ending::Failed);
    EXPECT_EQ(std::ranges::count(run.series, 2U, [](const Series& series) { return series.points.size(); }), 2);
}

TEST_F(PairedLaunches, CorruptDataInASweepIsNotTriedAgain)
{
    const std::string engine =
        engineAfter("corrupt", "case $* in *take-turns*) export LD_PRELOAD=" MPILENS_CORRUPT_LIBRARY "; esac");
    EXPECT_EQ(
        mpilens("run pingpong --sizes 1KiB --sweep-mca btl_vader_eager_limit=4096,8192 -o sweep", {engine}).status, 1);
    EXPECT_THAT(open("sweep").launches, testing::Contains(testing::Field(&Launch::ending, Ending::Corrupt)));
}

TEST_F(PairedLaunches, TheDeadlineEndsALaunchThatWaitsForATurnThatNeverComes)
{
    const auto ranks = startEndless("5");
    ASSERT_EQ(ranks.size(), 4U);
    for (const int rank : std::span(ranks).first(2))
        kill(rank, SIGSTOP);
    EXPECT_TRUE(process.waitForFinished(40'000));
    EXPECT_THAT(process.readAllStandardError().toStdString(), HasSubstr("or never got its turn"));
    EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 10));
}

TEST_F(PairedLaunches, BuffersThatFitOnlyOnceAreRefusedBeforeTheyAreAllocated)
{
    const test::Outcome ab = mpilens("ab pingpong --sizes 900GiB --launches 1 --paired on");
    EXPECT_EQ(ab.status, 1);
    EXPECT_THAT(ab.err, HasSubstr("the buffers of 2 launches need"));
}

TEST_F(PairedLaunches, LaunchesOfASitesProgramAlternateAndCountAsLaunches)
{
    const auto osu = [&](const std::string& folder, const char* microseconds) {
        return "--program=" +
               program(folder + "/osu_latency", fmt::format(R"([ "$OMPI_COMM_WORLD_RANK" != 0 ] || printf '%s\n' \
    '# OSU MPI Latency Test v7.4' '# Size   Latency (us)' '8   {0}' '16   {0}')",
                                                            microseconds));
    };
    const test::Outcome ab =
        mpilens("ab pingpong --json", {"--base=" + osu("old", "1.00"), "--new=" + osu("new", "2.00")});
    EXPECT_THAT(ab.err, HasSubstr("cannot take turns"));
    const auto json = nlohmann::json::parse(ab.out);
    EXPECT_EQ(json["verdict"], "slower");
    ASSERT_EQ(json["series"].size(), 1U);
    EXPECT_EQ(json["series"][0]["design"], "alternated");
    EXPECT_EQ(json["series"][0]["new_launches"], 4);
    EXPECT_EQ(mpilens("ab pingpong --paired on", {osu("old", "1.00")}).status, 2);
}

TEST_F(PairedLaunches, AFailureBeforeTheFirstSampleKeepsTheEarlierFiles)
{
    for (const char* file : {"run", "ab-base.mpilens", "ab-new.mpilens"})
        sandbox.write(file, "precious");
    // This one fails after its start record, at the first message.
    const std::string corrupt = engineAfter("corrupt", "export LD_PRELOAD=" MPILENS_CORRUPT_LIBRARY);
    EXPECT_EQ(mpilens("run pingpong --sizes 1KiB -o run", {corrupt}).status, 1);
    for (const std::string& fault : {std::string("--mca pml=typo"), corrupt})
        for (const char* paired : {"--paired=auto", "--paired=off"})
            EXPECT_EQ(mpilens("ab pingpong --sizes 1KiB --rounds 3 -o ab", {paired, "--new=" + fault}).status, 1);
    for (const char* file : {"run", "ab-base.mpilens", "ab-new.mpilens"})
        EXPECT_EQ(test::readFile(sandbox.path(file)), "precious") << file;
}

TEST_F(PairedLaunches, SidesThatCannotBeComparedAreRefusedBeforeAnythingIsReplaced)
{
    sandbox.write("ab-new.mpilens", "earlier");
    for (const auto& [line, flags, cause] : {std::tuple{"ab pairs", "--new=--mca btl=self,tcp", "no curve"},
                                             {"ab pingpong --sizes 8", "--new=--sizes 16", "no size in common"},
                                             {"ab allreduce -n 2", "--new=-n 3", "different amounts of work"}}) {
        const auto outcome = mpilens(line, {flags, "-o", "ab"});
        EXPECT_EQ(outcome.status, 2) << line;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(test::readFile(sandbox.path("ab-new.mpilens")), "earlier");
    }
}

TEST_F(PairedLaunches, ALauncherLineInsideTheStartRecordLosesNeitherSamplesNorTheSweepsLabels)
{
    const std::string launcher =
        program("mpirun", R"(mpirun "$@" | sed -u 's/^\({"mpilens":"start".\{100\}\)/\1[node7:12] a warning\n/')");
    const test::Outcome outcome = mpilens(
        "run pingpong --sizes 8 --rounds 3 --sweep-mca btl=self,vader;self,tcp -o run", {"--mpirun=" + launcher});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const mpilens::Run run = open("run");
    EXPECT_EQ(run.ending(), Ending::Complete);
    ASSERT_EQ(run.series.size(), 2U);
    EXPECT_EQ(run.series[1].name, "pingpong, btl=self,tcp");
    EXPECT_EQ(run.series[1].points.at(0).samples.size(), 3U);
}

} // namespace mpilens
