// Real programs under written rules, started by a bare mpirun after ". env.sh".
#include "core/formats/open.h"
#include "core/plan/tunables.h"
#include "core/view/tune/tuningfolder.h"
#include "tests/support/program.h"
#include "tests/tune/tables.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens::tuning
{
namespace
{

using test::Sandbox;
using testing::HasSubstr;

void writeSettings(const Sandbox& sandbox, std::vector<Subject> subjects, const std::string& folder = "out")
{
    std::filesystem::create_directory(sandbox.path(folder));
    writeTuningFolder(
        {.folder = sandbox.path(folder), .margin = 0.05, .stage = Tuning::Done, .subjects = std::move(subjects)});
}

/// A rule for each range. They all have the candidate.
Subject ruled(const std::string& benchmark, int ranks, const Candidate& candidate, const std::vector<Rule>& rules)
{
    Subject subject = subjectOf(benchmark, ranks, tableOf({{0.5}}), {.kind = Control::RulesFile});
    subject.table.candidates.front().candidate = candidate;
    subject.rules = rules;
    subject.checked = checkOf({{rules.front().from, 0.5}});
    return subject;
}

test::Outcome runAwkward(const Sandbox& sandbox, const std::string& words, const std::string& first = ". out/env.sh",
                         const std::string& shell = "sh")
{
    return sandbox.run(
        {shell, "-c",
         first + " && timeout 100 mpirun --allow-run-as-root --oversubscribe -n 4 " MPILENS_AWKWARD " " + words});
}

/// No Open MPI has it, so a call returns an error exactly where the rule applies.
const Candidate noSuchAlgorithm{"none", "99"};

/// What the engine lists for a collective on that many ranks.
std::vector<Candidate> candidatesListed(const Sandbox& sandbox, const std::string& benchmark, int ranks)
{
    const auto outcome =
        sandbox.mpilens({"run", "algorithms", "--benchmark", benchmark, "--sizes", "16KiB", "--budget", "0.2", "-n",
                         std::to_string(ranks), "--oversubscribe", "-o", "listed.mpilens"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return transformed(tableOfSearch(openRun(sandbox.path("listed.mpilens"))).candidates,
                       &MeasuredCandidate::candidate);
}

} // namespace

TEST(WrittenRules, ApplyToTheirOwnSizesAndRankCountAndNoOthers)
{
    const Sandbox sandbox;
    for (const Tunable& tunable : tunables()) {
        if (tunable.benchmark == "barrier" || tunable.ruleSize == RuleSize::Unequal ||
            tunable.ruleSize == RuleSize::Unseen)
            continue;
        // Each has a file of its own, since some collectives are built on others.
        writeSettings(sandbox, {ruled(tunable.benchmark, 3, noSuchAlgorithm, {{0, 1024, 4096}, {0, 65536, 65536}})});
        std::string lines;
        for (const int bytes : {1024, 1032, 4088, 4096, 65536})
            lines += fmt::format("{}, 3 ranks, {} B\n", tunable.benchmark, bytes);
        EXPECT_EQ(runAwkward(sandbox, "plain " + tunable.benchmark).out, lines);
    }
    writeSettings(sandbox, {ruled("barrier", 3, noSuchAlgorithm, {{0, 0, 0}})});
    EXPECT_THAT(runAwkward(sandbox, "plain barrier").out, testing::MatchesRegex("(barrier, 3 ranks, [0-9]+ B\n)+"));
    writeSettings(sandbox,
                  {ruled("bcast", 3, noSuchAlgorithm, {{0, 16, 16}}), ruled("bcast", 2, noSuchAlgorithm, {{0, 8, 8}})});
    EXPECT_EQ(runAwkward(sandbox, "plain bcast").out, "bcast, 3 ranks, 16 B\nbcast, 2 ranks, 8 B\n");
}

TEST(WrittenRules, TakeEffectFromTheFragmentAndAfterTheFolderIsMoved)
{
    const Sandbox sandbox;
    writeSettings(sandbox, {ruled("bcast", 2, noSuchAlgorithm, {{0, 8, 8}})}, "it's here");
    const std::string applied = "bcast, 2 ranks, 8 B\n";
    EXPECT_EQ(runAwkward(sandbox, "plain bcast", "true").out, "");
    EXPECT_EQ(runAwkward(sandbox, "plain bcast", ". ./it*/env.sh").out, applied);
    EXPECT_EQ(runAwkward(sandbox, "plain bcast",
                         "export HOME=$PWD; mkdir .openmpi; cat it*/*.conf >>.openmpi/mca-params.conf")
                  .out,
              applied);
    EXPECT_EQ(runAwkward(sandbox, "plain bcast", "rm -r .openmpi; mv it* moved; . moved/env.sh", "bash").out, applied);
    EXPECT_THAT(sandbox
                    .run({"bash", "-c", ". moved/env.sh; . moved/env.sh"},
                         {{"OMPI_MCA_coll_tuned_dynamic_rules_filename", "old"}})
                    .err,
                "mpilens: warning: these rules replace those in old.\n");
    const auto lost = runAwkward(sandbox, "plain bcast", ". moved/env.sh");
    EXPECT_EQ(lost.out, "");
    EXPECT_THAT(lost.err, HasSubstr("cannot be read, so MPI keeps its defaults"));
}

TEST(WrittenRules, ATwoRankAlgorithmReachesNoOtherCommunicator)
{
    const Sandbox sandbox;
    EXPECT_THAT(candidatesListed(sandbox, "alltoall", 3),
                testing::Not(testing::Contains(testing::Field(&Candidate::name, "two_proc"))));
    const auto candidates = candidatesListed(sandbox, "alltoall", 2);
    const auto twoRanks = std::ranges::find(candidates, "two_proc", &Candidate::name);
    ASSERT_NE(twoRanks, candidates.end());
    writeSettings(sandbox, {ruled("alltoall", 2, *twoRanks, {{0, 8, mebibyte}})});
    for (const std::string way : {"plain", "in-place", "mixed-types"}) {
        const auto outcome = runAwkward(sandbox, way + " alltoall");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "") << way;
    }
}

TEST(WrittenRules, AReductionIsWrongForAnOperationThatDoesNotCommuteExactlyIfItHasTheCaveat)
{
    const Sandbox sandbox;
    std::set<std::string> marked;
    for (const std::string benchmark : {"allreduce", "reduce", "reduce-scatter"}) {
        for (const Candidate& candidate : candidatesListed(sandbox, benchmark, 3)) {
            writeSettings(sandbox, {ruled(benchmark, 3, candidate, {{0, 8, mebibyte}})});
            const auto outcome = runAwkward(sandbox, "not-commutative " + benchmark);
            const bool hasCaveat = candidate.caveat == Caveat::Commutative;
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            EXPECT_EQ(!outcome.out.empty(), hasCaveat) << benchmark << ' ' << candidate.label();
            EXPECT_EQ(outcome.err.find("does not commute") != std::string::npos, hasCaveat) << "env.sh warns";
            if (hasCaveat)
                marked.insert(benchmark + ' ' + candidate.name);
        }
    }
    EXPECT_THAT(marked, testing::IsSupersetOf({"allreduce ring", "allreduce segmented_ring", "reduce binomial"}));
}

TEST(WrittenRules, AlgorithmsWithoutThatCaveatSurviveMixedDatatypesAndCallsInPlace)
{
    const Sandbox sandbox;
    for (const auto& [benchmark, way] : std::map<std::string, std::string>{{"bcast", "mixed-types"},
                                                                           {"allgather", "in-place"},
                                                                           {"alltoall", "in-place"},
                                                                           {"allreduce", "in-place"}}) {
        for (const Candidate& candidate : candidatesListed(sandbox, benchmark, 3)) {
            if (candidate.caveat == Caveat::SameDatatype)
                continue;
            writeSettings(sandbox, {ruled(benchmark, 3, candidate, {{0, 1024, 65536}})});
            const auto outcome = runAwkward(sandbox, fmt::format("{} {}", way, benchmark));
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            EXPECT_EQ(outcome.out, "") << benchmark << ' ' << candidate.label();
        }
    }
}

} // namespace mpilens::tuning
