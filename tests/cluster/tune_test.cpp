// mpilens tune on throttled nodes, over SSH, and under Slurm.
#include "tests/cluster/cluster.h"
#include "tests/support/processes.h"

#include <gmock/gmock.h>

#include <csignal>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

TEST(TuneOnACluster, ChecksTheRulesOverSshAlsoWhereTheNodesCannotReadTheFolder)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    // The nodes have mount namespaces of their own by now, so only the laptop sees this.
    ASSERT_EQ(
        sandbox.run({"sh", "-c", "mkdir private && mount --make-rprivate / && mount -t tmpfs none private"}).status, 0);
    const Outcome outcome = sandbox.mpilens(words("tune allreduce --ssh node-a --nodes node-a,node-b --sizes 5KiB,6KiB "
                                                  "-o private/out --env LD_PRELOAD=" MPILENS_SLOW_RINGS +
                                                  sharing));
    const std::string rules = readFile(sandbox.path("private/out/tuned.rules"));
    sandbox.run({"umount", "private"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                testing::AllOf(HasSubstr("The new settings make allreduce"), HasSubstr("2 ranks on 2 nodes")));
    EXPECT_THAT(rules, HasSubstr(" 6145 0 0 0 "));
    EXPECT_THAT(outcome.err, HasSubstr("not every node can read the folder"));
}

TEST(Slurm, ATuningGoesOnAfterReattaching)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.slurm = true});
    cluster.provideEngine();
    BackgroundProgram first(sandbox, "tune allgatherv --slurm --nodes 2 --sizes 8 --skip 1,2,3,4 --margin 900% "
                                     "--sbatch-arg=--begin=now+4 -o out" +
                                         sharing);
    ASSERT_TRUE(
        waitUntil([&] { return sandbox.mpilens(words("attach --list")).out.ends_with("mpilens tune allgatherv\n"); }));
    first.signal(SIGHUP);
    EXPECT_THAT(first.finish().err, HasSubstr("keeps running"));
    const Outcome attached = sandbox.mpilens(words("attach 1"));
    EXPECT_EQ(attached.status, 0) << attached.err;
    EXPECT_THAT(attached.out, HasSubstr("The defaults are already within 900%"));
    EXPECT_THAT(readFile(sandbox.path("out/report.txt")), HasSubstr("two_proc"));
}

} // namespace
} // namespace mpilens::test
