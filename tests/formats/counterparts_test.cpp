// OSU's and IMB's tables find the curve of the engine that measures the same.
#include "core/analysis/compare.h"
#include "core/analysis/diagnose.h"
#include "core/formats/export.h"
#include "core/plan/arguments.h"
#include "core/plan/variants.h"
#include "core/result/records.h"
#include "tests/formats/reading.h"

namespace mpilens::test
{
namespace
{

/// A run of the engine on four ranks, in which every curve takes 2 µs at 4 B and at 8 B.
Run engineRunOf(const std::string& line)
{
    const auto words = split(line, ' ');
    const Benchmark& benchmark = benchmarkNamed(words.front());
    const Settings options =
        parseArguments({"", "", engineOptions(benchmark)}, std::span(words).subspan(1)).userOptions;
    std::string records = record::start({});
    int id = 0;
    for (const Variant& variant : workloadOf(benchmark, options, 4).variants) {
        records += record::series(id, variant.series);
        records += record::samples(id++, 0, std::vector<SampleRecord>{{4, 1, 2e-6}, {8, 1, 2e-6}});
    }
    return readRun(records + record::end(Ending::Complete), "ours");
}

std::string osuTableOf(const std::string& title, const std::string& settings = "")
{
    return fmt::format("# OSU {} Test v7.4\n{}# Size Avg Latency(us)\n4 1.00\n8 1.00\n", title, settings);
}

std::string imbTableOf(const std::string& name, const std::string& mode, const std::string& columns, int ranks)
{
    const std::string values = columns.find(' ') == std::string::npos ? "1.00" : "1.70 1.00 1.10";
    return fmt::format("# Benchmarking {}\n# #processes = {}\n{}#bytes #repetitions {}\n4 100 {}\n8 100 {}\n", name,
                       ranks, mode.empty() ? "" : "#    MODE: " + mode + "\n", columns, values, values);
}

std::string reasonsOf(const Run& base, const Run& changed)
{
    return joined(compareRuns(std::array{base}, std::array{changed}).series.at(0).unjudged, " ");
}

} // namespace

TEST(Counterparts, AnotherToolsTableIsComparedWithTheOneCurveThatMeasuresTheSame)
{
    const std::string allocated = "# Window creation: MPI_Win_allocate\n# Datatype: MPI_CHAR.\n";
    const std::string overlapped = "t_ovrl[usec] t_pure[usec] t_CPU[usec]";
    for (const auto& [text, line, name] : std::vector<std::array<std::string, 3>>{
             {osuTableOf("MPI All-to-Allv Personalized Exchange Latency"), "alltoallv --counts skewed,even",
              "alltoallv even"},
             {osuTableOf("MPI Gatherv Latency"), "gatherv --counts even,skewed", "gatherv even"},
             {osuTableOf("MPI Non-blocking All-to-Allv Personalized Exchange Latency"), "ialltoallv", "ialltoallv"},
             {osuTableOf("MPI Non-Blocking Broadcast Latency"), "ibcast", "ibcast"},
             {osuTableOf("MPI Non-blocking Neighborhood Alltoall Latency"), "ineighbor-alltoall", "ineighbor-alltoall"},
             {"Dimensions size = 4 \nTime took to create topology graph:184.61 us.\n" +
                  osuTableOf("MPI Neighborhood Alltoall Latency"),
              "neighbor-alltoall --dimensions 1,2", "neighbor-alltoall dimensions=1"},
             {osuTableOf("MPI Broadcast Persistent Latency"), "bcast --mode blocking,persistent", "bcast persistent"},
             {osuTableOf("MPI Broadcast Latency"), "bcast --mode blocking,persistent", "bcast blocking"},
             {osuTableOf("MPI Allreduce Latency"), "allreduce --start clock,barrier", "allreduce start=barrier"},
             {"# Number of Sender threads: 2 \n# Number of Receiver threads: 2\n" +
                  osuTableOf("MPI Multi-threaded Latency"),
              "pingpong --threads 1,2,4", "pingpong threads=2"},
             {osuTableOf("MPI_Accumulate latency", allocated), "atomic", "atomic accumulate"},
             {osuTableOf("MPI_Fetch_and_op latency", allocated), "atomic --creation create,allocate",
              "atomic fetch-and-op creation=allocate"},
             {osuTableOf("MPI_Compare_and_swap latency", allocated), "atomic", "atomic compare-and-swap"},
             {imbTableOf("Ibcast", "", overlapped, 4), "ibcast", "ibcast"},
             {imbTableOf("Ireduce_scatter", "", overlapped, 4), "ireduce-scatter", "ireduce-scatter"},
             {imbTableOf("Allgatherv", "", "t[usec]", 4), "allgatherv --counts even,skewed", "allgatherv even"},
             {imbTableOf("Fetch_and_op", "NON-AGGREGATE", "t[usec]", 2) +
                  imbTableOf("Fetch_and_op", "AGGREGATE", "t[usec]", 2),
              "atomic --creation create", "atomic fetch-and-op creation=create"}}) {
        const mpilens::Run theirs = readRun(text, "theirs");
        EXPECT_THAT(theirs.warnings, testing::Not(testing::Contains(testing::HasSubstr("not understood")))) << text;
        for (const mpilens::Run& base : {theirs, readRun(exportText({&theirs, 1}, ExportFormat::Json), "export")}) {
            const Comparison comparison = compareRuns(std::array{base}, std::array{engineRunOf(line)});
            ASSERT_EQ(comparison.series.size(), 1U) << text;
            EXPECT_EQ(comparison.series[0].newName, name);
            EXPECT_NEAR(comparison.series[0].sizes.at(1).ratio, 2, 1e-9) << text;
        }
    }
}

TEST(Counterparts, AnotherAtomicOperationIsRefusedAndAnotherMethodGetsNoVerdict)
{
    EXPECT_THROW(compareRuns(std::array{readRun(osuTableOf("MPI_Fetch_and_op latency"), "osu")},
                             std::array{engineRunOf("atomic --operation accumulate")}),
                 InputError);
    const std::string putRates =
        "# OSU MPI_Put Bandwidth Test v7.4\n# Window creation: MPI_Win_allocate\n# Synchronization: "
        "MPI_Win_fence\n# Size Bandwidth (MB/s)\n4 4.00\n8 8.00\n";
    for (const auto& [text, line, difference] : std::vector<std::array<std::string, 3>>{
             {"Dimensions size = 4\n" + osuTableOf("MPI Neighborhood Alltoall Latency"), "neighbor-alltoall",
              "dimensions 2, and its base has 1"},
             {osuTableOf("MPI Latency"), "pingpong --threads 2", "threads 2, and its base has 1"},
             {osuTableOf("MPI Broadcast Persistent Latency"), "bcast", "its base has persistent"},
             {osuTableOf("MPI_Accumulate latency", "# Synchronization: MPI_Win_fence\n"), "atomic",
              "sync flush, and its base has fence"},
             {putRates, "stream --mode put", "creation create, and its base has allocate"}})
        EXPECT_THAT(reasonsOf(readRun(text, "osu"), engineRunOf(line)), testing::HasSubstr(difference));
    EXPECT_THAT(reasonsOf(readRun(putRates, "osu"), engineRunOf("stream --mode put --creation allocate")),
                testing::Not(testing::HasSubstr("different things")));
}

TEST(Counterparts, AStoredStreamOfPutsToOnePlaceGetsNoVerdictAgainstANewOne)
{
    const mpilens::Run now = engineRunOf("stream --mode put");
    const std::string exported = exportText({&now, 1}, ExportFormat::Json);
    ASSERT_THAT(exported, testing::HasSubstr(R"("places": "own",)"));
    EXPECT_THAT(reasonsOf(readRun(replaced(exported, R"("places": "own",)", ""), "stored"), now),
                testing::HasSubstr("Measure those runs again"));
}

TEST(Counterparts, OsusStartUpTimeIsThatOfItsSlowestRank)
{
    const mpilens::Run run = readRun("# OSU MPI Init Test v7.4\nnprocs: 2, min: 200 ms, max: 220 ms, avg: 210 ms\n"
                                     "# OSU MPI Init Test v7.4\nNPROCS: 64; MIN: 900 MS; MAX: 1500 MS; AVG: 1000 MS\n",
                                     "init");
    ASSERT_EQ(run.series.size(), 2U);
    const Series& series = run.series[1];
    EXPECT_EQ(std::tuple(series.benchmark, series.ranks, series.traits.pattern),
              std::tuple("init", 64, Pattern::StartUp));
    EXPECT_DOUBLE_EQ(*series.points.at(0).reported.time, 1.5);
    EXPECT_DOUBLE_EQ(series.points.at(0).columns.at("rank_mean_s").at(0), 1);
}

TEST(ArrivalRecords, MostlyLateCallsAreAFinding)
{
    const auto findingsWith = [](long lateCalls) {
        const mpilens::Run run = readRun(record::start({}) + record::series(0, seriesOf(benchmarkNamed("bcast"), 2)) +
                                             record::samples(0, 0, std::vector<SampleRecord>{{8, 1, 2e-6}}) +
                                             record::arrivals(0, 8, {{0, 0}, {1e-6, 1e-6}, 0, 100, lateCalls}),
                                         "run");
        return std::ranges::count(diagnose(run, summarise(run)), "late-starts", &Finding::id);
    };
    EXPECT_EQ(findingsWith(50), 0);
    EXPECT_EQ(findingsWith(51), 1);
}

TEST(ArrivalRecords, OfSeveralLaunchesAddUpAndAnImpossibleOneIsSkipped)
{
    const auto launchWith = [](const Arrivals& arrivals) {
        return record::start({}) + record::series(0, seriesOf(benchmarkNamed("bcast"), 2)) +
               record::samples(0, 0, std::vector<SampleRecord>{{8, 1, 2e-6}}) + record::arrivals(0, 8, arrivals) +
               record::arrivals(0, 64, {{0, 0}, {1, 1}}) + record::end(Ending::Complete);
    };
    const std::string sound =
        launchWith({{0, 1e-6}, {2e-6, 3e-6}, 0, 10, 1}) + launchWith({{1e-6, 0}, {4e-6, 5e-6}, 1, 20, 2});
    for (const Arrivals& impossible :
         {Arrivals{{0}, {1}}, {{0, 2}, {1, 1}}, {{0, 0}, {1, 1}, 2}, {{0, 0}, {1, 1}, 0, 1, 2}}) {
        const mpilens::Run run = readRun(sound + launchWith(impossible), "run");
        ASSERT_EQ(run.series.at(0).points.size(), 1U);
        EXPECT_EQ(run.series[0].points[0].notes.at("late"), "3 of 30");
        EXPECT_THAT(run.series[0].points[0].arrivals->exitSeconds, testing::ElementsAre(4e-6, 5e-6));
        EXPECT_THAT(run.warnings, testing::ElementsAre(testing::HasSubstr("damaged")));
    }
}

} // namespace mpilens::test
