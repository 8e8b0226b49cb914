#include "core/formats/open.h"
#include "core/plan/catalogue.h"
#include "core/view/schedule/tables.h"
#include "tests/schedule/writing.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <filesystem>
#include <numeric>

namespace mpilens::schedule
{
namespace
{

Profile roundProfile()
{
    return openProfile(std::vector{roundProfilePath()});
}

double predictedSeconds(const std::string& jobs, const Profile& profile = roundProfile())
{
    return predict(parsed(jobs), profile).seconds;
}

Profile typedProfile(const std::map<std::string, std::vector<std::string>>& figures)
{
    return withTyped({}, {figures});
}

TEST(ScheduleWork, FollowsKronossCountsAndSizes)
{
    const Schedule schedule = parsed(jobText(4, cpuText(10.9) + "," + mpiText(3, 1.9, 2, 0.9) + "," + readText(2, 1) +
                                                    "," + readText(1, 300 * 1024) +
                                                    R"(,{"name":"file-write","kb_write":8,"n_write":1,"n_files":1})"));
    std::vector<std::string> work;
    std::ranges::transform(schedule.kernels, std::back_inserter(work),
                           [](const Kernel& kernel) { return encode(workOf(kernel, 4)); });
    EXPECT_THAT(work, ElementsAre("c:2", "m:3:341:2", "r:2:4096", "r:1:314572800", "w:4:2048:0:0:4"));
    EXPECT_EQ(workOf(schedule.kernels[3], 4).readsFor(1), 3);
    EXPECT_EQ(workOf(schedule.kernels[3], 4).readsFor(0), 1);
    EXPECT_EQ(decode("w:4:2048:0:0:4").front(), workOf(schedule.kernels[4], 4));
    for (const char* bad : {"", "x:1", "c:-1", "c:1e3", "c:1:1:1:1:1:1:1"})
        EXPECT_THROW(decode(bad), InputError) << bad;
}

TEST(ScheduleWork, VisitsEveryPairOnceInACycle)
{
    EXPECT_EQ(PairSequence(4).next(), std::pair(0, 2)); // The stride is 1 modulo 6.
    EXPECT_TRUE(rc::check([] {
        const int ranks = *rc::gen::inRange(2, 60);
        PairSequence sequence(ranks);
        std::set<std::pair<int, int>> seen;
        for (int message = 0; message < ranks * (ranks - 1) / 2; ++message) {
            const auto pair = sequence.next();
            RC_ASSERT(pair.first >= 0 && pair.first < pair.second && pair.second < ranks && seen.insert(pair).second);
        }
    }));
}

TEST(ScheduleWork, DealsWhatKronosRecorded)
{
    const std::string folder = MPILENS_SOURCE_DIR "/../shared/schedules/";
    if (!std::filesystem::exists(folder))
        GTEST_SKIP() << folder << " is absent";
    // Rank 0's reads, writes and folders in gen-7-job-0.kresults.
    const Schedule schedule = openSchedule(folder + "gen-7.kschedule");
    RoundRobin roundRobin{3};
    std::vector<Count> calls;
    for (std::size_t kernel = 0; kernel < schedule.bodies[0].end; ++kernel)
        if (const Count dealt = roundRobin.assign(workOf(schedule.kernels[kernel], 3)).calls.of(0); dealt > 0)
            calls.push_back(dealt);
    EXPECT_THAT(calls, ElementsAre(1, 2, 1, 3, 6));
    for (const std::string name : {"gen-7", "gen-2", "two-jobs"})
        EXPECT_EQ(openKronosResults(openSchedule(folder + name + ".kschedule"),
                                    std::vector{folder + name + "-job-0.kresults"})
                      .jobs.size(),
                  1);
}

TEST(SchedulePrediction, AddsUpTheTwoJobs)
{
    const Schedule schedule = openSchedule(twoJobsPath());
    const Prediction prediction = predict(schedule, roundProfile());
    EXPECT_NEAR(prediction.jobs[0].end, 111 * 0.5 + 0.333 + (2.5 + 3) + (2.5 + 6), 1e-9);
    // Five ranks make a tree three deep, and a 2 KiB broadcast takes 6 s on two.
    const Split split = splitOf(schedule, prediction, selectJobs(schedule, "wide"));
    EXPECT_NEAR(split[0], 0.2, 1e-9);
    EXPECT_NEAR(split[2], 2 * 444 * 3 * 6, 1e-9);
    EXPECT_NEAR(std::accumulate(split.begin(), split.end(), prediction.jobs[0].end), prediction.seconds, 1e-9);
    EXPECT_THAT(prediction.cautions, ElementsAre(HasSubstr("up to 5 ranks, where 2 ranks were measured")));
    EXPECT_FALSE(prediction.lowerBound);
}

TEST(SchedulePrediction, LetsRanksOverlapWhereKronosDoes)
{
    EXPECT_EQ(predictedSeconds(jobText(2, readText(1, 4) + "," + readText(1, 4))), 0.5);
    EXPECT_EQ(predictedSeconds(jobText(3, mpiText(0, 0, 10, 10))), 20);
    // (0,2) (1,2) (0,3) (1,3): the third overlaps the second.
    EXPECT_EQ(predictedSeconds(jobText(4, mpiText(0, 0, 4, 0))), 3);
    const double followed = predictedSeconds(jobText(16, mpiText(0, 0, 100'000, 0)));
    EXPECT_NEAR(predictedSeconds(jobText(16, mpiText(0, 0, 1'000'000'000'000, 0))) / followed, 1e7, 1e4);
}

TEST(SchedulePrediction, KeepsMessagesWithinTheirBounds)
{
    const Profile profile = roundProfile();
    EXPECT_TRUE(rc::check([&] {
        const int ranks = *rc::gen::inRange(2, 200);
        const int messages = *rc::gen::inRange(1, 5000);
        const double seconds = predictedSeconds(jobText(ranks, mpiText(0, 0, messages, 0)), profile);
        RC_ASSERT(seconds >= 2.0 * messages / ranks && seconds <= messages);
    }));
}

TEST(SchedulePrediction, FollowsDependenciesDelaysAndEvents)
{
    const Schedule schedule = parsed(
        jobText(1, cpuText(2000)) + "," + jobText(1, cpuText(1000), R"("start_delay":4,"timed":true,)") + "," +
        compositeText(jobText(1, cpuText(1000)) + "," + jobText(1, cpuText(3000)), R"("depends":[0,1],"timed":true,)") +
        "," +
        jobText(1, cpuText(1000),
                R"("depends":[{"type":"Time","info":{"timestamp":7}},{"type":"Complete","info":{"job":0}}],)"));
    const Prediction prediction = predict(schedule, roundProfile());
    EXPECT_EQ(prediction.seconds, 9);
    EXPECT_EQ(prediction.timedSeconds, 5);
    EXPECT_EQ(prediction.jobs[4].start, 7);
    EXPECT_THAT(prediction.criticalPath, ElementsAre(1, 2, 3));
}

TEST(SchedulePrediction, SaysWhatItCannotKnow)
{
    const Prediction prediction = predict(parsed(jobText(2, cpuText(8) + "," + mpiText(0, 0, 1, 0)) +
                                                 R"(,{"metadata":{},"job_class":"x","config_params":{}})"),
                                          typedProfile({{"compute-rate", {"2"}}}));
    EXPECT_TRUE(prediction.lowerBound);
    EXPECT_EQ(prediction.seconds, 2);
    EXPECT_TRUE(std::isnan(prediction.kernels[1].longest));
    EXPECT_THAT(prediction.cautions, ElementsAre(HasSubstr("messages"), HasSubstr("1 external job")));
}

TEST(ScheduleProfile, TypedFiguresAndWhatIfsGiveTheClosedForm)
{
    const Profile profile = typedProfile(
        {{"latency", {"2ms"}}, {"bandwidth", {"1024"}}, {"read-rate", {"4096"}}, {"compute-rate", {"10"}}});
    EXPECT_NEAR(predictedSeconds(jobText(8, mpiText(5, 5, 0, 0)), profile), 5 * 3 * 1.002, 1e-9);
    EXPECT_NEAR(predictedSeconds(jobText(4, readText(6, 24)), profile), 6, 1e-9);
    const Profile changed = withWhatIf(profile, {10, 2, 3, 4});
    EXPECT_NEAR(predictedSeconds(jobText(2, mpiText(0, 0, 5, 5)), changed), 5 * 0.52, 1e-9);
    EXPECT_NEAR(predictedSeconds(jobText(4, readText(6, 24) + "," + cpuText(160)), changed), 2 + 1, 1e-9);
    EXPECT_THROW(typedProfile({{"latency", {"1us"}}}), InputError);
}

TEST(ScheduleProfile, SurvivesItsFileAndRefusesANewerOne)
{
    std::string text = profileText(roundProfile());
    EXPECT_EQ(readProfile(text, "f"), roundProfile());
    text.replace(text.find("\"version\": 1"), 12, "\"version\": 2");
    EXPECT_THAT(refusalOf([&] { readProfile(text, "f"); }), HasSubstr("version 2"));
    EXPECT_THAT(
        refusalOf([] { readProfile(R"({"version":1,"name":"","costs":{"read":{"points":[[8,1],[4,1]]}}})", "f"); }),
        HasSubstr("rising"));
}

TEST(ScheduleProfile, IsAssembledFromAnotherToolsPingPong)
{
    const std::vector runs = {
        readRun("# OSU MPI Latency Test v7.4\n# Size Avg Latency(us)\n1 2.00\n1024 3.00\n", "osu.txt")};
    EXPECT_NEAR(profileFromRuns(runs).message.at(1024), 3e-6, 1e-15);
    EXPECT_THROW(profileFromRuns({}), InputError);
}

TEST(ScheduleProfile, SetsADisturbedRoundAsideAndSaysWhenThereWereTooFew)
{
    const auto calibratedWith = [](const std::vector<Sample>& samples) {
        Series series = seriesOf(calibrationTask(), 2);
        series.name = "message";
        series.at(8).samples = samples;
        return readProfile(profileText(profileFromRuns(std::vector{mpilens::Run{.series = {series}}})), "f");
    };
    const Profile ofTwo = calibratedWith({{9e-3}, {1e-3}});
    EXPECT_EQ(ofTwo.message.at(8), 1e-3);
    const Schedule schedule = parsed(jobText(1, cpuText(1)));
    EXPECT_THAT(predict(schedule, merged(ofTwo, roundProfile())).cautions, ElementsAre(HasSubstr("only 2 rounds")));
    const Profile ofThree = calibratedWith({{9e-3}, {1e-3}, {2e-3}});
    EXPECT_EQ(ofThree.message.at(8), 2e-3);
    EXPECT_EQ(fewRoundsCaution(merged(ofTwo, ofThree)), "");
}

TEST(ScheduleResults, SayHowManyKernelsTheyCover)
{
    const auto schedule = std::make_shared<Schedule>(parsed(jobText(1, cpuText(1) + "," + cpuText(2))));
    const TimedSchedule timed{schedule, {}, std::make_shared<Measured>(Measured{{{0, {0, {{3, 3}}}}}})};
    EXPECT_EQ(typeTable(timed, selectJobs(*schedule), Audience::People).front().back(),
              "measured (only 1 of 2 kernels)");
    EXPECT_THAT(typeTable(timed, selectJobs(*schedule), Audience::Programs),
                ElementsAre(ElementsAre("kernel", "kernels", "bytes", "measured_s", "measured_kernels"),
                            ElementsAre("cpu", "2", "0", "3", "1")));
}

TEST(ScheduleResults, GiveTheSlowestRankOfEachKernelAndJob)
{
    const Schedule schedule = parsed(jobText(2, cpuText(1) + "," + mpiText(1, 1, 1, 1)));
    const auto results = [](const char* first, const char* second) {
        return fmt::format(
            R"({{"tag":"KRONOS-KRF-MAGIC","version":2,"ranks":[{{"time_series":{{"durations":[{}]}}}},{{"time_series":{{"durations":[{}]}}}}]}})",
            first, second);
    };
    Measured measured;
    addKronosResults(measured, schedule, results("1,4,1", "3,2,2"), "statistics.kresults");
    EXPECT_EQ(measured.secondsOf({0, 0, 1}), 3);
    EXPECT_EQ(measured.secondsOf({0, 1, 2}), 5);
    EXPECT_EQ(measured.secondsOf({0, 0, 2}), 7);
    EXPECT_THAT(refusalOf([&] { addKronosResults(measured, schedule, results("1,4", "3,2"), "job-0/s.kresults"); }),
                HasSubstr("2 with 3"));
    EXPECT_THAT(refusalOf([&] { addKronosResults(measured, schedule, results("1", "3"), "job-4/s.kresults"); }),
                HasSubstr("job 4"));
}

} // namespace
TEST(ScaledSchedule, KeepsTheSizeOfSmallMessages)
{
    mpilens::schedule::Schedule whole;
    whole.kernels = {{.type = mpilens::schedule::KernelType::Mpi, .amount = 64, .count = 1024}};
    const auto work = workOf(scaled(whole, 0.01, 2).kernels.front(), 2);
    EXPECT_EQ(work.count, 10);
    EXPECT_EQ(work.bytes, 64);
}

} // namespace mpilens::schedule
