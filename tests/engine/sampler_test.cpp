// The sampler on simulated machines, whose true curves are known.
#include "core/analysis/curve.h"
#include "core/engine/benchmarks/payload.h"
#include "tests/engine/simulatedmachine.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{
namespace
{

using testing::ElementsAre;

std::vector<Bytes> stepsOf(const Run& run)
{
    std::vector<Bytes> below;
    for (const Step& step : run.series.front().steps)
        below.push_back(step.above == step.below + 1 ? step.below : -1);
    return below;
}

} // namespace

TEST(Sampler, RecordsAnyNumberOfDeclaredColumns)
{
    SimulatedMachine machine;
    machine.columns = {{"a_s", 1}, {"b_s", 2}, {"c_Bps", 3}, {"d", 4}, {"e_share", 0.5}};
    const Point point = machine.measure("--sizes 8 --rounds 2").series.at(0).points.at(0);
    for (const auto& [name, value] : machine.columns)
        EXPECT_THAT(point.columns.at(name), ElementsAre(value, value)) << name;
}

TEST(Sampler, LocatesStepsUpAndDownToTheByteOnAFlippingMachine)
{
    std::mt19937 random(7);
    for (int trial = 0; trial < 16; ++trial) {
        const auto below = static_cast<Bytes>(std::exp2(std::uniform_real_distribution(5.0, 17.0)(random)));
        const double ratio = trial % 2 == 0 ? 1.25 : 0.8;
        SimulatedMachine machine;
        machine.curve = [&](Bytes bytes) { return straight(bytes) * (bytes > below ? ratio : 1); };
        machine.noise = 0.03;
        machine.flipEverySeconds = 0.1;
        const mpilens::Run run = machine.measure("--sizes 0:256KiB --max-rounds 20");
        ASSERT_THAT(stepsOf(run), ElementsAre(below));
        EXPECT_NEAR(run.series.front().steps.front().ratio, ratio, 0.05);
    }
}

TEST(Sampler, AddsNothingToAStraightLine)
{
    SimulatedMachine machine;
    const mpilens::Run run = machine.measure("--sizes 0:4MiB --max-rounds 30");
    EXPECT_THAT(stepsOf(run), testing::IsEmpty());
    EXPECT_EQ(run.series.front().points.size(), 24U);
    EXPECT_THAT(stopsOf(run), ElementsAre("interval"));
}

TEST(Sampler, FindsAChangeOfProtocolThatCostsNoTime)
{
    SimulatedMachine machine;
    machine.eagerLimit = 12'345;
    const mpilens::Run run = machine.measure("--sizes 0:1MiB");
    ASSERT_THAT(stepsOf(run), ElementsAre(12'345));
    EXPECT_TRUE(run.series.front().steps.front().rendezvous);
}

TEST(Sampler, ASizeThatIsSlowByItselfIsNoStepAndIsMeasuredAgain)
{
    SimulatedMachine machine;
    machine.curve = [](Bytes bytes) { return straight(bytes) * (bytes == 1024 ? 1.5 : 1); };
    mpilens::Run run = machine.measure("--sizes 64:16KiB --refine steps");
    EXPECT_THAT(stepsOf(run), testing::IsEmpty());
    EXPECT_GT(run.series.front().at(1024).samples.size(), run.series.front().at(64).samples.size());
}

TEST(Sampler, RefinesAtABendWithinTheSpacingAndTheLimit)
{
    SimulatedMachine machine;
    machine.noise = 0.001;
    machine.curve = [](Bytes bytes) { return 1e-6 + static_cast<double>(std::max<Bytes>(bytes - 3000, 0)) * 1e-8; };
    const auto points =
        machine.measure("--sizes 64:64KiB --refine bends --spacing 32 --max-sizes 24").series.front().points;
    EXPECT_LE(points.size(), 24U);
    EXPECT_TRUE(std::ranges::any_of(points, [](const Point& point) { return std::abs(point.bytes - 3000) <= 64; }));
    for (std::size_t i = 1; i < points.size(); ++i)
        EXPECT_GE(points[i].bytes - points[i - 1].bytes, 32);
}

TEST(Sampler, AMachineThatIsSlowHalfTheTimeFakesNoStep)
{
    SimulatedMachine machine;
    machine.flipEverySeconds = 0.01;
    const Curve curve = summarise(machine.measure("--sizes 0:1024:32 --rounds 60")).front();
    const double state = *curve.points.front().time / straight(0);
    for (const Summary& point : curve.points)
        EXPECT_NEAR(*point.time / straight(point.bytes), state, 0.03 * state);
    EXPECT_NEAR(curve.drift.ratio, 2, 0.1);
}

TEST(Sampler, SizesAddedLateAreShownInTheSameMachineStateAsTheFirst)
{
    const auto truth = [](Bytes bytes) { return straight(bytes) * (bytes > 3000 ? 2 : 1); };
    for (int hundredths = 1; hundredths < 30; ++hundredths) {
        SimulatedMachine machine;
        machine.noise = 0.06;
        machine.curve = [&](Bytes bytes) { return truth(bytes) * (machine.clock > 0.01 * hundredths ? 2 : 1); };
        const Curve curve = summarise(machine.measure("--sizes 0:64KiB")).front();
        const double state = *curve.points.front().time / truth(0);
        for (const Summary& point : curve.points)
            EXPECT_NEAR(*point.time / truth(point.bytes), state, 0.2 * state) << hundredths << ' ' << point.bytes;
    }
}

TEST(Sampler, EachSizeSaysWhyItStopped)
{
    for (const auto& [flags, reason] : {std::pair{"--rounds 4", "rounds"},
                                        {"--until minimum --patience 3", "minimum"},
                                        {"--precision 0.0001 --max-rounds 30", "max-rounds"},
                                        {"--precision 0.0001 --max-rounds 100000 --budget 0.05", "budget"}}) {
        SimulatedMachine machine;
        EXPECT_THAT(stopsOf(machine.measure(std::string("--sizes 8 ") + flags)), ElementsAre(reason));
        EXPECT_LT(machine.clock, 0.051);
    }
}

TEST(Sampler, AQuickRunGivesExpensiveSizesFewerSamplesUntilItsLastRounds)
{
    SimulatedMachine machine;
    machine.noise = 0.2;
    mpilens::Run run = machine.measure("--sizes 8,64MiB");
    const auto& cheap = run.series.front().at(8).samples;
    const auto& expensive = run.series.front().at(64 * mebibyte).samples;
    EXPECT_EQ(cheap.size(), 30U);
    EXPECT_EQ(expensive.size(), 10U);
    EXPECT_GT(expensive.back().round, 24);
    EXPECT_EQ(machine.measure("--sizes 8,64MiB --max-rounds 30").series.front().at(64 * mebibyte).samples.size(), 30U);
}

TEST(Sampler, AVoidBatchIsNoSampleAndASizeThatIsAlwaysVoidIsGivenUp)
{
    SimulatedMachine machine;
    machine.isVoid = [&](const BatchRequest& one) { return one.bytes == 16 || machine.requests.size() % 3 == 0; };
    const mpilens::Run run = machine.measure("--sizes 8,16 --rounds 9");
    ASSERT_EQ(run.series.front().points.size(), 1U);
    EXPECT_EQ(run.series.front().points.front().samples.size(), 9U);
    EXPECT_NEAR(*summarise(run).front().points.front().minimum, straight(8), 0.05e-6);
    EXPECT_THAT(run.warnings, ElementsAre(testing::HasSubstr("missed its start in every call: 'pingpong' at 16 B")));
    EXPECT_LT(machine.clock, 0.01);
    EXPECT_THROW(machine.measure("--sizes 16"), NothingMeasured);
}

TEST(Sampler, BatchesMeetTheGoalAndAreLengthenedForACoarseClock)
{
    for (const auto& [flags, shortest, repetitions] :
         {std::tuple{"--goal 200us", 2e-6, 200}, {"--repetitions 7", 2e-6, 7}, {"--repetitions 7", 1e-4, 100}}) {
        SimulatedMachine machine;
        machine.shortestBatch = shortest;
        EXPECT_EQ(
            machine.measure(std::string("--sizes 0 --rounds 5 ") + flags).series.front().points.front().samples.size(),
            5U);
        EXPECT_NEAR(machine.requests.back().repetitions, repetitions, 0.05 * repetitions) << flags;
    }
}

TEST(Sampler, EveryRoundVisitsAllCurvesInANewOrder)
{
    SimulatedMachine machine;
    machine.measure("--sizes 1:20:1 --mode blocking,ssend --rounds 2");
    std::vector<std::pair<int, Bytes>> order;
    for (const BatchRequest& request : std::span(machine.requests).last(80))
        order.emplace_back(request.series, request.bytes);
    EXPECT_TRUE(std::is_permutation(order.begin(), order.begin() + 40, order.begin() + 40));
    EXPECT_FALSE(std::equal(order.begin(), order.begin() + 40, order.begin() + 40));
}

RC_GTEST_PROP(Payload, AnyChangedByteIsNoticedAtAnyOffset, ())
{
    std::vector<char> buffer(256);
    fillPayload(buffer, 3);
    const int offset = *rc::gen::inRange(0, 100);
    const auto message = std::span(buffer).subspan(offset, *rc::gen::inRange(1, 150));
    RC_ASSERT(isPayload(message, 3, offset));
    message[*rc::gen::inRange<std::size_t>(0, message.size())] ^= static_cast<char>(1 << *rc::gen::inRange(0, 8));
    RC_ASSERT(!isPayload(message, 3, offset));
}

TEST(Sampler, DoesNotStopOnAnIntervalThatLeavesOutHalfTheRounds)
{
    SimulatedMachine machine;
    machine.noise = 0.001;
    machine.curve = [&](Bytes bytes) { return straight(bytes) * ((machine.requests.size() - 1) / 8 % 2 == 0 ? 1 : 2); };
    const mpilens::Run run = machine.measure("--sizes 8,16,32,64,128,256,512,1024 --max-rounds 60");
    EXPECT_THAT(stopsOf(run), ElementsAre("max-rounds"));
}

} // namespace mpilens
