// Runs started from the window, with a real mpirun.
#include "core/formats/open.h"
#include "core/launch/mpirun.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/ui/window.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"
#include "ui/parts/texttableview.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

class Running : public testing::Test, public test::Window
{
protected:
    Running() { find<QCheckBox>("oversubscribe").setChecked(localCores() < 2); }

    bool ended()
    {
        return test::waitUntil([&] { return !page().queue().running(); }, 200);
    }
    std::string errorShown() { return find<Notice>("runNotice").message().toStdString(); }

    std::vector<int> startEndlessRun()
    {
        type("sizes", "8,1KiB");
        type("rounds", "1000000");
        type("budget", "200");
        click("run");
        test::waitUntil([&] { return pointsOnPlot() == 2; });
        return test::ranksUnder(QCoreApplication::applicationPid());
    }
};

} // namespace

TEST_F(Running, PointsAndTheFitAppearDuringTheRunAndTheSavedFileGivesTheSameNumbers)
{
    click("run");
    ASSERT_TRUE(test::waitUntil([&] { return pointsOnPlot() > 0; })) << errorShown();
    EXPECT_TRUE(page().queue().running());
    ASSERT_TRUE(ended());
    settle();
    EXPECT_GE(pointsOnPlot(), 24U);
    for (const int panel : {0, 1})
        EXPECT_TRUE(std::ranges::any_of(page().plot().figure().panels.at(panel).traces, &Trace::isModel));
    const QImage picture = page().plot().grab().toImage();
    const DataPoint point = page().plot().figure().panels[0].traces[0].points.back();
    EXPECT_EQ(picture.pixelColor(page().plot().frames()[0].pixelOf(point).toPoint()),
              Palette::of(page().palette()).colourOf({0}));

    page().tabs().setCurrentIndex(DetailTabs::TableIndex);
    const TextTable table = find<TextTableView>("Table").table();
    const QString latency = find<QLabel>("headline0").text();
    const double fitted = presentation().current->fits.front().latency.value;
    EXPECT_TRUE(latency.endsWith("s"));
    triggerWithFile("Save Run As", sandbox.path("kept"));
    trigger("Remove");
    EXPECT_EQ(pointsOnPlot(), 0U);

    trigger(QString::fromStdString(sandbox.path("kept.mpilens")));
    EXPECT_EQ(find<TextTableView>("Table").table(), table);
    EXPECT_EQ(find<QLabel>("headline0").text(), latency);
    EXPECT_EQ(presentation().current->fits.front().latency.value, fitted);
    EXPECT_EQ(presentation().current->analysed->run.ending(), Ending::Complete);
}

TEST_F(Running, TheFormShowsItsCommandAndOffersOnlyOptionsThatApply)
{
    find<QCheckBox>("oversubscribe").setChecked(false);
    choose("benchmark", "stream");
    click("more");
    EXPECT_FALSE(find<QComboBox>("sync").isVisible());
    find<QComboBox>("mode").setCurrentText("put,get");
    EXPECT_TRUE(find<QComboBox>("sync").isVisible());
    type("mca", "btl=self,tcp a=$(b)");
    click("commandCopy");
    EXPECT_EQ(QApplication::clipboard()->text().toStdString(),
              "mpilens run stream --mca btl=self,tcp --mca 'a=$(b)' --mode put,get");
}

TEST_F(Running, TheCommandIsNotBrokenInsideAFlag)
{
    type("mca", "btl=self,tcp");
    const QString shown = find<QWidget>("command").findChild<QLabel*>()->text();
    QTextBoundaryFinder breaks(QTextBoundaryFinder::Line, shown);
    while (breaks.toNextBoundary() < shown.size())
        EXPECT_EQ(shown[breaks.position() - 1], ' ') << shown.left(breaks.position()).toStdString();
}

TEST_F(Running, TypingStartsNoProcessAndPointingAtTheCommandPreviewsTheLaunchInTheBackground)
{
    const std::string launcher =
        sandbox.write("launcher", "#!/bin/sh\ncd " + sandbox.path("") +
                                      "\n: >started\nuntil [ -e go ]; do sleep 0.05; done\n: >ended\n");
    std::filesystem::permissions(launcher, std::filesystem::perms::owner_all);
    type("mpirun", QString::fromStdString(launcher));
    QTest::keyClicks(&find<QLineEdit>("sizes"), "8,64");
    settle();
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("started")));

    auto& command = find<QWidget>("command");
    QEnterEvent enter({}, {}, {});
    QApplication::sendEvent(&command, &enter);
    ASSERT_TRUE(test::waitUntil([&] { return std::filesystem::exists(sandbox.path("started")); }));
    // This thread is free while the launcher runs. Otherwise the launcher would have been killed by now.
    sandbox.write("go", "");
    ASSERT_TRUE(test::waitUntil([&] { return command.toolTip().contains("launcher -np 2"); }));
    EXPECT_TRUE(std::filesystem::exists(sandbox.path("ended")));
}

TEST_F(Running, EveryOptionOfTheCatalogueIsInTheForm)
{
    for (const Benchmark& benchmark : benchmarks()) {
        choose("benchmark", QString::fromStdString(benchmark.name));
        for (const Option& option : engineOptions(benchmark))
            EXPECT_NO_THROW(find<QWidget>(QString::fromStdString(option.name))) << benchmark.name;
    }
}

TEST_F(Running, StopKeepsWhatWasMeasuredMarkedIncomplete)
{
    const auto ranks = startEndlessRun();
    ASSERT_EQ(ranks.size(), 2U);
    click("stop");
    EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 10));
    ASSERT_TRUE(ended());
    settle();
    EXPECT_EQ(pointsOnPlot(), 2U);
    EXPECT_THAT(page().plot().figure().legend.at(0).label, HasSubstr("incomplete"));
    EXPECT_EQ(errorShown(), "");
}

TEST_F(Running, ClosingTheWindowAsksFirstAndLeavesNoRankAndAFileThatOpens)
{
    const auto ranks = startEndlessRun();
    ASSERT_EQ(ranks.size(), 2U);
    const std::string file = page().currentEntry()->analysed->run.source;
    const auto answer = [&](QMessageBox::StandardButton button) {
        EXPECT_FALSE(window->close());
        QPointer question = &find<QMessageBox>("unfinishedMeasurement");
        question->button(button)->click();
        ASSERT_TRUE(test::waitUntil([&] { return question == nullptr; }));
    };
    answer(QMessageBox::Cancel);
    EXPECT_TRUE(window->isVisible());
    EXPECT_TRUE(test::anyAlive(ranks));
    answer(QMessageBox::Yes);
    EXPECT_TRUE(test::waitUntil([&] { return !window->isVisible(); }));
    window.reset();
    EXPECT_TRUE(test::waitUntil([&] { return !test::anyAlive(ranks); }, 10));
    EXPECT_EQ(readRecords(test::readFile(file), file, applyCatalogue).ending(), Ending::Stopped);
}

TEST_F(Running, AMistakeIsExplainedBesideTheFormAndLeavesNoRun)
{
    type("sizes", "big");
    click("run");
    EXPECT_THAT(errorShown(), HasSubstr("'big' is not a size"));
    type("sizes", "8");
    type("mca", "pml=nonsense");
    click("run");
    ASSERT_TRUE(ended());
    EXPECT_THAT(errorShown(), HasSubstr("--mca values against ompi_info")); // Also when Open MPI loses its own message.
    EXPECT_THAT(page().store().workspace().entries, testing::IsEmpty());
}

TEST_F(Running, TooManyRanksAreOfferedOversubscriptionWhichIsMarked)
{
    find<QCheckBox>("oversubscribe").setChecked(false);
    type("ranks", QString::number(localCores() + 1));
    type("sizes", "8,64");
    type("rounds", "2");
    click("run");
    EXPECT_FALSE(page().queue().running());
    QTest::mouseClick(&find<QPushButton>("remedy", &find<Notice>("runNotice")), Qt::LeftButton);
    ASSERT_TRUE(ended());
    settle();
    EXPECT_THAT(page().plot().figure().legend.at(0).label, HasSubstr("[oversubscribed]"));
}

TEST_F(Running, QueuedRunsGiveACollectiveItsTextbookCostsAndACurveAgainstRanks)
{
    find<QCheckBox>("oversubscribe").setChecked(true);
    for (const QString benchmark : {"pingpong", "bcast"}) {
        choose("benchmark", benchmark);
        type("ranks", benchmark == "bcast" ? "2,3" : "2");
        type("sizes", "0,8,64,1KiB,16KiB,256KiB");
        type("rounds", "3");
        click("run");
    }
    EXPECT_EQ(page().queue().waiting(), 1U);
    ASSERT_TRUE(ended());
    trigger("Textbook Costs");
    EXPECT_THAT(page().plot().figure().legend,
                testing::Contains(testing::Field(&LegendEntry::label, "textbook binomial")));
    emit find<QPushButton>("Against").menu()->aboutToShow();
    trigger("Against Ranks at 1 KiB");
    EXPECT_THAT(page().plot().figure().panels.at(0).traces.at(0).points,
                testing::ElementsAre(testing::Field(&DataPoint::x, 2), testing::Field(&DataPoint::x, 3)));
}

TEST_F(Running, AnAbRunEndsWithARatioPlotAndTheDifferenceInSettings)
{
    page().store().edit(
        [](Workspace& workspace) { workspace.add(analyseRun(readRun("size,time (us)\n8,1\n64,2\n", "other"))); });
    type("sizes", "8,64,512");
    type("rounds", "3");
    type("launches", "2");
    QTimer::singleShot(0, [&] {
        find<QLineEdit>("new").setText("--mca btl=self,tcp");
        qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept();
    });
    trigger("A/B Run");
    ASSERT_TRUE(ended());
    settle();
    EXPECT_EQ(page().plot().figure().panels.back().y.quantity, Quantity::Ratio);
    EXPECT_THAT(find<QTextBrowser>("verdicts").toPlainText().toLower().toStdString(), HasSubstr("undecided"));
    EXPECT_EQ(presentation().shown.size(), 2U) << "The other curve is no longer ticked.";
    EXPECT_THAT(presentation().comparisons.at(0).comparison->differences,
                testing::Contains(testing::Field(&Difference::newValue, HasSubstr("self,tcp"))));
}

TEST_F(Running, ARedistributionBringsItsBoxPlotsAndIoItsSummary)
{
    choose("benchmark", "redistribute");
    type("sizes", "4KiB,64KiB");
    click("run");
    ASSERT_TRUE(ended());
    settle();
    EXPECT_TRUE(find<QWidget>("ownership").isVisible());
    EXPECT_THAT(find<FigureView>("boxes").figure().x.names,
                testing::AllOf(testing::SizeIs(7), testing::Contains("ror-put-any")));

    choose("benchmark", "io");
    type("directory", QString::fromStdString(sandbox.path("")));
    type("lattice", "2,4");
    click("run");
    ASSERT_TRUE(ended());
    settle();
    EXPECT_TRUE(find<FigureView>("ioRates").isVisible());
    EXPECT_EQ(find<FigureView>("ioRates").figure().panels.at(0).traces.at(3).band.size(), 2U);
    EXPECT_THAT(find<QTextBrowser>("ioTables").toPlainText().toStdString(), HasSubstr("L = 4"));
}

} // namespace mpilens
