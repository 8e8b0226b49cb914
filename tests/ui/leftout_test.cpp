// What must stay out of a figure, a prediction or a report, and which ping-pong textbook costs come from.
#include "core/formats/open.h"
#include "core/plan/catalogue.h"
#include "core/schedule/predict/profile.h"
#include "core/view/report/compose.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/plot/figurefile.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// One of IMB's tables, for a line of this latency and 1 GB/s. A broadcast returns at once for 0 B.
std::string imbTable(const std::string& benchmark, double microseconds)
{
    std::string text = "# Benchmarking " + benchmark + "\n# #processes = 2\n#bytes #repetitions t[usec]\n";
    for (Bytes bytes = 0; bytes <= mebibyte; bytes = std::max<Bytes>(2 * bytes, 1))
        text +=
            fmt::format("{} 1000 {:.4f}\n", bytes,
                        bytes == 0 && benchmark == "Bcast" ? 0.03 : microseconds + static_cast<double>(bytes) / 1e3);
    return text;
}

Workspace workspaceOf(const std::vector<std::pair<std::string, std::string>>& files)
{
    Workspace workspace;
    for (const auto& [name, text] : files)
        workspace.add(analyseRun(readRun(text, name)));
    workspace.showAll();
    return workspace;
}

std::string reportText(const Workspace& workspace)
{
    return composeReport({.workspace = workspace}, Medium::Html).html;
}

/// A variant of a benchmark, on a line of this latency and 1 GB/s.
Series variantOf(const std::string& benchmark, const std::string& algorithm, double seconds)
{
    Series series{.name = benchmark + ' ' + algorithm,
                  .benchmark = benchmark,
                  .ranks = 4,
                  .settings = {{"algorithm", algorithm}}};
    for (Bytes bytes = 1; bytes <= mebibyte; bytes *= 2) {
        series.at(bytes).reported.time = seconds + static_cast<double>(bytes) / 1e9;
        series.at(bytes).samples = {{*series.at(bytes).reported.time}};
        series.at(bytes).columns = {{"L", {8}}, {"pass", {1}}};
    }
    applyCatalogue(series);
    return series;
}

class TextbookMenu : public testing::Test, public test::Window
{
};

} // namespace

TEST(EmptyBroadcast, IsNoLatencyInAProfileFromRunsCalibrationsOrAFile)
{
    using namespace schedule;
    Series calibration = seriesOf(calibrationTask(), 2);
    calibration.name = "broadcast";
    for (const auto& [bytes, seconds] : {std::pair{0, 3e-8}, {8, 2e-6}, {1024, 3e-6}})
        calibration.at(bytes).samples = {{seconds}};
    const Profile stored = readProfile(
        R"({"version": 1, "name": "a", "costs": {}, "broadcasts": {"2": {"points": [[0, 3e-8], [8, 2e-6], [1024, 3e-6]]}}})",
        "p");
    for (const Profile& profile : {profileFromRuns(std::vector{readRun(imbTable("Bcast", 2), "b")}),
                                   profileFromRuns(std::vector{mpilens::Run{.series = {calibration}}}), stored}) {
        EXPECT_NEAR(withWhatIf(profile, {.latency = 0.1}).broadcasts.at(2).at(8), 2e-7, 1e-8);
        EXPECT_NEAR(withWhatIf(profile, {.bandwidth = 10}).broadcasts.at(2).at(8), 2e-6, 1e-8);
        EXPECT_NEAR(profile.broadcasts.at(2).at(4), 2e-6, 1e-8);
        EXPECT_NEAR(profile.broadcasts.at(2).at(0), 3e-8, 1e-12);
        EXPECT_EQ(readProfile(profileText(profile), "p"), profile);
    }
}

TEST(EmptyBroadcast, GivesWayToAnInterceptWhereOnlyLargeSizesFollow)
{
    const auto cost = schedule::broadcastCost({{{0, 3e-8}, {100'000, 102e-6}, {200'000, 202e-6}}});
    EXPECT_NEAR(cost.at(8), 2.008e-6, 1e-12);
}

TEST(EmptyBroadcast, StretchesNoAxisAndHeadsNoSummary)
{
    const Workspace workspace = workspaceOf({{"b.txt", imbTable("Bcast", 2)}});
    const Figure figure = present(workspace).figure;
    EXPECT_EQ(figure.panels.at(0).traces.at(0).points.at(0).x, 1);
    EXPECT_THAT(figure.note, HasSubstr("0 B is left out"));
    EXPECT_EQ(composeReport({.workspace = workspace}, Medium::Html).measurements.at(1).at(3), "2.00 µs at 1 B");
}

TEST(TextbookSource, IsTheSameFileThenTheSameFolderThenTheLastOpened)
{
    Workspace workspace = workspaceOf({{"a/all.txt", imbTable("Bcast", 2) + imbTable("PingPong", 1)},
                                       {"b/bcast.txt", imbTable("Bcast", 2)},
                                       {"c/bcast2.txt", imbTable("Bcast", 2)},
                                       {"b/near.txt", imbTable("PingPong", 5)},
                                       {"d/last.txt", imbTable("PingPong", 9)}});
    workspace.view.textbook = true;
    for (const auto& [entry, name, latency] :
         {std::tuple{1, "all.txt", 1e-6}, {2, "near.txt", 5e-6}, {3, "last.txt", 9e-6}}) {
        workspace.current = {entry, 0};
        const Presentation presentation = present(workspace);
        EXPECT_NEAR(presentation.pingpong.value().fit.latency.value, latency, 1e-9);
        EXPECT_THAT(presentation.figure.note, HasSubstr(name));
    }
}

TEST(TextbookSource, IsTheSameForEveryCommand)
{
    const test::Sandbox sandbox;
    sandbox.write("all.txt", imbTable("Bcast", 2) + imbTable("PingPong", 1));
    sandbox.write("other.txt", imbTable("PingPong", 9));
    for (const auto& [command, option, output] :
         {std::tuple<std::string, std::string, std::string>{"fit", "--textbook", ""},
          {"show", "--textbook", ""},
          {"plot", "--show=time,textbook", "p.svg"},
          {"report", "--textbook", "r.html"}}) {
        const auto textOf = [&](test::Words words, const std::string& file) {
            if (!file.empty())
                words.insert(words.end(), {"-o", file});
            const test::Outcome outcome = sandbox.mpilens(words);
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            return file.empty() ? outcome.out : test::readFile(sandbox.path(file));
        };
        EXPECT_THAT(textOf({command, "all.txt", "other.txt", option}, output),
                    testing::ContainsRegex("from '([^']*' in )?all.txt"))
            << command;
        EXPECT_THAT(textOf({command, "all.txt", "--pingpong", "other.txt"}, output),
                    testing::ContainsRegex("from '([^']*' in )?other.txt"))
            << command;
    }
    EXPECT_THAT(sandbox.mpilens({"fit", "all.txt", "--series", "bcast", "--textbook"}).out, HasSubstr("in all.txt"));
}

TEST_F(TextbookMenu, ChoosesThePingPongAndTheWorkspaceKeepsIt)
{
    drop({sandbox.write("slow.txt", imbTable("PingPong", 9))});
    drop({sandbox.write("all.txt", imbTable("Bcast", 2) + imbTable("PingPong", 1))});
    emit find<QMenu>("textbookSource").aboutToShow();
    trigger("slow.txt");
    EXPECT_THAT(page().plot().figure().note, HasSubstr("from 'slow.txt'"));
    triggerWithFile("Save Workspace As", sandbox.path("w"));
    page().store().remove({1});
    settle();
    EXPECT_THAT(page().plot().figure().note, HasSubstr("from 'all.txt"));
    drop({sandbox.path("w.mpiws")});
    answerAboutChanges(QMessageBox::Discard);
    EXPECT_THAT(page().plot().figure().note, HasSubstr("from 'slow.txt'"));
}

TEST(Unticked, ARunIsInNoRankingAndIsNoBaseline)
{
    Workspace workspace = workspaceOf({{"a.log", test::osuLog()},
                                       {"b.log", test::osuLog()},
                                       {"c.log", test::osuLog()},
                                       {"secret.log", test::osuLog(3)}});
    workspace.show({4, 0}, false);
    EXPECT_EQ(present(workspace).ranking.size(), 4) << "the window ranks all open runs";
    EXPECT_THAT(reportText(workspace), AllOf(HasSubstr("these 3 comparable curves"), Not(HasSubstr("secret"))));
    workspace.baseline = {4, 0};
    EXPECT_THAT(reportText(workspace), AllOf(HasSubstr("baseline is not ticked"), Not(HasSubstr("secret"))));
}

TEST(Unticked, ARunDoesNotCountInItsGroup)
{
    Workspace workspace =
        workspaceOf({{"a.log", test::osuLog()}, {"b.log", test::osuLog(2)}, {"c.log", test::osuLog(50)}});
    for (Entry& entry : workspace.entries)
        entry.group = entry.id == 1 ? "old" : "new";
    workspace.show({3, 0}, false);
    EXPECT_EQ(composeReport({.workspace = workspace}, Medium::Html).verdicts.at(1).at(4), "2.00");
}

TEST(Unticked, ASeriesIsInNoTableAndNoFinding)
{
    for (const char* benchmark : {"bcast", "io", "redistribute"}) {
        Workspace workspace;
        workspace.add(analyseRun(
            {.source = "r", .series = {variantOf(benchmark, "library", 9e-6), variantOf(benchmark, "secret", 1e-6)}}));
        EXPECT_THAT(reportText(workspace), HasSubstr("secret"));
        workspace.show({1, 1}, false);
        EXPECT_THAT(reportText(workspace), Not(HasSubstr("secret"))) << benchmark;
    }
}

TEST(Unticked, APingPongGivesAReportNoTextbookCosts)
{
    Workspace workspace = workspaceOf({{"secret.txt", imbTable("PingPong", 1)}, {"b.txt", imbTable("Bcast", 2)}});
    workspace.view.textbook = true;
    workspace.show({1, 0}, false);
    const Application application(Application::OffScreen);
    const Picture picture = composeReport({.workspace = workspace}, Medium::Html).pictures.at(0);
    EXPECT_THAT(svgOf(drawingOf(std::get<Figure>(picture.content)), {Picture::width, picture.height, 13}).toStdString(),
                AllOf(HasSubstr("ping-pong is not ticked"), Not(HasSubstr("secret")), Not(HasSubstr("binomial"))));
}

TEST(RunTitle, IsTheCommandInAnyUsersRunsFolder)
{
    for (const auto& [folder, title] : {std::pair{"/home/other/.local/share/mpilens/runs", "pingpong -n 4"},
                                        {"mpilens/runs", "pingpong -n 4"},
                                        {"/data/notmpilens/runs", "a"}}) {
        Workspace workspace;
        workspace.add(
            analyseRun({.source = folder + std::string("/a.mpilens"), .command = "mpilens run pingpong -n 4"}));
        EXPECT_EQ(workspace.entries.at(0).title, title);
    }
}

} // namespace mpilens
