// No way of closing a workspace loses its changes without asking.
#include "core/launch/datapath.h"
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/parts/notice.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

class UnsavedChanges : public testing::Test, public test::Window
{
protected:
    UnsavedChanges() { drop({sandbox.write("a.log", test::osuLog())}); }

    void writeNote(const std::string& note)
    {
        page().store().edit([&](Workspace& workspace) { workspace.entries.front().note = note; });
    }

    void saveAndChange()
    {
        triggerWithFile("Save Workspace As", sandbox.path("w"));
        writeNote("a later note");
    }

    static QStringList recoveryFiles() { return QDir(dataPath("").c_str()).entryList({"unsaved-*.mpiws"}); }
};

} // namespace

TEST_F(UnsavedChanges, LookingAtFilesAsksNothing)
{
    page().store().edit([](Workspace& workspace) { workspace.view.rate = true; });
    EXPECT_TRUE(window->close());
}

TEST_F(UnsavedChanges, CancelKeepsTheWindowAndDiscardLeavesTheFile)
{
    saveAndChange();
    EXPECT_TRUE(test::waitUntil([&] { return window->windowTitle() == "w* – mpilens"; }, 10));
    trigger("Quit");
    answerAboutChanges(QMessageBox::Cancel);
    EXPECT_TRUE(window->isVisible());
    trigger("Quit");
    answerAboutChanges(QMessageBox::Discard);
    EXPECT_FALSE(window->isVisible());
    EXPECT_THAT(test::readFile(sandbox.path("w.mpiws")), Not(HasSubstr("a later note")));
}

TEST_F(UnsavedChanges, SaveWritesTheFileAndThenCloses)
{
    saveAndChange();
    trigger("Quit");
    answerAboutChanges(QMessageBox::Save);
    EXPECT_FALSE(window->isVisible());
    EXPECT_THAT(test::readFile(sandbox.path("w.mpiws")), HasSubstr("a later note"));
}

TEST_F(UnsavedChanges, ASaveThatFailsKeepsTheWindowOpen)
{
    std::filesystem::create_directory(sandbox.path("gone"));
    triggerWithFile("Save Workspace As", sandbox.path("gone/w"));
    writeNote("keep me");
    std::filesystem::remove_all(sandbox.path("gone"));
    trigger("Quit");
    answerAboutChanges(QMessageBox::Save);
    EXPECT_TRUE(window->isVisible());
    EXPECT_THAT(window->notice().message().toStdString(), HasSubstr("Cannot write"));
}

TEST_F(UnsavedChanges, ARenamedRunIsOfferedAFileEvenWithoutAWorkspace)
{
    QAbstractItemModel& runs = *find<QTreeView>("runs").model();
    runs.setData(runs.index(0, 0), "before the upgrade");
    trigger("Quit");
    ASSERT_NE(questionAboutChanges(), nullptr);
    questionAboutChanges()->button(QMessageBox::Save)->click();
    answerFileDialog(sandbox.path("named"));
    EXPECT_TRUE(test::waitUntil([&] { return !window->isVisible(); }, 10));
    EXPECT_THAT(test::readFile(sandbox.path("named.mpiws")), HasSubstr("before the upgrade"));
}

TEST_F(UnsavedChanges, OpeningAnotherWorkspaceAsksFirst)
{
    const std::string other = sandbox.write("other.mpiws", R"({"tag": "MPILENS-WORKSPACE", "version": 1})");
    saveAndChange();
    drop({other});
    answerAboutChanges(QMessageBox::Cancel);
    EXPECT_EQ(page().store().workspace().entries.at(0).note, "a later note");
    drop({other});
    answerAboutChanges(QMessageBox::Save);
    EXPECT_THAT(page().store().workspace().entries, testing::IsEmpty());
    EXPECT_THAT(test::readFile(sandbox.path("w.mpiws")), HasSubstr("a later note"));
}

TEST_F(UnsavedChanges, OnlyWhatDiffersFromTheFileCounts)
{
    saveAndChange();
    writeNote("");
    page().plot().setZoom({Interval{8, 4096}});
    window->showPage("Trend");
    EXPECT_FALSE(window->document().hasUnsavedChanges());
    page().store().edit([](Workspace& workspace) { workspace.view.rate = true; });
    EXPECT_TRUE(window->document().hasUnsavedChanges());
    trigger("Save Workspace");
    EXPECT_FALSE(window->document().hasUnsavedChanges());
    click("exampleSchedule");
    settle();
    EXPECT_TRUE(window->document().hasUnsavedChanges());
    trigger("Save Workspace");
    drop({sandbox.path("w.mpiws")});
    EXPECT_EQ(questionAboutChanges(), nullptr);
    EXPECT_FALSE(window->document().hasUnsavedChanges());
}

TEST_F(UnsavedChanges, ThoseOfAKilledProgramAreOfferedAtTheNextStart)
{
    writeNote("typed before the crash");
    ASSERT_TRUE(test::waitUntil([] { return recoveryFiles().size() == 1; }, 10));
    EXPECT_EQ(MainWindow().findChild<Notice*>("recoveryNotice"), nullptr)
        << "a second window leaves the first one's file alone";
    const std::string left = test::readFile(dataPath(recoveryFiles().front().toStdString()));
    window.reset();
    EXPECT_THAT(recoveryFiles(), testing::IsEmpty());

    std::filesystem::copy(sandbox.write("left", left), dataPath("unsaved-1.mpiws"));
    window.emplace().show();
    drop({sandbox.path("a.log")});
    EXPECT_TRUE(window->close()) << "the offer is ignored once";
    window.emplace().show();
    drop({sandbox.path("a.log")});
    EXPECT_THAT(find<Notice>("recoveryNotice").message().toStdString(), HasSubstr("The changes are kept"));
    find<QPushButton>("remedy", &find<Notice>("recoveryNotice")).click();
    settle();
    EXPECT_EQ(page().store().workspace().entries.at(0).note, "typed before the crash");
    EXPECT_TRUE(window->document().hasUnsavedChanges());
    EXPECT_THAT(recoveryFiles(), testing::Not(testing::Contains("unsaved-1.mpiws")));
}

} // namespace mpilens
