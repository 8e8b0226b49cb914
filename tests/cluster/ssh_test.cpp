// Runs through a real sshd: logging in, getting the engine there, and losing the connection.
#include "core/formats/open.h"
#include "tests/cluster/cluster.h"
#include "tests/support/needs.h"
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
    EXPECT_THAT(sandbox.mpilens(words("host install node-a --build --mpicxx no-such-compiler")).out,
                AllOf(HasSubstr("there is no mpicxx for it"), HasSubstr("--program")));
    const std::string old = sandbox.writeProgram("old", "echo 'unrecognized option -std=c++20' >&2; exit 1");
    EXPECT_THAT(sandbox.mpilens(words("host install node-a --build --mpicxx " + old)).out,
                HasSubstr("GCC 11 or later"));

    // Only Boost.MPI and MPI may come from the system. Optimising would double the time.
    for (const char* header : {"fmt/format.h", "nlohmann/json.hpp", "CLI/CLI.hpp", "boost/crc.hpp",
                               "boost/sort/pdqsort/pdqsort.hpp", "boost/math/distributions/students_t.hpp"})
        sandbox.write(std::string("traps/") + header, "#error not from the bundle\n");
    sandbox.mpilens({"host", "add", "full", "--ssh", "node-a", "--setup",
                     "export CXXFLAGS='-O0 -isystem " + sandbox.path("traps") + "'"});
    const Outcome built = sandbox.mpilens(words("host install full --build"));
    EXPECT_THAT(built.out, AllOf(HasSubstr("built as"), HasSubstr("it loads Open MPI"), HasSubstr("ok     Two ranks")));
    EXPECT_THAT(built.err, HasSubstr("6 of 6 parts"));
    EXPECT_THAT(sandbox.run({"sh", "-c", "home/.local/share/mpilens/engines/*/mpilens-engine --version --verbose"}).out,
                HasSubstr("Control plane: Boost.MPI"));
}

TEST(Ssh, BuildsTheEngineForMpichAndRunsEveryFamilyOnOneNodeAndOnTwo)
{
    NEEDS_NAMESPACES();
    needPrograms({"mpiexec.mpich", "mpicxx.mpich"});
    const Outcome outcome =
        Sandbox().run({"bash", MPILENS_SOURCE_DIR "/tests/cluster/libraries.sh", "/usr/bin/mpiexec.mpich"},
                      {{"MPILENS_BIN", MPILENS_BIN_DIR}});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::ContainsRegex(R"(MPICH 4[.0-9]* \| 2 \| +\|( ok \|){14})"));
}

TEST(Ssh, SetUpVariablesReachEveryNodeAndOthersAreNotRecordedAsTheRuns)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    sandbox.write("home/.profile", readFile(sandbox.path("home/.profile")) + "export FI_LOGIN_ONLY=1\n");
    sandbox.mpilens({"host", "add", "site", "--ssh=node-a", "--nodes=node-a,node-b",
                     "--setup=export UCX_TLS=tcp PLAIN=p", "--env=PLAIN", "--env=ODD=a b;$(touch ran)'\""});
    const Outcome outcome = sandbox.mpilens(words("run pingpong --host site -o run.mpilens" + brief));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Environment environment = openRun(sandbox.path("run.mpilens")).launches.at(0).environment;
    EXPECT_EQ(environment.variables.at("UCX_TLS"), "tcp");
    EXPECT_EQ(environment.variables.at("PLAIN"), "p");
    EXPECT_EQ(environment.variables.at("ODD"), "a b;$(touch ran)'\"");
    EXPECT_FALSE(environment.variables.contains("FI_LOGIN_ONLY"));
    EXPECT_THAT(environment.unequalVariables, testing::ElementsAre("FI_LOGIN_ONLY"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("unequal-variables"), HasSubstr("through TCP over eth0")));
    EXPECT_EQ(sandbox.run(words("find . -name ran")).out, "");
}

TEST(Ssh, ANodeThatIsDeadOrDiesIsNamedAndTheLaunchersLogIsKept)
{
    NEEDS_NAMESPACES();
    needPrograms({"mpiexec.mpich"});
    const Sandbox sandbox;
    Cluster cluster(sandbox, {});
    cluster.provideEngine();
    const Outcome absent = sandbox.mpilens(words("run pingpong --ssh node-a --nodes node-a,node-x" + brief));
    EXPECT_EQ(absent.status, 1);
    EXPECT_THAT(absent.err, HasSubstr("the node node-x does not answer"));
    EXPECT_THAT(readFile(split(absent.err.substr(absent.err.find(sandbox.path("data/mpilens/logs"))), '\n').front()),
                AllOf(HasSubstr("$ /usr/bin/mpirun -np 2"), HasSubstr("unable to reliably start")));

    // Hydra waits for ever for a node that is absent, and does not name one that dies.
    const std::string hydra = "run pingpong --ssh node-a --mpirun mpiexec.mpich --program " +
                              sandbox.writeProgram("wait", "touch " + sandbox.path("up-$PMI_RANK") + "; sleep 100");
    EXPECT_THAT(sandbox.mpilens(words(hydra + " --nodes node-x,node-a")).err,
                HasSubstr("the node node-x does not answer"));
    fs::remove(sandbox.path("up-1"));
    BackgroundProgram run(sandbox, hydra + " --nodes node-a,node-b");
    ASSERT_TRUE(waitUntil([&] { return fs::exists(sandbox.path("up-1")); }));
    cluster.killLastNode();
    EXPECT_THAT(run.finish().err, HasSubstr("the node node-b does not answer"));
}

TEST(Ssh, AsksForAPasswordOnceAndNamesARefusalAndAnUnknownKey)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 1});
    cluster.provideEngine();
    const auto answering = [&](const std::string& answer) {
        const auto program = sandbox.writeProgram("askpass", "echo asked >> questions; echo " + answer);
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
    run.insert(run.end(), {"--host=my $(host)", "--env=ODD=x" + odd});
    const Outcome outcome = sandbox.mpilens(run);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto variables = openRun(sandbox.path("run.mpilens")).launches.at(0).environment.variables;
    EXPECT_EQ(variables.at("ODD"), "x" + odd);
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
    const auto program = sandbox.writeProgram("osu_latency", R"([ $OMPI_COMM_WORLD_RANK = 0 ] || exit 0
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
