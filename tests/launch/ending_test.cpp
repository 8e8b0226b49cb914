// However a run ends, no rank is left running, and what was measured can be opened.
#include "core/base/text.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/support/processes.h"
#include "tests/support/program.h"

#include <QProcess>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

class EndlessRun : public testing::Test
{
protected:
    void start(const QStringList& extra = {}, const char* budget = "200")
    {
        process.start(MPILENS_BIN_DIR "/mpilens",
                      QStringList{"run", "pingpong", "--oversubscribe", "--sizes", "8,1KiB", "--rounds", "1000000",
                                  "--budget", budget, "-o", QString::fromStdString(file)} +
                          extra);
        ASSERT_TRUE(test::waitUntil([&] { return test::readFile(file).find("\"round\":1,") != std::string::npos; }));
        ranks = test::ranksUnder(process.processId());
        ASSERT_EQ(ranks.size(), 2U);
    }

    void signalProgram(int signal) const { kill(static_cast<pid_t>(process.processId()), signal); }

    /// Returns what mpilens printed on standard error.
    std::string expectEnding(Ending ending)
    {
        EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 10));
        EXPECT_TRUE(process.waitForFinished());
        EXPECT_EQ(process.exitStatus() == QProcess::NormalExit ? process.exitCode() : 1, 1);
        const mpilens::Run run = readRecords(test::readFile(file), file, applyCatalogue);
        EXPECT_EQ(run.ending(), ending);
        EXPECT_EQ(run.series.at(0).points.size(), 2U);
        EXPECT_THAT(sandbox.mpilens({"show", file}).out, HasSubstr("incomplete"));
        return process.readAllStandardError().toStdString();
    }

    test::Sandbox sandbox;
    std::string file = sandbox.path("run.mpilens");
    QProcess process;
    std::vector<int> ranks;
};

} // namespace

TEST_F(EndlessRun, CtrlCTwiceStopsIt)
{
    ASSERT_NO_FATAL_FAILURE(start());
    signalProgram(SIGINT);
    test::waitUntil([] { return false; }, 0.3);
    signalProgram(SIGINT);
    EXPECT_THAT(expectEnding(Ending::Stopped), HasSubstr("stopped"));
}

TEST_F(EndlessRun, KillingMpilensLeavesNoRank)
{
    ASSERT_NO_FATAL_FAILURE(start());
    signalProgram(SIGKILL);
    expectEnding(Ending::Unknown);
}

TEST_F(EndlessRun, KillingMpirunLeavesNoRankAndNoneOfItsFiles)
{
    ASSERT_NO_FATAL_FAILURE(start());
    const std::string children = test::readFile(fmt::format("/proc/{0}/task/{0}/children", process.processId()));
    std::vector<std::string> files;
    for (const auto& line : split(test::readFile(fmt::format("/proc/{}/maps", ranks.front())), '\n'))
        if (line.find("vader_segment") != std::string::npos || line.find("/pid.") != std::string::npos)
            files.push_back(line.substr(line.find('/')));
    kill(std::stoi(children), SIGKILL);
    EXPECT_THAT(expectEnding(Ending::Failed), HasSubstr("the launcher was killed"));
    for (const auto& mapped : files)
        EXPECT_FALSE(std::filesystem::exists(mapped)) << mapped;
}

TEST_F(EndlessRun, ASecondRunMayNotTakeItsFile)
{
    ASSERT_NO_FATAL_FAILURE(start());
    const test::Outcome second = sandbox.mpilens({"run", "barrier", "--oversubscribe", "-o", file});
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.err, HasSubstr("another run is writing"));
    signalProgram(SIGINT);
    expectEnding(Ending::Stopped);
}

TEST_F(EndlessRun, ARankThatDiesIsNamed)
{
    ASSERT_NO_FATAL_FAILURE(start());
    kill(ranks.back(), SIGKILL);
    EXPECT_THAT(expectEnding(Ending::Failed), HasSubstr("died on signal 9"));
}

TEST_F(EndlessRun, TheDeadlineEndsAHungOne)
{
    ASSERT_NO_FATAL_FAILURE(start({"--deadline", "4"}));
    kill(ranks.back(), SIGSTOP);
    EXPECT_THAT(expectEnding(Ending::Failed), HasSubstr("at its deadline of 4 s"));
}

TEST_F(EndlessRun, OneThatStallsIsEndedAsHung)
{
    ASSERT_NO_FATAL_FAILURE(start({}, "3"));
    kill(ranks.back(), SIGSTOP);
    test::waitUntil([&] { return !test::anyAlive(ranks); }, 20);
    EXPECT_THAT(expectEnding(Ending::Failed), HasSubstr("finished no operation for 16 s, and was ended as hung"));
}

} // namespace mpilens
