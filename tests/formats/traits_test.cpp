// What the readers say that a series measures, and the comparisons that depend on it.
#include "core/analysis/compare.h"
#include "core/analysis/diagnose.h"
#include "core/analysis/ranking.h"
#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/formats/export.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/formats/reading.h"

namespace mpilens::test
{
namespace
{

Series onlySeriesOf(const std::string& text)
{
    return readRun(text, "text").series.at(0);
}

Comparison comparisonOf(const std::string& base, const std::string& changed)
{
    return compareRuns(std::array{readRun(base, "base")}, std::array{readRun(changed, "new")});
}

std::string whyNotCompared(const std::string& base, const std::string& changed)
{
    try {
        comparisonOf(base, changed);
    } catch (const InputError& error) {
        return error.what();
    }
    return "they were compared";
}

void expectRatios(const Comparison& comparison, double ratio)
{
    for (const SizeComparison& size : comparison.series.at(0).sizes)
        EXPECT_NEAR(size.ratio, ratio, 1e-9) << size.bytes;
}

std::string imbCollective(const std::string& version, const std::string& name, int ranks)
{
    return fmt::format("# Intel(R) MPI Benchmarks {}, MPI-1 part\n# Benchmarking {}\n# #processes = {}\n"
                       "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n64 1000 1.0 1.2 1.1\n"
                       "1024 1000 2.0 2.2 2.1\n# All processes entering MPI_Finalize\n",
                       version, name, ranks);
}

std::string osuLatencies(const std::string& title, const std::string& settings = "")
{
    return fmt::format("# OSU {} Test v7.4\n{}# Size Avg Latency(us)\n64 20.00\n1024 25.00\n", title, settings);
}

const std::string oneWayTable = "size,one way (us)\n8,1\n1024,2\n65536,10\n";
const std::string roundTripTable = "size,RTT (us)\n8,2\n1024,4\n65536,20\n";

} // namespace

TEST(Traits, AreDescribedInPlainWords)
{
    EXPECT_EQ(describe(onlySeriesOf(imbCollective("2021.3", "Allreduce", 4)).traits),
              "mean time per call, averaged over ranks");
    EXPECT_EQ(describe(onlySeriesOf("size,RTT (us)\n8,2\n64,4\n").traits), "round-trip time");
    EXPECT_EQ(describe(onlySeriesOf("size,time (us)\n8,2\n64,4\n").traits), "time with no stated definition");
}

TEST(Traits, ARoundTripCountsAsTwoOneWayTimes)
{
    expectRatios(comparisonOf(oneWayTable, roundTripTable), 1);
    expectRatios(comparisonOf(roundTripTable, oneWayTable), 1);
    expectRatios(comparisonOf(oneWayTable, "size,RTT (us)\n8,1\n1024,2\n65536,10\n"), 0.5);
    EXPECT_THAT(comparisonOf(oneWayTable, roundTripTable).warnings, testing::Contains(HasSubstr("were halved")));
    // Two round trips keep their times.
    EXPECT_DOUBLE_EQ(comparisonOf(roundTripTable, roundTripTable).series[0].sizes[0].baseSeconds, 2e-6);
    EXPECT_THAT(whyNotCompared("size,latency (us)\n8,1\n1024,2\n65536,10\n", roundTripTable),
                HasSubstr("Add 'one way' or 'round trip'"));
}

TEST(Traits, AHeadingThatHalvesARoundTripIsOneWay)
{
    const auto spanOf = [](const std::string& heading) {
        return onlySeriesOf("size;" + heading + " (us)\n8;1\n1024;2\n65536;10\n").traits.span;
    };
    for (const char* heading :
         {"RTT/2", "RTT / 2", "1/2 RTT", "½ RTT", "0.5*RTT", "0.5 RTT", "RTT x 0.5", "RTT*0.5", "half round trip"})
        EXPECT_EQ(spanOf(heading), Span::OneWay) << heading;
    for (const char* heading : {"RTT", "RTT with 4.0.5 release", "RTT 10/25GbE", "RTT 2 nodes"})
        EXPECT_EQ(spanOf(heading), Span::RoundTrip) << heading;
}

TEST(Traits, TablesThatDoNotSayWhatTheyTimedAreNotComparedAcrossRankCounts)
{
    const auto table = [](const char* heading, int ranks) {
        return fmt::format("ranks,bytes,{0} (us)\n{1},8,1\n{1},1024,2\n{1},65536,10\n", heading, ranks);
    };
    EXPECT_THAT(whyNotCompared(table("time", 2), table("time", 64)), HasSubstr("on 2 ranks and on 64 ranks"));
    expectRatios(comparisonOf(table("time", 2), table("time", 2)), 1);
    expectRatios(comparisonOf(table("one-way time", 2), table("one-way time", 64)), 1);
}

TEST(Traits, AReportGivesTheCautionsAndRefusalsOfCompare)
{
    const Sandbox sandbox;
    const auto reported = [&](const std::string& base) {
        sandbox.mpilens(
            {"report", sandbox.write("new", roundTripTable), "--base", sandbox.write("base", base), "-o", "r.html"});
        return readFile(sandbox.path("r.html"));
    };
    EXPECT_THAT(reported(oneWayTable), HasSubstr("were halved"));
    EXPECT_THAT(reported("size,time (us)\n8,1\n1024,2\n65536,10\n"),
                testing::AllOf(HasSubstr("not comparable"), HasSubstr("wrong by a factor of 2")));
}

TEST(Traits, CurvesThatHoldOnlyBandwidthsAreRanked)
{
    std::vector<Curve> curves;
    for (const int megabytes : {1000, 500, 1000})
        curves.push_back(
            curvesOf(
                fmt::format("# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n1024 {0}\n2048 {0}\n", megabytes))
                .at(0));
    const auto ranked = rankCurves(transformed(curves, [](const Curve& curve) { return &curve; }), Statistic::Median);
    ASSERT_EQ(ranked.size(), 3U);
    EXPECT_EQ(ranked.front().curve, 1U);
    EXPECT_NEAR(ranked.front().ratio, 2, 1e-9);
    EXPECT_TRUE(ranked.front().standsOut);
}

TEST(Traits, AShortNameKeepsWhatTellsSeriesApart)
{
    const auto shortened = [](const char* name) { return shortName({.name = name, .benchmark = "redistribute"}); };
    EXPECT_EQ(shortened("redistribute naive"), "naive");
    EXPECT_EQ(shortened("a b.mpilens: redistribute naive"), "a b.mpilens: naive");
    EXPECT_EQ(shortened("CTF NAIVE, 4 ranks"), "CTF NAIVE, 4 ranks");
}

TEST(Traits, RepeatsOnOneSideMayMixRoundTripsAndOneWayTimes)
{
    const std::array base = {readRun(oneWayTable, "a"), readRun(roundTripTable, "b")};
    expectRatios(compareRuns(base, std::array{readRun(oneWayTable, "c")}), 1);
    const std::array unstatedFirst = {readRun("size,time (us)\n8,1\n1024,2\n65536,10\n", "d"),
                                      readRun(oneWayTable, "e")};
    expectRatios(compareRuns(std::array{readRun(roundTripTable, "f")}, unstatedFirst), 1);
}

TEST(Traits, UnibandAndBibandAddUpTheirPairsAndDirections)
{
    // Each pair sends 1000 B in 1 µs, in each direction that is used.
    for (const auto& [name, ranks, megabytes] : {std::tuple{"Uniband", 2, 1000},
                                                 {"Uniband", 16, 8000},
                                                 {"Uniband", 5, 2000},
                                                 {"Biband", 2, 2000},
                                                 {"Biband", 16, 16000}}) {
        const auto curves =
            curvesOf(fmt::format("# Intel(R) MPI Benchmarks 2021.7, MPI-1 part\n# Benchmarking {}\n# #processes = {}\n"
                                 "#bytes #repetitions Mbytes/sec Msg/sec\n1000 20 {}.00 {}000\n",
                                 name, ranks, megabytes, megabytes));
        EXPECT_DOUBLE_EQ(timingsOf(curves.at(0)).at(0).seconds, 1e-6) << name << ' ' << ranks;
        EXPECT_DOUBLE_EQ(*curves[0].points[0].bandwidth, megabytes * 1e6);
    }
}

TEST(Traits, ACallThatInvolvesAllRanksIsNotComparedAcrossRankCounts)
{
    for (const char* name :
         {"Allgatherv", "Alltoallv", "Gatherv", "Iallreduce", "Reduce_scatter_block", "Accumulate"}) {
        EXPECT_THAT(whyNotCompared(imbCollective("2021.7", name, 2), imbCollective("2021.7", name, 64)),
                    HasSubstr("on 2 ranks and on 64 ranks"))
            << name;
        expectRatios(comparisonOf(imbCollective("2021.7", name, 64), imbCollective("2021.7", name, 64)), 1);
    }
}

TEST(Traits, ReduceScatterSizesOfOneBlockAreNotComparedWithTotals)
{
    const std::string blocks = imbCollective("2019", "Reduce_scatter", 4);
    for (const std::string& totals :
         {osuLatencies("MPI Reduce_scatter Latency"), imbCollective("2018", "Reduce_scatter", 4),
          imbCollective("4.1", "Reduce_scatter", 4)}) {
        EXPECT_THAT(whyNotCompared(imbCollective("2019", "Bcast", 4) + blocks, totals),
                    HasSubstr("all ranks' blocks together"));
        const mpilens::Run run = readRun(totals, "totals");
        for (const std::string& format : exportFormatNames)
            EXPECT_EQ(
                onlySeriesOf(exportText({&run, 1}, enumNamed<ExportFormat>(exportFormatNames, format))).traits.size,
                SizeKind::AllBlocks)
                << format;
    }
    EXPECT_EQ(onlySeriesOf(osuLatencies("MPI Non-blocking Reduce_scatter_block Latency")).traits.size,
              SizeKind::AllBlocks);
    EXPECT_EQ(onlySeriesOf("file,series,benchmark,ranks,bytes,time_s,bandwidth_Bps\nf,OSU Reduce_scatter "
                           "Latency,reduce-scatter,,64,1e-6,\n")
                  .traits.size,
              SizeKind::AllBlocks);
    EXPECT_EQ(onlySeriesOf(osuLatencies("MPI Allgather Latency")).traits.size, SizeKind::Block);
    EXPECT_THAT(warningsOf(blocks.substr(blocks.find("# Benchmarking"))), HasSubstr("no version shows"));
}

TEST(Traits, TextbookCostsOfATotalAreThoseOfItsBlocks)
{
    const Fit pingpong = fitCurve(curvesOf("size,one way (us)\n0,1\n1000,2\n2000,3\n4000,5\n").at(0));
    // On a ring of 4 ranks, 3 messages of 1000 B take 2 µs each.
    const auto ringCost = [&](const std::string& version, double bytes) {
        return textbookAlgorithms(onlySeriesOf(imbCollective(version, "Reduce_scatter", 4)).traits)
            .at(0)
            .timeAt(pingpong, bytes, 4);
    };
    EXPECT_NEAR(ringCost("2019", 1000), 6e-6, 1e-12);
    EXPECT_NEAR(ringCost("2018", 4000), 6e-6, 1e-12);
}

TEST(Traits, OsuTestsOfNcclAreWhatTheirTitlesSay)
{
    const Curve latency = curvesOf(osuLatencies("NCCL-CUDA Latency")).at(0);
    EXPECT_EQ(latency.series.benchmark, "pingpong");
    EXPECT_DOUBLE_EQ(*latency.points[0].bandwidth, 64 / 20e-6);
    EXPECT_EQ(onlySeriesOf(osuLatencies("RCCL-ROCM Allreduce Latency")).traits.operation, Operation::Allreduce);
}

TEST(Traits, OnlyHostMemoryIsExpectedToHaveALowLatency)
{
    const auto looksLikeTcp = [](const std::string& text) {
        return std::ranges::count(diagnose(readRun(text, "text")), "tcp-like", &Finding::id) > 0;
    };
    EXPECT_TRUE(looksLikeTcp(osuLatencies("MPI Latency")));
    EXPECT_TRUE(
        looksLikeTcp(osuLatencies("MPI-CUDA Latency", "# Send Buffer on HOST (H) and Receive Buffer on HOST (H)\n")));
    EXPECT_FALSE(looksLikeTcp(
        osuLatencies("MPI-CUDA Latency", "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n")));
    EXPECT_FALSE(looksLikeTcp(osuLatencies("NCCL-CUDA Latency")));
}

TEST(Traits, AFigureSaysWhereItsCurvesMeanDifferentThings)
{
    const Sandbox sandbox;
    const auto drawn = [&](const std::string& one, const std::string& other, const char* flag = "--title=T") {
        sandbox.mpilens({"plot", sandbox.write("one", one), sandbox.write("other", other), "-o", "figure.svg", flag});
        return readFile(sandbox.path("figure.svg"));
    };
    EXPECT_THAT(drawn(oneWayTable, roundTripTable), HasSubstr("a whole round trip"));
    EXPECT_THAT(drawn(imbCollective("2019", "Reduce_scatter", 4), osuLatencies("MPI Reduce_scatter Latency")),
                HasSubstr("blocks together"));
    EXPECT_THAT(drawn(imbCollective("2019", "Reduce_scatter", 4), imbCollective("2018", "Reduce_scatter", 8),
                      "--ranks-at=1KiB"),
                HasSubstr("blocks together"));
    const auto uniband = [](int ranks) {
        return fmt::format("# Intel(R) MPI Benchmarks 2021.7, MPI-1 part\n# Benchmarking Uniband\n# #processes = {}\n"
                           "#bytes #repetitions Mbytes/sec Msg/sec\n1000 20 1000.00 1000000\n2000 20 2000.00 1000000\n",
                           ranks);
    };
    EXPECT_THAT(drawn(uniband(2), uniband(8), "--ratio"), HasSubstr("The ratio is of times"));
    const SampleRecord exchange{64, 1, 1e-6};
    EXPECT_THAT(drawn(imbCollective("2019", "PingPing", 2), record::start({}) +
                                                                record::series(0, seriesOf(benchmarkNamed("head"), 2)) +
                                                                record::samples(0, 0, {&exchange, 1})),
                HasSubstr("2 × size / time"));
}

TEST(Traits, AReportsSummaryMarksTheLatencyOfARoundTrip)
{
    const Sandbox sandbox;
    sandbox.mpilens(
        {"report", sandbox.write("one", oneWayTable), sandbox.write("other", roundTripTable), "-o", "r.html"});
    const std::string report = readFile(sandbox.path("r.html"));
    EXPECT_THAT(report, HasSubstr(">1.00 µs at 8 B<"));
    EXPECT_THAT(report,
                testing::ContainsRegex(">2.00 µs at 8 B \\(round trip\\)</td><td[^>]*>[0-9.]+ µs \\(round trip\\)<"));
}

TEST(Traits, ARoundTripOfTwiceTheTimeIsSaidToTakeAsLong)
{
    const Sandbox sandbox;
    const Words compare = {"compare", "--base", sandbox.write("one", oneWayTable), "--new",
                           sandbox.write("other", roundTripTable)};
    EXPECT_THAT(sandbox.mpilens(compare).out, HasSubstr("took as long as the base"));
}

TEST(Traits, ASplitNcclRunHasTheRanksOfOneGroup)
{
    std::string text = "# nThread 1 nGpus 1\n";
    for (int rank = 0; rank < 4; ++rank)
        text += fmt::format("#  Rank  {} Group  {} Pid 41 on gpu01 device 0\n", rank, rank % 2);
    const Series series = onlySeriesOf(
        text + "# size count type redop root time algbw busbw #wrong\n1024 256 float sum -1 10.24 0.10 0.10 0\n");
    EXPECT_EQ(series.ranks, 2);
    EXPECT_EQ(series.setting("groups"), "2");
}

TEST(Traits, EveryBenchmarkIsReadBackWithTheTraitsAndUnitsThatItDeclared)
{
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.mapsPairs)
            continue;
        const Series declared = seriesOf(benchmark, 2);
        SampleRecord measured{8, 1, 1e-6};
        for (const SeriesColumn& column : declared.columns)
            measured.columns[column.name] = 1;
        const mpilens::Run run =
            readRun(record::start({}) + record::series(0, declared) + record::samples(0, 0, {&measured, 1}), "run");
        for (const Series& series : {run.series.at(0), onlySeriesOf(exportText({&run, 1}, ExportFormat::Json))}) {
            EXPECT_EQ(series.traits, declared.traits) << benchmark.name;
            for (const SeriesColumn& column : declared.columns)
                EXPECT_THAT(series.columns,
                            testing::Contains(testing::FieldsAre(column.name, column.unit, testing::_)));
        }
    }
}

} // namespace mpilens::test
