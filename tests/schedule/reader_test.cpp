#include "core/formats/open.h"
#include "tests/schedule/writing.h"

#include <fmt/format.h>
#include <rapidcheck.h>

namespace mpilens::schedule
{
namespace
{

std::string faultsOf(const std::string& jobs)
{
    return refusalOf([&] { parsed(jobs); });
}

TEST(ScheduleReader, ReportsSeveralFaultsAtOnceByPath)
{
    const std::string faults =
        faultsOf(jobText(0, cpuText(-1) + R"(,{"name":"gpu"},{"name":"file-read","kb_read":true,"n_read":10.0})",
                         R"("repeat":1.5,)") +
                 ",7");
    for (const char* part :
         {"$.jobs[0].num_procs: must be from 1", "$.jobs[0].repeat: must be a whole",
          "frames[0][0].flops: must be from 0", "frames[0][1].name: 'gpu'", "[2].kb_read: must be a number",
          "[2].n_read: must be an integer", "[2].mmap: is missing", "$.jobs[1]: must be an object"})
        EXPECT_THAT(faults, HasSubstr(part));
}

TEST(ScheduleReader, ChecksTheTopLevelAndTheShapeOfJobs)
{
    const auto faults =
        refusalOf([] { readSchedule(R"({"tag":"x","version":4,"created":"today","job":[],"prologue":{}})", "f"); });
    for (const char* path : {"$.tag", "$.version", "$.created", "$.job:", "$.prologue.tasks"})
        EXPECT_THAT(faults, HasSubstr(path));
    EXPECT_THAT(refusalOf([] { readSchedule("[]", "f"); }), HasSubstr("$: must be an object"));
    EXPECT_THAT(refusalOf([] { readSchedule("{\n\"tag\": ,}", "f"); }), HasSubstr("line 2"));
    EXPECT_THAT(faultsOf(R"({"metadata":{}})"), HasSubstr("needs either"));
    EXPECT_THAT(faultsOf(jobText(1, cpuText(1), R"("job_class":"x","config_params":{},)")), HasSubstr("is both"));
}

TEST(ScheduleReader, ReadsEarlyVersionsAndSpellings)
{
    const std::string job = R"({"metadata":{"num_procs":3,"repeat":2},"frames":[[
        {"name":"file-write","kb_write":8,"n_write":4,"mmap":false},{"name":"memory","mem_proc_kb":5}]]})";
    for (const int version : {1, 2}) {
        std::string text = "\xEF\xBB\xBF" + scheduleText(job, version);
        const Schedule schedule = readSchedule(text.replace(text.find("KSCHEDULE"), 9, "KSF"), "f");
        EXPECT_EQ(schedule.jobs.size(), 2);
        EXPECT_EQ(schedule.bodyOf(1).ranks, 3);
        EXPECT_EQ(schedule.kernels[0].files, 4);
        EXPECT_EQ(schedule.kernels[1].amount, 5);
    }
    EXPECT_THAT(faultsOf(job), HasSubstr("n_files: is missing"));
}

TEST(ScheduleReader, CountsIdsAfterRepeatsAndWithinComposites)
{
    const std::string plain = jobText(1, cpuText(1));
    const Schedule schedule = parsed(
        jobText(1, cpuText(1), R"("repeat":2,"depends":["2.0"],)") + "," + jobText(1, cpuText(1), R"("repeat":0,)") +
        "," + compositeText(plain + "," + plain) + "," + jobText(1, cpuText(1), R"("depends":[2,"1"],)"));
    std::vector<std::string> ids;
    std::ranges::transform(schedule.order, std::back_inserter(ids),
                           [&](std::size_t job) { return schedule.jobs[job].id; });
    EXPECT_THAT(ids, ElementsAre("2.0", "2.1", "0", "1", "3"));
    EXPECT_THAT(schedule.gates.back().after, ElementsAre(3, 1));
}

TEST(ScheduleReader, RefusesCyclesDanglingIdsAndWhatPassesALimit)
{
    const auto waitsFor = [](int id) { return jobText(1, cpuText(1), fmt::format(R"("depends":[{}],)", id)); };
    EXPECT_THAT(faultsOf(waitsFor(1) + "," + waitsFor(2) + "," + waitsFor(1)), HasSubstr("1 → 2 → 1"));
    EXPECT_THAT(faultsOf(waitsFor(0)), HasSubstr("0 → 0"));
    EXPECT_THAT(faultsOf(waitsFor(9)), HasSubstr("$.jobs[0].depends[0]: no job has the id '9'"));
    EXPECT_THAT(faultsOf(jobText(1, cpuText(1), R"("repeat":1e18,)")), HasSubstr("from 0 to 1000000"));
    const std::string many = R"("repeat":100000,)";
    EXPECT_THAT(faultsOf(compositeText(jobText(1, cpuText(1), many), many)), HasSubstr("limit of 1000000 jobs"));
    std::string nested = jobText(1, cpuText(1));
    for (int depth = 0; depth < maxCompositeDepth; ++depth)
        nested = compositeText(nested);
    EXPECT_EQ(faultsOf(nested), "");
    EXPECT_THAT(faultsOf(compositeText(nested)), HasSubstr("limit of 8"));
    EXPECT_THAT(faultsOf(std::string(100000, '[') + std::string(100000, ']')), HasSubstr("limit of 64"));
}

TEST(ScheduleReader, WarnsOfWhatKronosWouldNotRun)
{
    EXPECT_THAT(parsed(jobText(1, mpiText(0, 4, 2, 2) + "," + readText(0, 1))).warnings,
                ElementsAre(HasSubstr("[0].n_collective"), HasSubstr("[0].n_pairwise"), HasSubstr("[1].n_read")));
}

TEST(ScheduleReader, IsNamedWhereResultsAreWanted)
{
    EXPECT_THAT(refusalOf([] { openRun(twoJobsPath()); }), HasSubstr("mpilens schedule show"));
    EXPECT_THAT(refusalOf([] { openSchedule(roundProfilePath()); }), HasSubstr("--profile"));
}

TEST(ScheduleReader, ReadsOrRefusesAnyDamagedFile)
{
    const std::string whole = test::readFile(twoJobsPath());
    EXPECT_TRUE(rc::check([&] {
        std::string text = whole;
        const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
        text.replace(at, *rc::gen::inRange(0, 4),
                     *rc::gen::element<std::string>("", "-", "9e99", "[", "\"", "0", "\xff", "null"));
        Schedule schedule;
        const std::string refusal = refusalOf([&] { schedule = readSchedule(text, "f"); });
        RC_ASSERT((refusal.empty() ? schedule.order.size() == schedule.jobs.size() : refusal.starts_with("f: ")));
    }));
}

} // namespace
} // namespace mpilens::schedule
