// The Schedule page in the real window.
#include "tests/schedule/writing.h"
#include "tests/ui/window.h"
#include "ui/schedule/schedulepage.h"
#include "ui/schedule/treemodel.h"

#include <QAbstractItemModelTester>

namespace mpilens::schedule
{
namespace
{

struct SchedulePageTest : testing::Test, test::Window {
    SchedulePage& schedulePage() { return window->schedulePage(); }
    QTreeView& tree() { return find<QTreeView>("scheduleTree"); }
    QString label(const char* name) { return find<QLabel>(name).text(); }

    const ScheduleView& answered()
    {
        settle();
        test::waitUntil([&] { return schedulePage().store().settled() && !schedulePage().runs().running(); });
        schedulePage().repaint();
        return schedulePage().store().answer();
    }

    void acceptDialog()
    {
        test::waitUntil([&] { return find<QPushButton>("accept").isEnabled(); });
        QTest::keyClick(find<QPushButton>("accept").window(), Qt::Key_Return);
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void setInDialog(const char* option, const QString& text)
    {
        find<QLineEdit>(option, &schedulePage()).setText(text);
    }
};

TEST_F(SchedulePageTest, OneSelectionDrivesTheViewsAndSurvivesSorting)
{
    const QAbstractItemModelTester tester(tree().model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    drop({sandbox.write("no-extension", test::readFile(twoJobsPath()))});
    answered();
    EXPECT_TRUE(schedulePage().isVisible());
    find<QTabBar>("scheduleViews").setCurrentIndex(2);
    EXPECT_EQ(answered().table.back().at(1), "1333");

    const QModelIndex root = tree().model()->index(0, 0);
    tree().setCurrentIndex(tree().model()->index(1, 0, root));
    EXPECT_EQ(answered().table.back().at(1), "1000");
    tree().header()->setSortIndicator(static_cast<int>(Column::Value), Qt::AscendingOrder);
    answered();
    EXPECT_EQ(tree().currentIndex().row(), 0);
    EXPECT_EQ(tree().currentIndex().data(), "wide");

    choose("Level", "Per call");
    EXPECT_THAT(answered().figure.note, HasSubstr("makes no calls"));
    choose("scheduleMetric", "kb_read");
    EXPECT_EQ(answered().table.back().at(0), "20");
    type("scheduleFilter", "first");
    EXPECT_EQ(answered().table.back().at(0), "111");

    triggerWithFile("Table Under", sandbox.path("table.csv"));
    triggerWithDialog("Figure…", "saveFigure", sandbox.path("figure.svg"));
    answered();
    EXPECT_THAT(test::readFile(sandbox.path("table.csv")), HasSubstr("111,999,9,9,9,0"));
    EXPECT_THAT(test::readFile(sandbox.path("figure.svg")), HasSubstr("kb_read per call"));
}

TEST_F(SchedulePageTest, PredictsWhatIfsBesideKronossResults)
{
    drop({test::fixture("schedule/job-0.kresults"), roundProfilePath(), twoJobsPath()});
    find<QDoubleSpinBox>("I/O rate").setValue(2);
    type("scheduleFilter", "first");
    const Tree& shown = *answered().tree;
    EXPECT_NEAR(shown.numberAt(0, Column::Predicted), 69.833, 1e-9);
    EXPECT_NEAR(shown.numberAt(0, Column::Versus), 35.083, 1e-9);
    EXPECT_EQ(shown.numberAt(0, Column::Measured), 63.25);
    for (int view = 0; view < find<QTabBar>("scheduleViews").count(); ++view) {
        find<QTabBar>("scheduleViews").setCurrentIndex(view);
        type("scheduleFilter", "");
        EXPECT_FALSE(answered().figure.panels.empty()) << view;
    }
}

TEST_F(SchedulePageTest, MeasuredTimesThatAnotherScheduleClosesCanBeBroughtBack)
{
    drop({test::fixture("schedule/job-0.kresults"), twoJobsPath()});
    const auto measured = answered().viewState.measured;
    ASSERT_NE(measured, nullptr);
    EXPECT_THAT(answered().figure.note, HasSubstr("kernels that were not measured"));
    drop({twoJobsPath()});
    EXPECT_EQ(answered().viewState.measured, nullptr);
    find<QPushButton>("remedy", &find<QWidget>("scheduleNotice")).click();
    EXPECT_EQ(answered().viewState.measured, measured);
}

TEST_F(SchedulePageTest, TheExampleOpensOnItsCostliestKernelsAndExplainsItsTimes)
{
    click("exampleSchedule");
    EXPECT_EQ(answered().figure.x.title, "Predicted time");
    EXPECT_THAT(answered().table.at(1).at(1), HasSubstr(", frame "));
    const auto bars = answered().figure.panels.at(0).y.names;
    EXPECT_EQ(std::set(bars.begin(), bars.end()).size(), bars.size());
    EXPECT_THAT(label("scheduleHeadline").toStdString(),
                testing::ContainsRegex("last job ends after .* add up to .*, since some run at the same time"));
    for (const char* factor : {"I/O rate", "compute rate", "bandwidth"})
        find<QDoubleSpinBox>(factor).setValue(2);
    find<QDoubleSpinBox>("latency").setValue(0.5);
    const Tree& shown = *answered().tree;
    EXPECT_THAT(label("scheduleHeadline").toStdString(), HasSubstr("2.00 times as fast as without that"));
    EXPECT_EQ(headingOf(shown, Column::Versus), "what if");
    for (int node = 0; node < shown.size(); ++node)
        EXPECT_DOUBLE_EQ(shown.shareAt(node, Column::Value),
                         shown.numberAt(node, Column::Value) / shown.numberAt(0, Column::Value));
}

TEST_F(SchedulePageTest, TakesAMachineFromOpenRunsOrTypedFigures)
{
    click("example");
    settle();
    drop({twoJobsPath()});
    answered();
    trigger("From the Runs Ticked");
    answered();
    EXPECT_TRUE(label("scheduleHeadline").contains("at least"));
    trigger("Type In");
    for (const char* rate : {"compute-rate", "read-rate", "write-rate", "memory-rate"})
        setInDialog(rate, rate == std::string("compute-rate") ? "1000M/s" : "12GB/s");
    setInDialog("file-cost", "1ms");
    acceptDialog();
    EXPECT_FALSE(answered().tree->timed().predictions.at(0)->lowerBound);
}

TEST_F(SchedulePageTest, MeasuresAProfileAndReplaysScaledDown)
{
    drop({twoJobsPath()});
    answered();
    trigger("Measure…");
    setInDialog("budget", "0.1");
    find<QCheckBox>("oversubscribe", &schedulePage()).setChecked(true);
    acceptDialog();
    EXPECT_EQ(answered().tree->timed().predictions.size(), 1);
    click("replay");
    setInDialog("max-ranks", "2");
    setInDialog("scale", "0.5");
    test::waitUntil([&] { return label("offer").contains("Needs 2 ranks"); });
    acceptDialog();
    const Tree& shown = *answered().tree;
    EXPECT_GT(shown.numberAt(0, Column::Measured), 0);
    EXPECT_EQ(shown.numberAt(0, Column::Value), 166 + 500);
    click("clearMeasured");
    EXPECT_EQ(answered().tree->numberAt(0, Column::Value), 1333);
}

TEST_F(SchedulePageTest, ABadFileLosesNothingAndALongListIsCutShort)
{
    drop({sandbox.write("many", scheduleText(jobText(1, cpuText(1), R"("repeat":100000,)")))});
    answered();
    EXPECT_EQ(tree().model()->rowCount(tree().model()->index(0, 0, tree().model()->index(0, 0))), TreeModel::mostRows);
    drop({sandbox.write("bad", scheduleText(jobText(0, cpuText(1))))});
    EXPECT_EQ(answered().tree->numberAt(0, Column::Value), 100000);
    EXPECT_THAT(find<QLabel>({}, &find<QWidget>("scheduleNotice")).text().toStdString(),
                HasSubstr("$.jobs[0].num_procs"));
}

} // namespace
} // namespace mpilens::schedule
