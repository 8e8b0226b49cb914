// Opening files in the window, and working with the plot.
#include "core/base/cancellation.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/explore/runs/runtreemodel.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"
#include "ui/parts/texttableview.h"
#include "ui/report/publish.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QTreeWidget>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <QListWidget>
#include <fstream>

namespace mpilens
{
namespace
{

using test::osuLog;
using testing::HasSubstr;

class Exploring : public testing::Test, public test::Window
{
protected:
    const Fit& fit() { return presentation().current->fits.front(); }

    QPoint pixelAt(double bytes)
    {
        const auto& points = page().plot().figure().panels[0].traces[0].points;
        const auto point = std::ranges::find(points, bytes, &DataPoint::x);
        const Frame& frame = page().plot().frames()[0];
        return (point != points.end() ? frame.pixelOf(*point) : QPointF(frame.pixelX(bytes), frame.area.top() + 3))
            .toPoint();
    }

    void hover(QPoint at)
    {
        QMouseEvent move(QEvent::MouseMove, at, at, Qt::NoButton, {}, {});
        QApplication::sendEvent(&page().plot(), &move);
    }

    void drag(QPoint from, QPoint to)
    {
        QTest::mousePress(&page().plot(), Qt::LeftButton, {}, from);
        QTest::mouseRelease(&page().plot(), Qt::LeftButton, {}, to);
        settle();
    }

    void fromMenuAt(QPoint at, const QString& item)
    {
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, page().plot().mapToGlobal(at));
        QApplication::sendEvent(&page().plot(), &event);
        trigger(item);
        delete &find<QMenu>({}, &page().plot());
    }
};

} // namespace

TEST_F(Exploring, ADroppedLogShowsItsKnownLatencyBandwidthAndBreak)
{
    drop({sandbox.write("osu.log", osuLog())});
    EXPECT_EQ(find<QLabel>("headline0").text().toStdString(), "1.00 µs");
    EXPECT_EQ(find<QLabel>("headline1").text().toStdString(), "10.0 GB/s");
    ASSERT_EQ(page().plot().figure().guides.size(), 1U);
    EXPECT_NEAR(page().plot().figure().guides[0].value, 6000, 2000);
    choose("Fit", "all three");
    EXPECT_EQ(page().plot().figure().legend.size(), 4U);
    EXPECT_EQ(presentation().current->fits.back().model, Model::Ols);
}

TEST_F(Exploring, HoverReadsOutEveryCurveAndAMarkedPointGivesDifferences)
{
    drop({sandbox.write("a.log", osuLog()), sandbox.write("<b>.log", osuLog(2))});
    QTest::mouseClick(&page().plot(), Qt::LeftButton, Qt::ShiftModifier, pixelAt(1024));
    hover(pixelAt(16384));
    EXPECT_THAT(page().plot().readOut().join('\n').toStdString(),
                testing::AllOf(HasSubstr("16 KiB\na.log:   6.64 µs   2.47 GB/s"), HasSubstr("<b>.log:   13.3 µs"),
                               HasSubstr("+15 KiB (16.0×)")));
}

TEST_F(Exploring, DraggingZoomsAllPanelsAndAxesSwitchToLinear)
{
    drop({sandbox.write("osu.log", osuLog())});
    drag(pixelAt(100), pixelAt(1000));
    for (const Frame& frame : page().plot().frames())
        EXPECT_NEAR(frame.x.valueAt(1), 1000, 20);
    trigger("Reset Zoom");
    trigger("Logarithmic Size");
    EXPECT_NEAR(page().plot().frames()[0].x.valueAt(0.5), 2 * mebibyte, 10);
}

TEST_F(Exploring, BreaksRangeAndExclusionsCanBeEdited)
{
    drop({sandbox.write("osu.log", osuLog())});
    drag(pixelAt(page().plot().figure().guides[0].value), pixelAt(50'000));
    EXPECT_EQ(fit().breaks.at(0).above, 65536);
    fromMenuAt(pixelAt(100), "Add a Break");
    EXPECT_EQ(fit().breaks.at(0).above, 128);
    fromMenuAt(pixelAt(page().plot().figure().guides[1].value), "Remove This Break");
    EXPECT_EQ(fit().breaks.size(), 1U);
    fromMenuAt(pixelAt(4096), "Fit up to 4 KiB");
    EXPECT_EQ(fit().pieces.back().to, 4096);
    fromMenuAt(pixelAt(1), "Exclude 1 B");
    EXPECT_EQ(fit().pieces.front().from, 2);
    EXPECT_TRUE(page().plot().figure().panels[0].traces[0].points[0].hollow);
    fromMenuAt(pixelAt(100), "Reset the Fit");
    EXPECT_EQ(fit().breaks.at(0).above, 8192);
}

TEST_F(Exploring, AnExampleHasFindingsThatHighlightTheirSizesAndSamplesBehindEachPoint)
{
    click("example");
    settle();
    page().tabs().setCurrentIndex(DetailTabs::FindingsIndex);
    auto& findings = find<QTreeWidget>("findings");
    findings.setCurrentItem(findings.findItems("4040", Qt::MatchContains | Qt::MatchRecursive).value(0));
    settle();
    ASSERT_EQ(page().plot().figure().highlights.size(), 1U);
    EXPECT_EQ(page().plot().figure().highlights[0].high, 4041);

    QTest::mouseClick(&page().plot(), Qt::LeftButton, {}, pixelAt(8));
    settle();
    EXPECT_EQ(page().tabs().currentIndex(), DetailTabs::SamplesIndex);
    EXPECT_EQ(presentation().current->label, "tcp");
    EXPECT_EQ(find<FigureView>("histogram").figure().guides.at(0).value,
              std::ranges::find(presentation().current->curve().points, 8, &Summary::bytes)->median);
}

TEST_F(Exploring, TheArrivalsTabAndThePlotCommandDrawEachRanksCallAtTheChosenSize)
{
    const std::string file =
        sandbox.write("late.mpilens",
                      record::start({}) + record::series(0, seriesOf(benchmarkNamed("bcast"), 2)) +
                          record::samples(0, 0, std::vector<SampleRecord>{{8, 1, 1e-6}, {64, 1, 2e-6}}) +
                          record::arrivals(0, 8, {{0, 5e-6}, {6e-6, 5.5e-6}, 1, 40, 3}) +
                          record::arrivals(0, 64, {{7e-6, 0}, {8e-6, 9e-6}, 0, 30, 0}) + record::end(Ending::Complete));
    drop({file});
    ASSERT_EQ(page().tabs().currentIndex(), DetailTabs::ArrivalsIndex);
    const auto& bars = find<FigureView>("arrivals");
    EXPECT_THAT(bars.figure().panels.at(0).rows, testing::ElementsAre("rank 0", "rank 1 (root)"));
    EXPECT_THAT(bars.figure().panels[0].boxes.at(1).x, testing::FieldsAre(5e-6, 5.5e-6));
    EXPECT_THAT(bars.figure().note, HasSubstr("3 of 40 calls were late"));
    find<QListWidget>({}, page().tabs().currentWidget()).setCurrentRow(1);
    EXPECT_THAT(bars.figure().panels.at(0).boxes.at(0).x, testing::FieldsAre(7e-6, 8e-6));

    EXPECT_EQ(sandbox.mpilens({"plot", file, "--arrivals-at", "64", "-o", "bars.svg"}).status, 0);
    EXPECT_THAT(test::readFile(sandbox.path("bars.svg")), HasSubstr("rank 0 (root)"));
    EXPECT_THAT(sandbox.mpilens({"plot", file, "--arrivals-at", "16", "-o", "bars.svg"}).err,
                HasSubstr("one of 8, 64"));
}

TEST_F(Exploring, FindingsAreThoseOfTheCurrentSeriesUntilAllAreAskedFor)
{
    drop({sandbox.write("two.log", osuLog() + osuLog(4000))});
    page().tabs().setCurrentIndex(DetailTabs::FindingsIndex);
    auto& findings = find<QTreeWidget>("findings");
    ASSERT_EQ(findings.topLevelItemCount(), 1);
    EXPECT_EQ(findings.topLevelItem(0)->text(0), "protocol-step  ·  4 KiB to 8 KiB");
    EXPECT_EQ(page().tabs().tabText(DetailTabs::FindingsIndex), "Findings (1)");

    auto& all = find<QCheckBox>("allFindings");
    EXPECT_EQ(all.text(), "Other series too (1 warning)");
    all.setChecked(true);
    EXPECT_EQ(page().tabs().tabText(DetailTabs::FindingsIndex), "Findings (2)");
    ASSERT_EQ(findings.topLevelItemCount(), 2);
    EXPECT_EQ(findings.topLevelItem(1)->text(0), "protocol-step  ·  2 series");
    findings.setCurrentItem(findings.topLevelItem(0));
    settle();
    EXPECT_EQ(presentation().current->key.series, 1U);
    EXPECT_TRUE(findings.currentItem()->text(0).startsWith("millisecond-latency"));
}

TEST_F(Exploring, GroupedFilesCountAsLaunchesInAVerdict)
{
    for (int file = 0; file < 10; ++file)
        sandbox.write(fmt::format("logs/{}.log", file), osuLog((file < 5 ? 1 : 1.3) + 0.003 * file));
    drop({sandbox.path("logs")});
    page().store().edit([](Workspace& workspace) {
        for (Entry& entry : workspace.entries)
            entry.group = entry.id <= 5 ? "before" : "after";
    });
    page().tabs().setCurrentIndex(DetailTabs::CompareIndex);
    settle();
    choose("baseline", "0.log");
    ASSERT_EQ(presentation().comparisons.size(), 1U);
    EXPECT_EQ(presentation().comparisons[0].comparison->verdict, Verdict::Slower);
    EXPECT_NEAR(page().plot().figure().panels.back().traces.at(0).points.at(0).y, 1.31, 0.01);
}

TEST_F(Exploring, AFolderLoadsWhatItCanAndListsTheRest)
{
    sandbox.write("logs/good.log", osuLog());
    sandbox.write("logs/empty.log", "");
    sandbox.write("logs/deep/notes.txt", "Remember the milk.\n");
    drop({sandbox.path("logs")});
    EXPECT_EQ(pointsOnPlot(), 23U);
    EXPECT_EQ(page().notice().message().toStdString(), "2 of 3 files could not be opened.");
    QTest::mouseClick(&find<QPushButton>("remedy", &page().notice()), Qt::LeftButton);
    EXPECT_THAT(find<QPlainTextEdit>({}, &find<QDialog>()).toPlainText().toStdString(),
                testing::AllOf(HasSubstr("empty.log"), HasSubstr("notes.txt")));
}

TEST_F(Exploring, ALogOfEightyTablesIsATreeWithAFilterAndOnlyPingPongTicked)
{
    std::string log;
    for (const char* name : {"Allreduce", "Bcast", "Gather", "PingPong", "Reduce", "Scatter", "Allgather", "Alltoall"})
        for (int ranks = 2; ranks < (name[0] == 'P' ? 3 : 14); ++ranks)
            log += fmt::format(
                "# Benchmarking {}\n# #processes = {}\n #bytes #repetitions t[usec]\n 8 1000 1.5\n 64 1000 2.5\n\n",
                name, ranks);
    const QAbstractItemModelTester tester(find<QTreeView>("runs").model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    drop({sandbox.write("imb.log", log)});
    ASSERT_EQ(presentation().shown.size(), 1U);
    EXPECT_EQ(presentation().shown[0].curve().series.benchmark, "pingpong");

    QAbstractItemModel& tree = *find<QTreeView>("runs").model();
    EXPECT_EQ(tree.rowCount(tree.index(0, 0)), 8);
    type("filter", "13 BCAST");
    ASSERT_EQ(tree.rowCount(tree.index(0, 0)), 1);
    const QModelIndex bcast = tree.index(0, 0, tree.index(0, 0));
    ASSERT_EQ(tree.rowCount(bcast), 1);
    tree.setData(tree.index(0, 0, bcast), Qt::Checked, Qt::CheckStateRole);
    settle();
    EXPECT_EQ(presentation().current->curve().series.ranks, 13);
    trigger("Remove");
    trigger("Undo Removal");
    EXPECT_EQ(presentation().shown.size(), 2U);
}

TEST_F(Exploring, AGuessAboutATableIsShownAndCanBeCorrected)
{
    drop({sandbox.write("mine.txt", "8 4\n1024 6\n65536 40\n1048576 400\n")});
    EXPECT_EQ(pointsOnPlot(), 0U);
    choose("unit1", "ms");
    find<QCheckBox>("roundTrip").setChecked(true);
    EXPECT_THAT(find<QLabel>("reading").text().toStdString(), HasSubstr("8 B takes 2.00 ms"));
    find<QDialog>().accept();
    settle();
    EXPECT_DOUBLE_EQ(*presentation().current->curve().points.at(0).time, 2e-3);
}

TEST_F(Exploring, AFollowedFileGrowsOnThePlotAndAHalfWrittenLineWaits)
{
    const std::string file = sandbox.write("job.out", osuLog());
    drop({file});
    trigger("Follow");
    std::ofstream(file, std::ios::app) << "8388608 843.86\n16777216 16";
    ASSERT_TRUE(test::waitUntil([&] { return pointsOnPlot() > 23; }));
    EXPECT_EQ(pointsOnPlot(), 24U);
}

TEST_F(Exploring, ExportsAndCopiesWhatIsTicked)
{
    drop({sandbox.write("=osu.log", osuLog())});
    for (const auto& [name, start] : {std::pair{"a.png", "\x89PNG"}, {"a.svg", "<?xml"}, {"a.pdf", "%PDF"}}) {
        triggerWithDialog("Export Figure", "saveFigure", sandbox.path(name));
        EXPECT_THAT(test::readFile(sandbox.path(name)), testing::StartsWith(start));
    }
    triggerWithFile("Export Data", sandbox.path("a"));
    EXPECT_EQ(test::readFile(sandbox.path("a.csv")), sandbox.mpilens({"export", sandbox.path("=osu.log")}).out);
    page().tabs().showTab("Log");
    trigger("Copy Table");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("\n4194304\t424\t"));

    TextTableView table("cells");
    const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    table.setTable({{"a", "b", "c"}, {"=1+1", "-2.5 µs", "-1+cmd"}});
    table.copy();
    EXPECT_EQ(QApplication::clipboard()->text().toStdString(), "a\tb (µs)\tc\n'=1+1\t-2.5\t'-1+cmd\n");
}

TEST_F(Exploring, ValuesThatAnAxisCannotShowDoNotBlankTheirCurve)
{
    FigureView view;
    view.resize(600, 300);
    const double infinity = std::numeric_limits<double>::infinity();
    const Trace trace{.points = {{0, 1e-6}, {1, 0}, {2, -1}, {4, std::nan("")}, {8, infinity}, {16, 1e-6}},
                      .stroke = Stroke::Solid};
    view.setFigure({.x = {"", Quantity::Size, true}, .panels = {{{"", Quantity::Seconds, true}, 1, {trace}}}});
    const QImage picture = view.grab().toImage();
    const QColor middle = picture.pixelColor(view.frames().at(0).pixelOf({3, 1e-6}).toPoint());
    EXPECT_GT(middle.blue() - middle.red(), 40);
}

TEST_F(Exploring, TheTabsForCurvesSayWhyATimelineLeavesThemEmpty)
{
    drop({test::fixture("runs/version-1-replay.mpilens")});
    page().tabs().setCurrentIndex(DetailTabs::FitIndex);
    EXPECT_THAT(qobject_cast<QTextBrowser*>(page().tabs().currentWidget())->toPlainText().toStdString(),
                HasSubstr("no curve to fit"));
    page().tabs().setCurrentIndex(DetailTabs::SamplesIndex);
    EXPECT_THAT(find<FigureView>("histogram").figure().note, HasSubstr("no samples by size"));
}

TEST_F(Exploring, ACancelledPdfReportLeavesNoFile)
{
    page().openExamples();
    settle();
    const ReportDocument report = writeReport({.workspace = page().store().workspace()}, sandbox.path("whole.pdf"));
    std::stop_source stop;
    stop.request_stop();
    currentStopToken = stop.get_token();
    EXPECT_THROW(reportPdf(report), Cancelled);
    EXPECT_THROW(writeReport({.workspace = page().store().workspace()}, sandbox.path("part.pdf")), Cancelled);
    currentStopToken = {};
    EXPECT_FALSE(QFile::exists(sandbox.path("part.pdf").c_str()));
}

TEST(Scale, ALongTimeIsTickedInHours)
{
    const auto ticks = Scale({"", Quantity::Seconds, false, Interval{0, 36000}}, {}).ticks(5);
    EXPECT_EQ(ticks.at(1).label, "2 h");
    EXPECT_DOUBLE_EQ(ticks.at(1).position, 0.2);
}

TEST(Scale, AThinStripOfResidualsHasARoundTickOnEachSideOfZero)
{
    for (const auto& [reach, label] : {std::pair{0.12, "10%"}, {0.434, "20%"}, {0.5, "50%"}, {0.049, "2%"}})
        EXPECT_THAT(
            transformed(Scale({"", Quantity::Share, false, Interval{-reach, reach}}, {}).ticks(3), &Tick::label),
            testing::ElementsAre(std::string("-") + label, "0%", label));
}

TEST(Scale, SizeTicksReadInBinaryUnitsFromZero)
{
    std::vector<std::string> labels;
    for (const Tick& tick : Scale({"", Quantity::Size, true}, std::vector<double>{0, 4 * mebibyte}).ticks(5))
        labels.push_back(tick.label);
    EXPECT_THAT(labels, testing::ElementsAre("0 B", "32 B", "1 KiB", "32 KiB", "1 MiB"));
}

} // namespace mpilens
