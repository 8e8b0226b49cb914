// The readers of perftest, fabtests, ucx_perftest, ucc_perftest, mpi4py.bench, HPCC, and IOR's CSV and data check.
#include "core/formats/export.h"
#include "tests/formats/reading.h"

namespace mpilens::test
{
namespace
{

const std::string perftestBandwidthHeader = " #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n";
const std::string perftestLatencyHeader = " #bytes #iterations t_min[usec] t_max[usec] t_typical[usec]\n";
const std::string fabtestsHeader = "bytes iters total time MB/sec usec/xfer Mxfers/sec\n";
const std::string ucxHeader =
    "| | | latency (usec) | bandwidth (MB/s) | message rate (msg/s) |\n"
    "| Stage | # iterations | 50.0%ile | average | overall | average | overall | average | overall |\n";
const std::string ucxKibibyteRow = "Final: 1000 1.900 2.000 2.000 488.28 488.28 500000 500000\n";

Series singleSeriesIn(const std::string& text)
{
    const auto all = readRun(text, "text").series;
    EXPECT_EQ(all.size(), 1U) << text;
    return all.at(0);
}

/// "name at size" for each point that failed its tool's check.
std::string invalidPointsOf(const std::string& text)
{
    std::string found;
    for (const Series& series : readRun(text, "text").series)
        for (const Point& point : series.points)
            if (failsValidation(point.notes))
                found += fmt::format("{} at {}; ", series.name, point.bytes);
    return found;
}

TEST(Perftest, CountsMegabytesInPowersOfTwoAndTakesTheMedianTime)
{
    const auto curves = curvesOf(fixtureText("perftest.txt"));
    EXPECT_EQ(valuesOf({curves.at(0)}), "1024 -1 1048576000; 65536 -1 8388608000; \n");
    EXPECT_EQ(curves.at(1).points.at(0).time, 1.25e-6);
    EXPECT_EQ(curves.at(1).points.at(1).time, 2.5e-6);
    EXPECT_EQ(warningsOf(fixtureText("perftest.txt")), "");
    const Series& both = curves.at(0).series;
    EXPECT_EQ(both.traits.pattern, Pattern::BidirectionalStream);
    EXPECT_EQ(both.transfers, 2);
    EXPECT_TRUE(both.traits.oneSided && both.traits.deviceMemory);
    EXPECT_EQ(both.setting("library") + both.setting("queue pairs"), "verbs2");
    EXPECT_EQ(curves.at(1).series.traits, (SeriesTraits{Span::OneWay, TimeStatistic::Median, RankClock::FirstRank,
                                                        SizeKind::Message, Pattern::PingPong}));
    EXPECT_EQ(curves.at(1).points.at(0).mean, 1.5e-6);
    EXPECT_EQ(curves.at(1).points.at(0).columns.at("p99_9_s"), 8e-6);
}

TEST(Perftest, JoinsRunsOfOneSizeAndKeepsServerAndClientApart)
{
    std::string log;
    for (const char* row :
         {"8 5000 0.00 8.00 125.0", "8 5000 0.00 16.00 250.0", "16 5000 0.00 24.00 187.5", "16 5000 0.00 32.00 250.0"})
        log += "Send BW Test\n" + perftestBandwidthHeader + row + "\n-----\n";
    EXPECT_EQ(valuesOf(curvesOf(log)), "8 -1 1000000000; 16 -1 3000000000; \n8 -1 2000000000; 16 -1 4000000000; \n");
    EXPECT_FALSE(curvesOf(log).at(0).points.at(0).columns.contains("bw_peak_Bps"));
}

TEST(Perftest, KnowsWhichTimesAreHalvedOnlyFromATitleOrACommand)
{
    const std::string table = perftestLatencyHeader + "2 1000 1.00 3.00 2.00\n";
    EXPECT_EQ(singleSeriesIn("RDMA_Write Latency Test\n" + table).traits.span, Span::OneWay);
    EXPECT_EQ(singleSeriesIn("RDMA_Read Latency Test\n" + table).traits.span, Span::PerCall);
    EXPECT_EQ(singleSeriesIn("Atomic FETCH_AND_ADD Latency Test\n" + table).traits.span, Span::PerCall);
    EXPECT_EQ(singleSeriesIn("$ ./ib_read_lat -F node2\n" + table).traits.span, Span::PerCall);
    EXPECT_EQ(singleSeriesIn("$ ib_read_lat node2\n$ ib_send_lat node2\n" + table).traits.span, Span::Unknown);
    EXPECT_EQ(singleSeriesIn(table).traits.span, Span::Unknown);
    EXPECT_THAT(warningsOf(table), HasSubstr("title is missing"));
    EXPECT_EQ(curvesOf("Send Latency Test\n" + table + "-----\n" + table).at(1).series.traits.span, Span::Unknown);
}

TEST(Perftest, ReadsTimedRunsHistogramsAndHeadersWithoutHashes)
{
    EXPECT_EQ(valuesOf(curvesOf("bytes iterations t_avg[usec] tps average\n8 250000 2.00 250000.00\n")),
              "8 2e-06 4000000; \n");
    const std::string listed = "#, usec\n1, 1.9\n2, 2.1\n-----\n" + perftestLatencyHeader;
    const std::string log = "Send Latency Test\n" + perftestLatencyHeader + listed + "2 2 1.90 2.10 2.00\n" + listed +
                            "4 2 1.90 2.10 2.00\n";
    EXPECT_EQ(valuesOf(curvesOf(log)), "2 2e-06 1000000; 4 2e-06 2000000; \n");
    EXPECT_EQ(warningsOf(log), "perftest's lists of single timings were not read, only the rows that sum them up");
}

TEST(Perftest, KeepsARowApartThatWasPastedBelowARemark)
{
    const std::string table = "Send Latency Test\n" + perftestLatencyHeader + "2 1000 1.00 3.00 2.00\n";
    EXPECT_EQ(valuesOf(curvesOf(table + "It was better last week.\n2 1000 1.00 3.00 1.00\n")),
              "2 2e-06 1000000; \n2 1e-06 2000000; \n");
    EXPECT_EQ(
        singleSeriesIn(table + "Conflicting CPU frequency values detected: 1200.0 != 2400.0\n4 1000 1.00 3.00 2.00\n")
            .points.size(),
        2U);
}

TEST(Perftest, TellsEachDirectionFromTheirSum)
{
    const auto table = [](const char* row) { return "-----\n" + perftestBandwidthHeader + row + "\n-----\n"; };
    const auto series =
        readRun("Send Bidirectional BW Test\n" + table("8 5000 0.00 24.00 375.0") + "Local results:\n" +
                    table("8 5000 0.00 8.00 125.0") + "Remote results:\n" + table("8 5000 0.00 16.00 250.0"),
                "text")
            .series;
    EXPECT_EQ(joined(series, " ", &Series::benchmark), "bistream stream stream");
    EXPECT_EQ(series.at(2).name, "perftest Send Bidirectional BW, remote side");
}

TEST(Perftest, ReportsATestWithoutResults)
{
    EXPECT_THAT(warningsOf("Send BW Test\nCouldn't connect\n" + fixtureText("perftest.txt")),
                HasSubstr("'Send BW', and printed no result"));
    EXPECT_THAT(refusalOf("Send BW Test\n" + perftestBandwidthHeader + "Completion with error\n"),
                HasSubstr("no data"));
}

TEST(Fabtests, TellsAPingPongFromAStreamByItsTotal)
{
    const auto curves = curvesOf(fixtureText("fabtests.txt"));
    EXPECT_EQ(valuesOf(curves), "64 4e-06 16000000; 1536 8e-06 192000000; 1572864 0.000512 3072000000; \n"
                                "64 5e-07 128000000; 65536 1.6e-05 4096000000; \n");
    EXPECT_EQ(warningsOf(fixtureText("fabtests.txt")), "");
    EXPECT_EQ(curves.at(0).series.traits.span, Span::OneWay);
    EXPECT_EQ(curves.at(1).series.traits.span, Span::PerMessage);
    EXPECT_EQ(curves.at(1).series.setting("library"), "libfabric");
    EXPECT_EQ(singleSeriesIn(fabtestsHeader + "1k 1k 1.9m 0.00s 512.00 2.00 0.50\n").benchmark, "pingpong");
    // 1500 iterations are printed as 1k.
    EXPECT_EQ(singleSeriesIn(fabtestsHeader + "1k 1k 1.4m 0.00s 512.00 2.00 0.50\n").benchmark, "stream");
    const Series remote =
        singleSeriesIn("$ fi_rma_bw -o read -D cuda node2\n" + fabtestsHeader + "64 20k 1.2m 0.01s 128.00 0.50 2.00\n");
    EXPECT_TRUE(remote.traits.oneSided && remote.traits.deviceMemory);
}

TEST(Fabtests, ReadsNamedRowsYamlAndRoundedSizes)
{
    EXPECT_EQ(valuesOf(curvesOf("name bytes iters total time Gb/sec usec/xfer\n"
                                "64_lat 64 10k 1.2m 0.04s 0.25 2.00\n4k_lat 4k 10k 78m 0.08s 8.00 4.00\n")),
              "64 2e-06 31250000; 4096 4e-06 1000000000; \n");
    EXPECT_EQ(singleSeriesIn("- { xfer_size: 100, iterations: 10, total: 2000, time: 0.000040, MB/sec: 50.000000, "
                             "usec/xfer: 2.000000, Mxfers/sec: 0.500000 }\n")
                  .benchmark,
              "pingpong");
    const std::string rounded = fabtestsHeader + "12k 10 122k 0.00s 125.00 100.00 0.01\n";
    EXPECT_EQ(singleSeriesIn(rounded).points.at(0).bytes, 12500);
    EXPECT_THAT(warningsOf(rounded), HasSubstr("estimated"));
}

TEST(UcxPerftest, TakesFinalRowsAndTheSizesInABatchsNames)
{
    const auto curves = curvesOf(fixtureText("ucx.txt"));
    EXPECT_EQ(valuesOf(curves), "1024 2e-06 511998689.28; 1048576 0.0001 10485760000; \n1048576 8e-05 13107200000; \n");
    EXPECT_EQ(warningsOf(fixtureText("ucx.txt")), "");
    EXPECT_EQ(curves.at(0).series.name, "ucx_perftest tag_lat");
    EXPECT_EQ(curves.at(0).series.traits.span, Span::OneWay);
    EXPECT_EQ(curves.at(1).series.traits.pattern, Pattern::Stream);
    EXPECT_TRUE(curves.at(1).series.traits.oneSided);
    EXPECT_EQ(
        valuesOf(curvesOf("types,sizes,iterations,typical_lat,avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,overall_mr\n"
                          "tag_bw,1m, 300,0.1,80.000,80.000,12500.00,12500.00,12500,12500\n")),
        "1048576 8e-05 13107200000; \n");
}

TEST(UcxPerftest, SaysWhereTheSizeOrTheTestIsNotStated)
{
    const std::string client = ucxHeader + ucxKibibyteRow;
    EXPECT_EQ(singleSeriesIn(client).points.at(0).bytes, 1024);
    EXPECT_EQ(singleSeriesIn(client).traits.span, Span::Unknown);
    EXPECT_THAT(warningsOf(client), testing::AllOf(HasSubstr("calculated"), HasSubstr("does not name its test")));
    const std::string command = "$ ucx_perftest node2 -t ucp_get -s 1024 -m cuda,host\n";
    EXPECT_EQ(warningsOf(command + client), "");
    EXPECT_EQ(singleSeriesIn(command + client).traits.span, Span::PerCall);
    EXPECT_TRUE(singleSeriesIn(command + client).traits.deviceMemory);
    const std::string box = "| API: protocol layer |\n| Test: tag match latency |\n| Message size: 1024 |\n";
    EXPECT_EQ(warningsOf(box + client), "");
    EXPECT_EQ(singleSeriesIn(box + client).traits.span, Span::OneWay);
    EXPECT_EQ(singleSeriesIn("$ ucx_perftest -t tag_lat -s 8\n" + client).points.at(0).bytes, 1024)
        << "the row disagrees";
    EXPECT_THAT(refusalOf(ucxHeader + "Final: 10 9000.000 10000.000 10000.000 0.10 0.10 100 100\n"),
                HasSubstr("does not state its message size"));
}

TEST(UcxPerftest, ReadsOldRowsSeveralThreadsAndUnfinishedTests)
{
    const std::string old = "| # iterations | typical | average | overall | average | overall | average | overall |\n"
                            "  5000 99.000 125.000 125.000 4000.00 4000.00 4000 4000\n"
                            " 10000 99.000  75.000 100.000 6666.67 5000.00 6667 5000\n";
    EXPECT_EQ(valuesOf(curvesOf(old)), "1048576 0.0001 5242880000; \n");
    EXPECT_EQ(singleSeriesIn(old).transfers, 0.5);
    const std::string progress = "[thread 0] 500 99.000 100.000 100.000 10000.00 10000.00 10000 10000\n";
    EXPECT_EQ(singleSeriesIn(ucxHeader + progress + "Final: 2000 100.000 20000.00 20000\n").transfers, 2);
    EXPECT_THAT(readRun(ucxHeader + progress, "text").losses, testing::ElementsAre(HasSubstr("no final row")));
}

TEST(UcxPerftest, GivesNoTestTheCommandOrHeaderOfTheNext)
{
    const std::string unmarked = ucxHeader + "1000 1.900 2.000 2.000 488.28 488.28 500000 500000\n";
    const std::string stream = replaced(unmarked, "latency", "overhead");
    for (const char* between : {"", "$ ucx_perftest node2 -t tag_bw\n"})
        EXPECT_EQ(
            joined(readRun(fmt::format("$ ucx_perftest node2 -t tag_lat\n{}{}{}", unmarked, between, stream), "text")
                       .series,
                   " ", &Series::benchmark),
            "pingpong stream");
}

TEST(UccPerftest, KeepsTheBusBandwidthApartAndKnowsWhatItsSizesAre)
{
    const auto curves = curvesOf(fixtureText("ucc.txt"));
    EXPECT_EQ(valuesOf(curves), "4000 1e-05 -1; 40000 4e-05 -1; \n-1 2.5e-06 -1; \n");
    EXPECT_EQ(warningsOf(fixtureText("ucc.txt")), "");
    EXPECT_EQ(curves.at(0).points.at(0).columns.at("busbw_Bps"), 1.2e9);
    EXPECT_EQ(curves.at(0).points.at(0).maximum, 12e-6);
    EXPECT_EQ(curves.at(0).series.traits.size, SizeKind::Block) << "three times the size is moved";
    EXPECT_TRUE(curves.at(0).series.traits.deviceMemory);
    EXPECT_EQ(curves.at(1).series.traits.operation, Operation::Barrier);

    const std::string table = "Count Size Time, us\navg min max\n4 16 2.00 1.00 3.00\n";
    EXPECT_EQ(singleSeriesIn("Collective: Alltoall\n" + table + "Total time: 0.003 ms\n").traits.size,
              SizeKind::AllBlocks);
    EXPECT_EQ(singleSeriesIn("Collective: Allgather\n" + table + "Total time: 0.003 ms\n").traits.size,
              SizeKind::Block);
    EXPECT_THAT(warningsOf("Collective: Alltoall\n" + table), HasSubstr("taken to be one rank's block"));
}

TEST(Mpi4pyBench, GivesOneWayTimesAndARingsTimePerHop)
{
    EXPECT_EQ(valuesOf(curvesOf(fixtureText("mpi4py.txt"))),
              "1 2e-06 500000; 1024 4e-06 256000000; \n8 2e-06 4000000; 4096 4e-06 1024000000; \n");
    EXPECT_EQ(valuesOf(curvesOf("MPI PingPong Test\nSize [B] Bandwidth [MB/s]\n8 4.00\n")), "8 -1 4000000; \n");
    EXPECT_THAT(refusalOf("# Size [B] Tasks/s | Time Mean [s] ± StdDev [s] Samples\n1 500 | 2e-01 ± 1e-02 10\n"),
                HasSubstr("batches of tasks"));
}

TEST(Hpcc, GivesThePingPongOverAllPairsAndSaysWhatItLeaves)
{
    EXPECT_EQ(valuesOf(curvesOf(fixtureText("hpcc.txt"))), "8 2e-06 4000000; 2000000 0.00025 8000000000; \n");
    EXPECT_THAT(warningsOf(fixtureText("hpcc.txt")), HasSubstr("only the ping-pong is read"));
}

TEST(IorCsv, ReadsAlikeAsSpreadsheetsSaveIt)
{
    const std::string csv = fixtureText("ior-csv.txt");
    const std::string values = "262144 0.5 134217728; 1048576 0.125 536870912; \n262144 0.25 268435456; \n";
    EXPECT_EQ(valuesOf(curvesOf(csv)), values);
    EXPECT_EQ(curvesOf(csv).at(0).series.name, "IOR write, 4 ranks");
    const std::string quoted =
        '"' + replaced(replaced(std::string(trimmed(csv)), ",", "\",\""), "\n", "\"\r\n\"") + "\"\r\n";
    for (const std::string& saved : {replaced(csv, ",", "\t"), replaced(replaced(csv, ",", ";"), ".", ","), quoted,
                                     replaced(quoted, ".", ","), replaced(quoted, "1024.0000", "1,024")})
        EXPECT_EQ(valuesOf(curvesOf(saved)), values) << saved;
    EXPECT_EQ(valuesOf(curvesOf("disk," + replaced(std::string(trimmed(csv)), "\n", "\nscratch,") + '\n')), values);
    EXPECT_THAT(warningsOf(replaced(csv, "read", "reed")), HasSubstr("not understood and skipped: line 3"));
    EXPECT_EQ(warningsOf(csv + "write,12.5,3\n"), "1 row was not understood and skipped: line 5");
}

TEST(DataChecks, MarkThePointsThatFailed)
{
    const auto lines = split(fixtureText("ior-csv.txt"), '\n');
    const auto iorWith = [&](std::size_t before, const std::string& message) {
        auto changed = lines;
        changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(before), message);
        return joined(changed, "\n");
    };
    EXPECT_EQ(invalidPointsOf(iorWith(2, "WARNING: Incorrect data on read (3 errors found).")),
              "IOR read, 4 ranks at 262144; ");
    EXPECT_EQ(invalidPointsOf(iorWith(4, "WARNING: incorrect data on write (3 errors found).")),
              "IOR write, 4 ranks at 1048576; ");
    EXPECT_EQ(invalidPointsOf(iorWith(4, "[2] FAILED comparison of buffer containing 8-byte ints:")),
              "IOR write, 4 ranks at 1048576; ");
    EXPECT_THAT(invalidPointsOf(replaced(fixtureText("ior-json.txt"), "  \"tests\": [\n",
                                         "  \"tests\": [\nWARNING: Incorrect data on read (1 errors found).\n")),
                HasSubstr("at 4096; "));
    EXPECT_EQ(
        invalidPointsOf(fixtureText("fabtests.txt") + "Data check error (a!=b) at byte 7 for buffer size 1048576\n"),
        "fabtests bandwidth at 1048576; ");
    EXPECT_EQ(invalidPointsOf(fixtureText("perftest.txt") + "VALIDATION: FAILED - 2 error(s)\n"),
              "perftest Send Latency at 2; perftest Send Latency at 4096; ");
    EXPECT_EQ(invalidPointsOf("bench.py:1: UserWarning: received message does not match!\n"
                              "time for 1 loops = 0.1 seconds (2 processes, 8 bytes)\n"),
              "mpi4py.bench ringtest, 2 ranks at 8; ");
}

TEST(DataChecks, ThatFailWithoutARowConcernTheWholeRun)
{
    const std::string csv = fixtureText("ior-csv.txt");
    const std::string log =
        fmt::format("{}{}\nWARNING: Incorrect data on write (3 errors found).\n", csv, split(csv, '\n').front());
    EXPECT_THAT(readRun(log, "text").corruption, HasSubstr("IOR's check found wrong data"));
    EXPECT_EQ(invalidPointsOf(log), "");
}

TEST(NetworkTools, ReadAlikeInOneTaggedLogAndAfterAnExport)
{
    std::string log;
    std::string expected;
    for (const auto& name : networkToolFixtures) {
        const mpilens::Run runs[] = {readRun(fixtureText(name), name)};
        const std::string values = valuesOf(summarise(runs[0]));
        for (const auto& format : exportFormatNames)
            EXPECT_EQ(valuesOf(curvesOf(exportText(runs, enumNamed<ExportFormat>(exportFormatNames, format)))), values)
                << name << " as " << format;
        for (const auto& line : split(fixtureText(name), '\n'))
            log += fmt::format("[1,0]<stdout>:{}\r\nWarning: a launcher said this\r\n", line);
        expected += values;
    }
    EXPECT_EQ(valuesOf(curvesOf(log)), expected);
}

TEST(NetworkTools, CutAnywhereGiveNoValueThatTheWholeLacks)
{
    for (const char* name : {"perftest.txt", "fabtests.txt", "ucc.txt", "mpi4py.txt", "ior-csv.txt"}) {
        const std::string text = fixtureText(name);
        const std::string whole = valuesOf(curvesOf(text));
        for (std::size_t length = 0; length < text.size(); ++length) {
            if (refusalOf(text.substr(0, length)) != "it was read")
                continue;
            for (const auto& point : split(valuesOf(curvesOf(text.substr(0, length))), ';'))
                EXPECT_THAT(whole, HasSubstr(point)) << name << " at " << length;
        }
    }
}

} // namespace
} // namespace mpilens::test
