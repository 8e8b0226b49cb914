// The race of algorithms on simulated machines, whose true curves are known.
#include "core/engine/sampling/race.h"
#include "core/engine/tuning/offer.h"
#include "tests/engine/simulatedmachine.h"
#include "tests/tune/tables.h"

#include <gmock/gmock.h>

namespace mpilens::tuning
{
namespace
{

using testing::ElementsAre;

/// Each candidate's time over the default's, by size. A ratio of 0 stands for wrong data.
struct SimulatedLibrary : SimulatedMachine {
    std::vector<std::function<double(Bytes)>> ratios;

    std::vector<BatchTime> request(std::span<const BatchRequest> asked) override
    {
        std::vector<BatchTime> timings;
        for (const BatchRequest& one : asked) {
            const double ratio = one.series == 0 ? 1 : ratios[one.series - 1](one.bytes);
            if (ratio == 0)
                throw CorruptData("wrong");
            curve = [ratio](Bytes bytes) { return straight(bytes) * ratio; };
            timings.push_back(SimulatedMachine::request({&one, 1}).front());
        }
        return timings;
    }

    Run raceAll(const std::string& budget = "60")
    {
        columns = {{"rank_mean_s", 1}};
        Workload workload = workloadOf(benchmarkNamed("allreduce"), {{{"budget", {budget}}}}, 4);
        for (std::size_t index = 1; index <= ratios.size(); ++index) {
            Series& series = workload.variants.emplace_back(workload.variants.front()).series;
            series.name = std::to_string(index);
            series.settings.merge(Candidate{series.name, series.name}.settings());
        }
        std::string records = record::start({});
        race(*this, workload, 0.05, [&](const std::string& lines) { records += lines; });
        return readRecords(records, "simulated", applyCatalogue);
    }
};

} // namespace

TEST(Race, PlacesEachSwitchWithinATenthOfItsSizeOnAFlippingMachine)
{
    std::mt19937 random(3);
    for (int trial = 0; trial < 8; ++trial) {
        const auto first = static_cast<Bytes>(std::exp2(std::uniform_real_distribution(8.0, 12.0)(random)));
        const auto second = static_cast<Bytes>(std::exp2(std::uniform_real_distribution(15.0, 19.0)(random)));
        SimulatedLibrary library;
        library.noise = 0.03;
        library.flipEverySeconds = 0.5;
        library.ratios = {[=](Bytes bytes) { return bytes < first ? 1.4 : 0.7; },
                          [=](Bytes bytes) { return bytes < second ? 2 : 0.4; }};
        const auto rules = chooseRules(tableOfSearch(library.raceAll()), 0.05);
        ASSERT_EQ(rules.size(), 2);
        EXPECT_THAT(rules[0].from, testing::AllOf(testing::Ge(first), testing::Le(first * 1.14)));
        EXPECT_THAT(rules[1].from, testing::AllOf(testing::Ge(second), testing::Le(second * 1.14)));
        EXPECT_EQ(rules[1], (Rule{1, rules[1].from, mebibyte}));
    }
}

TEST(Race, DropsClearLosersEarlyAndLeavesOutWhatGivesWrongData)
{
    SimulatedLibrary library;
    library.ratios = {[](Bytes) { return 0.5; }, [](Bytes) { return 3; }, [](Bytes) { return 0.9; },
                      [](Bytes) { return 0; }};
    const mpilens::Run run = library.raceAll();
    const auto samplesOf = [&](int series) { return run.series.at(series).points.at(5).samples.size(); };
    EXPECT_EQ(samplesOf(1), 10);
    EXPECT_EQ(samplesOf(2), 3);
    EXPECT_EQ(samplesOf(3), 3) << "it beats the default, but loses to the first";
    EXPECT_THAT(run.warnings, ElementsAre(testing::HasSubstr("'4' gave a wrong result")));
    EXPECT_THAT(chooseRules(tableOfSearch(run), 0.05), ElementsAre(Rule{0, 8, mebibyte}));
}

TEST(Race, SeldomFindsAWinnerAmongEqualAlgorithms)
{
    SimulatedLibrary library;
    library.noise = 0.05;
    library.ratios.assign(6, [](Bytes) { return 1; });
    std::size_t rules = 0;
    for (int trial = 0; trial < 10; ++trial)
        rules += chooseRules(tableOfSearch(library.raceAll()), 0.05).size();
    EXPECT_LE(rules, 1);
}

TEST(Race, KeepsToItsBudgetAndSaysWhatItLeftOut)
{
    SimulatedLibrary library;
    library.ratios.assign(6, [](Bytes bytes) { return bytes < 100'000 ? 1 : 3000; });
    const mpilens::Run run = library.raceAll("1");
    EXPECT_LT(library.clock, 1.2);
    EXPECT_THAT(run.warnings, testing::Contains(testing::HasSubstr("the budget ran out")));
}

TEST(MpichAlgorithms, AreReadFromADescriptionWithOrWithoutLineBreaks)
{
    const std::string lines = "Picks one\nauto - Built in (see the file)\ntree     - Use a Tree\n"
                              "nb       - Use the other one\nlong_one - Use a tree-based one";
    EXPECT_THAT(mpichAlgorithmsIn(lines), ElementsAre("tree", "nb", "long_one"));
    EXPECT_THAT(mpichAlgorithmsIn(replaced(lines, "\n", "")), ElementsAre("tree", "nb", "long_one"));
    EXPECT_THAT(mpichAlgorithmsIn(lines + "\nthe_longest_one - Use that"), testing::Contains("the_longest_one"));
    EXPECT_THAT(mpichAlgorithmsIn("Picks one - somehow"), testing::IsEmpty());
}

} // namespace mpilens::tuning
