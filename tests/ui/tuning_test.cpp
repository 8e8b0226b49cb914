// The Tune page, with a real mpirun.
#include "core/launch/hosts/sitefacts.h"
#include "tests/ui/window.h"
#include "ui/parts/notice.h"
#include "ui/tune/tunepage.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

class TuneWindow : public testing::Test, public test::Window
{
protected:
    TuneWindow()
    {
        window->showPage("Tune");
        type("tuneRanks", "2");
        type("tuneFolder", QString::fromStdString(sandbox.path("out")));
        type("tuneOptions", localCores() < 2 ? "--launches 4 --oversubscribe" : "--launches 4");
    }

    void waitForPage()
    {
        ASSERT_TRUE(test::waitUntil([&] { return !window->tunePage().busy(); }, 300));
    }
    std::string headline() { return find<QLabel>("tuneHeadline").text().toStdString(); }
};

} // namespace

TEST_F(TuneWindow, TheMapFillsLiveMarksTheWinnerAndLeadsToTheCurves)
{
    type("tuneOptions",
         find<QLineEdit>("tuneOptions").text() + " --margin 100% --skip 2,3,5,6 --env LD_PRELOAD=" MPILENS_SLOW_RINGS);
    type("tuneSizes", "5KiB,6KiB");
    click("startTune");
    auto& map = find<FigureView>("tuneMap");
    ASSERT_TRUE(test::waitUntil([&] { return !map.figure().panels.empty(); }));
    EXPECT_TRUE(window->tunePage().busy());
    waitForPage();
    EXPECT_THAT(headline(), HasSubstr("The new settings make allreduce"));
    EXPECT_TRUE(std::filesystem::exists(sandbox.path("out/env.sh")));
    EXPECT_THAT(test::readFile(sandbox.path("out/report.html")), HasSubstr("<svg"));

    map.repaint();
    const Panel& panel = map.figure().panels.front();
    const auto winner = std::ranges::find_if(panel.boxes, &Box::isOutline);
    ASSERT_NE(winner, panel.boxes.end());
    EXPECT_EQ(panel.rows.at(winner->owner), "basic_linear");
    const QPointF cell = map.frames().front().pixelOf({5120, rowCentre(2)});
    QTest::mouseClick(&map, Qt::LeftButton, {}, cell.toPoint());
    const auto& curves = find<FigureView>("tuneCurves");
    EXPECT_TRUE(curves.isVisible());
    EXPECT_THAT(transformed(curves.figure().legend, &LegendEntry::label),
                testing::ElementsAre("default", "basic_linear", "ring"));

    EXPECT_THAT(find<Notice>("tuneNotice").message().toStdString(), HasSubstr("report.html"));
    type("tuneSizes", "7KiB");
    EXPECT_THAT(find<Notice>("tuneNotice").message().toStdString(), HasSubstr("The form has changed"));
}

TEST_F(TuneWindow, WarnsIfSmallCallsTakeMilliseconds)
{
    type("tuneOptions",
         find<QLineEdit>("tuneOptions").text() +
             " --margin 900% --skip 2,3,4,5,6 --env TROUBLE=time-slices --env LD_PRELOAD=" MPILENS_TROUBLE_LIBRARY);
    type("tuneSizes", "8");
    click("startTune");
    waitForPage();
    EXPECT_THAT(find<QLabel>("tuneWarning").text().toStdString(), HasSubstr("tune again when they are idle"));
    EXPECT_THAT(test::readFile(sandbox.path("out/report.txt")), HasSubstr("Small messages take milliseconds"));
}

TEST_F(TuneWindow, AStoppedTuningWritesNoSettingsAndAMistakeIsExplained)
{
    type("tuneCollectives", "all");
    click("startTune");
    ASSERT_TRUE(test::waitUntil([&] { return !find<FigureView>("tuneMap").figure().panels.empty(); }));
    click("stopTune");
    waitForPage();
    EXPECT_THAT(headline(), HasSubstr("no settings were written"));
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("out/env.sh")));

    type("tuneCollectives", "halo");
    click("startTune");
    waitForPage();
    EXPECT_THAT(find<Notice>("tuneNotice").message().toStdString(), HasSubstr("has no algorithms"));
    EXPECT_FALSE(find<QLabel>("tuneHeadline").isVisible());
}

} // namespace mpilens
