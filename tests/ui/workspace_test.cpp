// Workspaces: the file, and the window's state through it.
#include "core/base/error.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/explore/tabs/detailtabs.h"
#include "ui/parts/notice.h"
#include "ui/parts/sourcetext.h"
#include "ui/schedule/schedulepage.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

std::string refusalOfWorkspace(const std::string& members)
{
    return problemOf([&] { readWorkspaceFile(R"({"tag": "MPILENS-WORKSPACE", )" + members + "}", "a.mpiws"); });
}

class Workspaces : public testing::Test, public test::Window
{
protected:
    void reopenWindow()
    {
        window->close();
        window.emplace().show();
        std::ignore = QTest::qWaitForWindowExposed(&*window);
    }
};

} // namespace

TEST(WorkspaceFile, ATableThatAnEarlierReleaseGuessedStillOpens)
{
    const test::Sandbox sandbox;
    std::filesystem::copy(test::fixture("workspaces/lab.csv"), sandbox.path("lab.csv"));
    const auto opened = [&](const std::string& reading) {
        const std::string start =
            R"({"tag": "MPILENS-WORKSPACE", "version": 1, "runs": [{"file": {"relative": "lab.csv"}, )";
        return openSnapshot(sandbox.write("old.mpiws", start + R"("reading": {)" + reading + "}}]}"), sourceText);
    };
    const Snapshot earlier = opened(R"("decimal": "guess")");
    ASSERT_EQ(earlier.explore.entries.size(), 1U);
    const AnalysedRun& table = *earlier.explore.entries[0].analysed;
    EXPECT_EQ(table.curves.at(0).series.name, "b");
    EXPECT_EQ(table.curves.at(0).points.at(4).time, 10e-6);
    EXPECT_THAT(table.run.warnings, testing::Contains(testing::HasSubstr("earlier release")));
    EXPECT_THAT(opened(R"("needs_evidence": true)").problems, testing::SizeIs(1));
}

TEST(WorkspaceFile, VersionOneOpensWhole)
{
    const Snapshot snapshot = openSnapshot(test::fixture("workspaces/version1.mpiws"), sourceText);
    EXPECT_THAT(snapshot.problems, testing::IsEmpty());
    const Workspace& workspace = snapshot.explore;
    ASSERT_EQ(workspace.entries.size(), 2U);
    const Entry& table = workspace.entries.back();
    EXPECT_EQ(table.title + '|' + table.note + '|' + table.group, "Lab 2|Measured <b>twice</b>|students");
    EXPECT_DOUBLE_EQ(*table.analysed->curves.at(0).points.at(0).time, 1e-3) << "2 ms for a round trip";
    EXPECT_EQ(table.series.at(0).style, (SeriesStyle{3, "#aa0055"}));
    EXPECT_EQ(table.series.at(0).fit,
              (FitOptions{.breaks = std::vector<Bytes>{64}, .from = 2, .to = 4096, .excluded = {16}}));
    EXPECT_EQ(workspace.current, (SeriesKey{table.id, 0}));
    EXPECT_EQ(workspace.baseline, (SeriesKey{workspace.entries.front().id, 0}));
    EXPECT_EQ(workspace.view, (ViewOptions{{Model::Ols},
                                           Statistic::Minimum,
                                           Band::Range,
                                           false,
                                           false,
                                           true,
                                           false,
                                           false,
                                           false,
                                           true,
                                           true,
                                           true,
                                           1.25e9,
                                           {1024},
                                           0.1}));
    EXPECT_EQ(commandOf(snapshot.window.form), "mpilens run ring -n 4");
    EXPECT_EQ(snapshot.window.page + '|' + snapshot.window.tab + '|' + snapshot.window.filter, "Schedule|Table|lab");
    EXPECT_EQ(snapshot.window.zoom.size(), 2U);

    const schedule::ScheduleViewState& viewState = snapshot.schedule;
    ASSERT_TRUE(viewState.measured && viewState.machines.front());
    EXPECT_EQ(viewState.measured->jobs.at(0).times.at(1).finish, 0.75);
    EXPECT_EQ(viewState.scaling, "50% of the work");
    EXPECT_EQ(viewState.whatIf, (schedule::WhatIf{2, 3, 4, 5}));
    EXPECT_EQ(std::tuple(viewState.node, viewState.view, viewState.level, viewState.weight, viewState.tree.metric,
                         viewState.tree.sortBy),
              std::tuple(1, schedule::View::Timeline, schedule::Level::Call, schedule::Weight::Kernels,
                         schedule::Metric::KbRead, schedule::Column::Predicted));
}

TEST(WorkspaceFile, WhatIsWrongIsNamedByItsPath)
{
    EXPECT_EQ(refusalOfWorkspace(R"("version": 1, "later": {"key": 1})"), "");
    EXPECT_THAT(refusalOfWorkspace(R"("version": 2, "runs": "other")"), HasSubstr("has version 2"));
    EXPECT_THAT(refusalOfWorkspace(R"("version": 1, "runs": [{}, {"note": 3}])"),
                HasSubstr("$.runs[1].note must be text"));
    EXPECT_THAT(refusalOfWorkspace(R"("version": 1, "view": {"band": "wide"})"),
                HasSubstr("$.view.band must be one of"));
    EXPECT_THAT(refusalOfWorkspace(R"("version": 1, "highlighted": [9223372036854775808])"),
                HasSubstr("$.highlighted[0]"));
    EXPECT_THAT(refusalOfWorkspace(R"("version": 1, "runs": [{"series": [{"colour": "red"}]}])"), HasSubstr("#rrggbb"));
}

TEST(WorkspaceFile, AnyNoteReadsBackAndADamagedFileIsReadOrRefused)
{
    const std::string whole = test::readFile(test::fixture("workspaces/version1.mpiws"));
    EXPECT_TRUE(rc::check([&] {
        SavedWorkspace saved = readWorkspaceFile(whole, "a");
        saved.runs.front().note = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
        const std::string text = workspaceText(saved);
        RC_ASSERT(readWorkspaceFile(text, "a").runs.front().note == saved.runs.front().note);
        RC_ASSERT(workspaceText(readWorkspaceFile(text, "a")) == text);

        std::string damaged = whole;
        damaged[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, whole.size()))] = *rc::gen::arbitrary<char>();
        const std::string problem = problemOf([&] { readWorkspaceFile(damaged, "b"); });
        RC_ASSERT(problem.empty() || problem.starts_with("b: "));
    }));
}

TEST_F(Workspaces, EverythingComesBackAfterTheFolderHasMoved)
{
    std::filesystem::create_directory(sandbox.path("study"));
    std::filesystem::copy(test::fixture("workspaces/jobs.kschedule"), sandbox.path("study"));
    drop({sandbox.path("study/jobs.kschedule")});
    drop({sandbox.write("study/old.log", test::osuLog())});
    find<QCheckBox>("oversubscribe").setChecked(true);
    type("sizes", "8,64,1KiB");
    type("rounds", "3");
    click("run");
    ASSERT_TRUE(test::waitUntil([&] { return !page().queue().running(); }, 60));
    page().store().edit([](Workspace& workspace) {
        workspace.entries.front().note = "before the upgrade";
        workspace.baseline = workspace.shownKeys().front();
        workspace.view.rate = true;
    });
    settle();
    page().plot().setZoom({Interval{8, 4096}});
    page().tabs().showTab("Log");
    choose("scheduleMetric", "kb_read");
    const std::size_t points = pointsOnPlot();
    triggerWithFile("Save Workspace As", sandbox.path("study/mine"));
    EXPECT_EQ(window->windowTitle(), "mine – mpilens");

    reopenWindow();
    std::filesystem::rename(sandbox.path("study"), sandbox.path("moved"));
    std::filesystem::remove_all(sandbox.variables().at("XDG_DATA_HOME"));
    drop({sandbox.path("moved/mine.mpiws")});
    EXPECT_EQ(page().notice().message(), "");
    EXPECT_EQ(pointsOnPlot(), points);
    EXPECT_EQ(presentation().workspace.entries.at(0).note, "before the upgrade");
    EXPECT_EQ(presentation().comparisons.size(), 1U);
    EXPECT_TRUE(presentation().workspace.view.rate);
    EXPECT_EQ(page().plot().zoom().x.value_or(Interval()).high, 4096);
    EXPECT_EQ(page().tabs().tabName(), "Log");
    EXPECT_EQ(find<QLineEdit>("sizes").text(), "8,64,1KiB");
    EXPECT_EQ(find<QComboBox>("scheduleMetric").currentText(), "kb_read");
    EXPECT_EQ(window->schedulePage().store().answer().viewState.opened->source, sandbox.path("moved/jobs.kschedule"));
}

TEST_F(Workspaces, ARunThatIsGoneIsNamedAndKeepsItsNoteThroughASave)
{
    drop({sandbox.write("a.log", test::osuLog()), sandbox.write("b.log", test::osuLog(2))});
    page().store().edit([](Workspace& workspace) { workspace.entries.back().note = "keep me"; });
    triggerWithFile("Save Workspace As", sandbox.path("w"));
    std::filesystem::rename(sandbox.path("b.log"), sandbox.path("away"));
    drop({sandbox.path("w.mpiws")});
    EXPECT_THAT(page().notice().message().toStdString(),
                HasSubstr("b.log: the workspace lists this file, and it is gone"));
    std::filesystem::create_directory(sandbox.path("sub"));
    triggerWithFile("Save Workspace As", sandbox.path("sub/w"));
    EXPECT_THAT(test::readFile(sandbox.path("sub/w.mpiws")), HasSubstr("\"../b.log\""));
    std::filesystem::rename(sandbox.path("away"), sandbox.path("b.log"));
    drop({sandbox.path("sub/w.mpiws")});
    EXPECT_EQ(presentation().workspace.entries.at(1).note, "keep me");

    reopenWindow();
    trigger("Reopen Last");
    EXPECT_EQ(presentation().workspace.entries.size(), 2U);
}

TEST_F(Workspaces, ASecretInTheFormIsNotSaved)
{
    page().runPanel().form().setPlan({"ring", {{{"env", {"MY_TOKEN=hunter2"}}}}});
    triggerWithFile("Save Workspace As", sandbox.path("w"));
    EXPECT_THAT(test::readFile(sandbox.path("w.mpiws")), HasSubstr("MY_TOKEN=[hidden]"));
}

TEST_F(Workspaces, AProgramNamedInAFileNeverReachesTheForm)
{
    drop({sandbox.write("sent.mpiws", R"({"tag": "MPILENS-WORKSPACE", "version": 1, "window": {"benchmark": "ring",
        "options": {"mpirun": ["./trap"], "mca": ["plm_rsh_agent=./trap", "btl=self,tcp"]}}})")});
    EXPECT_EQ(commandOf(page().runPanel().form().plan()), "mpilens run ring --mca btl=self,tcp");
    EXPECT_THAT(find<Notice>("runNotice").message().toStdString(),
                HasSubstr("--mca plm_rsh_agent=./trap --mpirun ./trap"));
}

} // namespace mpilens
