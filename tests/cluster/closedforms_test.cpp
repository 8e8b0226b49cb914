// Holds each family of benchmarks to its closed form, on nodes whose links have a known rate in each direction.
//
// A busy machine serves the shaper's timer late, which really slows a link and can never speed it up. So the minimum is
// what is known, a slow attempt may be repeated, and a fast one is an error.
#include "core/analysis/curve.h"
#include "core/analysis/loggp.h"
#include "core/formats/open.h"
#include "core/schedule/predict/profile.h"
#include "tests/cluster/cluster.h"

#include <QElapsedTimer>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

constexpr double linkMegabits = 50;
/// Long beside the shaper's burst of 4 KiB, and beside the latency.
constexpr double blockBytes = 256 * 1024;
constexpr double blockSeconds = blockBytes / payloadRate(linkMegabits);
constexpr int attempts = 5;

/// No handshake, which could wait behind the data of the other direction.
const std::string eagerly = " --mca btl_tcp_eager_limit=2000000 --mca btl_tcp_max_send_size=2000000 ";

class ClosedForms : public testing::Test
{
protected:
    void SetUp() override { NEEDS_NAMESPACES(); }

    void build(int nodes, double megabits = linkMegabits)
    {
        m_cluster.emplace(m_sandbox, Cluster::Options{.nodes = nodes});
        m_cluster->provideEngine();
        for (int node = 0; node < nodes; ++node) {
            m_nodes.push_back(fmt::format("node-{:c}", 'a' + node));
            m_cluster->throttle(m_nodes.back(), fmt::format("{}mbit", megabits));
        }
    }

    Outcome onNodes(const std::string& line) const
    {
        return m_sandbox.mpilens(
            words(fmt::format("{} --ssh node-a --nodes {}{}", line, joined(m_nodes, ","), sharing)));
    }

    std::vector<Curve> measure(const std::string& line) const
    {
        const Outcome outcome = onNodes("run " + line + " -o run.mpilens");
        EXPECT_EQ(outcome.status, 0) << line << outcome.err;
        return summarise(openRun(m_sandbox.path("run.mpilens")));
    }

    /// Each curve's time must be so many times that of one block on one link. Returns the curves.
    std::vector<Curve> expectBlocks(const std::string& line, const std::vector<double>& blocks) const
    {
        // Where several connections share a link, TCP does not keep it full.
        const double slowest = m_nodes.size() > 2 ? 1.25 : 1.1;
        std::vector<Curve> curves;
        std::vector<double> shares(blocks.size(), INFINITY);
        for (int attempt = 0; attempt < attempts && std::ranges::max(shares) > slowest; ++attempt) {
            curves = measure(line + eagerly + "--sizes 256KiB --rounds 4");
            for (std::size_t curve = 0; curve < blocks.size(); ++curve)
                shares[curve] =
                    std::min(shares[curve], *curves.at(curve).points.at(0).minimum / blockSeconds / blocks[curve]);
        }
        fmt::print("{}: {:.3f} of the closed form\n", line, fmt::join(shares, ", "));
        EXPECT_THAT(shares, testing::Each(testing::AllOf(testing::Gt(0.93), testing::Le(slowest)))) << line;
        return curves;
    }

    /// The bandwidth must count that many messages in the time.
    static void expectMessages(const std::vector<Curve>& curves, double messages)
    {
        const Summary& point = curves.at(0).points.at(0);
        EXPECT_NEAR(*point.bandwidth * *point.time / blockBytes, messages, 1e-6) << curves[0].series.name;
    }

    /// The median of this column, in the first attempt that comes near `expected`, or else in the last.
    double shareOf(const std::string& line, const std::string& column, double expected) const
    {
        double share = INFINITY;
        for (int attempt = 0; attempt < attempts && std::abs(share - expected) > 0.1; ++attempt)
            share = measure(line + " --rounds 5").at(0).points.at(0).columns.at(column);
        fmt::print("{}: {} is {:.3f}\n", line, column, share);
        return share;
    }

    Sandbox m_sandbox;
    std::optional<Cluster> m_cluster;
    Words m_nodes;
};

TEST_F(ClosedForms, AStreamOrAnExchangeFillsEachDirectionOnce)
{
    build(2);
    expectMessages(expectBlocks("stream --window 3", {1}), 1);
    expectMessages(expectBlocks("bistream --window 3", {1}), 2);
    expectMessages(expectBlocks("head", {1}), 2);
    expectMessages(expectBlocks("stream --window 2 --threads 2", {2}), 2);
    // Both pairs cross the one link.
    expectMessages(expectBlocks("bisect -n 4 --traffic stream --window 3 --mode nonblocking", {2}), 2);
    expectBlocks("atomic --operation accumulate,get-accumulate --mca osc=pt2pt", {1, 2});
}

TEST_F(ClosedForms, AHaloAndEachTextbookAlgorithmTakeTheirNumberOfBlocksOnFourNodes)
{
    build(4);
    expectMessages(expectBlocks("halo --edges periodic", {2}), 2);
    // With room in the socket's buffer, the root's second send would share the link with its first.
    expectBlocks("bcast --algorithm linear,binomial --root 0 --mca btl_tcp_sndbuf=8192", {3, 2});
    expectBlocks("allreduce --algorithm ring,recursive-doubling", {1.5, 2});
    expectBlocks("alltoall --algorithm pairwise,bruck", {3, 4});
    // The other three ranks' skewed blocks are 4/5, 6/5 and 8/5 of the size.
    expectBlocks("scatterv --counts even,skewed --root 0", {3, 3.6});
}

TEST_F(ClosedForms, LogGpsGapPerByteIsTheInverseOfTheRate)
{
    build(2);
    double share = INFINITY;
    for (int attempt = 0; attempt < attempts && share > 1.1; ++attempt) {
        const Curve curve = measure("loggp --sizes 16KiB,24KiB,32KiB,48KiB --burst 4 --rounds 3").at(0);
        share = deriveLogGp(curve, fitCurve(curve, {.model = Model::Ols})).at(0).gapPerByte * payloadRate(linkMegabits);
    }
    fmt::print("G is {:.3f} of the closed form\n", share);
    EXPECT_NEAR(share, 1, 0.1);
}

TEST_F(ClosedForms, OverlapIsWholeWhereTheKernelMovesTheDataAndNoneWhereItWaitsForAHandshake)
{
    // The shaper's work for each packet is taken from the computation, and on a slow link that is a small share.
    build(2, 10);
    // 48 KiB is sent eagerly, and fits in the socket's buffer.
    EXPECT_NEAR(shareOf("overlap --sizes 48KiB", "overlap_share", 1), 1, 0.15);
    EXPECT_NEAR(shareOf("overlap --sizes 48KiB --mode blocking", "overlap_share", 0), 0, 0.1);
    EXPECT_NEAR(shareOf("ibcast --root 0 --sizes 48KiB", "overlap_share", 1), 1, 0.15);
    // The data follows a handshake, which only a call of MPI can answer.
    const std::string afterHandshake =
        "ibcast --root 0 --sizes 60KiB --polls 64 --mca btl_tcp_eager_limit=256 --mca btl_tcp_rndv_eager_limit=256";
    EXPECT_NEAR(shareOf(afterHandshake, "overlap_share", 0), 0, 0.1);
    EXPECT_NEAR(shareOf(afterHandshake, "polled_overlap_share", 1), 1, 0.15);
}

TEST_F(ClosedForms, AProfileOverASlowLinkKeepsItsBudgetAndSaysWhatItLeftOut)
{
    build(2);
    QElapsedTimer timer;
    timer.start();
    const Outcome outcome = onNodes("schedule profile --budget 4 -o slow.profile");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    constexpr double startUpSeconds = 3;
    EXPECT_LT(static_cast<double>(timer.elapsed()) / 1000, 1.2 * 4 + startUpSeconds);
    EXPECT_THAT(outcome.err, testing::HasSubstr("the budget left no time for"));
    EXPECT_THAT(readFile(m_sandbox.path("slow.profile")), testing::HasSubstr("extrapolated from smaller sizes"));
    const schedule::Profile profile = schedule::readProfile(readFile(m_sandbox.path("slow.profile")), "slow.profile");
    EXPECT_NEAR(profile.message.at(16e6) * payloadRate(linkMegabits) / 16e6, 1, 0.25);
}

} // namespace
} // namespace mpilens::test
