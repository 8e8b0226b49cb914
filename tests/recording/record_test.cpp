// mpilens record and breakdown on real programs under a real mpirun.
#include "tests/recording/writing.h"
#include "tests/support/needs.h"
#include "tests/support/processes.h"

#include <QProcess>

#include <csignal>
#include <filesystem>

namespace mpilens::recording
{
namespace
{

using Counts = std::map<std::string, std::pair<Bytes, Bytes>>;

struct RecordCommand : testing::Test, test::Sandbox {
    test::Outcome record(const test::Words& program, int ranks = 2, const std::string& input = {},
                         const test::Words& options = {}) const
    {
        test::Words words = {"record", "-n", std::to_string(ranks), "--oversubscribe", "-o", "run.mpirec"};
        for (const test::Words& more : {options, {"--"}, program})
            words.insert(words.end(), more.begin(), more.end());
        return mpilens(words, {}, input);
    }

    nlohmann::json breakdown(const std::string& file = "run.mpirec") const
    {
        const test::Outcome outcome = mpilens({"breakdown", file, "--json"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    nlohmann::json recorded(const test::Words& program, int ranks = 2, const test::Words& options = {}) const
    {
        const test::Outcome outcome = record(program, ranks, {}, options);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return breakdown();
    }

    void compile(const test::Words& command) const
    {
        test::needPrograms({command.front()});
        const test::Outcome outcome = run(command);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    /// The count and the bytes of each call, for one rank.
    static Counts countsIn(const nlohmann::json& document)
    {
        Counts counts;
        for (const auto& call : document["calls"]) {
            const Bytes ranks = document["ranks"];
            EXPECT_EQ(call["bytes"].get<Bytes>() % ranks, 0) << call;
            counts[call["call"]] = {call["count"].get<Bytes>() / ranks, call["bytes"].get<Bytes>() / ranks};
        }
        return counts;
    }

    /// Open MPI's own count of the messages that the program sent from each rank to each.
    void expectAgreementWithMonitoring(const test::Words& program, int ranks) const
    {
        const auto document = recorded(program, ranks,
                                       {"--mca", "pml=ob1,monitoring", "--mca", "pml_monitoring_enable=2", "--mca",
                                        "pml_monitoring_enable_output=3", "--mca", "pml_monitoring_filename=counted"});
        std::map<std::pair<int, int>, std::pair<Bytes, Bytes>> ours;
        for (const auto& peer : document["peers"])
            ours[{peer["from"], peer["to"]}] = {peer["messages"], peer["bytes"]};
        decltype(ours) theirs;
        for (int rank = 0; rank < ranks; ++rank)
            for (const std::string& line : split(test::readFile(path(fmt::format("counted.{}.prof", rank))), '\n'))
                if (const auto cells = split(line, '\t'); cells[0] == "E" && std::stoll(cells[4]) > 0)
                    theirs[{rank, std::stoi(cells[2])}] = {std::stoll(cells[4]), std::stoll(cells[3])};
        EXPECT_GE(ours.size(), ranks);
        EXPECT_EQ(ours, theirs);
    }
};

using RecordTiming = RecordCommand;

TEST_F(RecordCommand, CountsAndBytesOfEveryKindOfCallAreExact)
{
    const auto document = recorded({MPILENS_RECORDED, "exact"}, 3);
    const Counts expected = {{"MPI_Send", {11, 10'000}},
                             {"MPI_Recv", {1, 0}},
                             {"MPI_Irecv", {111, 10'800}},
                             {"MPI_Isend", {100, 800}},
                             {"MPI_Startall", {5, 600}},
                             {"MPI_Issend", {1, 44}},
                             {"MPI_Mrecv", {1, 44}},
                             {"MPI_Sendrecv", {1, 80}},
                             {"MPI_Wait", {14, 0}},
                             {"MPI_Barrier", {2, 0}},
                             {"MPI_Bcast", {1, 800}},
                             {"MPI_Allreduce", {1, 40}},
                             {"MPI_Allgather", {1, 32}},
                             {"MPI_Gather", {1, 48}},
                             {"MPI_Scatterv", {1, 24}},
                             {"MPI_Alltoall", {1, 48}},
                             {"MPI_Alltoallv", {1, 72}},
                             {"MPI_Ireduce", {1, 56}},
                             {"MPI_Neighbor_alltoall", {1, 128}},
                             {"MPI_Put", {1, 80}},
                             {"MPI_Get", {1, 60}},
                             {"MPI_File_write_at_all", {1, 400}},
                             {"MPI_File_read_at", {1, 40}}};
    EXPECT_THAT(countsIn(document), testing::IsSupersetOf(expected));
    const auto& peers = document["peers"];
    ASSERT_EQ(peers.size(), 6);
    for (int rank = 0; rank < 3; ++rank) {
        EXPECT_EQ(peers[rank],
                  nlohmann::json({{"from", rank}, {"to", (rank + 1) % 3}, {"messages", 118}, {"bytes", 11'604}}));
        EXPECT_EQ(peers[3 + rank],
                  nlohmann::json({{"from", rank}, {"to", (rank + 2) % 3}, {"messages", 1}, {"bytes", 60}}));
    }
    const auto source = split(test::readFile(MPILENS_SOURCE_DIR "/tests/recorded/recorded.cpp"), '\n');
    const auto line =
        std::ranges::find_if(source, [](const std::string& text) { return text.starts_with("MPI_Put("); });
    EXPECT_THAT(document["sites"].dump(),
                HasSubstr(fmt::format("windowsAndFiles (recorded.cpp:{})", line - source.begin() + 1)));
    EXPECT_THAT(run({"ls", "-A"}).out, Not(HasSubstr("mpilens-recording")));
}

TEST_F(RecordCommand, EachFortranInterfaceIsCountedOnceAtItsOwnLines)
{
    test::needPrograms({"mpif90"});
    if (run({"mpif90", "--version"}).status != 0)
        test::skipOutsideCi("mpif90 finds no Fortran compiler");
    for (const char* binding : {"77", "90", "2008"}) {
        SCOPED_TRACE(binding);
        compile({"mpif90", "-g", fmt::format("-DBINDING={}", binding), "-fallow-argument-mismatch",
                 recordingFixture("ring.F90"), "-o", "ring"});
        const auto document = recorded({"./ring"});
        EXPECT_EQ(countsIn(document), (Counts{{"MPI_Irecv", {10, 8000}},
                                              {"MPI_Isend", {10, 8000}},
                                              {"MPI_Waitall", {10, 0}},
                                              {"MPI_Sendrecv", {1, 40}},
                                              {"MPI_Allreduce", {1, 24}},
                                              {"MPI_File_open", {1, 0}},
                                              {"MPI_File_close", {1, 0}}}));
        EXPECT_THAT(document["sites"].dump(), HasSubstr("MAIN__ (ring.F90:28)"));
        EXPECT_TRUE(std::filesystem::remove(path("ring.data")));
    }
}

TEST_F(RecordCommand, ACProgramWithItsOwnProfilingLayerKeepsIt)
{
    write("own.c", R"(#include <mpi.h>
int calls;
int MPI_Barrier(MPI_Comm comm) { ++calls; return PMPI_Barrier(comm); }
int main(void) { short data[9] = {0}; MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD);
                 MPI_Bcast(data, 9, MPI_SHORT, 0, MPI_COMM_WORLD); MPI_Finalize(); return calls - 1; }
)");
    compile({"mpicc", "own.c", "-o", "own"});
    EXPECT_EQ(countsIn(recorded({"own"})), (Counts{{"MPI_Barrier", {1, 0}}, {"MPI_Bcast", {1, 18}}}));
}

TEST_F(RecordCommand, Mpi4pyIsRecordedThoughItLoadsMpiLate)
{
    if (run({"/usr/bin/python3", "-c", "import mpi4py"}).status != 0)
        test::skipOutsideCi("mpi4py is missing");
    test::needSystemMpi();
    const auto counts = countsIn(recorded({"/usr/bin/python3", "-c", R"(
from mpi4py import MPI
world = MPI.COMM_WORLD
for step in range(7):
    world.Sendrecv(bytearray(300), 1 - world.rank, recvbuf=bytearray(500))
world.Bcast(bytearray(64))
request = world.isend("text", 1 - world.rank)
assert world.recv() == "text"
request.wait()
)"}));
    EXPECT_THAT(counts,
                testing::IsSupersetOf(Counts{
                    {"MPI_Sendrecv", {7, 2100}}, {"MPI_Bcast", {1, 64}}, {"MPI_Mrecv", counts.at("MPI_Isend")}}));
}

TEST_F(RecordCommand, ThreadsThatShareRequestHandlesAreExact)
{
    const auto document = recorded({MPILENS_RECORDED, "threads"}, 2, {"--bind-to", "none"});
    EXPECT_EQ(countsIn(document),
              (Counts{{"MPI_Irecv", {2000, 20'000}}, {"MPI_Isend", {2000, 20'000}}, {"MPI_Waitall", {2000, 0}}}));
    EXPECT_TRUE(document["load_balance"].is_null());
}

TEST_F(RecordCommand, AgreesWithOpenMpisMonitoringOnLammps)
{
    test::needPrograms({"lmp"});
    test::needSystemMpi();
    expectAgreementWithMonitoring({"lmp", "-in", recordingFixture("fluid.lammps"), "-log", "none"}, 4);
}

TEST_F(RecordCommand, AgreesWithOpenMpisMonitoringOnHpcc)
{
    test::needPrograms({"hpcc"});
    test::needSystemMpi();
    ASSERT_EQ(
        run({"sh", "-c",
             R"(sed -E 's/^[0-9]+( +Ps)/1\1/; s/^[0-9]+( +Ns)/200\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt)"})
            .status,
        0);
    expectAgreementWithMonitoring({"hpcc"}, 2);
    EXPECT_THAT(test::readFile(path("hpccoutf.txt")), HasSubstr("Success=1"));
}

TEST_F(RecordTiming, AKnownImbalanceGivesItsLoadBalanceAndItsWaiting)
{
    for (const auto& [mode, balance] :
         {std::pair{"imbalance", 12.0 / 14}, {"late-sender", 12.0 / 14}, {"moving-imbalance", 1}}) {
        // A rank that loses its core for a while really does wait or compute longer.
        nlohmann::json document;
        for (int attempt = 0; attempt < 5 && (attempt == 0 || document["wall_s"] > 0.707); ++attempt)
            document = recorded({MPILENS_RECORDED, mode});
        EXPECT_NEAR(document["load_balance"], balance, 0.03) << mode;
        EXPECT_NEAR(document["calls"][0]["wait_s"], 50 * 0.004, 0.02) << mode;
        EXPECT_EQ(document["findings"][0]["id"], balance < 1 ? "imbalance" : "ranks-take-turns");
    }
}

TEST_F(RecordCommand, MemoryDoesNotGrowWithTheRun)
{
    const test::Outcome outcome = record({MPILENS_RECORDED, "long"}, 1);
    EXPECT_LT(std::stoi(outcome.out), 1024);
    EXPECT_EQ(countsIn(breakdown()).at("MPI_Irecv").first, 500'000);
    EXPECT_LT(std::filesystem::file_size(path("run.mpirec")), 30'000);
}

TEST_F(RecordCommand, PastItsLimitsItSaysWhatIsMissing)
{
    const auto document = recorded({MPILENS_RECORDED, "limits"}, 1);
    EXPECT_THAT(countsIn(document), testing::IsSupersetOf(Counts{{"MPI_Bcast", {15'000, 250L * 26 * 65'534}},
                                                                 {"MPI_Irecv", {140'000, 131'072}}}));
    EXPECT_THAT(document["warnings"].dump(),
                AllOf(HasSubstr("table was full"), HasSubstr("received bytes are missing")));
}

TEST_F(RecordCommand, InputOutputAndStatusPassThroughUnchanged)
{
    // Open MPI 4.1's mpirun itself sometimes crashes on an input of over 200 kB. Open MPI 5's moves an unfinished line
    // to the other output, so the program uses one output at a time, and the input ends with a whole line.
    std::string input;
    for (int index = 0; index < 100'000; ++index)
        input += static_cast<char>(index * 7 % 256);
    input += '\n';
    const test::Outcome outcome = record({MPILENS_RECORDED, "echo", "3", "$(touch made) a'b"}, 2, input);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_TRUE(outcome.out == input);
    EXPECT_THAT(outcome.err, HasSubstr("on standard error\n"));
    EXPECT_FALSE(std::filesystem::exists(path("made")));
    EXPECT_EQ(breakdown()["exit_status"], 3);
}

TEST_F(RecordCommand, ACrashOrAnAbortLeavesWhatWasRecorded)
{
    for (const auto& [mode, status] : {std::pair{"crash", 128 + SIGKILL}, {"abort", 5}}) {
        EXPECT_EQ(record({MPILENS_RECORDED, mode}).status, status);
        const auto document = breakdown();
        EXPECT_EQ(countsIn(document).at("MPI_Barrier").first, 20);
        EXPECT_EQ(document["complete"], false);
        EXPECT_THAT(document["findings"][0]["message"],
                    HasSubstr(status == 5 ? "rank 1 called MPI_Abort" : "did not finish"));
    }
}

TEST_F(RecordCommand, AHungProgramThatIsStoppedSaysWhereEachRankWas)
{
    QProcess process;
    process.setWorkingDirectory(path(".").c_str());
    process.start(MPILENS_BIN_DIR "/mpilens",
                  {"record", "--oversubscribe", "-o", "run.mpirec", "--", MPILENS_RECORDED, "hang"});
    ASSERT_TRUE(process.waitForReadyRead(60'000));
    test::waitUntil([] { return false; }, 2.5);
    kill(static_cast<pid_t>(process.processId()), SIGINT);
    ASSERT_TRUE(process.waitForFinished(60'000));
    EXPECT_NE(process.exitCode(), 0);
    EXPECT_THAT(breakdown()["findings"][0]["message"],
                HasSubstr("Ranks 0 and 1 had been in MPI_Recv in deadlock (recorded.cpp:"));
}

TEST_F(RecordCommand, ACheckpointSignalReachesAProgramThatThenClearsItsFolder)
{
    QProcess process;
    process.setWorkingDirectory(path(".").c_str());
    process.start(MPILENS_BIN_DIR "/mpilens",
                  {"record", "--oversubscribe", "-o", "run.mpirec", "--", MPILENS_RECORDED, "checkpoint", "9"});
    ASSERT_TRUE(process.waitForReadyRead(60'000));
    kill(static_cast<pid_t>(process.processId()), SIGUSR1);
    ASSERT_TRUE(process.waitForFinished(60'000));
    EXPECT_EQ(process.exitCode(), 9);
    EXPECT_EQ(breakdown()["complete"], true);
}

TEST_F(RecordCommand, WhatStaysOnARankIsNoPartOfACollectivesSize)
{
    const auto document = recorded({MPILENS_RECORDED, "own-blocks"});
    EXPECT_THAT(countsIn(document),
                testing::IsSupersetOf(Counts{
                    {"MPI_Alltoallv", {1, 1008}}, {"MPI_Gatherv", {1, 504}}, {"MPI_Neighbor_allgather", {1, 8}}}));
    ASSERT_EQ(document["messages"].size(), 1);
    EXPECT_EQ(document["messages"][0]["mean_bytes"], 8);
}

TEST_F(RecordCommand, GoesOnAfterAnErrorHandlerThrowsAndEndsInALibrarysDestructor)
{
    EXPECT_EQ(countsIn(recorded({MPILENS_RECORDED, "escape"})).at("MPI_Barrier").first, 1);
    write("plugin.c", R"(#include <mpi.h>
void start(void) { MPI_Init(0, 0); }
__attribute__((destructor)) static void end(void) { MPI_Barrier(MPI_COMM_WORLD); MPI_Finalize(); }
)");
    write("host.c", R"(#include <dlfcn.h>
int main(int count, char** words) { void* plugin = dlopen("./plugin.so", RTLD_NOW); ((void (*)(void))dlsym(plugin, "start"))(); return count > 1 ? 0 : dlclose(plugin); }
)");
    compile({"mpicc", "-shared", "-fPIC", "plugin.c", "-o", "plugin.so"});
    compile({"cc", "host.c", "-o", "host", "-ldl"});
    const auto document = recorded({"./host"});
    EXPECT_EQ(document["complete"], true);
    EXPECT_EQ(countsIn(document), (Counts{{"MPI_Barrier", {1, 0}}}));
    EXPECT_EQ(recorded({"./host", "unloaded at exit"})["complete"], true);
}

TEST_F(RecordCommand, AWrappersOwnPathChoosesTheProgram)
{
    std::filesystem::create_directory(path("other"));
    writeProgram("other/hostname", "echo the other one");
    EXPECT_EQ(record({"hostname"}, 1, {}, {"--wrapper", "env PATH=" + path("other") + ":/usr/bin"}).out,
              "the other one\n");
}

TEST_F(RecordCommand, TheProgramsErrorsAndChildrenStayItsOwn)
{
    EXPECT_EQ(countsIn(recorded({MPILENS_RECORDED, "errors"})),
              (Counts{{"MPI_Send", {1, 0}}, {"MPI_Bcast", {1, 0}}, {"MPI_Barrier", {1, 0}}}));
}

TEST_F(RecordCommand, ARunWithoutCallsSaysWhyAndKeepsTheEarlierFile)
{
    write("run.mpirec", "earlier");
    const test::Outcome plain = record({"true"});
    EXPECT_EQ(plain.status, 1);
    EXPECT_THAT(plain.err, AllOf(HasSubstr("never called MPI_Init"), HasSubstr("was not replaced")));
    const test::Outcome early = record({MPILENS_RECORDED, "no such mode"});
    EXPECT_EQ(early.status, 64);
    EXPECT_THAT(early.err, HasSubstr("ended before MPI_Init"));
    write("static.c", "int MPI_Init(void) { return 0; }\nint main(void) { return MPI_Init(); }\n");
    compile({"cc", "static.c", "-o", "static"});
    EXPECT_THAT(record({"./static"}).err, HasSubstr("linked statically"));
    EXPECT_EQ(record({"./absent"}).status, 2);
    EXPECT_THAT(record({"mpirun", "-n", "2", "true"}).err, HasSubstr("starts mpirun itself"));
    EXPECT_EQ(test::readFile(path("run.mpirec")), "earlier");
}

TEST_F(RecordCommand, WorksByHandAndNeverEndsTheProgram)
{
    const std::string preload = fmt::format("LD_PRELOAD={}", trimmed(mpilens({"record", "--library"}).out));
    const auto byHand = [&](test::Words launcher, const std::string& folder, const std::string& program) {
        launcher.insert(launcher.end(),
                        {"-n", "2", "env", preload, "MPILENS_RECORDING=" + folder, program, "messages"});
        const test::Outcome outcome = run(launcher);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.err;
    };
    const test::Words mpirun = {"mpirun", "--allow-run-as-root", "--oversubscribe"};
    EXPECT_EQ(byHand(mpirun, "ranks", MPILENS_RECORDED), "");
    ASSERT_EQ(mpilens({"record", "--collect", "ranks", "-o", "run.mpirec"}).status, 0);
    EXPECT_EQ(breakdown("ranks")["calls"], breakdown()["calls"]);
    EXPECT_THAT(breakdown()["sites"].dump(), HasSubstr("recorded.cpp:"));
    byHand(mpirun, "ranks", MPILENS_RECORDED);
    EXPECT_THAT(mpilens({"breakdown", "ranks"}).err, HasSubstr("more than one run"));
    EXPECT_THAT(byHand(mpirun, "/proc/nowhere", MPILENS_RECORDED), HasSubstr("cannot write its recording"));

    const std::string source = MPILENS_SOURCE_DIR "/tests/recorded/recorded.cpp";
    compile({"mpicxx.mpich", "-std=c++20", source, "-o", "other"});
    EXPECT_THAT(byHand({"mpiexec.mpich"}, "other-ranks", "./other"), HasSubstr("the program uses another MPI library"));
}

TEST_F(RecordCommand, AMeasuredProfileHoldsWhatAPredictionNeeds)
{
    ASSERT_EQ(mpilens({"schedule", "profile", "--oversubscribe", "--budget", "0.1", "-o", "here.json"}).status, 0);
    const schedule::Profile profile = schedule::openProfile(std::vector{path("here.json")});
    EXPECT_EQ(profile.collectives.size(), schedule::profiledCollectives.size());
    const test::Outcome outcome =
        mpilens({"breakdown", recordingFixture("version-1.mpirec"), "--profile", "here.json", "--json"});
    const auto cautions = nlohmann::json::parse(outcome.out)["predictions"][0]["cautions"].dump();
    EXPECT_THAT(cautions, Not(testing::ContainsRegex("profile (has|lacks)")));
}

TEST(BreakdownCommand, PredictsComparesAndExports)
{
    const test::Sandbox sandbox;
    sandbox.write("fast", evenRanks(2, 1.25, {{"MPI_Sendrecv", 0.25, 65'000, 1000, 1000, 1000}}));
    sandbox.write("slow", evenRanks(2, 5, {{"MPI_Sendrecv", 4, 65'000, 1000, 1000, 1000}}));
    const auto document = nlohmann::json::parse(
        sandbox
            .mpilens({"breakdown", "fast", "slow", "--latency", "0", "--bandwidth", "65MB/s", "--json", "--kschedule",
                      "out.kschedule", "--plot", "out.svg", "--csv", "out.csv", "--view", "comparison"})
            .out);
    EXPECT_NEAR(document["predicted_s"], 2, 1e-9);
    EXPECT_EQ(document["calls"][0]["bytes"], 130'000'000);
    EXPECT_NEAR(document["second"]["communication_efficiency"], 0.2, 1e-9);
    EXPECT_THAT(test::readFile(sandbox.path("out.csv")), HasSubstr("MPI_Sendrecv,0.25,4,2000,2000"));
    EXPECT_THAT(test::readFile(sandbox.path("out.svg")), HasSubstr("second: slow"));
    EXPECT_THAT(sandbox.mpilens({"schedule", "show", "out.kschedule"}).out, HasSubstr("job 0 solver"));
    EXPECT_THAT(sandbox.mpilens({"breakdown", "fast", "slow"}).out,
                HasSubstr("slow took 5.00 s: 4.00 times as long as fast"));
    for (const test::Words& refused : {test::Words{"breakdown", "fast", "--bandwidth-factor", "2"},
                                       {"breakdown", "fast", "--csv", "fast"},
                                       {"breakdown", "out.kschedule"},
                                       {"breakdown", "fast", "--view", "peers", "--plot", "p.png"}})
        EXPECT_EQ(sandbox.mpilens(refused).status, 2) << refused.back();
}

TEST(BreakdownCommand, AReportHoldsTheFindingsAndMasksEveryName)
{
    const test::Sandbox sandbox;
    const auto reportWith = [&](const test::Words& more) {
        test::Words words = {"report", recordingFixture("solver.mpiP"), recordingFixture("solver.ipm.xml"), "-o",
                             "out.html"};
        words.insert(words.end(), more.begin(), more.end());
        EXPECT_EQ(sandbox.mpilens(words).status, 0);
        return test::readFile(sandbox.path("out.html"));
    };
    EXPECT_THAT(reportWith({}), AllOf(HasSubstr("Rank 0 computes 50% longer"), HasSubstr("halo.cc:31"),
                                      HasSubstr("node-b"), HasSubstr("Side by side")));
    EXPECT_THAT(reportWith({"--mask"}), AllOf(HasSubstr("Rank 0 computes 50% longer"),
                                              Not(testing::ContainsRegex("halo\\.cc|node-b|solver|transpose"))));
}

} // namespace
} // namespace mpilens::recording
