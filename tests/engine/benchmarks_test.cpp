// Every benchmark under a real mpirun. Each verifies its own data, so a complete run is a correct one.
#include "core/analysis/curve.h"
#include "core/base/cpus.h"
#include "tests/engine/attempt.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

const std::string twoSided = "--mode blocking,nonblocking,ssend,ready,persistent";
const std::string everyMode = twoSided + ",put,get --sync fence,pscw,lock";
const std::string movable = "--mode blocking,nonblocking,ssend,ready,put,get";
const std::string cold = "--buffers touch,cold --pool 300KiB";

void expectValid(const std::string& line, std::size_t curves)
{
    const std::string sizes = benchmarkNamed(split(line, ' ').front()).sizes.empty() ? "" : " --sizes 0,8,1000,9000";
    const auto [outcome, run] =
        attempt(line + sizes + " --rounds 2 --repetitions 2 --warm-up 1 --budget 100 --deadline 120");
    ASSERT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
    EXPECT_EQ(run.ending(), Ending::Complete) << line;
    EXPECT_EQ(run.series.size(), curves) << line;
    for (const Series& series : run.series) {
        ASSERT_EQ(series.points.size(), series.hasSizes() ? 4U : 1U) << series.name;
        EXPECT_EQ(series.points.back().samples.size(), 2U) << series.name;
        EXPECT_GT(series.points.back().samples.front().seconds, 0) << series.name;
    }
}

struct Start {
    int ranks = 0;
    bool plain = false; ///< With the engine whose control plane is not Boost.MPI.
};

void PrintTo(const Start& start, std::ostream* stream) // NOLINT(readability-identifier-naming): GoogleTest's name
{
    *stream << start.ranks << (start.plain ? "_plain" : "");
}

class OnRanks : public testing::TestWithParam<Start>
{
protected:
    static void expect(const std::string& line, std::size_t curves)
    {
        expectValid(fmt::format("{} -n {}{}", line, GetParam().ranks,
                                GetParam().plain ? " --engine " MPILENS_PLAIN_ENGINE : ""),
                    curves);
    }
};

} // namespace

INSTANTIATE_TEST_SUITE_P(Engine, OnRanks, testing::Values(Start{2}, Start{3}, Start{5}, Start{3, true}),
                         testing::PrintToStringParamName());

TEST_P(OnRanks, EveryPatternDeliversItsDataInEveryMode)
{
    for (const std::string pattern : {"pingpong", "ring", "head", "stream --window 3", "bistream --window 3", "bisect",
                                      "halo", "halo --edges periodic"})
        expect(fmt::format("{} {}", pattern, everyMode), 11);
}

TEST_P(OnRanks, PartnersCanBeChosen)
{
    const int ranks = GetParam().ranks;
    expect("pingpong --distance all", ranks - 1);
    expect(fmt::format("stream --pair {}:0,0:1 --window 2", ranks - 1), 2);
    expect("head --neighbours shift --distance all --mode blocking,nonblocking,put", 3 * (ranks - 1));
    expect("bisect --traffic head,stream,bistream --window 2 --neighbours hypercube", 3);
    expect(fmt::format("halo --partners {} --source any --edges open,periodic --wait all,any",
                       ranks == 5 ? "1,4,8" : "1,2"),
           ranks == 5 ? 12 : 8);
}

TEST_P(OnRanks, EveryCollectiveAndAlgorithmGivesTheRightResult)
{
    expect("barrier --timing isolated,back-to-back", 2);
    expect("bcast --algorithm library,linear,binomial --root rotate,1 " + cold, 12);
    expect("allreduce --algorithm library,ring,recursive-doubling --type int,double " + cold, 12);
    expect("alltoall --algorithm library,pairwise,bruck " + cold, 6);
    for (const std::string name : {"reduce", "gather", "scatter", "allgather", "reduce-scatter", "scan", "exscan"})
        expect(fmt::format("{} --buffers reuse,cold --pool 300KiB --subset 0-{},{}-{}", name, GetParam().ranks - 1,
                           GetParam().ranks - 1, GetParam().ranks - 2),
               4);
}

TEST_P(OnRanks, VaryingCountsAndGridsGiveTheRightResult)
{
    for (const std::string name : {"gatherv --root rotate,1", "scatterv --root rotate,1"})
        expect(name + " --counts even,skewed --buffers reuse,cold --pool 300KiB", 8);
    for (const std::string name : {"allgatherv", "alltoallv"})
        expect(name + " --counts even,skewed --buffers reuse,touch,cold --pool 300KiB", 6);
    expect("neighbor-alltoall --dimensions 1,2 " + cold, 4);
}

TEST(Engine, AGridOfSeveralAxesGivesTheRightResult)
{
    expectValid("neighbor-alltoall -n 12 --dimensions 2,3,4 --subset 0-11,2-10", 6);
}

TEST(Engine, EveryNonBlockingCollectiveGivesTheRightResultAndItsShareFollowsFromItsTimes)
{
    for (const Benchmark& benchmark : benchmarks()) {
        if (!benchmark.flow.nonBlocking)
            continue;
        const std::string options = benchmark.name.ends_with('v') ? " --counts skewed" : "";
        const auto [outcome, run] =
            attempt(benchmark.name + options + (benchmark.sizes.empty() ? "" : " --sizes 9000") +
                    " -n 3 --rounds 1 --polls 3 --budget 100");
        ASSERT_EQ(outcome.status, 0) << benchmark.name << outcome.err;
        const Point& point = run.series.at(0).points.at(0);
        const double alone = point.samples.at(0).seconds;
        const double compute = point.columns.at("compute_s").at(0);
        for (const std::string polled : {"", "polled_"}) {
            const double saved = alone + compute - point.columns.at(polled + "overall_s").at(0);
            EXPECT_NEAR(point.columns.at(polled + "overlap_share").at(0),
                        std::clamp(saved / std::min(alone, compute), 0.0, 1.0), 0.02)
                << benchmark.name;
        }
    }
}

TEST(Engine, CallsOfMpi4AreRefusedByNameWhereTheLibraryLacksThem)
{
    const auto [outcome, run] = attempt("pingpong --sizes 8 --rounds 1");
    if (!run.launches.at(0).environment.mpi.starts_with("Open MPI v4"))
        GTEST_SKIP() << "this library has them; tests/cluster/libraries.sh runs them";
    for (const auto& [line, call] : {std::pair{"bcast --mode persistent", "needs MPI_Bcast_init"},
                                     {"reduce-scatter --mode blocking,persistent", "MPI_Reduce_scatter_block_init"},
                                     {"stream --mode partitioned", "needs MPI_Psend_init"}}) {
        const test::Outcome refused = attempt(line).outcome;
        EXPECT_EQ(refused.status, 2) << line;
        EXPECT_THAT(refused.err, testing::AllOf(HasSubstr(call), HasSubstr("Open MPI v4"))) << line;
    }
}

TEST(Engine, EveryAtomicOperationAddsUpPastTheRangeOfItsElement)
{
    const auto [outcome, run] = attempt(
        "atomic -n 3 --pair 2:1 --operation accumulate,get-accumulate,fetch-and-op,compare-and-swap --type char "
        "--creation allocate,create --sizes 1,2,4,8,1000 --repetitions 300 --rounds 1 --budget 100");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_EQ(run.series.size(), 8U);
    EXPECT_THAT(transformed(run.series[4].points, &Point::bytes), testing::ElementsAre(1, 2, 4, 8));
    // Open MPI 4 would crash at 8 B.
    const bool leftOut = run.launches.at(0).environment.mpi.starts_with("Open MPI v4");
    EXPECT_EQ(run.series[6].points.size(), leftOut ? 3U : 4U);
    EXPECT_EQ(run.warnings.size(), leftOut ? 1U : 0U);
    expectValid("atomic --operation accumulate,get-accumulate --type int,float,double", 6);
}

TEST(Engine, EachThreadDeliversItsOwnDataAndAllCountInTheBandwidth)
{
    expectValid("pingpong --threads 1,3 " + twoSided, 10);
    const auto [outcome, run] =
        attempt("stream --threads 1,64 --window 2 --sizes 8 --rounds 1 --repetitions 1 --budget 100");
    EXPECT_THAT(transformed(run.series, &Series::transfers), testing::ElementsAre(1, 64));
    EXPECT_EQ(run.series.at(0).settings.count("threads"), 0U);
    if (allowedCpus().size() < 128) {
        EXPECT_THAT(outcome.out, HasSubstr("more threads than cores"));
    }
}

TEST(Engine, InitTimesTheSlowestRankOfEachLaunch)
{
    const auto [outcome, run] =
        attempt("init -n 1,3 --launches 2", {{"LD_PRELOAD", MPILENS_TROUBLE_LIBRARY}, {"TROUBLE", "slow-init"}});
    ASSERT_EQ(run.series.size(), 2U) << outcome.err;
    const Point& point = run.series[1].points.at(0);
    ASSERT_EQ(point.samples.size(), 2U);
    // Rank 2 alone stays in MPI_Init for 1.5 s more, so the mean of three lacks two thirds of that.
    EXPECT_NEAR(point.samples[0].seconds - point.columns.at("rank_mean_s").at(0), 1, 0.4);
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("one-rank")));
}

TEST(Engine, AnAllocatedWindowDeliversItsDataAndIsNotPassedOffAsTcp)
{
    for (const std::string pattern : {"pingpong", "stream --window 3", "halo -n 3"})
        expectValid(pattern +
                        " --mode put,get --sync fence,pscw,lock --creation allocate --buffers reuse,cold --pool 300KiB",
                    12);
    const test::Outcome outcome = attempt("atomic --mca btl=self,tcp").outcome;
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("keeps an allocated window within one node in shared memory"));
}

TEST(Engine, AWindowLargerThanItsPoolWrapsRound)
{
    expectValid("bistream --window 7 --buffers cold --pool 20KiB " + movable, 6);
}

TEST(Engine, AWindowThatCannotFitTheBudgetIsShortenedAndStillDeliversItsData)
{
    const auto [outcome, run] =
        attempt("stream --mode put --layout vector --window 4096 --sizes 256KiB --rounds 1 --budget 3");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(run.series.at(0).points.size(), 1U);
    EXPECT_THAT(outcome.err, HasSubstr("a shorter window"));
}

TEST(Engine, EachOneSidedMessageOfAWindowHasAPlaceOfItsOwn)
{
    const test::Outcome outcome = attempt("stream --mode put --window 5 --sizes 1000 --rounds 1",
                                          {{"LD_PRELOAD", MPILENS_TROUBLE_LIBRARY}, {"TROUBLE", "overlapping-puts"}})
                                      .outcome;
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_P(OnRanks, OverlapLogGpAndMemcpyRun)
{
    expect("overlap --mode nonblocking,blocking,ssend,persistent", 4);
    expect("overlap --axis work --message none,4KiB", 2);
    expect("loggp", 1);
    expect("memcpy --element library,int,long,double --stride 1,3 " + cold, 14);
}

TEST(Engine, ThePlainControlPlaneGathersEachRanksFactsAndSharesARefusal)
{
    EXPECT_THAT(test::Sandbox().run({MPILENS_PLAIN_ENGINE, "--version", "--verbose"}).out, HasSubstr("plain MPI"));
    const auto [outcome, run] = attempt("pairs -n 5 --engine " MPILENS_PLAIN_ENGINE);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(run.launches.at(0).environment.ranks, testing::SizeIs(5));
    EXPECT_THAT(attempt("pingpong --sizes 1TiB --engine " MPILENS_PLAIN_ENGINE).outcome.err,
                HasSubstr("4.00 TiB of memory"));
}

TEST(Engine, EveryLayoutAndBufferPolicyDeliversItsData)
{
    for (const std::string pattern : {"ring -n 3", "bistream --window 3", "halo -n 3"})
        expectValid(fmt::format("{} {} --layout contiguous,vector,resized --stride 3 {}", pattern, movable, cold), 36);
    expectValid("ring -n 3 --mode blocking,ssend --buffers forward --source any --pending receive", 2);
    expectValid("head --buffers touch " + twoSided, 5);
}

TEST(Engine, EveryBenchmarkCatchesACorruptedByte)
{
    std::vector<std::string> lines = {
        "ring -n 3", "head", "stream", "bistream", "bisect", "halo", "overlap", "loggp", "reduce", "allreduce",
        "gather", "scatter", "allgather", "alltoall", "reduce-scatter", "scan", "bcast", "exscan -n 3", "gatherv",
        "scatterv --root 1", "allgatherv", "alltoallv", "neighbor-alltoall", "ibcast", "iallreduce",
        // A late call is repeated, and with the next root that would replace the byte.
        "bcast --start clock --root 0", "atomic --operation accumulate", "stream --threads 2",
        "bcast --algorithm binomial", "allreduce --algorithm ring", "alltoall --algorithm bruck",
        "pingpong --layout vector", "pingpong --buffers forward", "pingpong --buffers cold --pool 1MiB"};
    for (const auto& mode : split("blocking nonblocking ssend ready persistent put get", ' '))
        lines.push_back("pingpong --mode " + mode);
    lines.emplace_back("memcpy");
    lines.emplace_back("ring -n 3 --engine " MPILENS_PLAIN_ENGINE);
    // mpirun would otherwise wait a second before it kills the ranks of a job that failed.
    const test::Variables variables = {{"LD_PRELOAD", MPILENS_CORRUPT_LIBRARY},
                                       {"OMPI_MCA_odls_base_sigkill_timeout", "0"}};
    for (const auto& line : lines) {
        const auto [outcome, run] =
            attempt(line + (line == "memcpy" ? " --sizes 12344" : " --sizes 1000") + " --rounds 1", variables);
        EXPECT_EQ(outcome.status, 1) << line;
        EXPECT_THAT(outcome.err, HasSubstr("received wrong bytes")) << line;
        EXPECT_THAT(outcome.out, HasSubstr("data-corrupt")) << line;
        EXPECT_EQ(run.ending(), Ending::Corrupt) << line;
    }
}

TEST(Engine, ALostAtomicOperationIsNoticed)
{
    for (const std::string operation : {"fetch-and-op", "compare-and-swap"})
        EXPECT_EQ(attempt("atomic --sizes 4 --operation " + operation, {{"LD_PRELOAD", MPILENS_CORRUPT_LIBRARY}})
                      .run.ending(),
                  Ending::Corrupt)
            << operation;
}

TEST(Engine, AMapOfPairsEndsAtACorruptedByte)
{
    const auto [outcome, run] = attempt("pairs -n 3 --size 1000", {{"LD_PRELOAD", MPILENS_CORRUPT_LIBRARY}});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("arrived changed"));
    EXPECT_EQ(run.ending(), Ending::Corrupt);
}

TEST(Engine, FindsOpenMpisEagerLimitToTheByteWhereverItIsSet)
{
    const auto [outcome, run] =
        attempt("pingpong --sizes 1KiB:64KiB --refine steps --rounds 7 --budget 60 --mca pml=ob1 "
                "--sweep-mca btl_vader_eager_limit=4096,8192,32768");
    ASSERT_EQ(run.series.size(), 3U) << outcome.err;
    // The limit includes room for ob1's largest header.
    const Bytes header = run.launches.front().environment.mpi.starts_with("Open MPI v4") ? 56 : 80;
    for (const auto& [index, limit] : {std::pair{0, 4096}, {1, 8192}, {2, 32768}}) {
        const auto& steps = run.series[index].steps;
        const auto step = std::ranges::find(steps, true, &Step::rendezvous);
        ASSERT_NE(step, steps.end()) << limit;
        EXPECT_EQ(std::pair(step->below, step->above), (std::pair<Bytes, Bytes>(limit - header, limit - header + 1)));
    }
}

TEST(Engine, ACollectivesSampleIsNeverBelowTheMeanOverRanks)
{
    const Point point = attempt("bcast -n 3 --sizes 1KiB --rounds 10 --budget 100").run.series.at(0).points.at(0);
    for (std::size_t i = 0; i < point.samples.size(); ++i)
        EXPECT_GE(point.samples[i].seconds, point.columns.at("rank_mean_s").at(i) * (1 - 1e-5));
}

TEST(Engine, RepeatedLaunchesMeasureTheSameSizesIntoOneSeries)
{
    const mpilens::Run run = attempt("pingpong --sizes 2KiB:8KiB --rounds 7 --launches 3 --budget 100").run;
    ASSERT_EQ(run.launches.size(), 3U);
    ASSERT_EQ(run.series.size(), 1U);
    const Curve curve = summarise(run).front();
    EXPECT_GT(curve.points.size(), 3U);
    for (const Summary& point : curve.points)
        EXPECT_EQ(point.launchMedians.size(), 3U) << point.bytes;
}

TEST(Engine, SendsAMessageOfThreeGibibytes)
{
    if (parseBytes(systemValue("/proc/meminfo", "MemAvailable")) < 8 * gibibyte)
        GTEST_SKIP() << "needs 8 GiB of free memory";
    const auto [outcome, run] = attempt("pingpong --sizes 3GiB --rounds 1 --buffers forward");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(run.series.at(0).points.at(0).bytes, 3'221'225'472);
}

TEST(Engine, RefusesAPlanThatCannotFitInMemory)
{
    const auto [outcome, run] = attempt("pingpong --sizes 1TiB");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("4.00 TiB of memory"));
    EXPECT_THAT(run.launches, testing::IsEmpty());
}

} // namespace mpilens
