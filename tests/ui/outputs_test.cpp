// An output never replaces an input, and one that cannot be written is a failure.
#include "tests/ui/logs.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

void expectRefusal(const test::Sandbox& sandbox, const test::Words& words, const std::string& input)
{
    const std::string before = test::readFile(sandbox.path(input));
    const test::Outcome outcome = sandbox.mpilens(words);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(words);
    EXPECT_THAT(outcome.err, HasSubstr("would replace")) << testing::PrintToString(words);
    EXPECT_EQ(test::readFile(sandbox.path(input)), before);
}

test::Outcome inShell(const test::Sandbox& sandbox, const std::string& arguments)
{
    return sandbox.run({"sh", "-c", "\"$0\" " + arguments, MPILENS_BIN_DIR "/mpilens"});
}

class SaveDialogs : public testing::Test, public test::Window
{
};

} // namespace

TEST(Output, ReplacesNoResultUnderAnyName)
{
    const test::Sandbox sandbox;
    std::filesystem::create_directory(sandbox.path("d"));
    sandbox.write("d/a.log", test::osuLog());
    sandbox.write("b.log", test::osuLog());
    std::filesystem::create_symlink("d/a.log", sandbox.path("link.svg"));
    std::filesystem::create_hard_link(sandbox.path("d/a.log"), sandbox.path("hard.html"));
    sandbox.write("w.mpiws",
                  R"({"tag": "MPILENS-WORKSPACE", "version": 1, "runs": [{"file": {"relative": "d/a.log"}}]})");
    for (const test::Words& words :
         std::vector<test::Words>{{"export", "d", "-o", "d/a.log"},
                                  {"export", "d/../d", "-o", "hard.html"},
                                  {"plot", "d", "-o", "link.svg"},
                                  {"plot", "b.log", "--pingpong", "d/a.log", "-o", "link.svg"},
                                  {"report", "b.log", "--base", "d", "-o", "hard.html"},
                                  {"report", "w.mpiws", "-o", "hard.html"},
                                  {"survey", "--base", "d", "-o", "hard.html"},
                                  {"schedule", "profile", "d/a.log", "-o", "link.svg"}})
        expectRefusal(sandbox, words, "d/a.log");
    EXPECT_EQ(inShell(sandbox, "export - -o b.log < b.log").status, 2);
}

TEST(Output, InAFolderOfResultsReplacesAnEarlierFigureButNoEarlierExport)
{
    const test::Sandbox sandbox;
    std::filesystem::create_directory(sandbox.path("d"));
    sandbox.write("d/a.log", test::osuLog());
    for (int pass = 0; pass < 2; ++pass)
        for (const auto& [command, file] : {std::pair{"plot", "d/p.svg"}, {"plot", "d/p.png"}, {"report", "d/r.html"}})
            EXPECT_EQ(sandbox.mpilens({command, "d", "-o", file}).status, 0) << file;
    EXPECT_EQ(sandbox.mpilens({"export", "d", "-o", "d/all.csv"}).status, 0);
    expectRefusal(sandbox, {"export", "d", "-o", "d/all.csv"}, "d/all.csv");
}

TEST(Output, AFigureOrAReportIsNeverReadBackAsResults)
{
    const test::Sandbox sandbox;
    sandbox.write("a.log", test::osuLog());
    for (const auto& [command, file] : {std::pair{"plot", "p.svg"}, {"report", "r.html"}}) {
        sandbox.mpilens({command, "a.log", "-o", file});
        EXPECT_THAT(sandbox.mpilens({"show", file}).err, HasSubstr("a figure or a report"));
    }
}

TEST(Output, ReplacesNoScheduleProfileHostfileOrProgram)
{
    const test::Sandbox sandbox;
    sandbox.write("s", test::readFile(test::fixture("workspaces/jobs.kschedule")));
    expectRefusal(sandbox, {"schedule", "show", "s", "--csv", "s"}, "s");
    sandbox.write("in.svg", "localhost\n");
    for (const test::Words& words :
         std::vector<test::Words>{{"schedule", "predict", "s", "--versus", "in.svg", "--plot", "in.svg"},
                                  {"schedule", "show", "s", "--measured", "0=in.svg", "--csv", "in.svg"},
                                  {"schedule", "replay", "s", "--hostfile", "in.svg", "--csv", "in.svg"},
                                  {"schedule", "profile", "--hostfile", "in.svg", "-o", "in.svg"},
                                  {"run", "pingpong", "--hostfile", "in.svg", "-o", "in.svg"},
                                  {"run", "pingpong", "--engine", "./in.svg", "--plot", "in.svg"},
                                  {"run", "pingpong", "--program", "./in.svg", "-o", "in.svg"}})
        expectRefusal(sandbox, words, "in.svg");
}

TEST(Output, ThatCannotBeWrittenToStandardOutputFailsTheCommand)
{
    const test::Sandbox sandbox;
    sandbox.write("a.log", test::osuLog());
    for (const char* command : {"--version", "show a.log", "fit a.log --json", "export a.log", "list --markdown",
                                "run pingpong --oversubscribe --sizes 8 --budget 0.1 -o r.mpilens"}) {
        for (const char* redirection : {" > /dev/full", " >&-"}) {
            const test::Outcome outcome = inShell(sandbox, command + std::string(redirection));
            EXPECT_EQ(outcome.status, 1) << command << redirection;
            EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output")) << command << redirection;
        }
    }
    EXPECT_THAT(sandbox.mpilens({"show", "r.mpilens", "--log"}).out, HasSubstr("The log is empty"));
}

TEST_F(SaveDialogs, RefuseAFileThatIsOpen)
{
    const std::string path = sandbox.write("a.csv", test::osuLog());
    drop({path});
    // The file dialog asks whether to replace the file, and is told yes.
    QTimer confirming;
    QObject::connect(&confirming, &QTimer::timeout, [] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
            box && box->button(QMessageBox::Yes))
            box->button(QMessageBox::Yes)->click();
    });
    confirming.start(20);
    triggerWithFile("Export Data", path);
    EXPECT_THAT(find<QMessageBox>().text().toStdString(), HasSubstr("is open in this window"));
    EXPECT_EQ(test::readFile(path), test::osuLog());
}

} // namespace mpilens
