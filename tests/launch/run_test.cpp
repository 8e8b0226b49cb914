// 'mpilens run' and its companions, as typed in a terminal.
#include "core/base/cpus.h"
#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/mpirun.h"
#include "core/result/records.h"
#include "tests/support/program.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

const std::string quick = "run pingpong --oversubscribe --sizes 8,1KiB,64KiB,1MiB --rounds 7";

test::Outcome typed(const test::Sandbox& sandbox, const std::string& line, const test::Variables& variables = {})
{
    return sandbox.mpilens(split(line, ' '), variables);
}

} // namespace

TEST(RunCommand, SavesInTheDataDirectoryAndEveryCommandReadsTheFile)
{
    const test::Sandbox sandbox;
    const test::Outcome run = typed(sandbox, quick + " --plot first.png");
    ASSERT_EQ(run.status, 0) << run.err;
    const std::string file = std::filesystem::directory_iterator(sandbox.path("data/mpilens/runs"))->path();
    EXPECT_THAT(run.err, HasSubstr("Saved " + file));
    EXPECT_EQ(sandbox.mpilens({"show", file}).out, run.out);
    EXPECT_TRUE(test::readFile(sandbox.path("first.png")).starts_with("\x89PNG"));

    const auto records = split(test::readFile(file), '\n');
    for (const auto& line : std::span(records).first(records.size() - 1))
        EXPECT_TRUE(nlohmann::json::accept(line)) << line;
    const auto fit = nlohmann::json::parse(sandbox.mpilens({"fit", file, "--model", "weighted", "--json"}).out);
    EXPECT_GE(fit["series"][0]["latency_s"].get<double>(), 0);
    EXPECT_THAT(sandbox.mpilens({"export", file}).out, HasSubstr(",pingpong,pingpong,2,65536,"));
}

TEST(PlotCommand, WritesVectorsWithTheUsersTitleAsText)
{
    const test::Sandbox sandbox;
    const std::string run = test::fixture("runs/version-1.mpilens");
    ASSERT_EQ(sandbox.mpilens({"plot", run, "-o", "a.svg", "--title", "<b>&"}).status, 0);
    EXPECT_THAT(test::readFile(sandbox.path("a.svg")),
                AllOf(HasSubstr("&lt;b&gt;&amp;"), HasSubstr("Bandwidth"), testing::Not(HasSubstr("<image"))));
    ASSERT_EQ(sandbox.mpilens({"plot", run, "-o", "a.PDF"}).status, 0);
    EXPECT_THAT(test::readFile(sandbox.path("a.PDF")),
                AllOf(testing::StartsWith("%PDF"), testing::Not(HasSubstr("/Subtype /Image"))));
    EXPECT_EQ(sandbox.mpilens({"plot", run, "-o", "a.doc"}).status, 2);
    EXPECT_THAT(sandbox.mpilens({"plot", run, "-o", "absent/a.png"}).err, HasSubstr("absent/a.png"));
}

TEST(ListCommand, TheReferencePageIsUpToDate)
{
    EXPECT_EQ(test::Sandbox().mpilens({"list", "--markdown"}).out,
              test::readFile(MPILENS_SOURCE_DIR "/docs/options.md"))
        << "run: build/bin/mpilens list --markdown > docs/options.md";
}

TEST(Program, AnswersHelpAndVersionAndRefusesNonsense)
{
    const test::Sandbox sandbox;
    EXPECT_THAT(typed(sandbox, "--help").out, HasSubstr("compare"));
    EXPECT_THAT(typed(sandbox, "run stream --help").out, HasSubstr("--window"));
    EXPECT_EQ(typed(sandbox, "--version").out, "mpilens " MPILENS_VERSION "\n");
    EXPECT_EQ(typed(sandbox, "frobnicate").status, 2);
    EXPECT_THAT(sandbox.mpilens({}, {{"QT_QPA_PLATFORM", ""}}).err, HasSubstr("no display"));
}

TEST(RunCommand, ARefusalNamesTheCauseAndTheNextStepAndHarmsNoFile)
{
    const test::Sandbox sandbox;
    const std::string kept = sandbox.write("kept.mpilens", "precious");
    for (const auto& [flags, status, message] : std::vector<std::tuple<std::string, int, std::string>>{
             {"-n 1", 2, "-n 2"},
             {fmt::format("-n {}", localCores() + 1), 2, "--oversubscribe"},
             {"--sizes huge", 2, "4KiB"},
             {"--oversubscribe --mpirun no-such-launcher", 1, "Install Open MPI"},
             {"--oversubscribe --engine no-such-engine", 1, "--engine"},
             {"--oversubscribe --mca pml=nonsense", 1, "mpilens: "},
             {"--oversubscribe --mca pml=ob1 --mca btl=self", 1, "mpilens: "}}) {
        const test::Outcome outcome = typed(sandbox, "run pingpong -o kept.mpilens " + flags);
        EXPECT_EQ(outcome.status, status) << flags;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << flags;
        EXPECT_EQ(test::readFile(kept), "precious") << flags;
    }
    EXPECT_THAT(typed(sandbox, quick, {{"PATH", "/nonexistent"}}).err, HasSubstr("mpirun was not found"));
}

TEST(RunCommand, OpenMpisErrorIsExplainedWheneverItArrives)
{
    const test::Sandbox sandbox;
    for (const auto& [flags, message] : {std::pair{"--mca pml=nonsense", "no component 'nonsense'"},
                                         {"--mca pml=ob1 --mca btl=self", "cannot reach each other"}}) {
        // On a busy machine, Open MPI 4.1 garbles up to a third of these messages.
        std::string said;
        for (int tries = 0; tries < 30 && said.find(message) == std::string::npos; ++tries)
            said = typed(sandbox, std::string("run pingpong --oversubscribe ") + flags).err;
        EXPECT_THAT(said, HasSubstr(message));
    }
    const std::vector<std::string> garbled = {
        "[n1:02388] [[26026,0],0] ORTE_ERROR_LOG: Out of resource in file ../../../orte/util/show_help.c at line 501",
        "[n1:02393] *** An error occurred in MPI_Init", "[n1:02393] *** Unknown error"};
    EXPECT_THAT(explainFailure(garbled, 1), HasSubstr("lost the message"));
}

TEST(RunCommand, ALauncherThatOutstaysItsAbortedRanksIsEnded)
{
    const test::Sandbox sandbox;
    const std::string launcher = sandbox.write("stuck", R"(#!/bin/sh
[ "$1" != --version ] || exit 0
printf '*** An error occurred in MPI_Init\n*** MPI_ERRORS_ARE_FATAL (processes will now abort)\n' >&2
exec sleep 200
)");
    std::filesystem::permissions(launcher, std::filesystem::perms::owner_all);
    const test::Outcome outcome = typed(sandbox, "run pingpong --oversubscribe --mpirun " + launcher);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("lost the message"));
}

TEST(RunCommand, AFileThatCannotBeWrittenIsNamed)
{
    const test::Sandbox sandbox;
    const test::Outcome absent = typed(sandbox, quick + " -o absent/run.mpilens");
    EXPECT_EQ(absent.status, 2);
    EXPECT_THAT(absent.err, AllOf(HasSubstr("cannot write absent/run.mpilens"), HasSubstr("-o")));
    const test::Outcome full = typed(sandbox, quick + " -o /dev/full");
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, AllOf(HasSubstr("No space left"), testing::Not(HasSubstr("Saved"))));
}

TEST(RunCommand, AOneCoreMachineIsOfferedOversubscriptionWhichMarksTheResult)
{
    const test::Sandbox sandbox;
    test::Words command = {"taskset",
                           "-c",
                           std::to_string(allowedCpus().front()),
                           std::string(MPILENS_BIN_DIR) + "/mpilens",
                           "run",
                           "pingpong",
                           "--sizes",
                           "8",
                           "--rounds",
                           "3"};
    EXPECT_THAT(sandbox.run(command).err, HasSubstr("has 1. Add --oversubscribe"));
    command.emplace_back("--oversubscribe");
    const test::Outcome outcome = sandbox.run(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("oversubscribed"));
}

TEST(RunCommand, ALauncherThatStartsOneRankJobsFailsWithThatExplanation)
{
    const test::Sandbox sandbox;
    // As another MPI's launcher would: each task is started, but told nothing that this library understands.
    const std::string launcher = sandbox.write(
        "mpirun", "#!/bin/sh\nwhile [ \"${1##*/}\" != mpilens-engine ]; do shift; done\n\"$@\"\n\"$@\"\n");
    std::filesystem::permissions(launcher, std::filesystem::perms::owner_all);
    for (const std::string line : {"pingpong", "memcpy -n 2"}) {
        const test::Outcome outcome =
            typed(sandbox, "run " + line + " --oversubscribe --sizes 8 --rounds 1 --mpirun ./mpirun");
        EXPECT_EQ(outcome.status, 1) << line;
        EXPECT_THAT(outcome.err, HasSubstr("one-rank jobs")) << line;
    }
    sandbox.write("mpirun", "#!/bin/sh\nwhile [ \"${1##*/}\" != mpilens-engine ]; do shift; done\n\"$@\"\n");
    const test::Outcome alone = typed(sandbox, "run pingpong --oversubscribe --mpirun ./mpirun");
    EXPECT_EQ(alone.status, 1);
    EXPECT_THAT(alone.err, HasSubstr("one-rank jobs"));
}

TEST(AbCommand, AFixedNumberOfLaunchesGatesOnTheVerdict)
{
    const test::Sandbox sandbox;
    const test::Outcome outcome = sandbox.mpilens(
        {"ab", "pingpong", "--oversubscribe", "--sizes", "8,64", "--rounds", "9", "--launches", "6", "--mca", "pml=ob1",
         "--base=--mca btl=self,vader", "--new=--mca btl=self,tcp", "--json", "--fail-if-slower"});
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(json["verdict"], "slower");
    EXPECT_EQ(json["series"][0]["new_launches"], 6);
    EXPECT_EQ(json["series"][0]["sequential"], false);
    EXPECT_EQ(outcome.status, 1);
}

TEST(AbCommand, AnOutputMayNotReplaceTheHostfile)
{
    const test::Sandbox sandbox;
    sandbox.write("ab-new.mpilens", "localhost slots=2\n");
    EXPECT_EQ(typed(sandbox, "ab pingpong --hostfile ab-new.mpilens -o ab").status, 2);
    EXPECT_EQ(test::readFile(sandbox.path("ab-new.mpilens")), "localhost slots=2\n");
}

} // namespace mpilens
