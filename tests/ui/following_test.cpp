// A followed file that is deleted, emptied or overwritten; and runs that arrive while the list is filtered.
#include "core/base/text.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/parts/notice.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

const std::string threeLatencies = "# OSU MPI Latency Test v7.4\n# Size Latency (us)\n1 1.50\n2 1.75\n4 2.25\n";
const std::string twoBandwidths = "# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n1 10.0\n2 20.0\n";

class Following : public testing::Test, public test::Window
{
protected:
    void follow(const std::string& text)
    {
        drop({sandbox.write("job.out", text)});
        trigger("Follow as It Grows");
    }

    std::string said() { return find<Notice>("followNotice").message().toStdString(); }

    bool comesToSay(const std::string& words)
    {
        const bool found = test::waitUntil([&] { return said().find(words) != std::string::npos; }, 15);
        settle();
        return found;
    }
};

class Filtering : public testing::Test, public test::Window
{
protected:
    Filtering()
    {
        drop({sandbox.write("apple.log", test::osuLog()), sandbox.write("pear.log", test::osuLog(2))});
        type("filter", "apple");
    }

    int listedRuns() { return find<QTreeView>("runs").model()->rowCount(); }
};

} // namespace

TEST_F(Following, AFileThatOnlyGrowsGivesNoNotice)
{
    follow(threeLatencies);
    std::filesystem::rename(sandbox.write("copy", threeLatencies + "8 2.50\n"), sandbox.path("job.out"));
    EXPECT_TRUE(test::waitUntil([&] { return pointsOnPlot() == 4; }, 15));
    EXPECT_EQ(said(), "");
}

TEST_F(Following, ADeletedFileIsNamedAndIsReadWhenItComesBack)
{
    follow(threeLatencies);
    std::filesystem::remove(sandbox.path("job.out"));
    ASSERT_TRUE(comesToSay("job.out was deleted or moved"));
    EXPECT_EQ(pointsOnPlot(), 3U);
    sandbox.write("job.out", threeLatencies + "8 2.50\n");
    ASSERT_TRUE(comesToSay("can be read again"));
    EXPECT_EQ(pointsOnPlot(), 4U);
}

TEST_F(Following, SavingAWorkspaceNamesAFileThatIsGone)
{
    drop({sandbox.write("kept.out", twoBandwidths), sandbox.write("job.out", threeLatencies)});
    std::filesystem::remove(sandbox.path("job.out"));
    triggerWithFile("Save Workspace", sandbox.path("both.mpiws"));
    EXPECT_THAT(window->notice().message().toStdString(),
                testing::AllOf(HasSubstr("job.out is gone"), testing::Not(HasSubstr("kept.out"))));
    EXPECT_THAT(test::readFile(sandbox.path("both.mpiws")), HasSubstr("job.out"));
}

TEST_F(Following, TheNoticeCanEndIt)
{
    follow(threeLatencies);
    std::filesystem::remove(sandbox.path("job.out"));
    ASSERT_TRUE(comesToSay("deleted"));
    find<QPushButton>("remedy", &find<Notice>("followNotice")).click();
    EXPECT_FALSE(page().currentEntry()->follows);
    EXPECT_EQ(said(), "");
}

TEST_F(Following, AnEmptiedFileKeepsItsCurveUntilItHasNewResults)
{
    follow(threeLatencies);
    sandbox.write("job.out", "");
    ASSERT_TRUE(comesToSay("was emptied or overwritten"));
    EXPECT_EQ(pointsOnPlot(), 3U);
    sandbox.write("job.out", test::osuLog());
    ASSERT_TRUE(comesToSay("shows its new contents"));
    EXPECT_EQ(pointsOnPlot(), 23U);
}

TEST_F(Following, AnOverwrittenFileGivesNoSeriesTheNameOfAnother)
{
    follow(twoBandwidths + threeLatencies);
    page().store().edit([](Workspace& workspace) {
        Entry& entry = workspace.entries.front();
        entry.series.at(0).name = "my bandwidth";
        entry.series.at(1).name = "my latency";
        workspace.baseline = {entry.id, 0};
        workspace.current = {entry.id, 1};
    });
    sandbox.write("job.out", threeLatencies);
    ASSERT_TRUE(comesToSay("was overwritten"));
    const Workspace& workspace = page().store().workspace();
    EXPECT_EQ(joined(workspace.entries.at(0).series, "|", &SeriesState::name), "my latency");
    EXPECT_EQ(workspace.current->series, 0U);
    EXPECT_EQ(workspace.baseline, std::nullopt);
}

TEST_F(Following, AWorkspaceWrittenOverTheFileIsNotOpened)
{
    follow(threeLatencies);
    sandbox.write("job.out", "{\"tag\": \"MPILENS-WORKSPACE\", \"version\": 1}\n");
    ASSERT_TRUE(comesToSay("cannot be read now"));
    EXPECT_EQ(pointsOnPlot(), 3U);
}

TEST_F(Filtering, TheHeadingCountsWhatIsListed)
{
    EXPECT_EQ(find<QLabel>("runCount").text(), "Runs: 1 of 2");
    drop({sandbox.write("apple2.log", test::osuLog(3))});
    EXPECT_EQ(find<QLabel>("runCount").text(), "Runs: 2 of 3") << "a file that matches keeps the filter";
}

TEST_F(Filtering, AnOpenedFileIsListed)
{
    drop({sandbox.write("plum.log", test::osuLog(3))});
    EXPECT_EQ(listedRuns(), 3);
    EXPECT_EQ(find<QTreeView>("runs").currentIndex().data().toString(), "plum.log");
}

TEST_F(Filtering, AFileThatIsOpenedAgainIsListed)
{
    drop({sandbox.path("pear.log")});
    EXPECT_EQ(listedRuns(), 2);
}

TEST_F(Filtering, PastedTextIsListed)
{
    QGuiApplication::clipboard()->setText(QString::fromStdString(threeLatencies));
    trigger("Paste");
    EXPECT_EQ(listedRuns(), 3);
}

TEST_F(Filtering, ALiveRunIsListed)
{
    page().store().edit([](Workspace& workspace) { workspace.add(analyseRun({}), true, "pingpong"); });
    EXPECT_EQ(listedRuns(), 3);
}

TEST_F(Filtering, RemovingARunKeepsTheFilterAndUndoingItShowsTheRun)
{
    page().store().remove({page().currentEntry()->id});
    EXPECT_EQ(find<QLineEdit>("filter").text(), "apple");
    trigger("Undo Removal");
    EXPECT_EQ(listedRuns(), 2);
}

TEST_F(Filtering, ChoosingARunWhoseFirstSeriesIsHiddenKeepsTheFilter)
{
    drop({sandbox.write("both.log", twoBandwidths + threeLatencies)});
    type("filter", "latency");
    auto& tree = find<QTreeView>("runs");
    for (const int row : {0, 2}) {
        tree.setCurrentIndex(tree.model()->index(row, 0));
        settle();
    }
    EXPECT_EQ(page().currentEntry()->title, "both.log");
    EXPECT_EQ(find<QLineEdit>("filter").text(), "latency");
}

TEST_F(Filtering, OneOrTwoFilesArePlottedEvenBesideEightCurves)
{
    for (int copy = 3; copy <= 9; ++copy)
        drop({sandbox.write(fmt::format("{}.log", copy), test::osuLog(copy))});
    EXPECT_EQ(page().currentEntry()->title, "9.log");
    EXPECT_EQ(presentation().shown.size(), 9U);
    trigger("Open Example");
    EXPECT_EQ(presentation().shown.size(), 11U);
}

TEST_F(Filtering, AnotherScheduleIsShownWhole)
{
    click("exampleSchedule");
    settle();
    type("scheduleFilter", "no such job");
    click("exampleSchedule");
    settle();
    EXPECT_EQ(find<QLineEdit>("scheduleFilter").text(), "");
    EXPECT_EQ(window->schedulePage().store().answer().viewState.filter, "");
}

} // namespace mpilens
