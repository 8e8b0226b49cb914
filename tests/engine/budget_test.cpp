// The budget on simulated machines, whose clocks count every operation.
#include "core/analysis/curve.h"
#include "core/engine/growingcost.h"
#include "tests/engine/simulatedmachine.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{

using testing::ElementsAre;
using testing::HasSubstr;

RC_GTEST_PROP(Budget, HoldsOnAnyLinkAndEverySizeIsMeasuredOrCounted, ())
{
    const double latency = *rc::gen::element(1e-6, 1e-4, 2e-2);
    const double rate = *rc::gen::element(1e5, 1e7, 1e10);
    const double rendezvousCost = *rc::gen::element(1.0, 3.0);
    const double budget = *rc::gen::element(0.5, 2.0, 20.0);
    const std::string sizes = *rc::gen::element<std::string>("0:4MiB", "8,64MiB", "1MiB", "1KiB:1MiB:100KiB");
    const std::string batch = *rc::gen::element<std::string>("--goal 1ms", "--goal 30s", "--repetitions 1000000",
                                                             "--warm-up 1000000", "--mode blocking,ssend,ready");
    SimulatedMachine machine;
    machine.eagerLimit = 60'000;
    machine.curve = [&](Bytes bytes) {
        return (latency + static_cast<double>(bytes) / rate) * (bytes > machine.eagerLimit ? rendezvousCost : 1);
    };
    const mpilens::Run run =
        machine.measure(fmt::format("--sizes {} {} --max-rounds 30 --budget {}", sizes, batch, budget));

    Bytes largest = 0;
    for (const BatchRequest& request : machine.requests)
        largest = std::max(largest, request.bytes);
    RC_ASSERT(machine.clock < 1.2 * budget + 1.05 * machine.curve(largest));
    RC_ASSERT(run.hasResults());
    const auto asked = parseSizes(sizes).values;
    std::size_t missing = asked.size() * run.series.size();
    for (const Series& series : run.series)
        for (const Point& point : series.points)
            missing -= std::ranges::count(asked, point.bytes);
    if (missing > 0)
        RC_ASSERT(run.warnings.at(0).find(fmt::format("before {} of", missing)) != std::string::npos);
}

TEST(Budget, SizesThatCannotFitAreNeverStartedAndTheCheapOnesGetTheirSamples)
{
    SimulatedMachine machine;
    machine.curve = [](Bytes bytes) { return 1e-5 + static_cast<double>(bytes) / 1e6; };
    const mpilens::Run run = machine.measure("--sizes 8,1KiB,16MiB,32MiB --rounds 20 --budget 2");
    ASSERT_EQ(run.series.front().points.size(), 2U);
    EXPECT_THAT(stopsOf(run), ElementsAre("rounds"));
    EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("2 of the 4 sizes were measured: 'pingpong' from 16 MiB")));
    EXPECT_LT(machine.clock, 0.5);
}

TEST(Budget, AFarSizeIsNotJudgedByTheLatencyOfASmallOne)
{
    SimulatedMachine machine;
    machine.curve = [](Bytes bytes) { return 5e-3 + static_cast<double>(bytes) / 1e9; };
    const mpilens::Run run = machine.measure("--sizes 8,16MiB --rounds 5 --budget 1");
    EXPECT_EQ(run.series.front().points.size(), 2U);
    EXPECT_THAT(run.warnings, testing::IsEmpty());
}

TEST(Budget, AnOperationLongerThanTheBudgetIsMadeOnceAndAnnounced)
{
    SimulatedMachine machine;
    machine.noise = 0;
    machine.curve = [](Bytes bytes) { return 1e-5 + static_cast<double>(bytes) / 1e4; };
    const mpilens::Run run = machine.measure("--sizes 1000000 --budget 20");
    EXPECT_NEAR(*summarise(run).front().points.at(0).time, 100, 0.01);
    EXPECT_LT(machine.clock, 104);
    EXPECT_GT(machine.requests.back().expectedSeconds, 99) << "or the ranks would take it for a hang";
    EXPECT_THAT(run.warnings, testing::Contains(HasSubstr("more than the budget of 20")));
}

TEST(Budget, ALongBatchEndsOnTimeThoughTheMachineSlowsDownDuringIt)
{
    SimulatedMachine machine;
    machine.noise = 0;
    machine.curve = [&](Bytes) { return machine.clock < 0.1 ? 1e-6 : 10e-6; };
    const mpilens::Run run = machine.measure("--sizes 8 --repetitions 800000 --budget 1");
    EXPECT_LT(machine.clock, 1.01);
    // About 100,000 operations were quick and 90,000 slow.
    EXPECT_NEAR(run.series.front().points.at(0).samples.at(0).seconds, 1 / 190e3, 0.3e-6);
    EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("fewer repetitions")));
}

TEST(Budget, AWindowLongerThanTheBudgetIsShortened)
{
    SimulatedMachine machine;
    machine.window = 64;
    machine.curve = [](Bytes bytes) { return 1e-6 + static_cast<double>(bytes) / 4e6; };
    const mpilens::Run run = machine.measure("--sizes 1000000 --rounds 3 --budget 4", "stream");
    EXPECT_LT(machine.clock, 4);
    EXPECT_EQ(run.series.front().points.at(0).samples.size(), 3U);
    EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("a shorter window")));
}

TEST(Budget, RoundsThatItCutsAreNamed)
{
    EXPECT_THAT(SimulatedMachine().measure("--sizes 8,16 --rounds 100000 --budget 0.1").warnings,
                ElementsAre(HasSubstr("before 2 sizes had 100000 rounds")));
}

TEST(GrowingCost, AFixedCostIsNotMultipliedByTheSize)
{
    GrowingCost cost;
    cost.learn(4e3, 7e-3);
    cost.learn(64e3, 8e-3);
    EXPECT_EQ(cost.secondsAt(16e6), 8e-3);
    cost.learn(1e6 + 4e3, 107e-3);
    EXPECT_NEAR(cost.secondsAt(16e6 + 4e3), 1.607, 1e-9);
}

TEST(Budget, BatchesThatAreTooLongAreShortenedForEverySizeAlike)
{
    SimulatedMachine machine;
    const mpilens::Run run = machine.measure("--sizes 8,16,32,64 --repetitions 10000000 --budget 1");
    ASSERT_EQ(run.series.front().points.size(), 4U);
    std::map<Bytes, double> operations;
    for (const BatchRequest& request : machine.requests)
        operations[request.bytes] += request.repetitions;
    EXPECT_THAT(operations, testing::Each(testing::Pair(testing::_, testing::DoubleNear(0.25 / 1e-6, 0.04 / 1e-6))));
    EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("4 sizes had fewer repetitions")));
}

} // namespace mpilens
