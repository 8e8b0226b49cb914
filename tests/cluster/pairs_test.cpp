// The pairs benchmark's schedule, records, findings and output, without a cluster.
#include "core/analysis/diagnose.h"
#include "core/analysis/pairmatrix.h"
#include "core/formats/open.h"
#include "core/plan/catalogue.h"
#include "core/plan/partners.h"
#include "core/view/kinds/datasetview.h"
#include "tests/cluster/cluster.h"
#include "tests/cluster/syntheticpairs.h"

#include <QImage>

#include <gmock/gmock.h>

#include <set>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<std::string> verdictsOn(int nodes, const std::function<double(int, int)>& slowdown)
{
    std::vector<std::string> verdicts;
    for (const Finding& finding : diagnose(readRecords(syntheticPairs(nodes, slowdown), "", applyCatalogue)))
        verdicts.push_back(finding.id + ": " + finding.message);
    return verdicts;
}

TEST(Pairs, EachTwoMeetOnceAndNobodyTwiceInARound)
{
    for (int ends = 2; ends <= 33; ++ends) {
        std::multiset<std::pair<int, int>> met;
        for (int round = 0; round < roundsOfPairs(ends); ++round) {
            std::set<int> busy;
            for (const auto& [from, to] : disjointPairs(ends, round)) {
                EXPECT_TRUE(from >= 0 && from < to && to < ends && busy.insert(from).second && busy.insert(to).second);
                EXPECT_EQ(met.count({from, to}), 0);
                met.emplace(from, to);
            }
        }
        EXPECT_EQ(met.size(), ends * (ends - 1) / 2);
    }
}

TEST(Pairs, TellsASlowNodeFromASlowLinkAtAnySize)
{
    for (const int nodes : {3, 4, 5, 64}) {
        EXPECT_THAT(verdictsOn(nodes, [](int, int) { return 1; }), ElementsAre()) << nodes;
        EXPECT_THAT(verdictsOn(nodes, [](int a, int b) { return a == 1 || b == 1 ? 2 : 1; }),
                    ElementsAre(StartsWith("slow-node: n1 ")));
        EXPECT_THAT(verdictsOn(nodes, [](int a, int b) { return a == 0 && b == 2 ? 2 : 1; }),
                    ElementsAre(StartsWith("slow-link: The link between n0 and n2 ")));
    }
    EXPECT_THAT(verdictsOn(4, [](int a, int) { return std::array{4, 2, 1, 1}[a]; }),
                ElementsAre(StartsWith("slow-node: n0 "), StartsWith("slow-node: n1 ")));
}

TEST(Pairs, ReadsTheFirstFormatAndBelievesTheBetterOfTwoReadings)
{
    const Sandbox sandbox;
    const std::string file = sandbox.write("p.mpilens", readFile(fixture("cluster/pairs-v1.mpilens")));
    sandbox.run(words("touch -d 2026-11-09 p.mpilens"));
    EXPECT_EQ(
        sandbox.mpilens(words("export p.mpilens")).out,
        "file,map,from,to,latency_s,bandwidth_Bps,latency_bytes,bandwidth_bytes,readings,between,from_host,to_host,"
        "date,date_source,hosts,mpi\n"
        "p.mpilens,pairs,a,b,2e-06,1e+10,8,1048576,2,nodes,0,1,2026-11-09,modification time,,\n"
        "p.mpilens,pairs,a,c,2.1e-06,2.5e+09,8,1048576,2,nodes,0,2,2026-11-09,modification time,,\n"
        "p.mpilens,pairs,b,c,2.2e-06,2.5e+09,8,1048576,1,nodes,1,2,2026-11-09,modification time,,\n");
    const TextTable table = viewOf(openRun(file).dataSets.at(0))->table();
    ASSERT_EQ(table.size(), 1U + 3);
    EXPECT_THAT(table[2], testing::ElementsAre("a", "c", "2.10 µs", "2.50 GB/s"));
    const auto afterHeading = [](const std::string& text) { return text.substr(text.find('\n') + 1); };
    for (const char* format : {"csv", "json"})
        EXPECT_EQ(
            afterHeading(
                sandbox.mpilens({"show", "-"}, {}, sandbox.mpilens({"export", file, "--format", format}).out).out),
            afterHeading(sandbox.mpilens({"show", file}).out))
            << format;
    EXPECT_EQ(sandbox.mpilens(words("export p.mpilens --format osu")).status, 2);
    EXPECT_THAT(sandbox.mpilens({"show", file}).out,
                AllOf(HasSubstr("3 of 3 pairs of 3 nodes"), HasSubstr("c is slow with nearly every partner: 4.00")));

    ASSERT_EQ(sandbox.mpilens(words("plot p.mpilens -o map.png --sort slowest --width 600 --height 500")).status, 0);
    const QImage image(sandbox.path("map.png").c_str());
    EXPECT_LT(image.pixelColor(520, 140).lightness(), 80) << "c, in the first row, is dark";
    EXPECT_GT(image.pixelColor(520, 720).lightness(), 200);
}

TEST(Pairs, SkipsImpossibleReadings)
{
    for (const char* pair : {R"("from":[0],"to":[3],"latency_s":[1])", R"("from":[1],"to":[1],"latency_s":[1])",
                             R"("from":[0],"to":[1],"latency_s":[0])", R"("from":[0],"to":[1],"latency_s":[])"}) {
        const mpilens::Run run = readRecords(syntheticPairs(3, [](int, int) { return 1; }) +
                                                 fmt::format(R"({{"mpilens":"pairs",{},"bandwidth_Bps":[1]}})", pair),
                                             "", applyCatalogue);
        EXPECT_EQ(run.all<PairMap>().at(0)->readings.size(), 3) << pair;
        EXPECT_EQ(run.warnings.size(), 1);
    }
}

TEST(Pairs, MapsTheRanksOfOneMachine)
{
    const Sandbox sandbox;
    const Outcome outcome = sandbox.mpilens(words("run pairs -n 5 --size 4KiB --retest 1 -o run.mpilens" + sharing));
    EXPECT_THAT(outcome.out, HasSubstr("10 of 10 pairs of 5 ranks")) << outcome.err;
    const auto readings =
        readRecords(readFile(sandbox.path("run.mpilens")), "", applyCatalogue).all<PairMap>().at(0)->readings.size();
    EXPECT_TRUE(readings == 11 || readings == 12) << "the worst by each figure is measured again";
    EXPECT_THAT(sandbox.mpilens(words("run pairs --between nodes" + sharing)).err, HasSubstr("needs two nodes"));
}

} // namespace
} // namespace mpilens::test
