// A site administrator's two jobs in the window: accepting a machine, and finding the night on which it got slower.
#include "core/launch/hosts/sitefacts.h"
#include "tests/analysis/nights.h"
#include "tests/cluster/syntheticpairs.h"
#include "tests/ui/window.h"
#include "ui/accept/acceptpage.h"
#include "ui/parts/notice.h"
#include "ui/parts/theme.h"
#include "ui/trend/trendpage.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

class SiteJobs : public testing::Test, public test::Window
{
protected:
    std::string textOf(const QString& label) { return find<QLabel>(label).text().toStdString(); }
    std::string noticeOf(const QString& name) { return find<Notice>(name).message().toStdString(); }
    void typePath(const QString& field, const std::string& name)
    {
        type(field, QString::fromStdString(sandbox.path(name)));
    }

    void waitForPages()
    {
        ASSERT_TRUE(test::waitUntil([&] { return !window->acceptPage().busy() && !window->trendPage().busy(); }, 300));
        settle();
    }

    /// Empty if no answer is shown.
    std::string answer()
    {
        click("startAccept");
        waitForPages();
        return find<QLabel>("acceptResult").isVisible() ? textOf("acceptResult") : "";
    }

    void save(const QString& item, const std::string& name)
    {
        triggerWithFile(item, sandbox.path(name));
        waitForPages();
    }

    std::string changesText()
    {
        return joined(find<QScrollArea>("changes").findChildren<QLabel*>(), "\n",
                      [](const QLabel* label) { return label->text().toStdString(); });
    }
};

} // namespace

/// The upgrade is simulated by making the library use TCP.
TEST_F(SiteJobs, AcceptANewLibraryAgainstTheOldOne)
{
    window->showPage("Accept");
    choose("acceptAgainst", "A base configuration");
    type("acceptNew", "--mca btl=self,tcp");
    type("acceptBenchmarks", "pingpong");
    type("acceptOptions", localCores() < 2 ? "--sizes 8,64 --oversubscribe" : "--sizes 8,64");
    click("acceptCommandCopy");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                HasSubstr("mpilens accept --base= '--new=--mca btl=self,tcp' --benchmarks=pingpong"));
    ASSERT_EQ(answer(), "FAIL") << noticeOf("acceptNotice");
    EXPECT_THAT(textOf("acceptMessage"), HasSubstr("More than 10% slower at all 2 sizes"));
    EXPECT_EQ(find<FigureView>("acceptFigure").figure().panels.at(1).traces.at(0).points.size(), 2);
    EXPECT_EQ(find<FigureView>("acceptFigure").figure().legend.at(1).label, "base");
    auto& machine = find<QTextBrowser>("acceptMachine");
    EXPECT_THAT(machine.toPlainText().toStdString(), AllOf(HasSubstr("TCP over"), HasSubstr("shared memory")));
    for (const Theme theme : {Theme::Dark, Theme::Light}) {
        applyTheme(theme);
        settle();
        EXPECT_EQ(machine.document()->find("base").charFormat().foreground().color(),
                  QApplication::palette().color(QPalette::PlaceholderText));
    }
    save("Acceptance Report", "answer.html");
    EXPECT_THAT(test::readFile(sandbox.path("answer.html")), HasSubstr(">FAIL<"));
    type("acceptTolerance", "20%");
    EXPECT_THAT(noticeOf("acceptNotice"), HasSubstr("The form has changed"));
    click("exploreAccepted");
    settle();
    EXPECT_EQ(window->pageName(), "Explore");
    EXPECT_EQ(page().store().workspace().entries.size(), 2);

    window->showPage("Accept");
    type("acceptOptions", "--launches 1000 --oversubscribe");
    click("startAccept");
    ASSERT_TRUE(test::waitUntil([&] { return page().queue().progress().fraction > 0; }));
    click("stopAccept");
    waitForPages();
    EXPECT_THAT(textOf("acceptResult"), testing::AnyOf("UNDECIDED", "FAIL")) << "a test that was stopped never passes";
    EXPECT_TRUE(find<QPushButton>("startAccept").isEnabled());
}

TEST_F(SiteJobs, JudgeFilesAndWriteLimitsFromThem)
{
    for (const int seed : {1, 2})
        test::writeNights(
            sandbox, [&](int launch) { return fmt::format("runs {}/{}.txt", seed, launch); },
            [&](int launch) { return test::osuNight(launch, test::steadyNight, seed); }, 5);
    window->showPage("Accept");
    EXPECT_EQ(answer(), "");
    EXPECT_THAT(noticeOf("acceptNotice"), HasSubstr("Choose a reference"));
    choose("acceptResults", "Existing files");
    typePath("acceptFiles", "runs 2");
    typePath("acceptReference", "runs 1");
    ASSERT_EQ(answer(), "PASS") << noticeOf("acceptNotice");
    save("JUnit", "answer.xml");
    EXPECT_THAT(test::readFile(sandbox.path("answer.xml")), HasSubstr(R"(failures="0" errors="0")"));
    save("Limits from", "site.limits");

    choose("acceptAgainst", "Limits only");
    typePath("acceptLimits", "site.limits");
    EXPECT_EQ(answer(), "PASS");
    sandbox.write("runs 2/0.txt", test::osuNight(25, test::upgradedNight));
    EXPECT_EQ(answer(), "FAIL");
    EXPECT_THAT(textOf("acceptMessage"), HasSubstr("0.txt"));
    sandbox.write("site.limits", "# mine\npingpong at 8 B: at most 2\n");
    EXPECT_EQ(answer(), "");
    EXPECT_THAT(noticeOf("acceptNotice"), HasSubstr("site.limits, line 2"));
}

TEST_F(SiteJobs, FindTheNightItGotSlowerAndCompareBeforeWithAfter)
{
    test::writeUpgradedNights(sandbox);
    window->showPage("Trend");
    drop({sandbox.path("nights")});
    waitForPages();
    EXPECT_THAT(changesText(), AllOf(HasSubstr("Since 9 November, 15% slower from 4 KiB up. The MPI library changed"),
                                     HasSubstr("27 October, 50% slower"), HasSubstr("dated by the paths")));
    const Figure& figure = find<FigureView>("trendFigure").figure();
    ASSERT_EQ(figure.panels.size(), 4);
    EXPECT_NEAR(figure.panels[0].traces.at(2).points.at(25).y, 1.15, 0.04);
    EXPECT_NEAR(figure.panels[1].traces.at(0).points.at(0).y, 2e-6, 0.05e-6);
    EXPECT_NEAR(figure.panels[2].traces.at(0).points.at(0).y, 1e10, 0.05e10);
    EXPECT_EQ(figure.panels[3].boxes.size(), 30 * 21);
    EXPECT_GT(figure.panels[0].y.to, 1.6) << "The change's label needs room above the night that was 50% slower.";
    type("trendSizes", "64KiB");
    QTest::keyClick(&find<QLineEdit>("trendSizes"), Qt::Key_Return);
    waitForPages();
    EXPECT_EQ(figure.panels[0].traces.at(0).label, "64 KiB");

    click("compareChange");
    waitForPages();
    EXPECT_EQ(window->pageName(), "Explore");
    ASSERT_EQ(presentation().comparisons.size(), 1);
    const SeriesComparison compared = presentation().comparisons.front().comparison.value().series.at(0);
    EXPECT_EQ(compared.verdict, Verdict::Slower);
    EXPECT_EQ(std::pair(compared.baseLaunches, compared.newLaunches), std::pair(8, 8));
    EXPECT_NEAR(compared.sizes.back().ratio, 1.15, 0.02);

    window->showPage("Trend");
    choose("trendSource", "My history");
    click("readTrend");
    waitForPages();
    EXPECT_THAT(noticeOf("trendNotice"), HasSubstr("No past run"));
    EXPECT_EQ(changesText(), "");
}

TEST_F(SiteJobs, CompareTwoMapsOfPairs)
{
    drop({sandbox.write("old.mpilens", test::syntheticPairs(8, [](int, int) { return 1; }))});
    drop({sandbox.write("new.mpilens",
                        test::syntheticPairs(8, [](int from, int to) { return from == 5 || to == 5 ? 2 : 1; }))});
    choose("pairsBase", find<QComboBox>("pairsBase").itemText(1));
    EXPECT_TRUE(test::waitUntil([&] { return textOf("pairsHeadline2") == "slower: n5"; })) << textOf("pairsHeadline2");
    EXPECT_THAT(textOf("pairsHeadline0"), testing::EndsWith("×"));
}

} // namespace mpilens
