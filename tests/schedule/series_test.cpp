#include "core/view/schedule/tables.h"
#include "tests/schedule/writing.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include <filesystem>

namespace mpilens::schedule
{
namespace
{

using Runs = std::vector<Repeat>;

Runs wholeSeries(const Schedule& schedule, const std::string& metric, const std::string& level)
{
    return seriesOf(schedule, selectJobs(schedule), metricNamed(metric), levelNamed(level));
}

TEST(ScheduleSeries, GivesTheKnownValuesOfTwoJobs)
{
    const Schedule schedule = openSchedule(twoJobsPath());
    const std::vector<std::tuple<std::string, std::string, Runs>> known = {
        {"kb_collective", "job", {{0, 1}, {1776, 1}}},
        {"kb_collective", "kernel", {{888, 2}}},
        {"kb_collective", "process", {{888, 10}}},
        {"kb_collective", "call", {{2, 888}}},
        {"kb_read", "job", {{999, 1}, {500, 1}}},
        {"kb_read", "process", {{999, 1}, {100, 5}}},
        {"kb_read", "call", {{9, 111}, {25, 20}}},
        {"kb_write", "job", {{5000, 1}, {2500, 1}}},
        {"kb_write", "kernel", {{2500, 3}}},
        {"kb_write", "process", {{2500, 2}, {500, 5}}},
        {"kb_write", "call", {{250, 30}}},
        {"flops", "job", {{333, 1}, {1000, 1}}},
        {"flops", "process", {{333, 1}, {200, 5}}}};
    for (const auto& [metric, level, runs] : known)
        EXPECT_EQ(wholeSeries(schedule, metric, level), runs) << metric << " per " << level;
    EXPECT_THAT(refusalOf([&] { wholeSeries(schedule, "flops", "call"); }), HasSubstr("makes no calls"));
}

TEST(ScheduleSeries, MatchesEverySharedExpectation)
{
    const std::filesystem::path folder = MPILENS_SOURCE_DIR "/../shared/schedules";
    if (!exists(folder))
        GTEST_SKIP() << folder << " is absent";
    const auto joinedRuns = [](const Runs& runs) {
        Runs all;
        for (const Repeat& run : runs) {
            if (!all.empty() && std::abs(all.back().value - run.value) <= 1e-12 * run.value)
                all.back().count += run.count;
            else
                all.push_back(run);
        }
        return all;
    };
    int compared = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder / "expected")) {
        const Schedule schedule = openSchedule(folder / file.path().filename().replace_extension("kschedule"));
        const auto expected = nlohmann::json::parse(test::readFile(file.path()));
        for (const auto& metric : metricNames) {
            for (const auto& level : levelNames) {
                SCOPED_TRACE(fmt::format("{} {} {}", file.path().string(), metric, level));
                ++compared;
                if (expected[metric][level] == "error") {
                    EXPECT_THROW(wholeSeries(schedule, metric, level), InputError);
                    continue;
                }
                Runs wanted;
                for (const auto& run : expected[metric][level])
                    wanted.push_back({run[0], run[1]});
                wanted = joinedRuns(wanted);
                const Runs got = joinedRuns(wholeSeries(schedule, metric, level));
                ASSERT_EQ(got.size(), wanted.size());
                for (std::size_t run = 0; run < got.size(); ++run) {
                    EXPECT_NEAR(got[run].value, wanted[run].value, 1e-12 * wanted[run].value);
                    EXPECT_EQ(got[run].count, wanted[run].count);
                }
            }
        }
    }
    EXPECT_GT(compared, 0);
}

TEST(ScheduleSeries, KeepsATrillionCallsAsOneRun)
{
    EXPECT_EQ(wholeSeries(parsed(jobText(7, readText(1'000'000'000'000, 4e12))), "kb_read", "call"),
              (Runs{{4, 1'000'000'000'000}}));
}

TEST(ScheduleSeries, NeitherInventsNorLosesReads)
{
    EXPECT_TRUE(rc::check([] {
        const int ranks = *rc::gen::inRange(1, 50);
        const int reads = *rc::gen::inRange(1, 200);
        const Schedule schedule = parsed(jobText(ranks, readText(reads, 777.5)));
        const Statistics calls = statisticsOf(wholeSeries(schedule, "n_read", "process"), 3);
        RC_ASSERT(calls.count == ranks && calls.sum == reads && calls.maximum - calls.minimum <= 1);
        for (const auto& level : levelNames)
            RC_ASSERT(std::abs(statisticsOf(wholeSeries(schedule, "kb_read", level), 3).sum - 777.5) < 1e-9);
    }));
}

TEST(ScheduleSeries, HasTheTextbookStatistics)
{
    const Statistics statistics = statisticsOf(Runs{{2, 1}, {4, 3}, {5, 2}, {7, 1}, {9, 1}}, 7);
    EXPECT_EQ(statisticsTable(statistics, Metric::Flops, Audience::Programs).back(),
              (std::vector<std::string>{"8", "40", "2", "9", "5", "2"}));
    std::vector<double> counts;
    std::ranges::transform(statistics.bins, std::back_inserter(counts), &Bin::count);
    EXPECT_THAT(counts, ElementsAre(1, 0, 3, 2, 0, 1, 1));
    EXPECT_EQ(statisticsOf(Runs{{3, 5}}, 10).bins.size(), 1);
}

TEST(ScheduleTree, SumsSortsAndFilters)
{
    const TimedSchedule timed{std::make_shared<const Schedule>(openSchedule(twoJobsPath()))};
    const Tree tree(timed, selectJobs(*timed.schedule), {Metric::Flops, Column::Value, true});
    EXPECT_EQ(tree[0].value, 1333);
    const int first = tree.childAt(0, 0);
    EXPECT_EQ(tree.nameOf(first), "wide");
    EXPECT_DOUBLE_EQ(tree.shareAt(first, Column::Value), 1000.0 / 1333);
    EXPECT_EQ(tree.nameOf(tree.childAt(tree.childAt(first, 0), 0)), "frame 1");
    EXPECT_EQ(selectJobs(*timed.schedule, "SECO").at(0).job, 1);
    EXPECT_EQ(byType(timed, tree.selectionOf(first), Weight::Data), (ByType{0, 1976 * 1024, 500 * 1024, 2500 * 1024}));
}

TEST(ScheduleTree, PutsTrafficInThePieceThatHoldsItsSize)
{
    Profile profile;
    for (Bytes bytes = 1; bytes <= mebibyte; bytes *= 2)
        profile.message.points.emplace_back(bytes, (bytes < 4096 ? 1e-6 : 9e-6) + static_cast<double>(bytes) / 1e9);
    const Schedule schedule = parsed(jobText(2, mpiText(10, 10, 3, 3 * 64)));
    const MessageSizes sizes = messageSizesOf(schedule, selectJobs(schedule), &profile);
    EXPECT_EQ(csvOf(trafficTable(sizes, Audience::Programs)),
              "from_bytes,to_bytes,messages,message_bytes,broadcasts,broadcast_bytes\n1,2048,0,0,10,10240\n4096,"
              "1048576,3,196608,0,0\n");
}

TEST(ScheduleTree, ExportsNamesAsText)
{
    EXPECT_EQ(csvOf({{"=1+1", "a,\"b\"", "-0.5"}}), "'=1+1,\"a,\"\"b\"\"\",-0.5\n");
}

} // namespace
} // namespace mpilens::schedule
