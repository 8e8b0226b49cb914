// Runs under a real slurmctld and two slurmd.
#include "core/formats/open.h"
#include "tests/cluster/cluster.h"
#include "tests/support/processes.h"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

std::string stateOfJob(const Sandbox& sandbox, int job)
{
    return sandbox.run(words("squeue -h -t all -o %T -j " + std::to_string(job))).out;
}

void expectTwoNodeRun(const Sandbox& sandbox, const Outcome& outcome, const char* launcher, std::size_t launches = 1)
{
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const mpilens::Run run = openRun(sandbox.path("run.mpilens"));
    EXPECT_EQ(run.ending(), Ending::Complete);
    ASSERT_EQ(run.launches.size(), launches);
    EXPECT_THAT(run.launches.back().command, HasSubstr(launcher));
    EXPECT_EQ(run.launches.back().environment.hosts.size(), 2);
    EXPECT_EQ(run.series.at(0).points.at(0).samples.size(), 3 * launches);
}

TEST(Slurm, RunsByMpirunAndBySrunUnderSbatchAndInsideAnAllocation)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const std::string run = "run pingpong --slurm --nodes 2 -o run.mpilens" + brief;
    expectTwoNodeRun(sandbox, sandbox.mpilens(words(run + "--launches 2")), "mpirun -np 2", 2);
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("mpilens-1.out"))) << "it is removed once it is fetched";
    expectTwoNodeRun(sandbox, sandbox.mpilens(words(run + "--ssh node-a --mpirun srun")), "srun --mpi=pmix");
    expectTwoNodeRun(sandbox, sandbox.run(words("salloc -N 2 " MPILENS_BIN_DIR "/mpilens " + run + "--mpirun srun")),
                     "srun --mpi=pmix");
    EXPECT_EQ(stateOfJob(sandbox, 4), "") << "inside an allocation nothing is submitted";
    EXPECT_EQ(sandbox.mpilens(words("attach --list")).out, "");

    EXPECT_THAT(sandbox.mpilens(words(run + "--script --partition main --account lab --time 7")).out,
                AllOf(HasSubstr("#SBATCH --partition=main\n#SBATCH --account=lab\n#SBATCH --time=7\n"),
                      HasSubstr("#SBATCH --nodes=2\n")));
    EXPECT_THAT(sandbox.mpilens(words(run + "--partition nowhere")).err,
                AllOf(HasSubstr("Slurm refused"), HasSubstr("nvalid partition")));
    EXPECT_THAT(sandbox.mpilens(words("host check node-a --slurm")).out, HasSubstr("ok     Slurm"));
}

TEST(Slurm, TheSitesFlagsAndModulesReachTheJobAndAnAllocationIsUsedWhole)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    const std::string run = "run pingpong -o run.mpilens" + brief;
    const Variables shell = {{"SBATCH_EXPORT", "NONE"}, {"FI_FROM_MODULE", "1"}, {"SBATCH_PARTITION", "closed"}};
    const std::string comment = R"(--comment=a "b" #c $(touch ran) \d')";
    auto command = words(run + "--slurm --nodes node-a,node-b --mpirun srun --env A=1 --sbatch-arg=--partition=main");
    command.push_back("--sbatch-arg=" + comment);
    expectTwoNodeRun(sandbox, sandbox.mpilens(command, shell), "srun");
    const auto variables = openRun(sandbox.path("run.mpilens")).launches.at(0).environment.variables;
    EXPECT_EQ(variables.at("FI_FROM_MODULE"), "1");
    EXPECT_EQ(variables.at("A"), "1");

    // The script does the same when the user submits it, and the job's own output opens.
    command.emplace_back("--script");
    sandbox.run({"sbatch", "--wait", sandbox.write("job.sbatch", sandbox.mpilens(command).out)},
                {{"SBATCH_EXPORT", "NONE"}});
    EXPECT_EQ(openRun(sandbox.path("mpilens-2.out")).ending(), Ending::Complete);
    const std::string text = comment.substr(comment.find('=') + 1) + '\n';
    EXPECT_EQ(sandbox.run(words("squeue -h -t all -o %k")).out, text + text);
    EXPECT_EQ(sandbox.run(words("find . -name ran")).out, "");

    expectTwoNodeRun(sandbox, sandbox.run(words("salloc -N 2 -n 4 " MPILENS_BIN_DIR "/mpilens " + run)),
                     "--map-by node");
    EXPECT_EQ(openRun(sandbox.path("run.mpilens")).launches.at(0).environment.allocatedNodes, 2);
}

TEST(Slurm, EachSideOfAnAbRunHasOnlyItsOwnSetUp)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    sandbox.mpilens({"host", "add", "old", "--ssh=node-a", "--slurm", "--setup=export FI_OF_OLD=1"});
    sandbox.mpilens({"host", "add", "new", "--ssh=node-a", "--slurm"});
    const Outcome outcome =
        sandbox.mpilens(words(R"(ab pingpong -o ab --launches 1 "--base=--host old" "--new=--host new")" + brief));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto hasIt = [&](const char* file) {
        return openRun(sandbox.path(file)).launches.at(0).environment.variables.contains("FI_OF_OLD");
    };
    EXPECT_TRUE(hasIt("ab-base.mpilens"));
    EXPECT_FALSE(hasIt("ab-new.mpilens"));
}

TEST(Slurm, ANodeThatDiesUnderSrunIsNamedSoonAfterTheDeadline)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    Cluster cluster(sandbox, {.slurm = true});
    BackgroundProgram run(sandbox,
                          "run pingpong --slurm --nodes 2 --mpirun srun --deadline 20 -o run.mpilens" + endless);
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens"))) << run.finish().err;
    cluster.killLastNode();
    EXPECT_THAT(run.finish().err, HasSubstr("the node node-b does not answer"));
}

TEST(Slurm, IoLeavesNoFilesWhenItIsStoppedUnderSrun)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    std::filesystem::create_directory(sandbox.path("scratch"));
    const std::string command =
        "run io --mpirun srun --directory scratch --lattice 8 --passes 1000 --budget 200 -o run.mpilens" + sharing;
    for (const std::string place : {"--nodes node-a,node-b", "--nodes 2 --slurm"}) {
        std::filesystem::remove(sandbox.path("run.mpilens"));
        BackgroundProgram run(sandbox, command + place);
        ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens"))) << run.finish().err;
        const auto ranks = cluster.ranks();
        EXPECT_FALSE(std::filesystem::is_empty(sandbox.path("scratch")));
        run.signal(SIGINT);
        EXPECT_THAT(run.finish().err, HasSubstr("stopped before"));
        EXPECT_TRUE(waitUntil([&] { return !anyAlive(ranks); }));
        EXPECT_TRUE(std::filesystem::is_empty(sandbox.path("scratch"))) << place;
    }
}

TEST(Slurm, AJobOutlastsItsConnectionAndItsClientAndLosesNothing)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    // The second launch waits for the test, so that the job is certain to be in mid-run.
    sandbox.mpilens({"host", "add", "site", "--ssh", "node-a", "--slurm", "--partition", "closed", "--setup",
                     "if [ -n \"$SLURM_JOB_ID\" ] && ! mkdir first; then until [ -e go ]; do sleep 0.1; done; fi"});
    const Outcome left = sandbox.mpilens(words("run pingpong --host site --nodes 2 --launches 2 -o run.mpilens "
                                               "--detach" +
                                               brief));
    EXPECT_EQ(left.status, 0);
    EXPECT_THAT(left.err, HasSubstr("mpilens attach 1"));
    EXPECT_EQ(stateOfJob(sandbox, 1), "PENDING\n");

    BackgroundProgram first(sandbox, "attach");
    sandbox.run(words("scontrol update partition=closed state=up"));
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens")));
    EXPECT_THAT(sandbox.mpilens({"attach"}).err, HasSubstr("another mpilens is following"));
    kill(first.child(), SIGKILL);
    EXPECT_THAT(first.finish().err, AllOf(HasSubstr("connection was lost"), HasSubstr("mpilens attach 1")));

    sandbox.write("run.mpilens", "");
    BackgroundProgram second(sandbox, "attach 1");
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens")));
    second.signal(SIGKILL);
    second.finish();
    EXPECT_EQ(stateOfJob(sandbox, 1), "RUNNING\n");

    sandbox.write("home/go", "");
    ASSERT_TRUE(waitUntil([&] { return stateOfJob(sandbox, 1) == "COMPLETED\n"; }));
    expectTwoNodeRun(sandbox, sandbox.mpilens({"attach"}), "mpirun", 2);
    EXPECT_EQ(sandbox.mpilens({"attach"}).status, 2);
}

TEST(Slurm, AnAcceptanceTestIsOneJobThatIsJudgedWhenItIsTakenUpAgain)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    sandbox.write("site.limits", "pingpong at 8 B: at most 1 s\nbarrier: at most 1 ns\n");
    const Outcome left =
        sandbox.mpilens(words("accept --slurm --partition closed --nodes 2 --limits site.limits --benchmarks "
                              "pingpong,barrier --sizes 8 --launches 2 --budget 4 --junit a.xml --detach" +
                              sharing));
    ASSERT_EQ(left.status, 0) << left.err;
    EXPECT_EQ(left.out, "");
    // The job keeps the limits that it was submitted with.
    sandbox.write("site.limits", "barrier: at most 1 s\n");
    sandbox.run(words("scontrol update partition=closed state=up"));
    const Outcome taken = sandbox.mpilens({"attach", "1"});
    EXPECT_EQ(taken.status, 1) << taken.err;
    EXPECT_THAT(taken.out, AllOf(HasSubstr("FAIL       barrier: at most"), HasSubstr("node-a,node-b"),
                                 HasSubstr("1 of 3 checks failed.")));
    EXPECT_THAT(readFile(sandbox.path("a.xml")), HasSubstr(R"(tests="3" failures="1")"));
    EXPECT_EQ(stateOfJob(sandbox, 2), "");
}

TEST(Slurm, StopCancelsTheJobAndACancellationElsewhereIsReported)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    // Variables from a site's profile must not move the job, hide it from squeue or exclude it from scancel.
    const Variables profile = {{"SBATCH_PARTITION", "closed"},
                               {"SBATCH_OUTPUT", "elsewhere"},
                               {"SQUEUE_PARTITION", "closed"},
                               {"SCANCEL_PARTITION", "closed"}};
    BackgroundProgram running(sandbox, "run pingpong --slurm --partition main --nodes 2 -o run.mpilens" + endless,
                              profile);
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens")));
    const auto ranks = cluster.ranks();
    EXPECT_EQ(ranks.size(), 2);
    running.signal(SIGINT);
    EXPECT_THAT(running.finish().err, HasSubstr("stopped before"));
    EXPECT_TRUE(waitUntil([&] { return stateOfJob(sandbox, 1) == "CANCELLED\n" && !anyAlive(ranks); }));
    EXPECT_EQ(openRun(sandbox.path("run.mpilens")).ending(), Ending::Stopped);

    const auto submit = words("run pingpong --slurm --partition closed --detach");
    sandbox.mpilens(submit);
    EXPECT_EQ(sandbox.mpilens(words("attach --cancel 2")).status, 0);
    EXPECT_EQ(stateOfJob(sandbox, 2), "CANCELLED\n");

    sandbox.mpilens(submit);
    sandbox.run({"scancel", "3"});
    EXPECT_THAT(sandbox.mpilens({"attach"}).err, HasSubstr("Slurm job 3 was cancelled outside mpilens"));
    EXPECT_EQ(sandbox.mpilens(words("attach --list")).out, "");
}

} // namespace
} // namespace mpilens::test
