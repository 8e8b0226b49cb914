// Waiting, efficiencies, findings and predictions, on recordings whose answers have a closed form.
#include "core/schedule/predict/prediction.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/kronosexport.h"
#include "core/view/recording/sections.h"
#include "core/view/recording/sentences.h"
#include "tests/recording/writing.h"

#include <rapidcheck.h>

namespace mpilens::recording
{
namespace
{

Analysis analysisOf(const std::string& text, const std::shared_ptr<const schedule::Profile>& machine = {},
                    const std::shared_ptr<const schedule::Profile>& recordedOn = {})
{
    return analyse({{recordingIn(text)}, recordedOn}, machinesOf({&machine, 1}, {}));
}

double predicted(const std::string& text, const std::shared_ptr<const schedule::Profile>& machine)
{
    return analysisOf(text, machine).runTimes.at(0).seconds();
}

/// 1000 crossing messages of 65 kB each way, which took `seconds`, after 1 s of computation.
std::string halo(double seconds)
{
    return evenRanks(2, 1 + seconds, {{"MPI_Sendrecv", seconds, 65'000, 1000, 1000, 1000}});
}

TEST(Breakdown, ASlowRankIsNamedAndTheOthersWaitForIt)
{
    std::string text;
    for (int rank = 0; rank < 4; ++rank)
        text += rankLine(rank, 4, 14.1,
                         {{"MPI_Allreduce", rank == 3 ? 0.1 : 4.1, 8, 1000, 0, 0, 4}, {"MPI_Isend", 0.0, 8, 1}});
    const Analysis analysis = analysisOf(text);
    EXPECT_NEAR(*analysis.first().loadBalance, 11.0 / 14, 1e-9);
    EXPECT_NEAR(*analysis.first().communicationEfficiency, 14 / 14.1, 1e-9);
    EXPECT_NEAR(analysis.first().byCall.at(0).waitingSeconds, 12, 1e-6);
    EXPECT_THAT(findingsIn(analysis),
                HasSubstr("Rank 3 computes 40% longer than the rest, so a faster network would not help"));
}

TEST(Breakdown, ASlowLinkIsNotTakenForWaiting)
{
    const Analysis analysis = analysisOf(halo(3.6));
    EXPECT_NEAR(analysis.first().mean.transfer, 3.6, 1e-9);
    EXPECT_THAT(findingsIn(analysis), AllOf(HasSubstr("a faster network may help"), HasSubstr("cannot tell")));
}

TEST(Breakdown, TheMachinesOwnProfileTellsWaitingFromTransfer)
{
    const Analysis fast = analysisOf(halo(0.9), {}, link("0", "650MB/s"));
    EXPECT_NEAR(fast.first().mean.waiting, 0.8, 1e-6);
    EXPECT_THAT(findingsIn(fast), AllOf(HasSubstr("take turns"), Not(HasSubstr("would help"))));
    EXPECT_THAT(findingsIn(analysisOf(halo(3.6), {}, link("0", "18MB/s"))), HasSubstr("a faster network would help"));
    EXPECT_THAT(findingsIn(analysisOf(halo(0.1), {}, link("0", "1MB/s"))), HasSubstr("it was not recorded there"));
}

TEST(Breakdown, TimeInMpiWhileNoRankComputesIsNotWaitingAndStaysInAPrediction)
{
    const Analysis analysis = analysisOf(evenRanks(2, 1 + 1e-6, {{"MPI_Sendrecv", 1, 100'000, 1000, 1000, 1000}}),
                                         link("0", "10GB/s"), link("0", "1GB/s"));
    EXPECT_NEAR(analysis.first().mean.waiting, 0, 1e-5);
    EXPECT_THAT(findingsIn(analysis), AllOf(HasSubstr("packing datatypes"), Not(HasSubstr("take turns"))));
    EXPECT_NEAR(analysis.runTimes.at(0).seconds(), 0.9 + 0.01, 1e-5);
}

TEST(Breakdown, ALoopThatSleepsBetweenPollsGetsNoAllClear)
{
    const auto line = [](int rank) {
        return rankLine(rank, 2, 1, {}, {{"calls", {{"MPI_Iprobe", -1, -1, 0, 2000, 1000, 0, 0, 0, 0, 0, 0, 0}}}});
    };
    EXPECT_THAT(findingsIn(analysisOf(line(0) + line(1))),
                AllOf(HasSubstr("The program polls"), Not(HasSubstr("Neither"))));
}

TEST(Breakdown, ABarriersTimeIsNotBlamedOnItsSize)
{
    const std::string text =
        evenRanks(2, 2, {{"MPI_Sendrecv", 0.2, 1 << 20, 500, 500, 500}, {"MPI_Barrier", 0.8, 0, 500, 0, 0, 2}});
    EXPECT_THAT(findingsIn(analysisOf(text)), HasSubstr("of the transfer time is in messages of 1.00 MiB"));
}

TEST(RunTime, ATypedBandwidthKeepsTheLatencyOfAPingPong)
{
    const schedule::Profile measured{.message = {{{0, 1e-7}}}, .oneWay = {{{0, 1e-6}}}};
    EXPECT_NEAR(withTyped(measured, {{{"bandwidth", {"1GB/s"}}}}).oneWay.at(1000), 2e-6, 1e-12);
}

TEST(RunTime, AnotherToolsOneWayStreamIsCostedOnce)
{
    const Analysis analysis = analysisOf(
        replaced(test::readFile(recordingFixture("solver.mpiP")), "Alltoall", "Comm_rank"), link("0", "8192B/s"));
    EXPECT_NEAR(analysis.runTimes.at(0).pointToPoint, 100, 1e-6);
}

TEST(Breakdown, CallsThatCannotWaitNeverDo)
{
    const Analysis analysis =
        analysisOf(rankLine(0, 2, 10, {{"MPI_Isend", 2, 8, 1}, {"MPI_Wait", 3}}) + rankLine(1, 2, 10, {}));
    EXPECT_DOUBLE_EQ(analysis.first().ranks[0].waiting, 3);
    EXPECT_EQ(analysis.first().byCall.at(1).waitingSeconds, 0);
}

TEST(Breakdown, WithAMissingRankOrThreadsItGivesNoLoadBalance)
{
    const Analysis missing = analysisOf(rankLine(0, 3, 1, {}) + rankLine(2, 3, 1, {}), link("1us", "1GB/s"));
    EXPECT_FALSE(missing.first().loadBalance);
    EXPECT_THAT(missing.recording().warnings.at(0), HasSubstr("Nothing was recorded of rank 1"));
    EXPECT_THAT(missing.problem, HasSubstr("cannot be predicted"));
    const Analysis threads = analysisOf(evenRanks(2, 1, {{"MPI_Recv", 0.9}}, {{"threads", 2}}));
    EXPECT_FALSE(threads.first().loadBalance);
    EXPECT_THAT(whyNotPredictable(threads.first()), HasSubstr("threads"));
    EXPECT_THAT(findingsIn(threads), HasSubstr("cannot tell the load balance"));
}

TEST(Breakdown, MessagesJustAboveTheEagerLimitAreNamedAndThoseBelowItAreNot)
{
    schedule::Profile machine{.name = "here"};
    machine.message.points = {{8, 1e-6}, {2048, 1.4e-6}, {4040, 1.5e-6}, {4041, 4e-6}, {8192, 4.5e-6}, {1 << 20, 1e-4}};
    const auto findingsAt = [&](Bytes size) {
        return findingsIn(analysisOf(evenRanks(2, 1, {{"MPI_Sendrecv", 0.4, size, 100'000, 100'000, 100'000}}),
                                     std::make_shared<const schedule::Profile>(machine)));
    };
    EXPECT_THAT(findingsAt(4096), HasSubstr("in messages just above the eager limit"));
    EXPECT_THAT(findingsAt(4000), AllOf(Not(HasSubstr("eager")), HasSubstr("messages of 3.91 KiB")));
    EXPECT_THAT(findingsAt(65536), Not(HasSubstr("eager")));
}

TEST(Breakdown, ThePartsOfEveryRankAddUpAndTheOrderOfLinesDoesNotMatter)
{
    EXPECT_TRUE(rc::check([] {
        const int ranks = *rc::gen::inRange(1, 6);
        std::vector<std::string> lines;
        for (int rank = 0; rank < ranks; ++rank) {
            std::vector<WrittenRow> rows;
            for (const char* call : {"MPI_Send", "MPI_Irecv", "MPI_Wait", "MPI_Allreduce", "MPI_File_write"})
                rows.push_back({call, *rc::gen::inRange(0, 1000) / 1e3, *rc::gen::inRange(0, 100'000),
                                *rc::gen::inRange(0, 50), *rc::gen::inRange(0, 50)});
            lines.push_back(rankLine(rank, ranks, 5 + *rc::gen::inRange(0, 3), rows));
        }
        const Breakdown breakdown = breakdownOf(recordingIn(joined(lines, "")));
        double waiting = 0;
        for (const RankTime& time : breakdown.ranks) {
            RC_ASSERT(std::min({time.compute, time.waiting, time.transfer}) >= 0);
            RC_ASSERT(std::abs(time.busy() + time.waiting + time.transfer + time.early - breakdown.wallSeconds) < 1e-9);
            waiting += time.waiting;
        }
        for (const CallTotal& total : breakdown.byCall)
            waiting -= total.waitingSeconds;
        RC_ASSERT(std::abs(waiting) < 1e-9);
        std::ranges::reverse(lines);
        RC_ASSERT(breakdownOf(recordingIn(joined(lines, ""))).mean.waiting == breakdown.mean.waiting);
    }));
}

TEST(RunTime, CrossingMessagesCostOneDirectionAndAPingPongBoth)
{
    EXPECT_NEAR(predicted(halo(0.01), link("0", "150Mbit/s")), 1 + 65e6 / 18.75e6, 1e-6);
    const std::string inTurn =
        evenRanks(2, 1.01, {{"MPI_Send", 0.005, 65'000, 1000}, {"MPI_Recv", 0.005, 65'000, 0, 1000}});
    EXPECT_NEAR(predicted(inTurn, link("1ms", "150Mbit/s")), 1 + 2 * (1 + 65e6 / 18.75e6), 1e-6);
    const std::string oneWay = rankLine(0, 2, 1.01, {{"MPI_Send", 0.01, 65'000, 1000}}) +
                               rankLine(1, 2, 1.01, {{"MPI_Recv", 0.01, 65'000, 0, 1000}});
    EXPECT_NEAR(predicted(oneWay, link("0", "65MB/s")), 2, 1e-6);
}

TEST(RunTime, MessagesThatAreSentTogetherShareOneLatency)
{
    schedule::Profile machine{.message = {{{0, 1e-4}}}, .oneWay = {{{0, 1e-3}}}, .exchange = {{{0, 1e-3}}}};
    const std::string text =
        evenRanks(2, 1, {{"MPI_Isend", 0, 0, 600, 0, 600}, {"MPI_Irecv", 0, 0, 0, 600}}, {{"turns", 100}});
    EXPECT_NEAR(predicted(text, std::make_shared<const schedule::Profile>(machine)), 1 + 100 * 1e-3 + 500 * 1e-4, 1e-9);
}

TEST(RunTime, ACollectiveIsTakenFromTheProfileAndScaledByItsSteps)
{
    schedule::Profile machine = *link("1ms", "1e18");
    const std::string text = evenRanks(8, 1, {{"MPI_Allreduce", 0, 8, 100, 0, 0, 8}});
    EXPECT_NEAR(predicted(text, std::make_shared<const schedule::Profile>(machine)), 1 + 100 * 3 * 1e-3, 1e-9);
    machine.collectives[Operation::Allreduce][2] = {{{8, 5e-3}, {1024, 5e-3}}};
    const auto stored =
        std::make_shared<const schedule::Profile>(schedule::readProfile(profileText(machine), "stored"));
    EXPECT_EQ(*stored, machine);
    const Analysis analysis = analysisOf(text, stored);
    EXPECT_NEAR(analysis.runTimes.at(0).seconds(), 1 + 100 * 3 * 5e-3, 1e-9);
    EXPECT_THAT(predictionNotes(analysis), testing::Contains(HasSubstr("measured on 2 ranks")));
}

TEST(RunTime, AWhatIfStatesItsSpeedUpAndWhatIsLeftOut)
{
    const std::array machines = {link("0", "65MB/s")};
    const Analysis analysis =
        analyse({{recordingIn(halo(4))}}, machinesOf(machines, {.bandwidth = 2, .computeRate = 2}));
    EXPECT_THAT(
        predictionSentences(analysis),
        testing::ElementsAre(
            HasSubstr("about 2.00 s: 2.50 times as fast as the recorded run"),
            "With bandwidth × 2, compute × 2, it would take about 1.00 s: 2.00 times as fast as without that."));
    EXPECT_THAT(joined(predictionNotes(analysis), " "),
                AllOf(HasSubstr("the time is up to 6.00 s"), HasSubstr("leaves out the order of events")));
}

TEST(KronosExport, HoldsTheJobsMessagesAndEachRanksCollectives)
{
    const std::string text = evenRanks(4, 2,
                                       {{"MPI_Sendrecv", 0.25, 2048, 100, 100, 100},
                                        {"MPI_Allreduce", 0.25, 1024, 10, 0, 0, 4},
                                        {"MPI_File_write", 0.5, 4096, 3}});
    const auto exported =
        schedule::readSchedule(kronosScheduleText(breakdownOf(recordingIn(text)), nullptr), "exported");
    EXPECT_THAT(exported.warnings, testing::IsEmpty());
    ASSERT_EQ(exported.kernels.size(), 4);
    EXPECT_EQ(exported.kernels[0].amount, 4e9);
    EXPECT_EQ(std::pair(exported.kernels[1].count, exported.kernels[1].amount), std::pair(schedule::Count{10}, 10.0));
    EXPECT_EQ(std::pair(exported.kernels[2].pairwiseCount, exported.kernels[2].pairwiseKib),
              std::pair(schedule::Count{400}, 800.0));
    EXPECT_EQ(std::pair(exported.kernels[3].count, exported.kernels[3].amount), std::pair(schedule::Count{12}, 48.0));
}

TEST(RecordingViews, TenThousandRanksGiveFiguresOfABoundedSize)
{
    std::string text;
    for (int rank = 0; rank < 10'000; ++rank)
        text += rankLine(rank, 10'000, 10, {{"MPI_Send", rank == 7777 ? 1.0 : 5.0, 8, 1}},
                         {{"peers", {{(rank + 1) % 10'000, 1, 8, 0, 0, 0}}}});
    const Analysis analysis = analysisOf(text);
    EXPECT_THAT(findingsIn(analysis), HasSubstr("Rank 7777 computes 80% longer"));
    const auto boxes = figureOf(analysis, View::Ranks).panels.at(0).boxes;
    EXPECT_LT(boxes.size(), 2000);
    EXPECT_EQ(
        std::ranges::count_if(boxes, [](const Box& box) { return box.label.starts_with("rank 7777\ncomputation"); }),
        1);
    EXPECT_EQ(figureOf(analysis, View::Peers).panels.at(0).boxes.size(), 128);
}

} // namespace
} // namespace mpilens::recording
