#include "core/analysis/curve.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/redistribute/packing.h"
#include "core/engine/redistribute/tensor.h"
#include "core/formats/open.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <deque>
#include <random>

namespace mpilens
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

/// Any grid that fits in the ranks, its axes in any order, and up to three virtual blocks along each index.
Settings randomLayouts(std::mt19937& random, int order, int ranks)
{
    const auto upTo = [&](int most) { return 1 + static_cast<int>(random() % most); };
    std::string letters = std::string("ijkl").substr(0, order);
    Settings settings;
    settings.set("indices", letters);
    settings.set("edge", std::to_string(upTo(order > 2 ? 9 : 40)));
    for (const std::string side : {"from", "to"}) {
        std::ranges::shuffle(letters, random);
        std::vector<std::string> grid;
        std::vector<std::string> blocks;
        int left = ranks;
        for (const char letter : letters) {
            const int processes = upTo(left);
            left /= processes;
            grid.push_back(fmt::format("{}={}", letter, processes));
            blocks.push_back(fmt::format("{}={}", letter, upTo(2) == 1 ? 1 : upTo(3)));
        }
        settings.set(side + "-grid", joined(grid, ","));
        settings.set(side + "-blocks", joined(blocks, ","));
    }
    return settings;
}

struct SimulatedRank {
    SimulatedRank(const TensorPlan& plan, int rank, bool naive)
        : from(plan.from, plan.to, plan.edges[0], rank, naive), to(plan.to, plan.from, plan.edges[0], rank, false)
    {
        fillTensor(source.data(), plan.from, plan.edges[0], rank);
    }

    Side from;
    Side to;
    std::vector<double> source = std::vector<double>(from.storageElements());
    std::vector<double> target = std::vector<double>(to.storageElements());
    std::vector<double> outgoing = std::vector<double>(from.bufferElements());
    std::vector<double> incoming = std::vector<double>(to.bufferElements());
    Move move{from, to, source.data(), target.data(), outgoing.data(), incoming.data()};
};

test::Outcome underMpirun(const test::Sandbox& sandbox, int ranks, const std::string& flags)
{
    test::Words words = {"mpirun", "--allow-run-as-root", "--oversubscribe",
                         "-np",    std::to_string(ranks), std::string(MPILENS_BIN_DIR) + "/mpilens-engine"};
    std::ranges::copy(split(flags, ' '), std::back_inserter(words));
    return sandbox.run(words);
}

} // namespace

TEST(Tensor, IsStoredCyclicallyBlockAfterBlockWithZerosAsPadding)
{
    // Rank 1 of 2 holds elements 1, 3, 5, 7 and 9, dealt in turn to its two blocks of three.
    const CyclicLayout layout{{{.processes = 2, .blocks = 2}}};
    std::vector<double> storage(6, -1);
    fillTensor(storage.data(), layout, 10, 1);
    EXPECT_THAT(storage, ElementsAre(2, 6, 10, 4, 8, 0));
    storage.back() = 1;
    EXPECT_FALSE(holdsTensor(storage.data(), layout, 10, 1));
}

TEST(Tensor, TheFirstAxisNamedVariesFastestInTheRank)
{
    const TensorPlan plan = tensorPlanOf({{{"indices", {"ij"}}, {"edge", {"8"}}, {"from-grid", {"j=3,i=2"}}}}, 6);
    EXPECT_EQ(plan.from.ownerOf(std::vector<Bytes>{1, 2}), 5);
    EXPECT_EQ(plan.from.ownerOf(std::vector<Bytes>{0, 4}), 1);
}

TEST(Tensor, ALayoutThatMeansNothingIsRefused)
{
    for (const auto& [option, value, reason] : {std::tuple{"from-grid", "i=2,j=2", "more than the 2 ranks"},
                                                {"to-grid", "k=2", "indices ij"},
                                                {"indices", "ii", "different letter"},
                                                {"edge", "100000", "32-bit"}}) {
        Settings settings{{{"indices", {"ij"}}, {"edge", {"8"}}}};
        settings.set(option, value);
        EXPECT_THAT([&] { tensorPlanOf(settings, 2); }, testing::ThrowsMessage<InputError>(HasSubstr(reason)));
    }
}

RC_GTEST_PROP(Packing, PutsEveryElementInItsPlaceWhetherNaivelyByGroupOrByBucket, (unsigned seed))
{
    std::mt19937 random(seed);
    for (int trial = 0; trial < 12; ++trial) {
        const int count = 1 + static_cast<int>(random() % 12);
        const TensorPlan plan = tensorPlanOf(randomLayouts(random, 1 + trial % 4, count), count);
        const bool naive = trial % 3 == 0;
        std::deque<SimulatedRank> ranks;
        for (int rank = 0; rank < count; ++rank) {
            const SimulatedRank& sender = ranks.emplace_back(plan, rank, naive);
            if (naive)
                packNaively(sender.move);
            for (std::size_t group = 0; group < sender.from.groupCount() && !naive; ++group)
                pack(sender.move, sender.from.group(group));
        }
        for (int rank = 0; rank < count; ++rank) {
            SimulatedRank& receiver = ranks[rank];
            for (const Bucket& bucket : receiver.to.buckets()) {
                const auto sent = std::ranges::find(ranks[bucket.peer].from.buckets(), rank, &Bucket::peer);
                RC_ASSERT(sent != ranks[bucket.peer].from.buckets().end() && sent->count == bucket.count);
                if (bucket.peer != rank)
                    std::copy_n(ranks[bucket.peer].outgoing.begin() + sent->start, bucket.count,
                                receiver.incoming.begin() + bucket.start);
                if (trial % 3 == 1)
                    unpack(receiver.move, {&bucket, 1});
            }
            if (naive)
                unpackNaively(receiver.move);
            for (std::size_t group = 0; group < receiver.to.groupCount() && trial % 3 == 2; ++group)
                unpack(receiver.move, receiver.to.group(group));
            RC_ASSERT(holdsTensor(receiver.target.data(), plan.to, plan.edges[0], rank));
        }
    }
}

TEST(Redistribute, AllSevenKernelsPassTheirCheckAtOrdersOneToFourOnOneToSixRanks)
{
    const test::Sandbox sandbox;
    std::mt19937 random(8);
    for (int ranks = 1; ranks <= 6; ++ranks) {
        for (int order = 1; order <= 4; ++order) {
            std::string flags = "redistribute --rounds 2 --deadline 100";
            for (const auto& [name, values] : randomLayouts(random, order, ranks).values)
                flags += fmt::format(" --{} {}", name, values.front());
            const test::Outcome outcome = underMpirun(sandbox, ranks, flags);
            ASSERT_EQ(outcome.status, 0) << ranks << " ranks: " << flags << '\n' << outcome.err;
            const auto series = readRun(outcome.out, "out").series;
            EXPECT_EQ(
                std::ranges::count_if(series, [](const Series& one) { return one.points.at(0).samples.size() == 2; }),
                7)
                << flags;
        }
    }
}

TEST(Redistribute, SizesAreOneRanksShareAndBandwidthIsPerProcess)
{
    const test::Sandbox sandbox;
    const test::Outcome outcome = sandbox.mpilens(
        split("run redistribute --oversubscribe --sizes 16KiB,64KiB --kernel ror --rounds 3 -o r", ' '));
    EXPECT_THAT(outcome.out, HasSubstr("per process"));
    const Summary point = summarise(openRun(sandbox.path("r"))).at(0).points.at(1);
    EXPECT_EQ(point.columns.at("edge"), 128);
    EXPECT_GT(point.columns.at("cold_s"), 0);
    EXPECT_DOUBLE_EQ(*point.bandwidth, 8.0 * 128 * 128 / (2 * *point.median));
}

TEST(Redistribute, AKernelThatFailsIsReportedAndNotTimedWhileTheOthersAre)
{
    const test::Sandbox sandbox;
    const test::Outcome outcome =
        sandbox.mpilens(split("run redistribute --oversubscribe --edge 64 --kernel ror-put,ror --rounds 3 -o r", ' '),
                        {{"LD_PRELOAD", MPILENS_CORRUPT_LIBRARY}});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("kernel ror-put at edge 64"));
    const auto series = openRun(sandbox.path("r")).series;
    EXPECT_THAT(series.at(0).points, testing::IsEmpty());
    EXPECT_EQ(series.at(1).points.at(0).samples.size(), 3U);
}

TEST(Ctf, TakesItsFlagsAndWritesItsDataFile)
{
    const test::Sandbox sandbox;
    const test::Outcome outcome =
        underMpirun(sandbox, 4,
                    "bench_redistribution -n 12 -idx ijk -prl1_idx ij -prl1 34 -prl2_idx k -prl2 3 "
                    "-blk1_idx k -blk1 2 -blk2_idx ij -blk2 19 -phase 16 -niter 5");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("Performed 5 redistributions via kernel ROR_PUT_ANY"));
    const auto series = openRun(sandbox.path("bench_redist.p4.o3.N12.pst-ij.vst-k.ped-k.ved-ij.dat")).series;
    ASSERT_EQ(series.size(), 7U);
    EXPECT_EQ(series.back().points.at(0).bytes, 8 * 12 * 12 * 12 / 4);
    EXPECT_TRUE(std::ranges::is_sorted(series.front().points.at(0).samples, {}, &Sample::seconds));
    EXPECT_THAT(underMpirun(sandbox, 2, "bench_redistribution -prl1_idx ij -prl1 2").err,
                HasSubstr("-prl1 needs one digit"));
}

} // namespace mpilens
