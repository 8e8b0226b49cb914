// Measures links of known rate.
#include "core/analysis/diagnose.h"
#include "core/analysis/pairmatrix.h"
#include "core/formats/open.h"
#include "tests/cluster/cluster.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mpilens::test
{
namespace
{

TEST(Links, ThePeakBandwidthOfAThrottledLinkIsFittedWithinFivePercent)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    cluster.throttle("node-b", "400mbit");
    // A busy machine serves the shaper's timer late, which really slows the link and can never speed it up. So the
    // minimum is what is known, a slow attempt may be repeated, and a fast one is an error.
    double share = 0;
    for (int attempt = 0; attempt < 6 && share < 0.95; ++attempt) {
        const Outcome outcome =
            sandbox.mpilens(words("run pingpong --ssh node-a --nodes node-a,node-b --sizes 64KiB:4MiB "
                                  "--refine off --rounds 10 --budget 60 -o run.mpilens" +
                                  sharing));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const auto fit = nlohmann::json::parse(sandbox.mpilens(words("fit run.mpilens --statistic min --json")).out);
        share = fit["series"][0]["bandwidth_Bps"].get<double>() / payloadRate(400);
    }
    EXPECT_NEAR(share, 1, 0.05);
}

TEST(Links, PairsNamesTheThrottledNode)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {.nodes = 4});
    cluster.provideEngine();
    for (const std::string node : {"node-a", "node-b", "node-c", "node-d"})
        cluster.throttle(node, node == "node-c" ? "20mbit" : "100mbit");
    sandbox.write("four", "node-a slots=1\nnode-b\n# a comment\nnode-c:1\nnode-d\n");
    for (const std::string nodes : {"--hostfile four", "--nodes node-a,node-b,node-c --order serial"}) {
        const Outcome outcome = sandbox.mpilens(
            words(fmt::format("run pairs --ssh node-a --size 128KiB --samples 5 -o run.mpilens {}{}", nodes, sharing)));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const mpilens::Run run = openRun(sandbox.path("run.mpilens"));
        const PairMatrix matrix(*run.all<PairMap>().at(0));
        EXPECT_EQ(matrix.measuredPairs(), nodes.ends_with("four") ? 6 : 3);
        EXPECT_EQ(matrix.readings(0, 2), 2);
        EXPECT_NEAR(matrix.value(PairMetric::Bandwidth, 0, 2) / payloadRate(20), 1, 0.15);
        const auto spots = slowSpots(*run.all<PairMap>()[0], matrix, PairMetric::Bandwidth);
        ASSERT_FALSE(spots.empty()) << outcome.out;
        EXPECT_EQ(run.all<PairMap>()[0]->names[spots[0].from], "node-c");
        EXPECT_THAT(outcome.out, testing::HasSubstr("node-c is slow with nearly every partner"));
    }
    const Outcome accepted = sandbox.mpilens({"accept", "run.mpilens"});
    EXPECT_EQ(accepted.status, 1);
    EXPECT_THAT(accepted.out, testing::HasSubstr("node-c is "));
}

TEST(Links, PlacementPresetsGiveACurveEach)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Cluster cluster(sandbox, {});
    cluster.provideEngine();
    const Outcome outcome =
        sandbox.mpilens(words("run pingpong --ssh node-a --nodes node-a,node-b --placement same-socket,other-node "
                              "--oversubscribe --mca mpi_yield_when_idle=1 --sizes 8 --rounds 1 -o run.mpilens"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const mpilens::Run run = openRun(sandbox.path("run.mpilens"));
    EXPECT_EQ(run.series.at(0).name, "pingpong, same-socket");
    EXPECT_EQ(run.launches.at(0).environment.hosts.size(), 1);
    EXPECT_EQ(run.series.at(1).name, "pingpong, other-node");
    EXPECT_EQ(run.launches.at(1).environment.hosts.size(), 2);
}

} // namespace
} // namespace mpilens::test
