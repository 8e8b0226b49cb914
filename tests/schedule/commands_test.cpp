// The schedule commands as a user runs them, replays and calibrations through a real mpirun.
#include "core/schedule/predict/profile.h"
#include "core/schedule/replay/replay.h"
#include "tests/schedule/writing.h"

#include <nlohmann/json.hpp>

#include <filesystem>

#include <fmt/ranges.h>

namespace mpilens::schedule
{
namespace
{

struct ScheduleCommand : testing::Test, test::Sandbox {
    nlohmann::json printed(test::Words words) const
    {
        words.insert(words.begin(), "schedule");
        words.emplace_back("--json");
        const test::Outcome outcome = mpilens(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    std::string scratch() const
    {
        std::filesystem::create_directories(path("deep/scratch"));
        return path("deep/scratch");
    }
};

TEST_F(ScheduleCommand, PrintsSeriesAsRuns)
{
    EXPECT_EQ(printed({"series", twoJobsPath(), "--metric", "kb_read", "--per", "call"}).dump(),
              R"({"runs":[[9,111],[25,20]]})");
    const auto refused = mpilens({"schedule", "series", twoJobsPath(), "--metric", "flops", "--per", "call"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("makes no calls"));
}

TEST_F(ScheduleCommand, ListsTheCostliestKernelsOfAllJobsAndTakesRatesWithUnits)
{
    const std::string file = write(
        "two", scheduleText(jobText(1, cpuText(1e9) + ',' + readText(1000, 3e6)) + ',' + jobText(1, cpuText(4e9))));
    const auto kernels =
        printed({"predict", file, "--compute-rate", "1000M/s", "--read-rate", "8.192Gbit/s"})["costliest"];
    EXPECT_EQ(kernels.size(), 3);
    for (const auto& [place, where, seconds] :
         {std::tuple{0, "job 1, frame 0", 4}, {1, "job 0, frame 0", 3}, {2, "job 0, frame 0", 1}}) {
        EXPECT_EQ(kernels[place]["where"], where);
        EXPECT_NEAR(kernels[place]["predicted_s"], seconds, 1e-6);
    }
    EXPECT_THAT(mpilens({"schedule", "predict", file, "--read-rate", "12GB"}).err, HasSubstr("such as 12GB/s"));
}

TEST_F(ScheduleCommand, TheManualsScheduleOpens)
{
    const std::string manual = test::readFile(MPILENS_SOURCE_DIR "/docs/schedules.md");
    const std::size_t start = manual.find("```json\n") + 8;
    EXPECT_EQ(readSchedule(manual.substr(start, manual.find("```", start) - start), "manual").jobs.size(), 2);
}

TEST_F(ScheduleCommand, ShowsAndExportsAFilteredTree)
{
    const auto outcome = mpilens({"schedule", "show", twoJobsPath(), "--filter", "wide", "--depth", "kernel", "--csv",
                                  "t.csv", "--plot", "t.svg"});
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("444 broadcasts of 2.00 KiB"), testing::Not(HasSubstr("first"))));
    EXPECT_THAT(test::readFile(path("t.csv")), HasSubstr("kernel,wide,1,second,1,cpu,5,1000\n"));
    EXPECT_THAT(test::readFile(path("t.svg")), HasSubstr("frame 1"));
    EXPECT_THAT(mpilens({"show", twoJobsPath()}).out, HasSubstr("2 jobs, 9 kernels"));
}

TEST_F(ScheduleCommand, PredictsTwoMachinesBesideKronossTimes)
{
    const auto document = printed({"predict", twoJobsPath(), "--profile", roundProfilePath(), "--io-factor", "2",
                                   "--job", "0", "--measured", test::fixture("schedule/job-0.kresults")});
    const auto& job = document["rows"].back();
    EXPECT_NEAR(job["predicted_s"], 69.833, 1e-9);
    EXPECT_NEAR(job["versus_s"], 69.5 / 2 + 0.333, 1e-9);
    EXPECT_EQ(job["measured_s"], 63.25);
    EXPECT_NEAR(document["accuracy"]["io"]["median_error"], 0.1, 1e-9);
    EXPECT_EQ(document["predictions"][0]["critical_path"].dump(), R"(["0","1"])");
}

TEST_F(ScheduleCommand, ReplaysEveryKindOfKernelAndNothingElse)
{
    const std::string kernels = cpuText(1e6) + "," + mpiText(10, 10, 10, 1000) + "," + readText(4, 64) + R"(,
        {"name":"file-read","n_read":3,"kb_read":64,"mmap":true,"invalidate":true,"files":["../victim"]},
        {"name":"file-write","n_write":4,"kb_write":64,"n_files":2,"files":["../victim","../other"]},
        {"name":"fs_metadata","n_mkdir":3},{"name":"memory","kb_mem":512})";
    const std::string folder = scratch();
    write("deep/victim", "untouched");
    std::filesystem::permissions(write("task.sh", "#!/bin/sh\ntouch " + path("ran")),
                                 std::filesystem::perms::owner_all);
    std::string text = scheduleText(jobText(2, kernels, R"("repeat":2,)") + "," + jobText(1, cpuText(1e6)) +
                                    R"(,{"metadata":{},"job_class":"./task.sh","config_params":{}})");
    text.insert(1, R"("prologue":{"tasks":[{"script":"./task.sh"}]},)");
    const auto document =
        printed({"replay", write("s.json", text), "--scratch", folder, "--oversubscribe", "--launches", "2"});
    int timed = 0;
    for (const auto& row : document["rows"])
        timed += row["level"] == "kernel" && row["measured_s"] > 0 ? 1 : 0;
    EXPECT_EQ(timed, 15);
    EXPECT_TRUE(std::filesystem::is_empty(folder));
    EXPECT_EQ(test::readFile(path("deep/victim")), "untouched");
    EXPECT_FALSE(std::filesystem::exists(path("deep/other")));
    EXPECT_FALSE(std::filesystem::exists(path("ran")));
}

TEST_F(ScheduleCommand, SaysWhatAReplayNeedsAndRefusesWhatDoesNotFit)
{
    const auto file =
        write("s.json", scheduleText(jobText(
                            64, R"({"name":"file-write","n_write":1073741824,"kb_write":1099511627776,"n_files":1})")));
    EXPECT_THAT(mpilens({"schedule", "replay", file, "--dry-run"}).out,
                HasSubstr("Needs 64 ranks, 64.0 MiB of memory and 1024 TiB of disk"));
    EXPECT_THAT(mpilens({"schedule", "replay", file, "--dry-run", "-n", "1", "--scale", "9.5367431640625e-7"}).out,
                HasSubstr("Needs 1 rank, 1.00 MiB of memory and 1.00 GiB of disk"));
    const auto full = mpilens({"schedule", "replay", file, "-n", "1", "--scratch", scratch()});
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.err, HasSubstr("of disk are needed"));
}

TEST_F(ScheduleCommand, AReplayThatIsCutOffKeepsItsTimesAndLeavesNoFile)
{
    const auto file = write("s.json", scheduleText(jobText(1, readText(1, 4) + "," + cpuText(9e18))));
    const auto outcome = mpilens({"schedule", "replay", file, "--deadline", "3", "--scratch", scratch()});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("file-read.* (µs|ms)"));
    EXPECT_TRUE(std::filesystem::is_empty(scratch()));
}

TEST_F(ScheduleCommand, ALongJobIsReplayedInSeveralLaunches)
{
    const std::vector<std::string> kernels(9000, cpuText(1000));
    const std::string job = jobText(1, fmt::to_string(fmt::join(kernels, ",")));
    const Schedule schedule = parsed(job);
    EXPECT_EQ(planReplay(schedule, selectJobs(schedule), {}).launches.size(), 2);
    const auto rows = printed({"replay", write("s.json", scheduleText(job))})["rows"];
    double sum = 0;
    for (const auto& row : rows)
        sum += row["level"] == "kernel" ? row["measured_s"].get<double>() : 0;
    EXPECT_NEAR(rows[0]["measured_s"], sum, 1e-4 * sum);
}

TEST_F(ScheduleCommand, AMeasuredProfileHasEveryCost)
{
    const auto outcome = mpilens(
        {"schedule", "profile", "--budget", "0.1", "--oversubscribe", "--scratch", scratch(), "-o", "here.json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Profile profile = openProfile(std::vector{path("here.json")});
    for (const auto& [name, cost] : namedCosts)
        EXPECT_TRUE((profile.*cost).known() && (profile.*cost).fixed() > 0) << name;
    // Larger sizes depend on the budget.
    EXPECT_GE(profile.broadcasts.at(2).points.back().first, 64 * kibibyte);
    EXPECT_TRUE(std::filesystem::is_empty(scratch()));
}

} // namespace
} // namespace mpilens::schedule
