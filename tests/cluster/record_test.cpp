// mpilens record over SSH, under Slurm, with MPICH, and across a link of known rate.
#include "tests/cluster/cluster.h"
#include "tests/support/needs.h"
#include "tests/support/processes.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <filesystem>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

nlohmann::json breakdownIn(const Sandbox& sandbox, const std::string& line = "run.mpirec")
{
    const Outcome outcome = sandbox.mpilens(words("breakdown --json " + line));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
}

void expectMessagesBetweenTwoNodes(const Sandbox& sandbox, const std::string& options)
{
    const Outcome outcome =
        sandbox.mpilens(words("record -o run.mpirec " + options + sharing + "-- " MPILENS_RECORDED " messages"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("mpilens"))) << "no marker is part of the program's output";
    const auto document = breakdownIn(sandbox);
    EXPECT_EQ(document["by_rank"][1]["host"], "node-b");
    EXPECT_EQ(document["peers"][0]["bytes"], 11'524);
    EXPECT_THAT(document["sites"].dump(), HasSubstr("recorded.cpp:"));
    std::filesystem::remove(sandbox.path("run.mpirec"));
}

TEST(Ssh, RecordsAProgramWithItsInputAndStatusAfterCopyingTheRecorder)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    EXPECT_THAT(sandbox.mpilens(words("record --ssh node-a -o run.mpirec -- true")).err, HasSubstr("--install"));
    expectMessagesBetweenTwoNodes(sandbox, "--ssh node-a --nodes node-a,node-b --install");
    const Outcome echoed = sandbox.mpilens(
        words("record --ssh node-a -o run.mpirec" + sharing + "-- " MPILENS_RECORDED " echo 7"), {}, "no newline");
    EXPECT_EQ(std::pair(echoed.status, echoed.out), std::pair(7, std::string("no newline")));

    BackgroundProgram hung(sandbox, "record --ssh node-a --nodes node-a,node-b -o run.mpirec" + sharing +
                                        "-- " MPILENS_RECORDED " hang");
    ASSERT_TRUE(waitUntil([&] {
        return sandbox.run({"sh", "-c", R"(grep -l 'in_call":\["MPI_Recv' home/mpilens-recording.*/rank-1.*)"})
                   .status == 0;
    }));
    hung.signal(SIGINT);
    EXPECT_THAT(hung.finish().err, HasSubstr("It is incomplete"));
    EXPECT_EQ(sandbox.run({"sh", "-c", "ls -d home/mpilens-recording.*"}).out, "");
}

TEST(Slurm, RecordsAProgramAsABatchJobByMpirunAndBySrun)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    expectMessagesBetweenTwoNodes(sandbox, "--slurm --nodes 2");
    expectMessagesBetweenTwoNodes(sandbox, "--slurm --nodes 2 --mpirun srun --ssh node-a --install");
    EXPECT_EQ(
        sandbox.mpilens(words("record --slurm -o run.mpirec" + sharing + "-- " MPILENS_RECORDED " echo 7")).status, 7);
    EXPECT_THAT(sandbox.mpilens(words("record --slurm --partition nowhere -o run.mpirec -- true")).err,
                HasSubstr("Slurm refused"));

    BackgroundProgram hung(sandbox,
                           "record --slurm --nodes 2 -o hung.mpirec" + sharing + "-- " MPILENS_RECORDED " hang");
    ASSERT_TRUE(waitUntil([&] { return sandbox.run({"sh", "-c", "grep -q waiting mpilens-4.out"}).status == 0; }));
    hung.signal(SIGINT);
    EXPECT_NE(hung.finish().status, 0);
    EXPECT_EQ(breakdownIn(sandbox, "hung.mpirec")["complete"], false);
    EXPECT_EQ(sandbox.run({"sh", "-c", "ls -d mpilens-*"}).out, "");
}

TEST(Links, ARecordingOnSharedMemoryPredictsALinkOfKnownRate)
{
    NEEDS_NAMESPACES();
    needPrograms({"lmp"});
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    for (const char* node : {"node-a", "node-b"})
        cluster.throttle(node, "50mbit");
    const std::string lammps = " -- lmp -log none -screen none -var steps 200 -in " + fixture("recording/fluid.lammps");
    // The launcher would bind the ranks of both nodes to this machine's first core, and unbound they may share one.
    const std::string nodes =
        " --nodes node-a,node-b --bind-to none --wrapper " MPILENS_SOURCE_DIR "/tests/cluster/pin.sh";
    const std::vector lines = {"record -o memory" + lammps, "record -o link" + nodes + lammps,
                               "schedule profile --budget 20 -o link.json" + nodes};
    for (const std::string& line : lines)
        ASSERT_EQ(sandbox.mpilens(words(line)).status, 0) << line;
    const auto onLink = breakdownIn(sandbox, "link");
    const double seconds = onLink["wall_s"];
    const auto predicted = breakdownIn(sandbox, "memory --profile link.json");
    EXPECT_NEAR(predicted["predicted_s"], seconds, 0.1 * seconds) << predicted["predictions"].dump(1);
    const double transfer = onLink["peers"][0]["bytes"].get<double>() / payloadRate(50);
    EXPECT_NEAR(onLink["by_rank"][0]["transfer_s"], transfer, 0.1 * transfer);
}

} // namespace
} // namespace mpilens::test
