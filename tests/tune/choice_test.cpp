// From a search to rules, and from a check to what is kept.
#include "core/analysis/tuning/judging.h"
#include "core/formats/tunedsettings.h"
#include "core/view/tune/tuningscope.h"
#include "core/view/tune/tuningtext.h"
#include "tests/tune/tables.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens::tuning
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Control rulesFile{.kind = Control::RulesFile};
const Control oneVariable{.kind = Control::Variable, .variable = "MPIR_CVAR_BCAST_INTRA_ALGORITHM"};

Tuning finished(std::vector<Subject> subjects)
{
    return {.margin = 0.05, .stage = Tuning::Done, .subjects = std::move(subjects)};
}

} // namespace

TEST(TuningChoice, KeepsTheDefaultWithoutAClearMargin)
{
    EXPECT_THAT(chooseRules(tableOf({{0.97, 0.96, 0.97}}), 0.05), IsEmpty());
    EXPECT_THAT(chooseRules(tableOf({{0.8, 0.8, 0.8}}, 0.3), 0.05), IsEmpty()) << "the intervals hold 1";
    EXPECT_THAT(chooseRules(tableOf({{1, 0.93, 1}}), 0.05), IsEmpty()) << "too little for a rule of its own";
    EXPECT_THAT(chooseRules(tableOf({{0.93}}), 0.05), ElementsAre(Rule{0, 1024, 1024}));
    EXPECT_THAT(chooseRules(tableOf({{0.8, 0.8, 0.8}}), 0.3), IsEmpty());
}

TEST(TuningChoice, SwitchesWhereTheWinnerChangesAndPrefersFewRules)
{
    EXPECT_THAT(chooseRules(tableOf({{1.2, 0.5, 0.5, 0.9, 1.5}, {2, 1.5, 0.9, 0.5, 0.5}}), 0.05),
                ElementsAre(Rule{0, 2048, 4096}, Rule{1, 8192, 16384}));
    EXPECT_THAT(chooseRules(tableOf({{0.5, 0.52, 0.5, 0.52}, {0.52, 0.5, 0.52, 0.51}}), 0.05),
                ElementsAre(Rule{0, 1024, 8192}));
    EXPECT_THAT(chooseRules(tableOf({{0.5, 0.5, 0.56}, {0.6, 0.6, 0.5}}, 0.15), 0.05), ElementsAre(Rule{0, 1024, 4096}))
        << "within the scatter";
    EXPECT_THAT(chooseRules(tableOf({{0.5, 0.99, 0.5}}), 0.05), ElementsAre(Rule{0, 1024, 4096}));
    EXPECT_THAT(chooseRules(tableOf({{0.5, 1.03, 0.5}}), 0.05), ElementsAre(Rule{0, 1024, 1024}, Rule{0, 4096, 4096}));
}

TEST(TuningChoice, ARuleSpansNoSizesThatWereNotMeasured)
{
    SearchTable table = tableOf({{0.5, 0.5, 0.5, 0.5}});
    table.defaultSeconds.erase(2048);
    EXPECT_THAT(chooseRules(table, 0.05), ElementsAre(Rule{0, 1024, 1024}, Rule{0, 4096, 8192}));
}

TEST(TuningChoice, AnAlgorithmWithACaveatMustGainMuchMore)
{
    SearchTable table = tableOf({{0.8, 0.6, 0.6, 0.4}, {1, 0.7, 0.7, 0.7}});
    table.candidates.front().candidate.caveat = Caveat::Commutative;
    EXPECT_THAT(chooseRules(table, 0.05), ElementsAre(Rule{1, 2048, 4096}, Rule{0, 8192, 8192}));
}

RC_GTEST_PROP(TuningChoice, RulesAreOrderedAndEndAtClearGainsAndNeverLose, ())
{
    const auto row = rc::gen::container<std::vector<double>>(
        8, rc::gen::map(rc::gen::inRange(40, 140), [](int percent) { return percent / 100.0; }));
    const SearchTable table = tableOf(*rc::gen::container<std::vector<std::vector<double>>>(3, row), 0.08);
    Bytes previous = 0;
    for (const Rule& rule : chooseRules(table, 0.05)) {
        const auto& ratios = table.candidates[rule.candidate].ratios;
        RC_ASSERT(std::exchange(previous, rule.to) < rule.from);
        RC_ASSERT(ratios.at(rule.from).ratio < 1 / 1.08 && ratios.at(rule.to).ratio < 1 / 1.08);
        for (const auto& [bytes, ratio] : ratios)
            RC_ASSERT(!rule.covers(bytes) || ratio.ratio <= 1);
    }
}

TEST(TuningChoice, AVariableForAllSizesMustLoseNowhere)
{
    const SearchTable two = tableOf({{0.3, 0.3, 1.2}, {0.8, 0.9, 1}, {0.7, 0.7, 0.7}});
    const SearchTable four = tableOf({{0.3, 0.3, 0.3}, {1, 1, 1}, {1, 1.3, 1}});
    const SearchTable lacking = tableOf({{1, 1, 1}});
    EXPECT_EQ(chooseForAllSizes(std::vector{&two}, 0.05), "3");
    EXPECT_EQ(chooseForAllSizes(std::vector{&two, &four}, 0.05), "2");
    EXPECT_EQ(chooseForAllSizes(std::vector{&two, &lacking}, 0.05), "");
    SearchTable risky = tableOf({{0.5, 0.5}, {0.55, 0.55}});
    risky.candidates.front().candidate.caveat = Caveat::Commutative;
    EXPECT_EQ(chooseForAllSizes(std::vector{&std::as_const(risky)}, 0.05), "2");
}

TEST(TuningCheck, TrimsARuleToWhatHoldsAndReportsTheCheckedGain)
{
    Tuning tuning = finished({subjectOf("bcast", 4, tableOf({{0.25, 0.25, 0.25}}), rulesFile)});
    propose(tuning, false);
    Subject& subject = tuning.subjects.front();
    ASSERT_THAT(sizesToCheck(subject), ElementsAre(8, 16, 32, 64, 128, 1024, 1472, 2048, 2944, 4096));
    subject.checked = checkOf({{1024, 0.99}, {1472, 0.5}, {2048, 0.8}, {2944, 1.2}, {4096, 0.94}});
    EXPECT_TRUE(dropWhatFails(tuning, true));
    EXPECT_THAT(subject.rules, ElementsAre(Rule{0, 1472, 2048}));
    EXPECT_FALSE(dropWhatFails(tuning, false));
    EXPECT_EQ(headlineOf(tuning), "The new settings make bcast up to 2.00 times as fast.");
    EXPECT_THAT(winnersTable(tuning).at(1),
                ElementsAre("bcast", "4", "1472 B to 2 KiB", "algorithm1", "1.25× to 2.00×", "checked and written"));

    subject.checked.erase(1472);
    EXPECT_TRUE(dropWhatFails(tuning, false)) << "a size was not measured";
    EXPECT_THAT(subject.rules, ElementsAre(Rule{0, 2048, 2048}));
    subject.table.candidates.front().candidate.caveat = Caveat::Commutative;
    EXPECT_TRUE(dropWhatFails(tuning, false)) << "a quarter is too little for a caveat";
    EXPECT_THAT(conclusionOf(subject, tuning), HasSubstr("no gain held up in the check"));
    EXPECT_EQ(winnersTable(tuning).at(1).back(), "dropped by the check");
}

TEST(TuningCheck, AVariableIsAlsoCheckedAtSmallerSizesAndDroppedForAllRankCounts)
{
    Tuning tuning = finished(
        {subjectOf("bcast", 2, tableOf({{0.5}}), oneVariable), subjectOf("bcast", 4, tableOf({{0.5}}), oneVariable)});
    propose(tuning, false);
    ASSERT_THAT(sizesToCheck(tuning.subjects.back()), ElementsAre(8, 32, 128, 512, 1024));
    tuning.subjects.front().checked = checkOf({{8, 1}, {32, 1.08}, {128, 1}, {512, 1}, {1024, 0.5}});
    tuning.subjects.back().checked = tuning.subjects.front().checked;
    EXPECT_FALSE(dropWhatFails(tuning, true)) << "one small loss among many sizes may be chance";
    tuning.subjects.back().checked = checkOf({{8, 1.5}, {32, 1}, {128, 1}, {512, 1}, {1024, 0.5}});
    EXPECT_TRUE(dropWhatFails(tuning, true));
    EXPECT_FALSE(tuning.changesAnything());
    EXPECT_THAT(conclusionOf(tuning.subjects.front(), tuning), HasSubstr("it made bcast of 8 B 50% slower"));
}

TEST(TuningCheck, RulesAreDroppedOnAllRankCountsIfTheirLookUpSlowsTheQuickestCalls)
{
    const auto survives = [](double seconds, double ratio) {
        Tuning tuning = finished(
            {subjectOf("bcast", 2, tableOf({{1}}), rulesFile), subjectOf("bcast", 8, tableOf({{0.5}}), rulesFile)});
        propose(tuning, false);
        tuning.subjects.back().checked = checkOf({{1024, 0.5}});
        tuning.subjects.front().checked = checkOf({{8, ratio}, {16, ratio}, {32, 1}});
        for (auto& [bytes, size] : tuning.subjects.front().checked)
            size.baseSeconds = seconds;
        dropWhatFails(tuning, true);
        return tuning.changesAnything();
    };
    EXPECT_FALSE(survives(0.3e-6, 1.09));
    EXPECT_TRUE(survives(0.3e-6, 1.02));
    EXPECT_TRUE(survives(30e-6, 1.09)) << "no look-up takes 3 µs, so that is noise";
}

TEST(TuningCheck, AnEagerLimitMustNotTakeBackTheGainOfARule)
{
    Subject subject = subjectOf("bcast", 4, tableOf({{0.5}}), rulesFile);
    subject.rules = subject.winners;
    subject.checked = checkOf({{1024, 0.5}});
    EXPECT_EQ(whyEagerLimitFails(&subject, "bcast", subject.askedSizes, checkOf({{1024, 0.52}}), 0.05), "");
    EXPECT_EQ(whyEagerLimitFails(&subject, "bcast", subject.askedSizes, checkOf({{1024, 0.9}}), 0.05),
              "it made the tuned bcast of 1 KiB slower");
}

TEST(TuningText, OnlyTheChoiceOfComponentsIsCarriedIntoTheSettingsAndWithAWarning)
{
    Tuning tuning = finished({subjectOf("bcast", 4, tableOf({{0.5}}), rulesFile)});
    tuning.subjects.front().environment.variables = {{"OMPI_MCA_coll", "^hcoll"}, {"OMPI_MCA_coll_base_verbose", "9"}};
    propose(tuning, false);
    EXPECT_THAT(tunedSettings(tuning).variables, ElementsAre(testing::Pair("OMPI_MCA_coll", "^hcoll"),
                                                             testing::Key("OMPI_MCA_coll_tuned_use_dynamic_rules")));
    EXPECT_THAT(conditionsOf(tuning),
                HasSubstr("measured with OMPI_MCA_coll_base_verbose=9, which env.sh does not set"));
    EXPECT_THAT(warningsOf(tuning), ElementsAre(HasSubstr("OMPI_MCA_coll=^hcoll, which the tuning ran with")));
}

TEST(TuningText, SaysThatTheDefaultsAreGoodOnlyWhereThatWasMeasured)
{
    Tuning tuning = finished({subjectOf("bcast", 4, tableOf({{0.97, 1.1}, {1.3, 0.99}}), rulesFile)});
    EXPECT_EQ(headlineOf(tuning), "The defaults are already within 5% of the best.");
    tuning.subjects.front().control.leftOut = {"ring"};
    EXPECT_THAT(headlineOf(tuning), HasSubstr("of the best that was not left out"));
    tuning.subjects.front().table.candidates.back().ratios.at(2048).rounds = 1;
    EXPECT_THAT(headlineOf(tuning), HasSubstr("did not cover all candidates"));
    EXPECT_THAT(conclusionOf(tuning.subjects.front(), tuning), HasSubstr("at 2 KiB. Raise --budget"));
    EXPECT_THAT(conclusionOf(tuning.subjects.front(), tuning), testing::Not(HasSubstr("already within")));
    EXPECT_THAT(headlineOf(finished({subjectOf("bcast", 4, tableOf({{0.8}}, 0.4), rulesFile)})),
                HasSubstr("no setting was shown to gain 5%"));
}

TEST(TuningControl, TakesNothingFromAFileThatAScriptCouldRun)
{
    Settings stored;
    Control{.kind = Control::Variable, .variable = "UCX_RNDV_THRESH", .byLaunch = {defaultCandidate("auto")}}.addTo(
        stored);
    EXPECT_EQ(Control::from(stored).byLaunch.at(0).value, "auto");
    for (const auto& [name, value] : std::map<std::string, std::string>{{"control-variable", "LD_PRELOAD"},
                                                                        {"control-values", "$(date)"},
                                                                        {"control-also-sets", "UCX_A;date=1"}}) {
        Settings changed = stored;
        changed.set(name, value);
        EXPECT_EQ(Control::from(changed).kind, Control::None) << name;
    }
}

} // namespace mpilens::tuning
