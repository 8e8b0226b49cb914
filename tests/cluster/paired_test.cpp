// Launches that take turns on two nodes, over SSH and under Slurm; and a link that drops as mpilens is killed.
#include "core/analysis/compare.h"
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

using testing::HasSubstr;

/// The new side sends every message as a stream of tiny fragments.
const std::string slowerPair = "ab pingpong -o ab --sizes 256KiB --rounds 5 --least-effect 50% --fail-if-slower "
                               "\"--new=--mca btl_tcp_max_send_size=256 --mca btl_tcp_flags=send\"" +
                               sharing;

void expectSlowerInPairs(const Sandbox& sandbox, const Outcome& outcome, Design design)
{
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("Verdict: slower")) << outcome.err;
    const mpilens::Run base = openRun(sandbox.path("ab-base.mpilens"));
    const mpilens::Run changed = openRun(sandbox.path("ab-new.mpilens"));
    EXPECT_EQ(changed.ending(), Ending::Complete);
    EXPECT_EQ(changed.launches.back().environment.hosts.size(), 2);
    EXPECT_EQ(compareRuns({&base, 1}, {&changed, 1}).series.at(0).design, design) << outcome.err;
}

TEST(PairedOnACluster, TwoNodesTakeTurnsOverSsh)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    expectSlowerInPairs(sandbox,
                        sandbox.mpilens(words(slowerPair + "--ssh node-a --nodes node-a,node-b --total-budget 100")),
                        Design::Interleaved);
    // Only the last launch has a rank on node-b, so no other launch wakes it.
    const Outcome sweep = sandbox.mpilens(
        words("run pingpong --ssh node-a --nodes node-a:2,node-b:1 --map-by core -n 2,3 --paired on -o run" + brief));
    EXPECT_EQ(sweep.status, 0) << sweep.err;
    EXPECT_EQ(openRun(sandbox.path("run")).launches.at(1).environment.hosts.size(), 2);
    EXPECT_THAT(cluster.ranks(), testing::IsEmpty());
}

TEST(PairedOnACluster, OneSlurmJobHoldsAllPairsAndEndsAtTheVerdict)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const std::string ab = slowerPair + "--slurm --nodes 2 --total-budget 150 ";
    expectSlowerInPairs(sandbox, sandbox.mpilens(words(ab)), Design::Interleaved);
    EXPECT_TRUE(waitUntil([&] { return sandbox.run(words("squeue -h")).out.empty(); }, 30));
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("mpilens-1.out")));
    const auto script = sandbox.mpilens(words("run pingpong --slurm --nodes 2 --sweep-env A=1,2 --script" + brief));
    sandbox.run({"sbatch", "--wait", sandbox.write("job.sbatch", script.out)});
    const mpilens::Run output = openRun(sandbox.path("mpilens-2.out"));
    EXPECT_EQ(output.series.size(), 2) << "the output of launches that take turns opens too";
    EXPECT_THAT(output.warnings, testing::IsEmpty());
    expectSlowerInPairs(sandbox, sandbox.run(words("salloc -N 2 " MPILENS_BIN_DIR "/mpilens " + ab + "--mpirun srun")),
                        Design::Interleaved);
    EXPECT_EQ(sandbox.mpilens(words("attach --list")).out, "");
}

TEST(PairedOnACluster, OneSlurmJobHoldsAnAcceptanceTestOfSeveralBenchmarks)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const std::string accept =
        "accept --slurm --benchmarks pingpong,barrier,pairs --sizes 8 --base= --tolerance 2000% " + sharing;
    const Outcome submitted = sandbox.mpilens(words(accept + "--nodes 2 --runs runs"));
    EXPECT_EQ(submitted.status, 0) << submitted.out << submitted.err;
    EXPECT_THAT(submitted.out, testing::HasSubstr("All 4 checks passed"));
    EXPECT_TRUE(waitUntil([&] { return sandbox.run(words("squeue -h")).out.empty(); }, 30));
    EXPECT_EQ(sandbox.run(words("squeue -h -t all -o %i")).out, "1\n");
    EXPECT_TRUE(openRun(sandbox.path("runs/new/barrier.mpilens")).launches.at(0).pairing.tookTurns);
    const Outcome inside = sandbox.run(words("salloc -N 2 " MPILENS_BIN_DIR "/mpilens " + accept));
    EXPECT_EQ(inside.status, 0) << inside.out << inside.err;
    EXPECT_THAT(inside.out, testing::HasSubstr("node-a,node-b"));
}

TEST(PairedOnACluster, AnAcceptanceTestTakesACountOfNodesWhereOnlyTheSidesNameSlurm)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    for (const std::string host : {"old-mpi", "new-mpi"})
        ASSERT_EQ(sandbox.mpilens({"host", "add", host, "--slurm"}).status, 0);
    sandbox.write("site.limits", "pingpong at 16 B: at most 1 s\n");
    auto arguments = words(
        "accept --nodes 2 --benchmarks pingpong,pairs --sizes 8 --limits site.limits --tolerance 2000% " + sharing);
    arguments.insert(arguments.end(), {"--base=--host old-mpi", "--new=--host new-mpi"});
    const Outcome accepted = sandbox.mpilens(arguments);
    EXPECT_EQ(accepted.status, 0) << accepted.out << accepted.err;
    EXPECT_THAT(accepted.out, testing::HasSubstr("node-a,node-b"));
}

TEST(PairedOnACluster, AJobThatNobodyFollowsAlternatesByItselfAndKeepsToItsBudget)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const std::string engine =
        sandbox.write("engine", "#!/bin/sh\ncase $* in *take-turns*) exit 1 ;; esac\nexec " MPILENS_BIN_DIR
                                "/mpilens-engine \"$@\"\n");
    std::filesystem::permissions(engine, std::filesystem::perms::owner_all);
    BackgroundProgram ab(sandbox,
                         "ab pingpong -o ab --slurm --partition closed --nodes 2 --total-budget 8 --least-effect 0% "
                         "--engine " +
                             engine + brief);
    ASSERT_TRUE(waitUntil([&] { return !sandbox.mpilens(words("attach --list")).out.empty(); }));
    ab.signal(SIGHUP);
    ab.finish();
    sandbox.run(words("scontrol update partition=closed state=up"));
    ASSERT_TRUE(waitUntil([&] { return sandbox.run(words("squeue -h -t all -o %T")).out == "COMPLETED\n"; }))
        << sandbox.run(words("squeue -t all")).out << readFile(sandbox.path("mpilens-1.out"));
    const Outcome attached = sandbox.mpilens(words("attach"));
    EXPECT_EQ(attached.status, 0) << attached.err;
    EXPECT_THAT(attached.out, HasSubstr("each run one after the other"));
    EXPECT_THAT(attached.err, HasSubstr("did not run beside the others"));
    EXPECT_EQ(openRun(sandbox.path("ab-new.mpilens")).ending(), Ending::Complete);
}

TEST(PairedOnACluster, StoppingInABacklogOfOutputFilesNothingUnderTheWrongSide)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    BackgroundProgram ab(sandbox,
                         "ab pingpong -o ab --slurm --partition closed --nodes 2 --launches 8 --sizes 8 --rounds 3 "
                         "\"--new=--rounds 4\"" +
                             sharing);
    ASSERT_TRUE(waitUntil([&] { return !sandbox.mpilens(words("attach --list")).out.empty(); }));
    ab.signal(SIGHUP);
    ab.finish();
    sandbox.run(words("scontrol update partition=closed state=up"));
    ASSERT_TRUE(waitUntil([&] { return sandbox.run(words("squeue -h -t all -o %T")).out == "COMPLETED\n"; }));

    // The follower prints the whole output only once it is told to stop.
    const std::string tail = sandbox.write("bin/tail", "#!/bin/sh\n: >" + sandbox.path("following") +
                                                           "\nsleep 1\nexec /usr/bin/tail \"$@\"\n");
    std::filesystem::permissions(tail, std::filesystem::perms::owner_all);
    BackgroundProgram attach(sandbox, "attach", {{"PATH", sandbox.path("bin") + ':' + std::getenv("PATH")}});
    ASSERT_TRUE(waitUntil([&] { return std::filesystem::exists(sandbox.path("following")); }));
    attach.signal(SIGINT);
    attach.finish();
    for (const auto& [file, rounds] : {std::pair{"ab-base.mpilens", "3"}, {"ab-new.mpilens", "4"}}) {
        const mpilens::Run run = openRun(sandbox.path(file));
        ASSERT_FALSE(run.launches.empty());
        for (const Launch& launch : run.launches)
            EXPECT_EQ(launch.options.text("rounds"), rounds) << file;
    }
}

TEST(LostLink, NothingOutlivesMpilensWhenTheLinkDropsAsItIsKilled)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    BackgroundProgram run(sandbox, "run pingpong --nodes localhost,node-b -o run.mpilens" + endless);
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens")));
    std::vector<int> processes = cluster.ranks();
    ASSERT_EQ(processes.size(), 1);
    processes.push_back(run.child());
    processes.push_back(ranksUnder(run.child()).at(0));
    cluster.isolateLaptop();
    run.signal(SIGKILL);
    run.finish();
    EXPECT_TRUE(waitUntil([&] { return !anyAlive({processes[1], processes[2]}); }, 15)) << "mpirun and its own rank";
    EXPECT_TRUE(waitUntil([&] { return !anyAlive(processes); }, 45)) << "the rank on the other node";
}

} // namespace
} // namespace mpilens::test
