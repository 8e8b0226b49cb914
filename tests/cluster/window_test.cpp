// The window's part: hosts, logging in, batch jobs and the heat map, on a real X server.
#include "core/view/explore/resulttext.h"
#include "tests/cluster/cluster.h"
#include "tests/cluster/syntheticpairs.h"
#include "tests/ui/window.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/parts/notice.h"
#include "ui/plot/heatmap/heatmapview.h"

#include <gmock/gmock.h>

#include <csignal>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

Plan briefPlan(std::map<std::string, Words> options)
{
    options.insert({{"sizes", {"8,1KiB"}}, {"rounds", {"3"}}, {"oversubscribe", {"true"}}, {"bind-to", {"none"}}});
    return {"pingpong", {options}};
}

TEST(ClusterWindow, OneClickInstallsAMissingEngineAndDrawsTheFirstCurve)
{
    NEEDS_NAMESPACES();
    Window ui;
    const Cluster cluster(ui.sandbox, {.nodes = 1});
    ui.page().runPanel().form().setPlan(briefPlan({{"ssh", {"node-a"}}}));
    ui.click("run");
    auto& notice = ui.find<Notice>("runNotice");
    ASSERT_TRUE(waitUntil([&] { return notice.message().contains("is not on node-a"); }));

    ui.find<QPushButton>({}, &notice).click();
    ASSERT_TRUE(waitUntil([&] { return !ui.page().queue().running(); }));
    ASSERT_NE(ui.page().currentEntry(), nullptr) << notice.message().toStdString();
    EXPECT_EQ(ui.page().currentEntry()->analysed->run.launches.at(0).environment.hosts.at(0).name, "node-a");
    ui.settle();
    EXPECT_THAT(headlineMeaningOf(ui.presentation()), testing::ContainsRegex("; Open MPI .* through shared memory"));
}

TEST(ClusterWindow, AsksAboutAnUnknownKeyAndForThePasswordInDialogs)
{
    NEEDS_NAMESPACES();
    const Sandbox sandbox;
    const Display display;
    const Cluster cluster(sandbox, {.nodes = 1});
    cluster.provideEngine();
    const Variables screen = {{"DISPLAY", qgetenv("DISPLAY").toStdString()}};
    const auto answer = [&](const std::string& title, const std::string& keys) {
        return sandbox.run(words("timeout 60 xdotool search --sync --onlyvisible --name \"" + title +
                                 "\" windowfocus --sync sleep 0.3 " + keys),
                           screen);
    };
    const BackgroundProgram window(sandbox, "run pingpong --gui --ssh stranger --launches 2 -o run.mpilens" + brief,
                                   screen);
    ASSERT_EQ(answer("Unknown Host Key: stranger", "key --window 0 alt+t").status, 0);
    ASSERT_EQ(answer("Log In: stranger", "type --window 0 \"open sesame\r\"").status, 0);
    EXPECT_TRUE(
        waitUntil([&] { return QString(readFile(sandbox.path("run.mpilens")).c_str()).count("complete") == 2; }));
    EXPECT_EQ(cluster.logins("node-a"), 1);
    window.signal(SIGTERM);
}

TEST(ClusterWindow, AJobShowsAsQueuedOutlastsTheWindowAndIsReattached)
{
    NEEDS_NAMESPACES();
    Window ui;
    const Cluster cluster(ui.sandbox, {.slurm = true});
    cluster.provideEngine();
    const Plan plan = briefPlan({{"ssh", {"node-a"}}, {"slurm", {"true"}}, {"partition", {"closed"}}});
    const auto submit = [&](const std::string& phase) {
        ui.page().runPanel().form().setPlan(plan);
        ui.click("run");
        return waitUntil([&] { return ui.page().queue().progress().phase.starts_with(phase); });
    };
    ASSERT_TRUE(submit("queued as job 1"));
    ui.click("stop");
    ASSERT_TRUE(waitUntil([&] { return !ui.page().queue().running(); }));
    EXPECT_EQ(ui.sandbox.run(words("squeue -h -t all -o %T")).out, "CANCELLED\n");

    ASSERT_TRUE(submit("queued as job 2"));
    EXPECT_TRUE(ui.window->close()) << "the job goes on, so nothing is asked";
    ui.window.emplace().show();
    ui.sandbox.run(words("scontrol update partition=closed state=up"));
    EXPECT_EQ(ui.page().runPanel().reattach(), 1);
    ASSERT_TRUE(waitUntil([&] { return !ui.page().queue().running(); }));
    ui.settle();
    EXPECT_EQ(ui.pointsOnPlot(), 2);
    EXPECT_EQ(ui.page().runPanel().reattach(), 0);

    ui.sandbox.run(words("scontrol update partition=closed state=down"));
    ASSERT_TRUE(submit("queued as job 3"));
    ui.click("run");
    EXPECT_FALSE(ui.window->close()) << "the run that waits behind the job would be lost";
    EXPECT_TRUE(ui.find<QMessageBox>("unfinishedMeasurement").isVisible());
}

TEST(ClusterWindow, TheHeatMapOfAThousandNodesNamesSortsZoomsAndReadsOut)
{
    Window ui;
    ui.drop({ui.sandbox.write("big.mpilens",
                              syntheticPairs(1024, [](int a, int b) { return a == 700 || b == 700 ? 3 : 1; }))});
    auto& view = ui.find<HeatMapView>();
    ASSERT_TRUE(waitUntil([&] { return view.map() != nullptr && view.isVisible(); }));
    EXPECT_EQ(ui.find<QLabel>("pairsHeadline2").text().toStdString(), "n700");

    const auto unsorted = view.map();
    ui.choose("pairsOrder", "Slowest first");
    ASSERT_TRUE(waitUntil([&] { return view.map() != unsorted; }));
    const QPoint corner = view.cellArea().topLeft();
    const QImage picture = view.grab().toImage();
    EXPECT_LT(picture.pixelColor(corner + QPoint(100, 0)).lightness(), 90) << "one row in a thousand still shows";
    EXPECT_GT(picture.pixelColor(corner + QPoint(100, 100)).lightness(), 180);

    QWheelEvent wheel(corner, view.mapToGlobal(corner), {}, {0, 12 * 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&view, &wheel);
    EXPECT_EQ(view.cellsShown(), QRect(0, 0, 7, 7));
    const QPoint cell = corner + QPoint(view.cellArea().width() / 2, 5);
    QMouseEvent move(QEvent::MouseMove, cell, view.mapToGlobal(cell), Qt::NoButton, Qt::NoButton, {});
    QApplication::sendEvent(&view, &move);
    EXPECT_THAT(ui.find<QLabel>("pairsReadout").text().toStdString(),
                testing::MatchesRegex("n700 and n[0-9]+: 3\\... GB/s, 1\\..*best of 2.*"));
    QTest::keyClick(&view, Qt::Key_Home);
    EXPECT_EQ(view.cellsShown().width(), 1024);
}

TEST(ClusterWindow, TheHeatMapFillsWhileTheRunGoesOn)
{
    Window ui;
    ui.page().runPanel().form().setPlan(
        {"pairs", {{{"ranks", {"12"}}, {"oversubscribe", {"true"}}, {"samples", {"1000"}}, {"order", {"serial"}}}}});
    ui.click("run");
    auto& view = ui.find<HeatMapView>();
    ASSERT_TRUE(waitUntil([&] { return view.map() != nullptr && view.map()->matrix().measuredPairs() > 0; }));
    EXPECT_LT(view.map()->matrix().measuredPairs(), 66);
    EXPECT_TRUE(view.isVisible());
}

} // namespace
} // namespace mpilens::test
