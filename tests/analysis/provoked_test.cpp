// Provokes findings with real runs. Each expectation rests on what the engine records, not on how fast it was.
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sched.h>

#include <set>
#include <thread>

namespace mpilens::test
{
namespace
{

using testing::AnyOf;
using testing::Contains;
using testing::Not;

class Provoked : public testing::Test
{
protected:
    void SetUp() override
    {
        const Outcome probe = mpirun({"-n", "2", "--bind-to", "core", "true"});
        if (probe.status != 0)
            GTEST_SKIP() << "These need two cores: " << probe.err;
    }

    Outcome mpirun(Words words) const
    {
        words.insert(words.begin(), {"mpirun", "--allow-run-as-root"});
        return sandbox.run(words);
    }

    std::set<std::string> idsIn(const std::string& file) const
    {
        std::set<std::string> ids;
        const auto document = nlohmann::json::parse(sandbox.mpilens({"diagnose", file, "--json"}).out);
        for (const auto& finding : document.at("findings"))
            ids.insert(finding.at("id").get<std::string>());
        return ids;
    }

    std::set<std::string> idsOfRun(Words flags) const
    {
        flags.insert(flags.begin(), {"run", "pingpong", "--sizes", "8,64", "--budget", "0.05", "-o", "run.mpilens"});
        const Outcome outcome = sandbox.mpilens(flags);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return idsIn("run.mpilens");
    }

    Sandbox sandbox;
};

} // namespace

TEST_F(Provoked, ADefaultLaunchHasNoPlacementOrTransportFinding)
{
    const auto ids = idsOfRun({});
    EXPECT_THAT(
        ids, Not(Contains(AnyOf("shared-core", "unbound", "oversubscribed", "single-node", "tcp-like", "incomplete"))));
    EXPECT_THAT(ids, Contains("short-range"));
}

TEST_F(Provoked, Unbound)
{
    EXPECT_THAT(idsOfRun({"--bind-to", "none"}), Contains("unbound"));
}

TEST_F(Provoked, Oversubscribed)
{
    const unsigned cpus = std::thread::hardware_concurrency();
    if (cpus > 32)
        GTEST_SKIP() << "It would take too many ranks.";
    EXPECT_THAT(idsOfRun({"-n", std::to_string(cpus + 1), "--oversubscribe"}), Contains("oversubscribed"));
}

TEST_F(Provoked, TcpOnOneNode)
{
    EXPECT_THAT(idsOfRun({"--mca", "pml=ob1", "--mca", "btl=self,tcp"}), Contains("tcp-like"));
}

TEST_F(Provoked, TwoNamesOfOneNode)
{
    EXPECT_THAT(idsOfRun({"--nodes", "localhost,127.0.0.1"}), Contains("single-node"));
}

TEST_F(Provoked, TwoRanksOnOneCore)
{
    const std::string engine = MPILENS_BIN_DIR "/mpilens-engine";
    const std::string cpu = std::to_string(sched_getcpu());
    const Outcome job = mpirun({"-n", "2", "--mca", "mpi_yield_when_idle", "1", "taskset", "-c", cpu, engine,
                                "pingpong", "--sizes", "8", "--budget", "0.05"});
    EXPECT_THAT(idsIn(sandbox.write("job.out", job.out)), Contains("shared-core"));
}

TEST_F(Provoked, AFileCutShort)
{
    idsOfRun({});
    const std::string text = readFile(sandbox.path("run.mpilens"));
    EXPECT_THAT(idsIn(sandbox.write("cut.mpilens", text.substr(0, text.rfind(R"({"mpilens":"end")")))),
                Contains("incomplete"));
}

} // namespace mpilens::test
