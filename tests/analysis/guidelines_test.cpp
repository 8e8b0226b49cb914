// The finding that a collective is slower than others that do at least as much.
#include "core/analysis/guidelines.h"
#include "core/plan/catalogue.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// From 1 KiB to 8 KiB, with these microseconds.
Series timedCall(const std::string& benchmark, const std::vector<double>& microseconds, int ranks = 8,
                 const std::string& algorithm = "library")
{
    Series series = seriesOf(benchmarkNamed(benchmark), ranks, {{"timing", "isolated"}, {"algorithm", algorithm}});
    Bytes bytes = 512;
    for (const double time : microseconds) {
        Point& point = series.at(bytes *= 2);
        for (int round = 0; round < 10; ++round)
            point.samples.push_back({1e-6 * time * (1 + 0.001 * round), 0, round});
    }
    return series;
}

Run runOfCalls(std::vector<Series> series, const std::string& library = "Open MPI v4.1.4")
{
    return {.tool = "mpilens", .series = std::move(series), .launches = {{.environment = {.mpi = library}}}};
}

std::vector<Finding> brokenIn(const Run& run)
{
    auto findings = diagnose(run);
    std::erase_if(findings, [](const Finding& finding) { return finding.id != "guideline-broken"; });
    return findings;
}

std::vector<Finding> brokenBeside(const Run& run, const Run& other)
{
    const auto own = summarise(run);
    const auto others = summarise(other);
    auto all = transformed(own, [&](const Curve& curve) { return CurveOfRun{&run, &curve}; });
    for (const Curve& curve : others)
        all.push_back({&other, &curve});
    return brokenGuidelinesAcrossRuns(run, all);
}

} // namespace

TEST(Guidelines, AnAllreduceSlowerThanReducePlusBroadcastPointsToTune)
{
    const Series reduce = timedCall("reduce", {10, 20, 40, 80});
    const Series bcast = timedCall("bcast", {10, 20, 40, 80});
    EXPECT_THAT(brokenIn(runOfCalls({timedCall("allreduce", {25, 50, 100, 200}), reduce, bcast})), IsEmpty());
    const auto findings = brokenIn(runOfCalls({timedCall("allreduce", {20, 40, 160, 480}), reduce, bcast}));
    ASSERT_EQ(findings.size(), 1);
    EXPECT_THAT(findings[0].sizes, ElementsAre(4096, 8192));
    EXPECT_THAT(findings[0].evidence, HasSubstr("3.00 times as long. They were measured separately"));
    EXPECT_THAT(findings[0].advice, HasSubstr("mpilens tune allreduce"));
}

TEST(Guidelines, BothCallsInTheSameRoundsShowASmallerLoss)
{
    const mpilens::Run run = runOfCalls(
        {timedCall("allreduce", {25, 50, 100, 200}), timedCall("allreduce", {20, 40, 80, 160}, 8, "reduce-bcast")});
    ASSERT_EQ(brokenIn(run).size(), 1);
    EXPECT_EQ(std::ranges::count(diagnose(run), "textbook-beats-library", &Finding::id), 0);
}

TEST(Guidelines, OtherRunsCountOnlyWithTheSameLibraryAndRanks)
{
    const mpilens::Run slow = runOfCalls({timedCall("gather", {50, 100, 200, 400})});
    const std::vector<double> quick = {10, 20, 40, 80};
    EXPECT_EQ(brokenBeside(slow, runOfCalls({timedCall("allgather", quick)})).size(), 1);
    EXPECT_THAT(brokenBeside(slow, runOfCalls({timedCall("allgather", quick, 4)})), IsEmpty());
    EXPECT_THAT(brokenBeside(slow, runOfCalls({timedCall("allgather", quick)}, "MPICH 4.0.2")), IsEmpty());
}

} // namespace mpilens
