// Pasting into the window, gzipped files in it, and giving rank counts.
#include "core/launch/datapath.h"
#include "core/view/explore/resulttext.h"
#include "tests/ui/window.h"
#include "ui/explore/files/tabledialog.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

const std::string pastedLatency = "# OSU MPI Latency Test v7.4\n# Size Latency (us)\n1 1.50\n2 1.75\n4 2.25";

std::string pastedAllreduce(int microseconds)
{
    return fmt::format("# OSU MPI Allreduce Latency Test v7.4\n# Size Avg Latency(us)\n8 {0}.00\n16 {0}.50\n",
                       microseconds);
}

class Opening : public testing::Test, public test::Window
{
protected:
    const Workspace& workspace() { return page().store().workspace(); }

    void paste(const std::string& text)
    {
        QGuiApplication::clipboard()->setText(QString::fromStdString(text));
        trigger("Paste");
    }

    void restart()
    {
        if (!window->close())
            answerAboutChanges(QMessageBox::Discard);
        window.emplace().show();
        std::ignore = QTest::qWaitForWindowExposed(&*window);
    }

    void setRanksOf(const SeriesKey& key, int ranks)
    {
        page().store().edit([&](Workspace& edited) { edited.current = key; });
        QTimer::singleShot(0, [ranks] {
            auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget());
            dialog->setIntValue(ranks);
            dialog->accept();
        });
        trigger("Set Ranks");
    }

    std::vector<double> plottedRanks()
    {
        std::vector<double> ranks;
        for (const Panel& panel : presentation().figure.panels)
            for (const Trace& trace : panel.traces)
                for (const DataPoint& point : trace.points)
                    ranks.push_back(point.x);
        return ranks;
    }
};

} // namespace

TEST_F(Opening, PastedTextBecomesARunThatOutlivesTheSessionAndMovesWithAWorkspace)
{
    paste(pastedLatency);
    paste(pastedAllreduce(3));
    const auto expectBoth = [&] {
        EXPECT_EQ(joined(workspace().entries, "|", &Entry::title), "Pasted text 1|Pasted text 2");
        EXPECT_EQ(pointsOnPlot(), 5U);
    };
    expectBoth();
    restart();
    trigger("Reopen Last Workspace");
    expectBoth();
    triggerWithFile("Save Workspace As", sandbox.path("w.mpiws"));
    std::filesystem::remove(workspace().entries.at(0).analysed->run.source);
    restart();
    drop({sandbox.path("w.mpiws")});
    expectBoth();
}

TEST_F(Opening, PastedTextThatIsNoResultIsRefusedAndNotStored)
{
    paste("Dear all, the cluster is down.");
    EXPECT_THAT(find<Notice>("fileNotice").message().toStdString(), testing::StartsWith("Pasted text: "));
    EXPECT_TRUE(QDir(QString::fromStdString(runsFolder())).entryList(QDir::Files).isEmpty());
    paste(" \n");
    EXPECT_THAT(window->notice().message().toStdString(), HasSubstr("The clipboard holds no text"));
    EXPECT_TRUE(workspace().entries.empty());
}

TEST_F(Opening, RowsThatWereNotReadAreSaidInTheNotice)
{
    auto& notice = find<Notice>("fileNotice");
    paste(pastedLatency);
    EXPECT_EQ(notice.message(), "");
    const std::string damaged = pastedLatency + "\n8 2.x5\n16 2.50\n";
    paste(damaged);
    EXPECT_THAT(notice.message().toStdString(), testing::StartsWith("Pasted text 2 was read only in part: 1 row"));
    find<QPushButton>("remedy", &notice).click();
    EXPECT_EQ(page().tabs().currentIndex(), DetailTabs::LogIndex);
    drop({sandbox.write("part.out", damaged), sandbox.write("letter.txt", "Dear all")});
    EXPECT_THAT(notice.message().toStdString(),
                testing::AllOf(HasSubstr("letter.txt"), HasSubstr("part.out was read only in part")));
}

TEST_F(Opening, TheHeadlineNamesARunsOnlySeriesAndItsRanks)
{
    paste(pastedAllreduce(3));
    EXPECT_EQ(headlineNameOf(presentation()), "Pasted text 1: OSU Allreduce Latency");
    setRanksOf({workspace().entries.at(0).id, 0}, 4);
    EXPECT_EQ(headlineNameOf(presentation()), "Pasted text 1: OSU Allreduce Latency, 4 ranks");
    EXPECT_TRUE(find<QLabel>("headlineName").text().endsWith("4 ranks"));
}

TEST_F(Opening, AnImbLogIsGroupedUnderImbsOwnNames)
{
    std::string log;
    for (const char* name : {"PingPing", "Exchange"})
        for (int ranks = 2; ranks <= 6; ++ranks)
            log += fmt::format("# Benchmarking {}\n# #processes = {}\n#bytes #repetitions t[usec]\n8 1000 1.00\n", name,
                               ranks);
    drop({sandbox.write("imb.out", log)});
    const QAbstractItemModel& list = *find<QTreeView>("runs").model();
    EXPECT_EQ(list.index(0, 0, list.index(0, 0)).data().toString(), "IMB Exchange");
    EXPECT_EQ(list.index(1, 0, list.index(0, 0)).data().toString(), "IMB PingPing");
}

TEST_F(Opening, APastedTableGetsItsPreviewAndCopiedFilesOpenAsFiles)
{
    paste("size\ttime\n1\t1.5\n2\t1.6\n4\t1.7\n8\t1.8\n");
    EXPECT_TRUE(workspace().entries.empty());
    find<TableDialog>().accept();
    settle();
    auto* copied = new QMimeData;
    copied->setUrls({QUrl::fromLocalFile(QString::fromStdString(sandbox.write("job.out", pastedLatency)))});
    QGuiApplication::clipboard()->setMimeData(copied);
    trigger("Paste");
    EXPECT_EQ(joined(workspace().entries, "|", &Entry::title), "Pasted text 1|job.out");
}

TEST_F(Opening, TheShortcutPastesIntoATextFieldThatHasTheFocus)
{
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&*window));
    QGuiApplication::clipboard()->setText(QString::fromStdString(pastedLatency));
    const auto pasteInto = [&](QWidget& focused) {
        focused.setFocus();
        QTest::keyClick(&focused, Qt::Key_V, Qt::ControlModifier);
        settle();
    };
    pasteInto(find<QWidget>("filter"));
    EXPECT_TRUE(find<QLineEdit>("filter").text().startsWith("# OSU"));
    EXPECT_TRUE(workspace().entries.empty());
    pasteInto(find<QWidget>("runs"));
    EXPECT_EQ(workspace().entries.size(), 1U);
}

TEST_F(Opening, AGzippedFileIsFollowedAndSavedAsText)
{
    const auto append = [&](const std::string& text) { sandbox.run({"sh", "-c", "gzip >> job.gz"}, {}, text); };
    append(pastedLatency + '\n');
    drop({sandbox.path("job.gz")});
    trigger("Follow as It Grows");
    append("8 2.50\n");
    test::waitUntil([&] { return pointsOnPlot() == 4; });
    EXPECT_EQ(pointsOnPlot(), 4U);
    triggerWithFile("Save Run As", sandbox.path("job.txt"));
    EXPECT_EQ(test::readFile(sandbox.path("job.txt")), pastedLatency + "\n8 2.50\n");
}

TEST_F(Opening, RankCountsAreUnknownUntilSetAndAreKeptInTheWorkspace)
{
    drop({sandbox.write("loop.out", pastedAllreduce(2) + pastedAllreduce(3))});
    EXPECT_THAT(presentation().rankSweepSizes, testing::ElementsAre(8, 16));
    page().store().edit([](Workspace& edited) { edited.view.againstRanksAt = {8}; });
    settle();
    EXPECT_THAT(plottedRanks(), testing::IsEmpty());
    EXPECT_THAT(presentation().figure.note, HasSubstr("2 curves are left out because their rank count is unknown"));

    const int entry = workspace().entries.at(0).id;
    setRanksOf({entry, 1}, 5);
    EXPECT_THAT(plottedRanks(), testing::ElementsAre(5));
    EXPECT_THAT(presentation().figure.note, HasSubstr("1 curve is left out"));
    setRanksOf({entry, 0}, 4);
    setRanksOf({entry, 1}, 16);
    restart();
    trigger("Reopen Last Workspace");
    EXPECT_THAT(plottedRanks(), testing::ElementsAre(4, 16));
    EXPECT_EQ(presentation().figure.note, "");
}

} // namespace mpilens
