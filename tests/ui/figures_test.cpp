// Figures for a paper: their settings in the window, in a workspace and on the command line, and their numbers.
#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/view/accept/acceptancetext.h"
#include "core/view/explore/resulttext.h"
#include "core/view/figure/scale.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/export/visible.h"
#include "ui/parts/sourcetext.h"
#include "ui/plot/palette.h"

#include <gmock/gmock.h>

#include <QXmlStreamReader>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

/// An allreduce of B bytes on P ranks takes `microseconds` × P × (1 + B / 1024).
std::string allreduceLog(double microseconds, const std::vector<int>& counts)
{
    std::string text;
    for (const int ranks : counts) {
        text += fmt::format("# Benchmarking Allreduce\n# #processes = {}\n"
                            "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n",
                            ranks);
        for (const int bytes : {1024, 3072, 7168})
            text +=
                fmt::format("{0} 1000 {1:.2f} {1:.2f} {1:.2f}\n", bytes, microseconds * ranks * (1 + bytes / 1024.0));
        text += '\n';
    }
    return text;
}

/// Each piece of text in an SVG file. Fails the test unless it is well-formed XML.
std::vector<std::string> textsIn(const std::string& path)
{
    QXmlStreamReader reader(QByteArray::fromStdString(test::readFile(path)));
    std::vector<std::string> texts;
    while (!reader.atEnd())
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts.push_back(reader.readElementText().toStdString());
    EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
    return texts;
}

std::vector<std::string> tickLabels(const Axis& axis, const std::vector<double>& values)
{
    return transformed(Scale(axis, values).ticks(5), &Tick::label);
}

class FigureCommand : public testing::Test
{
protected:
    FigureCommand()
    {
        sandbox.write("a.txt", allreduceLog(1, {2, 4}));
        sandbox.write("b.txt", allreduceLog(3, {2, 4, 8}));
        sandbox.write("osu.log", test::osuLog());
    }

    test::Outcome run(const std::string& command) const { return sandbox.mpilens(shellWords(command)); }

    test::Sandbox sandbox;
};

class FigureWindow : public testing::Test, public test::Window
{
protected:
    void enter(const QString& name, const QString& text)
    {
        auto& field = find<QLineEdit>(name);
        field.selectAll();
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
        settle();
    }

    void toggle(const QString& name)
    {
        find<QAbstractButton>(name).click();
        settle();
    }
};

} // namespace

TEST(FixedUnit, SizesBelowABinaryUnitAreExactFractions)
{
    EXPECT_THAT(
        tickLabels({.quantity = Quantity::Size, .logarithmic = true, .unit = FixedUnit{"KiB", 1024}}, {1, 0x1p20}),
        testing::ElementsAre("1/1024", "1/32", "1", "32", "1024"));
}

TEST(LimitFigure, BarsOfSeveralFilesNameTheirFiles)
{
    Check check{.limit = Limit{.dimension = Dimension::Time, .value = 2e-6}};
    const auto rowsWith = [&](const std::string& file) {
        check.readings.push_back({.place = "OSU Latency", .file = file, .bytes = 8, .value = 1e-6});
        return checkFigure(check, {}).panels.at(0).rows;
    };
    EXPECT_THAT(rowsWith("/site/rack1/osu.log"), testing::ElementsAre("OSU Latency at 8 B"));
    EXPECT_THAT(rowsWith("/site/rack2/osu.log"),
                testing::ElementsAre("rack1/osu.log: OSU Latency at 8 B", "rack2/osu.log: OSU Latency at 8 B"));
}

TEST(FixedUnit, TicksAreRoundInThatUnit)
{
    EXPECT_THAT(tickLabels({.quantity = Quantity::Bandwidth, .unit = FixedUnit{"Gbit/s", 1.25e8}}, {0, 12e9}),
                ElementsAre("0", "50", "100"));
    EXPECT_THAT(tickLabels({.quantity = Quantity::Seconds,
                            .logarithmic = true,
                            .unit = FixedUnit{"µs", 1e-6},
                            .from = 1e-7,
                            .to = 1e-3},
                           {}),
                ElementsAre("0.1", "1", "10", "100", "1000"));
    EXPECT_THAT(
        tickLabels({.quantity = Quantity::Size, .logarithmic = true, .unit = FixedUnit{"B", 1}}, {1024, 0x1p20}),
        ElementsAre("1024", "32768", "1048576"));
}

TEST(TypedRange, AnEndThatIsGivenIsExactAndTheOtherFitsTheData)
{
    const Scale scale({.quantity = Quantity::Seconds, .from = 2}, std::array{1.0, 10.0});
    EXPECT_EQ(scale.valueAt(0), 2);
    EXPECT_NEAR(scale.valueAt(1), 10.6, 1e-9);
    const Scale beyond({.quantity = Quantity::Seconds, .logarithmic = true, .to = 0.25}, std::array{1.0, 10.0});
    EXPECT_EQ(beyond.valueAt(1), 0.25);
    EXPECT_LT(beyond.valueAt(0), 0.25);

    EXPECT_EQ(rangeEndFrom(AxisRole::Bandwidth, "100", "Gbit/s"), 12.5e9);
    EXPECT_EQ(rangeEndFrom(AxisRole::Time, "2 ms", "µs"), 2e-3);
    EXPECT_EQ(rangeEndFrom(AxisRole::Overlap, "50", ""), 0.5);
    EXPECT_THAT(problemOf([] { rangeEndFrom(AxisRole::Time, "10", ""); }), HasSubstr("has no unit"));
    EXPECT_THAT(problemOf([] { rangeEndFrom(AxisRole::Time, "4KiB", ""); }),
                HasSubstr("not a value for the time axis"));
    EXPECT_EQ(rangeEndText(AxisRole::Bandwidth, 12.5e9, ""), "12.5 GB/s");
}

TEST(CurveStyles, NoTwoOfEightShareAColourOrAMarkerWhicheverAreTicked)
{
    Workspace workspace;
    const int id = workspace.add(analyseRun(readRun(allreduceLog(1, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), "imb")));
    workspace.showAll();
    workspace.showOnly(transformed(std::array<std::size_t, 8>{0, 1, 2, 3, 8, 9, 10, 11},
                                   [&](std::size_t series) { return SeriesKey{id, series}; }));
    const auto legend = present(workspace).figure.legend;
    ASSERT_EQ(legend.size(), 8U);
    for (const bool dark : {false, true}) {
        std::set<QRgb> colours;
        for (const LegendEntry& entry : legend)
            colours.insert(Palette{.dark = dark}.colourOf(entry.style).rgb());
        EXPECT_EQ(colours.size(), 8U);
    }
    for (const LegendEntry& one : legend)
        EXPECT_EQ(std::ranges::count(legend, markerOf(one.style, 1),
                                     [](const LegendEntry& other) { return markerOf(other.style, 1); }),
                  1);
    EXPECT_NE(legend[0].style.line, legend[1].style.line);
}

TEST_F(FigureCommand, TheSizesOfOneMachineDifferInMarkerThoughItHasAColourAndAMarker)
{
    Workspace workspace;
    workspace.add(analyseRun(openRun(sandbox.path("a.txt"))));
    workspace.showAll();
    workspace.view.againstRanksAt = {1024, 7168};
    for (SeriesState& state : workspace.entries.front().series) {
        state.style.colour = "#102030";
        state.style.marker = Marker::Square;
    }
    const auto legend = present(workspace).figure.legend;
    ASSERT_EQ(legend.size(), 2);
    EXPECT_EQ(legend[1].style.colour, "#102030");
    EXPECT_EQ(legend[0].style.marker, Marker::Square);
    EXPECT_NE(markerOf(legend[1].style, 1), markerOf(legend[0].style, 1));
}

TEST_F(FigureCommand, ResidualsWithoutAFitAreNotLeftOutInSilence)
{
    EXPECT_THAT(run("plot a.txt --show time,residuals -o s.svg").err, HasSubstr("Add fit to the list."));
}

TEST_F(FigureCommand, TheLinkRateIsLabelledInTheUnitOfItsAxis)
{
    ASSERT_EQ(run("plot osu.log --show bandwidth --link-rate 100 -o bytes.svg").status, 0);
    EXPECT_THAT(textsIn(sandbox.path("bytes.svg")), Contains("link rate 12.5 GB/s"));
    ASSERT_EQ(run("plot osu.log --show bandwidth --link-rate 100 --units Gbit/s -o bits.svg").status, 0);
    EXPECT_THAT(textsIn(sandbox.path("bits.svg")), Contains("link rate 100 Gbit/s"));
}

TEST_F(FigureCommand, TwoMachinesAtTwoSizesHaveTheirNamesPanelsAndTable)
{
    const test::Outcome plotted =
        run("plot a.txt b.txt --label Alpha --label 'Beta, new' --ranks-at 1KiB,7KiB --units us "
            "--panels side-by-side --axis-title ranks=Processes -o s.svg");
    ASSERT_EQ(plotted.status, 0) << plotted.err;
    EXPECT_THAT(textsIn(sandbox.path("s.svg")),
                IsSupersetOf({"Alpha", "Beta, new", "(a) 1 KiB", "(b) 7 KiB", "Time (µs)", "Processes"}));
    EXPECT_THAT(plotted.out,
                testing::ContainsRegex("\n +4 +8.00 µs +24.0 µs +3.00× +32.0 µs +96.0 µs +3.00×\n +8 +- +48.0 µs"));
    EXPECT_EQ(run("export a.txt b.txt --label =A --label B --ranks-at 1KiB --format columns --units ms").out,
              "Ranks,'=A: Time at 1 KiB (ms),B: Time at 1 KiB (ms)\n2,0.004,0.012\n4,0.008,0.024\n8,,0.048\n");
    EXPECT_THAT(run("fit a.txt b.txt --by-ranks 1KiB").out,
                AllOf(HasSubstr("a.txt at 1 KiB"), HasSubstr("b.txt at 1 KiB")));
}

TEST_F(FigureCommand, ExportsCarryLabelsAndOpenAgain)
{
    ASSERT_EQ(run("export osu.log a.txt --label Old --label New -o named.csv").status, 0);
    EXPECT_THAT(test::readFile(sandbox.path("named.csv")),
                AllOf(HasSubstr("\nosu.log,Old,pingpong,"),
                      HasSubstr("\na.txt,\"New: IMB Allreduce, 4 ranks\",allreduce,4,1024,8e-06,")));
    ASSERT_EQ(run("export osu.log --label Old --format columns -o wide.csv").status, 0);
    const auto timeIn = [&](const char* file) {
        return summarise(openRun(sandbox.path(file))).at(0).points.back().time.value();
    };
    EXPECT_DOUBLE_EQ(timeIn("wide.csv"), timeIn("osu.log"));
}

TEST_F(FigureCommand, WhatCannotBeDoneIsRefusedWithItsCause)
{
    for (const auto& [options, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"--label A --label B", "--label is given 2 times, and 1 file or folder is named"},
             {"--range time=5:10", "'5' has no unit"},
             {"--range time=0:1ms", "logarithmic, and cannot start at 0"},
             {"--range time=2ms:1ms", "must end above its start"},
             {"--range ranks=1:2", "this figure has no ranks axis"},
             {"--range y=1:2", "The axes are size, ranks, time"},
             {"--units furlongs", "not a unit for an axis"},
             {"--units us,ms", "given two units"},
             {"--marker star,plus", "--marker has 2 values, and the figure has 1 curve"},
             {"--line wavy", "'wavy' is not offered"},
             {"--colour red", "#rrggbb"}}) {
        const test::Outcome outcome = run("plot osu.log -o x.svg " + options);
        EXPECT_EQ(outcome.status, 2) << options;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("x.svg")));
    EXPECT_THAT(run("plot osu.log -o x.svg --range time=1s:2s").err, HasSubstr("the panel 'Time' is empty"));
    EXPECT_THAT(run("plot osu.log -o x.svg --statistic min --notes off").err,
                HasSubstr("There is no minimum for osu.log"));
}

TEST_F(FigureCommand, ALegendThatDoesNotFitItsCornerKeepsItsNames)
{
    ASSERT_EQ(run("plot osu.log --label 'Frontier, Cray MPICH 8.1, eager' --panels side-by-side --legend upper-left "
                  "--width 252 --height 160 --font-size 7 --units us --axis-title 'time=Time (ms)' -o x.svg")
                  .status,
              0);
    EXPECT_THAT(textsIn(sandbox.path("x.svg")), IsSupersetOf({"Frontier, Cray MPICH 8.1, eager", "Time (µs)"}));
}

TEST_F(FigureCommand, RankCountsInAnotherOrderThanTheFilesNamesGetAWarning)
{
    for (const char* name : {"np16", "np2"})
        sandbox.write(name, "# OSU MPI Allreduce Latency Test v7.4\n# Size Avg Latency(us)\n4 1.00\n8 2.00\n");
    EXPECT_THAT(run("export np16 np2 --file-ranks 2,16").err, HasSubstr("suggest --file-ranks 16,2"));
    EXPECT_THAT(run("export np16 np2 --file-ranks 16,2").err, Not(HasSubstr("suggest")));
}

TEST_F(FigureCommand, AnyCharacterInANameLeavesTheSvgValid)
{
    ASSERT_EQ(sandbox.mpilens({"plot", "osu.log", "--label", "a\x01z\xff\uffff<", "--title", "\x1b[1m", "-o", "x.svg"})
                  .status,
              0);
    EXPECT_THAT(textsIn(sandbox.path("x.svg")), Contains(testing::StartsWith("a?z")));
}

TEST_F(FigureCommand, AWorkspaceIsKnownUnderAnyNameHoweverLateItsTagComes)
{
    const std::string text = test::readFile(test::fixture("workspaces/figure.mpiws"));
    sandbox.write("figure.json", "{" + std::string(10'000, ' ') + text.substr(1));
    ASSERT_EQ(run("plot figure.json -o x.svg").status, 0);
    EXPECT_THAT(textsIn(sandbox.path("x.svg")), IsSupersetOf({"Alpha", "Beta"}));
}

TEST_F(FigureCommand, AStoredWorkspaceGivesItsFigureAndOptionsChangeOnlyWhatTheyName)
{
    std::filesystem::copy(test::fixture("workspaces/figure.mpiws"), sandbox.path("figure.mpiws"));
    ASSERT_EQ(run("plot figure.mpiws -o x.svg").status, 0);
    EXPECT_THAT(textsIn(sandbox.path("x.svg")),
                IsSupersetOf({"Scaling", "Alpha", "Beta", "(b) 3 KiB", "Allreduce (ms)", "0.001", "1"}));
    EXPECT_THAT(test::readFile(sandbox.path("x.svg")),
                AllOf(HasSubstr("viewBox=\"0 0 504 200\""), HasSubstr("#aa0055")));
    ASSERT_EQ(run("plot figure.mpiws -o x.svg --label X --label Y --units us --width 600").status, 0);
    EXPECT_THAT(textsIn(sandbox.path("x.svg")), IsSupersetOf({"Scaling", "X", "Y", "Allreduce (µs)", "1000"}));
    EXPECT_THAT(test::readFile(sandbox.path("x.svg")), HasSubstr("viewBox=\"0 0 600 200\""));
    EXPECT_THAT(run("export figure.mpiws").out,
                AllOf(HasSubstr("Beta: IMB Allreduce, 4 ranks"), Not(HasSubstr("8 ranks"))));

    EXPECT_THAT(run("export figure.mpiws -o a.txt").err, HasSubstr("a.txt"));
    EXPECT_EQ(test::readFile(sandbox.path("a.txt")), allreduceLog(1, {2, 4}));
    EXPECT_THAT(run("plot figure.mpiws a.txt -o x.svg").err, HasSubstr("Give it alone"));
    sandbox.write("a.txt", allreduceLog(1, {2, 4, 32}));
    sandbox.write("b.txt", allreduceLog(3, {2, 4, 8, 16}));
    const test::Outcome grown = run("plot figure.mpiws -o x.svg");
    EXPECT_THAT(grown.out, testing::ContainsRegex("\n +32 +64.0 µs +- "));
    EXPECT_THAT(grown.err, HasSubstr("b.txt: the file has gained 1 series, which the workspace does not show"));
    sandbox.write("b.txt", allreduceLog(3, {2}));
    EXPECT_THAT(run("plot figure.mpiws -o x.svg").err,
                HasSubstr("'IMB Allreduce, 4 ranks', which the file no longer holds"));
    std::filesystem::remove(sandbox.path("b.txt"));
    EXPECT_EQ(run("plot figure.mpiws -o x.svg").status, 2);
}

TEST_F(FigureWindow, AScriptRemakesTheFigureThatWasSetUpInTheWindow)
{
    drop({sandbox.write("one.log", test::osuLog()), sandbox.write("two.log", test::osuLog())});
    toggle("figureSettings");
    QTest::keyClicks(&find<QLineEdit>("figureTitle"), "Two hosts");
    EXPECT_TRUE(window->document().hasUnsavedChanges()) << "although the field has not been left";
    choose("timeUnit", "ms");
    enter("timeFrom", "0.0001");
    enter("timeTo", "soon");
    EXPECT_THAT(find<QLabel>("timeProblem").text().toStdString(), HasSubstr("not a value for the time axis"));
    enter("timeTo", "10 ms");
    EXPECT_FALSE(find<QLabel>("timeProblem").isVisible());
    enter("sizeTitle", "Bytes sent");
    toggle("sideBySide");
    toggle("breakLines");
    choose("legendPlace", "upper left");
    enter("curveName", "Second");
    choose("curveMarker", "star");
    choose("curveLine", "dotted");

    const auto& frames = page().plot().frames();
    EXPECT_NEAR(frames.at(0).y.valueAt(0), 1e-7, 1e-16);
    EXPECT_NEAR(frames.at(0).y.valueAt(1), 1e-2, 1e-11);
    EXPECT_EQ(frames.at(0).area.top(), frames.at(1).area.top());
    EXPECT_LT(frames.at(0).area.right(), frames.at(1).area.left());
    EXPECT_THAT(page().plot().figure().guides, testing::IsEmpty());
    EXPECT_EQ(page().plot().figure().legend.at(1).style, (SeriesStyle{1, "", Marker::Star, LineStyle::Dotted}));

    page().plot().setZoom({Interval{64, 65536}});
    triggerWithDialog("Export Figure", "saveFigure", sandbox.path("window.svg"),
                      [&] { choose("purpose", "Paper, two columns"); });
    triggerWithFile("Save Workspace", sandbox.path("paper"));
    ASSERT_EQ(sandbox.mpilens({"plot", "paper.mpiws", "-o", "script.svg"}).status, 0);
    EXPECT_THAT(textsIn(sandbox.path("window.svg")),
                IsSupersetOf({"Two hosts", "Second", "Time (ms)", "Bytes sent", "(b)"}));
    EXPECT_EQ(textsIn(sandbox.path("script.svg")), textsIn(sandbox.path("window.svg")));
    EXPECT_EQ(openSnapshot(sandbox.path("paper.mpiws"), sourceText).explore.view, page().store().workspace().view);

    triggerWithFile("Export Data", sandbox.path("named"));
    EXPECT_THAT(test::readFile(sandbox.path("named.csv")), HasSubstr("two.log,Second,pingpong"));
}

TEST_F(FigureWindow, TheShortcutExportsFromATextField)
{
    drop({sandbox.write("one.log", test::osuLog())});
    toggle("figureSettings");
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&*window));
    auto& field = find<QLineEdit>("timeTitle");
    field.setFocus();
    QTest::keyClicks(&field, "One way");
    ASSERT_TRUE(test::waitUntil([&] { return page().plot().figure().panels.at(0).y.title == "One way"; }, 15));
    QTimer::singleShot(0, [&] {
        answerFileDialog(sandbox.path("typed.svg"));
        click("saveFigure");
    });
    QTest::keyClick(&field, Qt::Key_E, Qt::ControlModifier);
    EXPECT_THAT(textsIn(sandbox.path("typed.svg")), testing::Contains("One way"));
}

TEST_F(FigureWindow, MachinesAgainstRanksHaveTheirOwnHeadlineTableAndColumns)
{
    drop({sandbox.write("a.txt", allreduceLog(1, {2, 4})), sandbox.write("b.txt", allreduceLog(3, {2, 4, 8}))});
    page().store().edit([](Workspace& workspace) { workspace.show({workspace.entries.back().id, 2}, false); });
    settle();
    for (const char* size : {"Against Ranks at 7 KiB", "Against Ranks at 1 KiB"}) {
        emit find<QPushButton>("Against").menu()->aboutToShow();
        trigger(size);
    }
    toggle("figureSettings");
    enter("curveName", "Beta");
    EXPECT_THAT(transformed(presentation().figure.legend, &LegendEntry::label), ElementsAre("a.txt", "Beta"));
    EXPECT_EQ(find<QLabel>("headlineName").text(), "Beta at 1 KiB");
    const QAbstractItemModel& runs = *find<QTreeView>("runs").model();
    EXPECT_EQ(
        runs.match(runs.index(0, 0), Qt::DisplayRole, "8 ranks", -1, Qt::MatchEndsWith | Qt::MatchRecursive).size(), 1);
    EXPECT_THAT(
        transformed(headlineOf(presentation()), [](const ParameterRow& row) { return row.label + ' ' + row.value; }),
        ElementsAre("Time on 2 ranks 12.0 µs", "Time on 8 ranks 48.0 µs", "For 4× the ranks 4.00× the time"));
    EXPECT_EQ(page().tabs().tabName(), "Scaling");
    trigger("Copy Table");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                AllOf(testing::StartsWith("ranks\ta.txt at 1 KiB (µs)\tBeta at 1 KiB (µs)\t"),
                      HasSubstr("\n4\t8\t24\t3\t32\t96\t3\n")));

    QTimer::singleShot(0, [] {
        test::waitUntil([] { return qobject_cast<QFileDialog*>(QApplication::activeModalWidget()) != nullptr; });
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        dialog->selectNameFilter(dialog->nameFilters().filter("column for each curve").value(0));
    });
    triggerWithFile("Export Data", sandbox.path("wide"));
    EXPECT_THAT(test::readFile(sandbox.path("wide.csv")),
                AllOf(HasSubstr("Beta at 7 KiB: Time (µs)\n"), HasSubstr("\n8,,48,,192\n")));
}

TEST_F(FigureWindow, RenamingOneRunOfAMachineRenamesItsCurveAndTheListTellsItsRunsApart)
{
    drop({sandbox.write("np2.txt", allreduceLog(1, {2})), sandbox.write("np4.txt", allreduceLog(1, {4}))});
    page().store().edit([](Workspace& workspace) { workspace.view.againstRanksAt = {1024}; });
    settle();
    QAbstractItemModel& runs = *find<QTreeView>("runs").model();
    runs.setData(runs.index(0, 0), "Alpha");
    settle();
    ASSERT_EQ(presentation().sweeps.size(), 1);
    EXPECT_EQ(presentation().sweeps.front().name, "Alpha");
    page().store().edit([](Workspace& workspace) { workspace.view.againstRanksAt.clear(); });
    settle();
    EXPECT_THAT((std::array{runs.index(0, 0).data().toString().toStdString(),
                            runs.index(1, 0).data().toString().toStdString()}),
                testing::UnorderedElementsAre("Alpha, 2 ranks", "Alpha, 4 ranks"));
    EXPECT_EQ(runs.index(1, 0).data(Qt::EditRole).toString(), "Alpha");
}

TEST_F(FigureWindow, TheStatisticIsTheOneThatTheFilesHold)
{
    const auto& box = find<QComboBox>("Statistic");
    drop({sandbox.write("osu.log", test::osuLog())});
    EXPECT_EQ(box.currentText(), "mean, as printed");
    EXPECT_EQ(box.itemText(1), "minimum (not in file)");
    page().openExamples();
    settle();
    EXPECT_EQ(box.currentText(), "as in each file");
    choose("Statistic", "minimum");
    EXPECT_THAT(presentation().figure.note, HasSubstr("There is no minimum for osu.log"));
}

TEST_F(FigureWindow, AMessageDiagramExportsAsVectors)
{
    window->showPage("Learn");
    auto& list = find<QListWidget>("lessons");
    list.setCurrentItem(list.findItems("Message diagrams", Qt::MatchContains).value(0));
    test::waitUntil([&] { return static_cast<bool>(visibleDrawing(window->page())); });
    triggerWithDialog("Export Figure", "saveFigure", sandbox.path("diagram.svg"), [&] { type("title", "Who sends"); });
    EXPECT_THAT(textsIn(sandbox.path("diagram.svg")),
                IsSupersetOf({"Who sends", "Rank", "Time in the model, not measured"}));
    EXPECT_THAT(test::readFile(sandbox.path("diagram.svg")), Not(HasSubstr("<image")));
}

} // namespace mpilens
