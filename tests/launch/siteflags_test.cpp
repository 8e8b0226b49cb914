// The site's own flags under a real mpirun, and the proof of what was measured.
#include "core/formats/open.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SiteFlags : public testing::Test
{
protected:
    test::Outcome run(const std::string& flags, const test::Variables& variables = {}) const
    {
        return sandbox.mpilens(shellWords("run -o run.mpilens --oversubscribe " + flags), variables);
    }
    test::Outcome pingPong(const std::string& flags, const test::Variables& variables = {}) const
    {
        return run("pingpong --sizes 8 --rounds 2 " + flags, variables);
    }
    mpilens::Run saved() const { return openRun(sandbox.path("run.mpilens")); }
    Environment environment(std::size_t launch = 0) const { return saved().launches.at(launch).environment; }
    /// Puts the folder "bin" of the sandbox first.
    std::string searchPath() const { return sandbox.path("bin:") + std::getenv("PATH"); }

    test::Sandbox sandbox;
    /// UCX then wins the selection, as it does where there is a fabric.
    const test::Variables withUcx = {{"OMPI_MCA_pml", "^cm"},
                                     {"OMPI_MCA_opal_common_ucx_tls", "any"},
                                     {"OMPI_MCA_opal_common_ucx_devices", "any"},
                                     {"UCX_NET_DEVICES", "lo"},
                                     {"UCX_TLS", "self,sm"}};
};

TEST_F(SiteFlags, TheRecordedTransportIsWhatCarriedTheMessagesUnderUcxToo)
{
    ASSERT_EQ(pingPong("--sweep-env 'UCX_TLS=self,sm;self,tcp'", withUcx).status, 0);
    ASSERT_EQ(saved().series.size(), 2U);
    EXPECT_EQ(saved().series[1].name, "pingpong, UCX_TLS=self,tcp");
    EXPECT_EQ(environment(0).layer, "pml/ucx");
    EXPECT_EQ(environment(0).transportText(), "shared memory");
    EXPECT_EQ(environment(1).transportText(), "TCP over lo");

    EXPECT_THAT(pingPong("--mca btl=self,tcp", withUcx).out,
                AllOf(HasSubstr("through TCP over lo"), HasSubstr("tcp-like")));
    EXPECT_EQ(environment().layer, "pml/ob1");
}

TEST_F(SiteFlags, ASettingThatIsMisspeltOrInertIsRefusedAndLeavesNoCurve)
{
    const std::vector<std::tuple<const char*, test::Variables, const char*>> cases = {
        {"--mca btl_vader_eagre_limit=1", {}, "The nearest is btl_vader_eager_limit."},
        {"--sweep-mca coll_tuned_bcast_algorithm=1,77", {}, "'77' is not a valid value"},
        {"--mca btl_vader_eager_limit=8KiB", {}, "Give a whole number"},
        {"--mca btl_vader_eager_limit=8192", withUcx, "selected pml/ucx, which uses no BTL"},
        {"--sweep-mca btl_tcp_eager_limit=4096,8192", {}, "messages went through shared memory"},
        {"--sweep-mca btl_tcp_if_include=lo,127.0.0.0/8", withUcx, "uses no BTL"},
        {"--sweep-env UCX_RNDV_THRESH=1,2", {}, "does not use UCX"},
        {"--sweep-env I_MPI_FABRICS=shm,ofi", {}, "another MPI library"}};
    for (const auto& [flags, variables, message] : cases) {
        const test::Outcome outcome = pingPong(flags, variables);
        EXPECT_EQ(outcome.status, 2) << flags;
        EXPECT_THAT(outcome.err, HasSubstr(message));
        EXPECT_EQ(outcome.out, "");
    }
    EXPECT_EQ(pingPong("--mca pml=ucx --mca btl=self", withUcx).status, 0);
    EXPECT_THAT(pingPong("--env I_MPI_FABRICS=shm").out, HasSubstr("inert-setting"));
}

TEST_F(SiteFlags, VariablesAndAWrapperReachEveryRankAndSecretsAreNotRecorded)
{
    const std::string wrapper =
        sandbox.writeProgram("wrap", R"(echo "$1|$MY_TOKEN|$ODD" >>seen; echo "$MY_TOKEN $2"; shift 2; exec "$@")");
    const test::Outcome outcome = pingPong("--env MY_TOKEN=hunter2hunter2 --env 'ODD=a $(b);c' --wrapper \"" + wrapper +
                                           " 'one word' --password=opensesame\"");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string line = "one word|hunter2hunter2|a $(b);c\n";
    EXPECT_EQ(test::readFile(sandbox.path("seen")), line + line);
    EXPECT_EQ(environment().variables.at("ODD"), "a $(b);c");
    EXPECT_EQ(environment().variables.at("MY_TOKEN"), "[hidden]");
    EXPECT_EQ(sandbox.run({"grep", "-rlE", "hunter2|opensesame", "run.mpilens", "data"}).out, "");

    EXPECT_THAT(pingPong("--env A=1 --wrapper 'env -u A'").err, HasSubstr("--env A: not every rank got this value"));
    EXPECT_THAT(pingPong("--env NEVER_SET_ANYWHERE").err, HasSubstr("not every rank has this variable"));
}

TEST_F(SiteFlags, BindingAndAnAllocationAreHeldAgainstWhatTheRanksReport)
{
    const std::string free = "--wrapper 'taskset -c 0-8191' ";
    EXPECT_THAT(pingPong(free + "--bind-to core").out, HasSubstr("--bind-to core was asked for, but rank 0 had CPUs"));
    EXPECT_THAT(pingPong("--bind-to none --launcher-arg=--bind-to --launcher-arg=hwthread").out,
                HasSubstr("--bind-to none was asked for, but rank 0 had only CPUs"));
    for (const std::string level : {"core", "hwthread", "l2cache", "socket", "numa", "none"})
        EXPECT_THAT(pingPong("--bind-to " + level).out,
                    AllOf(HasSubstr("complete"), Not(HasSubstr("placement-ignored"))));
    EXPECT_THAT(pingPong("", {{"PBS_NUM_NODES", "2"}}).out, HasSubstr("single-node"));
}

TEST_F(SiteFlags, AnyProgramWhoseOutputIsReadRunsWithItsArgumentsDateAndHosts)
{
    const std::string program = sandbox.writeProgram("gpu_test", R"([ $PMIX_RANK = 0 ] || exit 0
printf '[%s]' "$@" >arguments
printf '# OSU MPI-CUDA Latency Test v7.4\n# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n'
printf '# Size       Avg Latency(us)\n1                       %s.25\n2                       %s.50\n' $SPEED $SPEED)");
    const test::Outcome outcome = run(
        "--program " + program + " --program-arg=-d --program-arg 'a b' --program-arg stream --sweep-env SPEED=1,3");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(test::readFile(sandbox.path("arguments")), "[-d][a b][stream]");
    ASSERT_EQ(saved().series.size(), 2U);
    EXPECT_THAT(saved().series[1].name, testing::EndsWith(", SPEED=3"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("1.25 µs"), HasSubstr("3.25 µs")));
    EXPECT_THAT(environment().started, testing::MatchesRegex("2[0-9]{3}-.*Z"));
    EXPECT_EQ(environment().hosts.at(0).name + '\n', sandbox.run({"uname", "-n"}).out);
    EXPECT_EQ(environment().ranks.size(), 2U);
    EXPECT_EQ(environment().mpi, "") << "a script shows no library";

    // The engine stands in for a program that is linked with MPI, and prints no results.
    const test::Outcome silent = sandbox.mpilens(shellWords(
        "run -o other.mpilens --oversubscribe --program " MPILENS_BIN_DIR "/mpilens-engine --program-arg=--version"));
    EXPECT_EQ(silent.status, 1);
    EXPECT_THAT(silent.err, HasSubstr("printed no results that mpilens reads"));
    EXPECT_THAT(openRun(sandbox.path("other.mpilens")).launches.at(0).environment.mpi,
                testing::StartsWith("Open MPI "));
}

TEST_F(SiteFlags, UnderSrunAnEngineForAnotherLibraryThanTheLoadedOneIsNotUsed)
{
    sandbox.writeProgram("bin/srun", "echo slurm 24.11.1; echo cray_shasta; echo pmix");
    sandbox.writeProgram("bin/scontrol", "echo 'MpiDefault              = none'");
    sandbox.writeProgram("bin/sbatch", "exit 1");
    const std::string script = "--mpirun srun --slurm --script";
    sandbox.writeProgram("intel/bin/mpirun", "echo 'Intel(R) MPI Library for Linux* OS, Version 2021.17 Build 1'");
    std::filesystem::create_symlink("mpirun", sandbox.path("intel/bin/mpiexec"));
    EXPECT_THAT(pingPong(script + " --mpicxx mpicxx", {{"PATH", sandbox.path("intel/bin:") + searchPath()}}).err,
                AllOf(HasSubstr("loads Open MPI"), HasSubstr("the site's MPI is Intel(R) MPI Library 2021.17")));
    EXPECT_THAT(pingPong(script, {{"PATH", searchPath()}}).out, HasSubstr("srun --mpi=pmix"));
    EXPECT_THAT(pingPong(script, {{"PATH", searchPath()}, {"SLURM_MPI_TYPE", "cray_shasta"}}).out,
                AllOf(HasSubstr("srun --ntasks"), Not(HasSubstr("--mpi="))));
}

TEST_F(SiteFlags, WhatSshSaysShowsWhileItWaits)
{
    // It ends only when its text has come out, and asks for the key as ssh does: only on a terminal.
    sandbox.writeProgram("bin/ssh", R"(echo 'Open https://login.example and enter ABCD' >&2
[ ! -t 2 ] || echo 'Confirm user presence' >&2
for i in $(seq 300); do grep -q presence said && touch shown && break; sleep 0.1; done
exit 255)");
    sandbox.run({"sh", "-c", MPILENS_BIN_DIR "/mpilens run pingpong --ssh login 2>said"}, {{"PATH", searchPath()}});
    EXPECT_TRUE(std::filesystem::exists(sandbox.path("shown")));
    EXPECT_THAT(test::readFile(sandbox.path("said")), testing::StartsWith("Open https://login.example"));
}

TEST_F(SiteFlags, AFailedJobsCauseIsAwaitedWhenItsFileShowsLate)
{
    sandbox.writeProgram("bin/sbatch", R"(cat >/dev/null; echo 5
(sleep 6; printf 'the set-up line failed: module load x\nmpilens-exit 97\n' >mpilens-5.out) >/dev/null 2>&1 &)");
    sandbox.writeProgram("bin/squeue", "echo FAILED NonZeroExitCode");
    sandbox.writeProgram("bin/scancel", "true");
    sandbox.writeProgram("bin/sinfo", "echo 64");
    EXPECT_THAT(pingPong("--slurm", {{"PATH", searchPath()}}).err, HasSubstr("the set-up line failed: module load x"));
    EXPECT_TRUE(std::filesystem::exists(sandbox.path("mpilens-5.out")));
}

} // namespace
} // namespace mpilens
