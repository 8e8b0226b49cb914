// How a Runner starts: it waits for other runs on the same machine, and does not block its thread.
#include "core/launch/runner.h"
#include "tests/support/processes.h"
#include "tests/support/program.h"

#include <QCoreApplication>
#include <QFile>
#include <gmock/gmock.h>

namespace mpilens
{

TEST(Runner, ARunWaitsForTheOneUnderWayAndCanBeStoppedMeanwhile)
{
    const test::Sandbox sandbox;
    qputenv("XDG_DATA_HOME", sandbox.variables().at("XDG_DATA_HOME").c_str());
    int count = 0;
    const QCoreApplication application(count, nullptr);
    const auto jobOf = [](const char* rounds) {
        return Work{{{{"pingpong",
                       {{{"engine", {MPILENS_BIN_DIR "/mpilens-engine"}},
                         {"oversubscribe", {"true"}},
                         {"sizes", {"8"}},
                         {"budget", {"200"}},
                         {"rounds", {rounds}}}}}}}};
    };
    Runner endless(jobOf("1000000"));
    Runner patient(jobOf("3"));
    Runner cancelled(jobOf("3"));
    std::vector<const Runner*> ended;
    for (Runner* runner : {&endless, &patient, &cancelled}) {
        QObject::connect(runner, &Runner::finished, [&ended, runner] { ended.push_back(runner); });
        runner->start();
    }
    ASSERT_TRUE(test::waitUntil([&] { return !endless.result().runs.front().series.empty(); }));
    EXPECT_THAT(patient.progress().phase, testing::HasSubstr("waiting"));
    cancelled.stop();
    ASSERT_TRUE(test::waitUntil([&] { return !ended.empty(); }));
    EXPECT_TRUE(patient.result().runs.front().launches.empty());
    endless.stop();
    ASSERT_TRUE(test::waitUntil([&] { return ended.size() == 3; }));
    EXPECT_THAT(ended, testing::ElementsAre(&cancelled, &endless, &patient));
    EXPECT_EQ(patient.result().runs.front().ending(), Ending::Complete);
}

TEST(Runner, TheLauncherIsAskedForItsVersionOnlyAfterTheStart)
{
    const test::Sandbox sandbox;
    int count = 0;
    const QCoreApplication application(count, nullptr);
    const std::string launcher =
        sandbox.write("mpiexec", "#!/bin/sh\necho $1 >>\"$0.asked\"\necho 'HYDRA build details: Version: 4.0.2'\n");
    ASSERT_TRUE(QFile::setPermissions(launcher.c_str(), QFile::ReadOwner | QFile::ExeOwner));
    const Plan plan{"pingpong",
                    {{{"engine", {MPILENS_BIN_DIR "/mpilens-engine"}},
                      {"mpirun", {launcher}},
                      {"oversubscribe", {"true"}},
                      {"mca", {"pml=ob1"}}}}};
    Runner runner(Work{.jobs = {{plan, sandbox.path("run.mpilens")}}});
    bool finished = false;
    QObject::connect(&runner, &Runner::finished, [&] { finished = true; });
    EXPECT_FALSE(QFile::exists((launcher + ".asked").c_str()));
    runner.start();
    ASSERT_TRUE(test::waitUntil([&] { return finished; }));
    EXPECT_EQ(test::readFile(launcher + ".asked"), "--version\n");
    EXPECT_THAT([&] { runner.result().requireComplete(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("--mca is only for Open MPI")));
    EXPECT_FALSE(QFile::exists(sandbox.path("run.mpilens").c_str()));
}

TEST(Runner, StopEndsTheWaitForALaunchersVersionAndBeforeTheStartAsksNothing)
{
    const test::Sandbox sandbox;
    int count = 0;
    const QCoreApplication application(count, nullptr);
    const std::string launcher = sandbox.write("mpirun", "#!/bin/sh\n: >\"$0.asked\"\nexec sleep 200\n");
    ASSERT_TRUE(QFile::setPermissions(launcher.c_str(), QFile::ReadOwner | QFile::ExeOwner));
    const Plan plan{
        "pingpong",
        {{{"engine", {MPILENS_BIN_DIR "/mpilens-engine"}}, {"mpirun", {launcher}}, {"oversubscribe", {"true"}}}}};
    const auto wasAsked = [&] { return QFile::exists((launcher + ".asked").c_str()); };
    for (const bool waitsUntilAsked : {false, true}) {
        Runner runner(Work{.jobs = {{plan, sandbox.path("run.mpilens")}}});
        bool finished = false;
        QObject::connect(&runner, &Runner::finished, [&] { finished = true; });
        runner.start();
        ASSERT_TRUE(!waitsUntilAsked || test::waitUntil(wasAsked));
        runner.stop();
        // Without Stop, the launcher would be given 30 s.
        ASSERT_TRUE(test::waitUntil([&] { return finished; }, 20));
        EXPECT_TRUE(runner.result().stopped);
        EXPECT_EQ(wasAsked(), waitsUntilAsked);
    }
}

} // namespace mpilens
