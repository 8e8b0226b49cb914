// Runs through a real sshd: logging in, getting the engine there, and losing the connection.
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
using testing::Not;
namespace fs = std::filesystem;

std::string writeProgram(const Sandbox& sandbox, const std::string& name, const std::string& body)
{
    std::string path = sandbox.write(name, "#!/bin/sh\n" + body + '\n');
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

TEST(Ssh, NamesAMissingEngineThenCopiesItAndRunsThroughAJumpHostUnderTcsh)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.loginShell = "/usr/bin/tcsh"});
    const auto run = words("run pingpong --ssh behind -o run.mpilens" + brief);
    const Outcome missing = sandbox.mpilens(run);
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, AllOf(HasSubstr("is not on behind"), HasSubstr("mpilens host install behind")));
    EXPECT_THAT(sandbox.mpilens(words("host check behind")).out,
                AllOf(HasSubstr("ok     MPI         Open MPI"), HasSubstr("FAILED Engine")));

    EXPECT_THAT(sandbox.mpilens(words("host install behind")).out,
                AllOf(HasSubstr("copied to"), HasSubstr("ok     Two ranks")));
    EXPECT_THAT(sandbox.mpilens(words("host install behind")).out, HasSubstr("was there already"));
    const Outcome outcome = sandbox.mpilens(run);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const mpilens::Run saved = openRun(sandbox.path("run.mpilens"));
    EXPECT_EQ(saved.launches.at(0).environment.hosts.at(0).name, "node-b");
    EXPECT_EQ(saved.series.at(0).points.size(), 2);
    EXPECT_THAT(saved.log, testing::IsEmpty()) << "banners and start-up files are not part of a run";
    EXPECT_THAT(saved.warnings, testing::IsEmpty());
    EXPECT_EQ(cluster.logins("node-b"), 1);
}

TEST(Ssh, BuildsTheEngineFromTheInstalledSourcesOrSaysWhatIsMissing)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 1});
    sandbox.mpilens({"host", "add", "bare", "--ssh", "node-a", "--setup", "export CXX=no-such-compiler"});
    EXPECT_THAT(sandbox.mpilens(words("host install bare --build")).out,
                AllOf(HasSubstr("lacks a C++20 compiler."), HasSubstr("--program")));

    // Only Boost and MPI may come from the system. Optimising would treble the time.
    for (const char* header : {"fmt/format.h", "nlohmann/json.hpp", "CLI/CLI.hpp"})
        sandbox.write(std::string("traps/") + header, "#error not from the bundle\n");
    const std::string compiler =
        writeProgram(sandbox, "compiler", "exec c++ \"$@\" -O0 -isystem " + sandbox.path("traps"));
    sandbox.mpilens({"host", "add", "full", "--ssh", "node-a", "--setup", "export CXX=" + compiler});
    const Outcome built = sandbox.mpilens(words("host install full --build"));
    EXPECT_THAT(built.out, AllOf(HasSubstr("built as"), HasSubstr("ok     Two ranks")));
}

TEST(Ssh, AsksForAPasswordOnceAndNamesARefusalAndAnUnknownKey)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 1});
    cluster.provideEngine();
    const auto answering = [&](const std::string& answer) {
        const auto program = writeProgram(sandbox, "askpass", "echo asked >> questions; echo " + answer);
        fs::remove(sandbox.path("questions"));
        return Variables{{"SSH_ASKPASS", program}, {"SSH_ASKPASS_REQUIRE", "force"}};
    };
    const auto run = [](const std::string& host) { return words("run pingpong --launches 2 --ssh " + host + brief); };

    EXPECT_THAT(sandbox.mpilens(run("keyless"), answering("wrong")).err, HasSubstr("it refused the login"));
    EXPECT_THAT(sandbox.mpilens(run("stranger"), answering("no")).err, HasSubstr("its host key is not known"));
    EXPECT_THAT(sandbox.mpilens(run("ssh://node-a:23")).err, HasSubstr("no SSH server listens"));
    EXPECT_EQ(cluster.logins("node-a"), 0);

    const Outcome outcome = sandbox.mpilens(run("keyless"), answering("open sesame"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(readFile(sandbox.path("questions")), "asked\n");
    EXPECT_EQ(sandbox.run(words("grep -rl sesame data home")).out, "");
}

TEST(Ssh, KeepsPathsAndValuesAsText)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 1});
    const std::string odd = "-a b'c\"$(touch ran)`touch ran`!;*";
    fs::create_directory(sandbox.path("home/" + odd));
    fs::create_symlink(MPILENS_BIN_DIR "/mpilens-engine", sandbox.path("home/" + odd + "/" + odd));
    ASSERT_EQ(sandbox
                  .mpilens({"host", "add", "my $(host)", "--ssh=node-a", "--directory=" + odd, "--engine=./" + odd,
                            "--setup=export OMPI_MCA_from_setup=$PWD"})
                  .status,
              0);
    auto run = words("run pingpong -o run.mpilens" + brief);
    run.insert(run.end(), {"--host=my $(host)", "--mca=odd=x" + odd});
    const Outcome outcome = sandbox.mpilens(run);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto variables = openRun(sandbox.path("run.mpilens")).launches.at(0).environment.variables;
    EXPECT_EQ(variables.at("OMPI_MCA_odd"), "x" + odd);
    EXPECT_EQ(variables.at("OMPI_MCA_from_setup"), sandbox.path("home/" + odd));
    EXPECT_EQ(sandbox.run(words("find . -name ran")).out, "");

    sandbox.mpilens({"host", "add", "broken", "--ssh=node-a", "--setup=module load nothing", "--setup=true"});
    EXPECT_THAT(sandbox.mpilens(words("host check broken")).out,
                AllOf(HasSubstr("FAILED MPI"), HasSubstr("the set-up line failed: module load nothing")));
}

/// Interrupts a run on two nodes once it has results.
void interruptRemoteRun(const std::function<void(const Cluster&, const BackgroundProgram&)>& interrupt,
                        const char* message)
{
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    BackgroundProgram run(sandbox, "run pingpong --ssh node-a --nodes node-a,node-b -o run.mpilens" + endless);
    ASSERT_TRUE(waitForSamples(sandbox.path("run.mpilens"))) << run.finish().err;
    const auto ranks = cluster.ranks();
    ASSERT_EQ(ranks.size(), 2);
    interrupt(cluster, run);
    EXPECT_THAT(run.finish().err, HasSubstr(message));
    const mpilens::Run kept = openRun(sandbox.path("run.mpilens"));
    EXPECT_NE(kept.ending(), Ending::Complete);
    EXPECT_FALSE(kept.series.at(0).points.empty());
    EXPECT_TRUE(waitUntil([&] { return !anyAlive(ranks); }));
}

TEST(Ssh, CtrlCEndsTheRemoteRanks)
{
    NEEDS_NAMESPACES();
    interruptRemoteRun([](const Cluster&, const BackgroundProgram& run) { run.signal(SIGINT); }, "stopped before");
}

TEST(Ssh, KillingSshKeepsTheResultsAndEndsTheRemoteRanks)
{
    NEEDS_NAMESPACES();
    interruptRemoteRun([](const Cluster&, const BackgroundProgram& run) { kill(run.child(), SIGKILL); },
                       "the connection to node-a was lost");
}

TEST(Ssh, DroppingTheLinkKeepsTheResultsAndEndsTheRemoteRanks)
{
    NEEDS_NAMESPACES();
    // The laptop's own link, so that the nodes still reach each other and learn nothing.
    interruptRemoteRun([](const Cluster& cluster, const BackgroundProgram&) { cluster.isolateLaptop(); },
                       "the connection to node-a was lost");
}

TEST(Ssh, PlotsTheSitesOwnProgramAsItPrints)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 1});
    // Debian has no OSU package, so this script imitates its output. It waits before its last row.
    const auto program = writeProgram(sandbox, "osu_latency", R"([ $OMPI_COMM_WORLD_RANK = 0 ] || exit 0
echo "$@" > )" + sandbox.path("arguments") + R"(
printf '# OSU MPI Latency Test v7.4\n# Size       Avg Latency(us)\n1                       0.25\n'
while [ ! -e )" + sandbox.path("go") + R"( ]; do sleep 0.1; done
printf '2                       0.50\n')");
    BackgroundProgram run(sandbox,
                          "run pingpong --ssh node-a --sizes 1:2 -o run.mpilens --program " + program + sharing);
    ASSERT_TRUE(waitUntil([&] { return readFile(sandbox.path("run.mpilens")).find("0.25") != std::string::npos; }));
    EXPECT_EQ(openRun(sandbox.path("run.mpilens")).ending(), Ending::Unknown);
    sandbox.write("go", "");
    const Outcome outcome = run.finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("OSU"), HasSubstr("0.500 µs"), Not(HasSubstr("incomplete"))));
    EXPECT_EQ(readFile(sandbox.path("arguments")), "-m 1:2\n");
}

} // namespace
} // namespace mpilens::test
