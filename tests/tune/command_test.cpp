// mpilens tune with a real mpirun.
#include "core/formats/open.h"
#include "core/launch/hosts/sitefacts.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

Outcome tuneHere(const Sandbox& sandbox, const std::string& line, const Variables& extra = {})
{
    Words words = split("tune -n 2 --launches 4 " + line, ' ');
    if (localCores() < 2)
        words.emplace_back("--oversubscribe");
    return sandbox.mpilens(words, extra);
}

/// Only recursive doubling is left to beat a default that is made slow from 4 KiB to just under 8 KiB.
const std::string slowAllreduce = "allreduce --safe --skip basic_linear,nonoverlapping,rabenseifner --margin 100% "
                                  "--env LD_PRELOAD=" MPILENS_SLOW_RINGS;

} // namespace

TEST(TuneTiming, WritesARuleThatItsCheckAndALaterComparisonConfirm)
{
    const Sandbox sandbox;
    const Outcome outcome = tuneHere(sandbox, slowAllreduce + " --sizes 2KiB:8KiB --json -o out");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    ASSERT_EQ(json["result"], "tuned") << outcome.out;
    EXPECT_EQ(json["subjects"][0]["rules"][0]["algorithm"], "recursive_doubling");
    EXPECT_EQ(json["caveats"].size(), 0);
    const std::string rules = readFile(sandbox.path("out/tuned.rules"));
    EXPECT_THAT(rules, AllOf(HasSubstr(" 4096 3 0 0 "), HasSubstr(" 7425 0 0 0 ")));
    EXPECT_EQ(rules, readFile(sandbox.path("out/runs/check-1/tuned.rules")));
    EXPECT_THAT(
        readFile(sandbox.path("out/report.txt")),
        AllOf(HasSubstr("Open MPI v"), HasSubstr("2 ranks on one node"), HasSubstr("~/.openmpi/mca-params.conf")));
    EXPECT_THAT(readFile(sandbox.path("out/report.html")), HasSubstr("<svg"));

    const auto compared = nlohmann::json::parse(
        sandbox.mpilens(split("compare --json --base out/runs/check-1/default --new out/runs/check-1/tuned", ' ')).out);
    EXPECT_DOUBLE_EQ(1 / compared["sizes"][0]["ratio"].get<double>(), json["subjects"][0]["check"][0]["speed_up"]);
    EXPECT_THAT(tuneHere(sandbox, "reduce -o out").err, HasSubstr("holds a finished tuning"));
}

TEST(TuneTiming, DropsARuleThatTheLibraryNeverRead)
{
    const Sandbox sandbox;
    // After the search, the component that reads the rules is gone.
    const std::string spoil = sandbox.writeProgram(
        "spoil", R"(case "$*" in *" algorithms "*) ;; *) export OMPI_MCA_coll=^tuned ;; esac; exec "$@")");
    const Outcome outcome = tuneHere(sandbox, slowAllreduce + " --sizes 5KiB,6KiB -o out --wrapper " + spoil);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("recursive_doubling"), HasSubstr("dropped by the check")));
    EXPECT_EQ(sandbox.run({"sh", "-c", ". out/env.sh; env | grep -c coll_tuned"}).out, "0\n");
}

TEST(TuneCommand, TriesEagerLimitsInLaunchesThatTakeTurns)
{
    const Sandbox sandbox;
    const Outcome outcome = tuneHere(sandbox, "--eager-limit --margin 900% -o out");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(readFile(sandbox.path("out/report.txt")), HasSubstr("32 KiB"));
    const mpilens::Run sweep = openRun(sandbox.path("out/runs/sweep-pingpong-2-ranks-1.mpilens"));
    ASSERT_EQ(sweep.launches.size(), 7);
    EXPECT_TRUE(sweep.launches.back().pairing.tookTurns);
    const Environment& last = sweep.launches.back().environment;
    const std::string transport = last.mpi.starts_with("Open MPI v4") ? "vader" : "sm";
    EXPECT_EQ(last.variables.at("OMPI_MCA_btl_" + transport + "_eager_limit"), "32768");
}

TEST(TuneCommand, WritesNoRuleWhereOpenMpiCouldNotHoldItToItsSizes)
{
    const Sandbox sandbox;
    const Outcome outcome =
        tuneHere(sandbox, "gather scatter scan alltoallv --sizes 64:256 --margin 0.1% --json -o out");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["result"], "default");
    EXPECT_EQ(sandbox.run({"sh", "-c", ". out/env.sh; env | grep -c coll_tuned"}).out, "0\n");
    for (const std::string name : {"gather", "scatter", "scan", "alltoallv"})
        EXPECT_EQ(openRun(sandbox.path("out/runs/search-" + name + "-2-ranks.mpilens"))
                      .launches.at(0)
                      .options.text("control"),
                  "none");
}

TEST(TuneCommand, WritesNoRuleThatAnotherComponentWouldKeepFromBeingRead)
{
    const Sandbox sandbox;
    ASSERT_EQ(tuneHere(sandbox, "reduce --sizes 64 --mca coll_adapt_priority=60 -o out").status, 0);
    EXPECT_THAT(
        openRun(sandbox.path("out/runs/search-reduce-2-ranks.mpilens")).launches.at(0).options.text("control-obstacle"),
        HasSubstr("add --mca coll=^adapt"));
    EXPECT_EQ(sandbox.run({"sh", "-c", ". out/env.sh; env | grep -c coll_tuned"}).out, "0\n");
}

TEST(TuneCommand, RefusesToTakeEarlierRulesForTheDefaultAndGoesOnFromItsRuns)
{
    const Sandbox sandbox;
    const std::string line =
        "barrier bcast --sizes 64 --margin 500% --skip chain,PIPELINE -o out --wrapper " +
        sandbox.writeProgram("flaky", R"(case "$* $FAIL" in *bcast*yes) exit 1 ;; esac; exec "$@")");
    const Outcome ruled = tuneHere(sandbox, line, {{"OMPI_MCA_coll_tuned_dynamic_rules_filename", "old.rules"}});
    EXPECT_EQ(ruled.status, 2);
    EXPECT_THAT(ruled.err, HasSubstr("the rules in old.rules are in force"));
    const Outcome forced = tuneHere(sandbox, line, {{"OMPI_MCA_coll_tuned_bcast_algorithm", "3"}});
    EXPECT_EQ(forced.status, 2);
    EXPECT_THAT(forced.err, HasSubstr("coll_tuned_bcast_algorithm forces an algorithm"));
    EXPECT_EQ(tuneHere(sandbox, line, {{"FAIL", "yes"}}).status, 1);

    const std::string barrier = readFile(sandbox.path("out/runs/search-barrier-2-ranks.mpilens"));
    const Outcome resumed = tuneHere(sandbox, line);
    EXPECT_THAT(resumed.out, HasSubstr("The defaults are already within 500%"));
    EXPECT_THAT(resumed.err, HasSubstr("went on from runs"));
    EXPECT_EQ(readFile(sandbox.path("out/runs/search-barrier-2-ranks.mpilens")), barrier);
    EXPECT_THAT(readFile(sandbox.path("out/report.txt")),
                AllOf(HasSubstr("binomial"), HasSubstr("Left out by --safe or --skip: chain, pipeline."),
                      testing::Not(HasSubstr("  chain "))));
}

TEST(TuneCommand, AMisspeltSkipEndsItBeforeAnythingIsChosen)
{
    const Sandbox sandbox;
    const Outcome outcome = tuneHere(sandbox, "allreduce --sizes 8 --skip rnig -o out");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("has the name or number 'rnig'"));
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("out/env.sh")));
}

TEST(TuneOptions, MistakesAreRefusedBeforeAnythingIsMade)
{
    const Sandbox sandbox;
    sandbox.write("notes", "mine");
    for (const auto& [line, message] :
         std::map<std::string, std::string>{{"allreduce", "-o FOLDER"},
                                            {"ibcast -o out", "has no algorithms to choose from"},
                                            {"allreduce --sizes 12 -o out", "multiple"},
                                            {"allreduce --sizes 0 -o out", "above 0 B"},
                                            {"bcast --sizes 1:1000:1 -o out", "1 to 200 sizes"},
                                            {"barrier --sizes 8 -o out", "no effect"},
                                            {"allreduce -n 1 -o out", "allreduce needs at least 2 ranks"},
                                            {"allreduce --margin 5 -o out", "--margin"},
                                            {"allreduce --launches 2 -o out", "--launches"},
                                            {"allreduce -o out/$HOME", "could not be given the path"},
                                            {"allreduce -o notes", "contains other files"},
                                            {"allreduce -o .", "contains other files"}}) {
        const Outcome outcome = sandbox.mpilens(split("tune " + line, ' '));
        EXPECT_EQ(outcome.status, 2) << line;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("out")));
}

} // namespace mpilens::test
