// Complete user tasks, done in the window from start to end.
#include "core/launch/hosts/sitefacts.h"
#include "tests/support/needs.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/explore/runs/historydialog.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"
#include "ui/parts/texttableview.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

class Jobs : public testing::Test, public test::Window
{
protected:
    void runToTheEnd()
    {
        click("run");
        ASSERT_TRUE(test::waitUntil([&] { return !page().queue().running(); }, 200));
        ASSERT_EQ(find<Notice>("runNotice").message(), "");
        settle();
    }
};

} // namespace

/// The upgrade is simulated by making the library use TCP.
TEST_F(Jobs, AcceptAClusterAfterAnUpgrade)
{
    find<QCheckBox>("oversubscribe").setChecked(localCores() < 2);
    type("sizes", "8,64");
    type("rounds", "5");
    type("launches", "5");
    runToTheEnd();
    trigger("Remove");
    type("sizes", "1MiB");

    trigger("History");
    auto& history = find<HistoryDialog>();
    ASSERT_TRUE(test::waitUntil([&] { return history.settled(); }));
    type("search", "tcp");
    EXPECT_FALSE(find<QPushButton>("openPast").isEnabled());
    type("search", "PINGPONG 8,64");
    click("openPast");
    settle();
    trigger("Use as Baseline");
    trigger("Run Again with Changes");
    EXPECT_EQ(find<QLineEdit>("sizes").text(), "8,64");
    type("mca", "btl=self,tcp");
    runToTheEnd();
    EXPECT_THAT(find<QTextBrowser>("verdicts").toPlainText().toStdString(), HasSubstr("new / base"));
    ASSERT_EQ(presentation().comparisons.size(), 1U);
    const std::string verdict = nameOf(presentation().comparisons.front().comparison.value().verdict);
    EXPECT_THAT(verdict, testing::AnyOf("slower", "undecided")) << "a busy machine can leave it open";

    triggerWithDialog("Report", "saveReport", sandbox.path("acceptance"), [&] { click("mask"); });
    EXPECT_THAT(window->notice().message().toStdString(), HasSubstr("acceptance.html"));
    EXPECT_THAT(test::readFile(sandbox.path("acceptance.html")),
                AllOf(HasSubstr(": " + verdict + "</h3>"), HasSubstr("what differs"), HasSubstr("Host host1"),
                      HasSubstr("--mca btl=self,tcp")));
}

TEST_F(Jobs, SurveyAMachine)
{
    find<QCheckBox>("oversubscribe").setChecked(true);
    type("ranks", "2");
    type("launches", "1");
    type("budget", "1");
    triggerWithFile("Survey", sandbox.path("machine"));
    ASSERT_TRUE(test::waitUntil([&] { return !window->notice().message().isEmpty(); }, 200));
    settle();
    EXPECT_EQ(presentation().workspace.entries.size(), 8U);
    EXPECT_EQ(presentation().shown.size(), 1U);
    EXPECT_THAT(test::readFile(sandbox.path("machine.html")),
                AllOf(HasSubstr("<h2>alltoall"), HasSubstr("Map of pairs")));
}

TEST_F(Jobs, FindWhyOneOfThirtyOldLogsIsSlower)
{
    const std::string complaint = "WARNING: There was an error initializing an OpenFabrics device.\n";
    for (int node = 1; node <= 30; ++node) {
        std::filesystem::create_directories(sandbox.path(fmt::format("logs/n{:02}", node)));
        sandbox.write(fmt::format("logs/n{:02}/osu.out", node),
                      node == 23 ? complaint + test::osuLog(3) : test::osuLog(1 + (node % 5 - 2) * 0.01));
    }
    drop({sandbox.path("logs")});
    EXPECT_EQ(page().tabs().tabName(), "Ranking");
    EXPECT_THAT(find<QLabel>("rankingSummary").text().toStdString(),
                HasSubstr("Of 30 comparable curves, one stands out. n23/osu.out takes 3.00 times"));
    EXPECT_THAT(find<TextTableView>("Ranking").table().at(1).at(2), HasSubstr("messages in its log"));
    click("plotAll");
    settle();
    EXPECT_EQ(presentation().shown.size(), 30U);
    click("compareWithTypical");
    settle();
    EXPECT_EQ(presentation().current->label, "n23/osu.out");
    EXPECT_NEAR(presentation().comparisons.at(0).comparison->series.at(0).sizes.back().ratio, 3, 1e-3);
    page().tabs().showTab("Log");
    EXPECT_THAT(find<QPlainTextEdit>({}, &page().tabs()).toPlainText().toStdString(), HasSubstr("OpenFabrics"));
}

TEST_F(Jobs, PrepareALecture)
{
    test::needPrograms({"pdfinfo", "pdftotext"});
    click("example");
    settle();
    page().store().edit([](Workspace& workspace) { workspace.entries.front().title = "TCP <i>loopback</i>"; });
    choose("Fit", "all three");
    page().plot().setZoom({Interval{64, 65536}});
    for (const char* name : {"slide.svg", "slide.pdf"})
        triggerWithDialog("Export Figure", "saveFigure", sandbox.path(name), [&] {
            type("title", "Latency & bandwidth");
            choose("purpose", "Slide, 16:9");
        });
    const std::string svg = test::readFile(sandbox.path("slide.svg"));
    EXPECT_THAT(svg, AllOf(HasSubstr("viewBox=\"0 0 960 540\""), HasSubstr("Latency &amp; bandwidth"),
                           HasSubstr("TCP &lt;i&gt;loopback"), testing::Not(HasSubstr("<image"))));
    EXPECT_THAT(sandbox.run({"pdfinfo", "slide.pdf"}).out, HasSubstr("960 x 540 pts"));
    EXPECT_THAT(sandbox.run({"pdftotext", "slide.pdf", "-"}).out, HasSubstr("Latency & bandwidth"));

    trigger("Copy Figure");
    EXPECT_EQ(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    trigger("Copy Table");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                HasSubstr("parameter\tvalue\t95% interval, from\t95% interval, to\nLatency (µs)\t"));
    triggerWithFile("Save Workspace", sandbox.path("lecture"));
    EXPECT_EQ(sandbox.mpilens({"report", "lecture.mpiws", "-o", "handout.pdf"}).status, 0);
    EXPECT_THAT(sandbox.run({"pdftotext", "handout.pdf", "-"}).out, HasSubstr("TCP <i>loopback</i>"));
}

TEST_F(Jobs, EveryControlHasANameAndNoShortcutIsTakenTwice)
{
    click("example");
    click("exampleSchedule");
    settle();
    for (QWidget* widget : window->findChildren<QWidget*>()) {
        const bool isPart = widget->objectName().startsWith("qt_") || widget->window() != &*window ||
                            qobject_cast<QAbstractSpinBox*>(widget->parent()) != nullptr;
        if ((widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() != nullptr || isPart ||
            qobject_cast<Notice*>(widget->parent()) != nullptr)
            continue;
        EXPECT_NE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name), "")
            << widget->metaObject()->className() << ' ' << widget->objectName().toStdString() << " in "
            << widget->parent()->metaObject()->className();
    }
    page().tabs().showTab("Table");
    EXPECT_THAT(
        find<TextTableView>("Table").model()->headerData(1, Qt::Horizontal, Qt::ToolTipRole).toString().toStdString(),
        HasSubstr("Half of the samples"));
    QSet<QKeySequence> taken;
    for (const QAction* action : window->findChildren<QAction*>()) {
        EXPECT_FALSE(taken.contains(action->shortcut())) << action->text().toStdString();
        if (!action->shortcut().isEmpty())
            taken << action->shortcut();
    }
}

TEST_F(Jobs, TabGoesDownTheSideAndThenDownTheResults)
{
    click("example");
    settle();
    QStringList visited;
    for (const QWidget* widget = &find<QPushButton>("run"); !visited.contains("run") || widget->objectName() != "run";
         widget = widget->nextInFocusChain())
        if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0)
            visited << widget->objectName();
    const QStringList landmarks = {"run",    "benchmark", "ranks", "sizes", "more", "commandCopy",
                                   "filter", "runs",      "Fit",   "Band",  "plot"};
    visited.removeIf([&](const QString& name) { return !landmarks.contains(name); });
    EXPECT_EQ(visited.join(' ').toStdString(), landmarks.join(' ').toStdString());
}

TEST_F(Jobs, MenusActOnThePageInFront)
{
    click("example");
    click("exampleSchedule");
    settle();
    window->showPage("Schedule");
    EXPECT_THROW(trigger("Rename"), std::runtime_error) << "the runs are out of sight";
    triggerWithDialog("Export Figure", "saveFigure", sandbox.path("kernels.svg"));
    EXPECT_THAT(test::readFile(sandbox.path("kernels.svg")), HasSubstr("job 3 forecast, frame 1"));
    trigger("Copy Table");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("job 3 forecast, frame 1"));
}

} // namespace mpilens
