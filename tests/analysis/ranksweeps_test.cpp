// Which curves count as one machine's, against the number of ranks.
#include "core/analysis/scaling.h"
#include "core/base/text.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <filesystem>
#include <numeric>

namespace mpilens::test
{
namespace
{

using testing::ElementsAre;

/// Curves of one benchmark, with one time at 8 B each.
struct SweptFiles {
    SweptFiles& add(const std::string& file, const std::vector<int>& counts, double seconds = 1)
    {
        for (const int ranks : counts) {
            curves.push_back(
                {{.name = "Allreduce, " + counted(ranks, "rank", "ranks"), .benchmark = "allreduce", .ranks = ranks},
                 {{.bytes = 8, .time = seconds}}});
            sources.push_back({.file = file, .title = std::filesystem::path(file).filename()});
        }
        return *this;
    }

    /// Gives the last curve's run this title.
    SweptFiles& titled(const std::string& title)
    {
        for (CurveSource& source : sources)
            if (source.file == sources.back().file)
                source = {.file = source.file, .title = title, .isTitled = true};
        return *this;
    }

    /// "name: 2 4 8" for each.
    std::vector<std::string> sweeps() const
    {
        return transformed(rankSweepsOf(curves, sources), [&](const RankSweep& sweep) {
            return sweep.name + ": " + joined(sweep.members, " ", [&](std::size_t one) {
                       return std::to_string(curves[one].series.ranks);
                   });
        });
    }

    std::vector<Curve> curves;
    std::vector<CurveSource> sources;
};

} // namespace

TEST(RankSweeps, ARankCountThatOneMachineLacksIsNotTakenFromAnother)
{
    EXPECT_THAT(SweptFiles().add("a.txt", {2, 4}).add("b.txt", {2, 4, 8}).sweeps(),
                ElementsAre("a.txt: 2 4", "b.txt: 2 4 8"));
    EXPECT_THAT(SweptFiles().add("a.txt", {2, 4}).add("b.txt", {8}).sweeps(), ElementsAre("a.txt: 2 4", "b.txt: 8"));
    EXPECT_THAT(SweptFiles().add("x/imb", {2, 4}).add("y/imb", {8, 16}).sweeps(),
                ElementsAre("x/imb: 2 4", "y/imb: 8 16"));
}

TEST(RankSweeps, FilesWithOneCountEachAreJoinedByTheirPaths)
{
    EXPECT_THAT(SweptFiles().add("np4", {4}).add("np2", {2}).sweeps(), ElementsAre("Allreduce: 2 4"));
    EXPECT_THAT(SweptFiles().add("two", {2}).add("four", {4}).sweeps(), ElementsAre("Allreduce: 2 4"));
    EXPECT_THAT(SweptFiles().add("m1-np2", {2}).add("m7-np8", {8}).add("m1-np4", {4}).add("m7-np16", {16}).sweeps(),
                ElementsAre("m1-np*: 2 4", "m7-np*: 8 16"));
    EXPECT_THAT(SweptFiles().add("x/job11", {2}).add("y/job12", {2}).add("y/job13", {4}).add("x/job14", {4}).sweeps(),
                ElementsAre("x/job*: 2 4", "y/job*: 2 4"));
}

TEST(RankSweeps, OnlyNumberedFilesOfOneFolderAndSetupCountAsRepeats)
{
    EXPECT_THAT(SweptFiles().add("job11", {2}).add("job12", {2}).add("job13", {4}).add("job14", {4}).sweeps(),
                ElementsAre("Allreduce: 2 2 4 4"));
    EXPECT_THAT(SweptFiles().add("old", {2}).add("new", {2}).add("wide", {4}).sweeps(),
                ElementsAre("old: 2", "new: 2", "wide: 4"));
    EXPECT_THAT(SweptFiles().add("job1", {2}).add("job2", {2}).sweeps(), ElementsAre("job1: 2", "job2: 2"));
    SweptFiles libraries = SweptFiles().add("np2", {2}).add("np4", {4});
    libraries.sources.back().setup = "MPICH 4.0";
    EXPECT_THAT(libraries.sweeps(), ElementsAre("np2: 2", "np4: 4"));
}

TEST(RankSweeps, ANumberThatEqualsARankCountByChanceJoinsNothing)
{
    SweptFiles files;
    for (const char* folder : {"cluster2", "cluster4", "2026-08-21"})
        for (const int ranks : {2, 4, 8})
            files.add(folder + ("/np" + std::to_string(ranks)), {ranks});
    EXPECT_THAT(files.sweeps(), ElementsAre("cluster2/np*: 2 4 8", "cluster4/np*: 2 4 8", "2026-08-21/np*: 2 4 8"));
    EXPECT_THAT(
        SweptFiles().add("a2", {2}).titled("Open MPI 4").add("a4", {4}).titled("Open MPI 5").add("a8", {8}).sweeps(),
        ElementsAre("Open MPI 4: 2", "Open MPI 5: 4", "a8: 8"));
    EXPECT_THAT(SweptFiles().add("a", {8}).titled("A").add("b", {8}).titled("A").sweeps(), ElementsAre("A: 8 8"));
}

TEST(RankSweeps, TheUsersNamesJoinFilesAndNameThem)
{
    SweptFiles files;
    files.add("job11", {2}).titled("Alpha").add("job12", {2}).titled("Beta");
    EXPECT_THAT(files.add("job13", {4}).titled("Beta").add("job14", {4}).titled("Alpha").sweeps(),
                ElementsAre("Alpha: 2 4", "Beta: 2 4"));
    EXPECT_THAT(SweptFiles().add("np2", {2}).titled("Alpha").add("np4", {4}).titled("Beta").sweeps(),
                ElementsAre("Alpha: 2", "Beta: 4"));
    EXPECT_THAT(SweptFiles().add("np2", {2}).add("np4", {4}).titled("Alpha").sweeps(), ElementsAre("Alpha: 2 4"));

    SweptFiles renamed = SweptFiles().add("a", {2, 4}).add("b", {2, 4}).add("c", {8});
    renamed.sources[1].seriesName = "Old, 4 ranks";
    for (const int member : {2, 3, 4})
        renamed.sources[member].group = "New";
    EXPECT_THAT(renamed.sweeps(), ElementsAre("Old: 2 4", "New: 2 4 8"));
}

TEST(RankSweeps, RepeatsOfACountGiveTheirMedian)
{
    const SweptFiles files = SweptFiles().add("a", {2, 4}, 1).add("a", {4}, 9).add("a", {4}, 3);
    const auto scalings = byRankCount(rankSweepsOf(files.curves, files.sources), files.curves, 8);
    ASSERT_EQ(scalings.size(), 1U);
    ASSERT_EQ(scalings[0].points.size(), 2U);
    EXPECT_EQ(scalings[0].points[1].seconds, 3);
    EXPECT_EQ(scalings[0].points[1].curves, 3);
}

TEST(RankSweeps, EveryCurveIsInOneSweepAndNamesDiffer)
{
    EXPECT_TRUE(rc::check([] {
        SweptFiles files;
        for (int count = *rc::gen::inRange(0, 12); count > 0; --count) {
            files.add(*rc::gen::element<std::string>("a", "np2", "np4", "x/np2", "x/np8", "y/b"),
                      {*rc::gen::element(0, 2, 4, 8)});
            if (*rc::gen::inRange(0, 4) == 0)
                files.titled(*rc::gen::element<std::string>("A", "B"));
        }
        std::vector<std::size_t> members;
        std::set<std::string> names;
        for (const RankSweep& sweep : rankSweepsOf(files.curves, files.sources)) {
            members.insert(members.end(), sweep.members.begin(), sweep.members.end());
            RC_ASSERT(names.insert(sweep.name).second);
        }
        std::vector<std::size_t> all(files.curves.size());
        std::iota(all.begin(), all.end(), 0);
        RC_ASSERT(std::ranges::is_permutation(members, all));
    }));
}

} // namespace mpilens::test
