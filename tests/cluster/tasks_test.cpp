// The commands that launch several things at once, on the places to run.
#include "tests/cluster/cluster.h"

#include <gmock/gmock.h>

namespace mpilens::test
{

TEST(Tasks, AProfileOverSshPredictsAReplayUnderSlurm)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const Outcome profiled =
        sandbox.mpilens(words("schedule profile -n 1 --budget 0.5 -o p.json --ssh node-a" + sharing));
    ASSERT_EQ(profiled.status, 0) << profiled.err;
    const Outcome replayed =
        sandbox.mpilens(words("schedule replay " + fixture("workspaces/jobs.kschedule") +
                              " --profile p.json --ssh node-a --slurm --nodes 2 --json" + sharing));
    ASSERT_EQ(replayed.status, 0) << replayed.err;
    EXPECT_THAT(replayed.out, testing::ContainsRegex("\"measured_s\": [0-9].*\"machine\": \"node-a\""));
}

TEST(Tasks, ASurveyOfTwoNodesIsOneSlurmJob)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    const Outcome outcome = sandbox.mpilens(
        words("survey --ssh node-a --slurm --nodes 2 --budget 1 --launches 1 --mask -o s.html" + sharing));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(sandbox.run(words("squeue -h -t all -o %i")).out, "1\n");
    EXPECT_THAT(readFile(sandbox.path("s.html")),
                testing::AllOf(testing::HasSubstr("1 of 1 pairs of 2 nodes"), testing::HasSubstr("<h2>alltoall"),
                               testing::Not(testing::ContainsRegex("node-[ab]"))));
}

} // namespace mpilens::test
