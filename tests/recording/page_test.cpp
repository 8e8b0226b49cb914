// Recorded programs on the Schedule page, in the real window.
#include "core/view/workspace/snapshot.h"
#include "tests/recording/writing.h"
#include "tests/ui/window.h"

#include <QDir>
#include <QScopeGuard>

namespace mpilens::recording
{
namespace
{

struct RecordingPage : testing::Test, test::Window {
    const schedule::ScheduleView& answered()
    {
        test::waitUntil([&] { return !window->schedulePage().program().running(); });
        settle();
        window->schedulePage().repaint();
        return window->schedulePage().store().answer();
    }

    std::string findings()
    {
        answered();
        return find<QTextBrowser>("programFindings").toPlainText().toStdString();
    }
};

TEST_F(RecordingPage, TheExampleFillsEveryViewAndStatesTheSpeedUp)
{
    click("exampleRecording");
    EXPECT_THAT(findings(), AllOf(HasSubstr("lmp on 2 ranks"), HasSubstr("times as long as on 'example machine'")));
    for (int view = 0; view < static_cast<int>(View::Comparison); ++view) {
        find<QTabBar>("programViews").setCurrentIndex(view);
        EXPECT_FALSE(answered().figure.panels.empty()) << view;
        EXPECT_GT(answered().table.size(), 1) << view;
    }
    triggerWithFile("Kronos Schedule", sandbox.path("out.kschedule"));
    drop({sandbox.path("out.kschedule")});
    EXPECT_FALSE(answered().analysis);
    EXPECT_THAT(answered().summary, HasSubstr("1 job"));
}

TEST_F(RecordingPage, TwoFilesAreSetSideBySideAndComeBackFromAWorkspace)
{
    drop({recordingFixture("solver.mpiP"), sandbox.write("<b>own", evenRanks(2, 5, {{"MPI_Barrier", 1}}))});
    EXPECT_THAT(findings(), HasSubstr("<b>own took 5.00 s: 2.00 times as fast as solver.mpiP"));
    window->schedulePage().store().setMachine(schedule::recordedMachine, [] { return *link("1us", "1GB/s"); });
    answered();
    triggerWithFile("Save Workspace As", sandbox.path("both.mpiws"));
    click("exampleSchedule");
    EXPECT_FALSE(answered().analysis);
    drop({sandbox.path("both.mpiws")});
    answerAboutChanges(QMessageBox::Discard);
    EXPECT_THAT(findings(), HasSubstr("2.00 times as fast as solver.mpiP"));
    EXPECT_EQ(answered().analysis->first().bound, TransferBound::Profile);
    EXPECT_EQ(find<QTabBar>("programViews").currentIndex(), static_cast<int>(View::Comparison));
}

TEST_F(RecordingPage, ARecordingWithoutANameDoesNotReplaceAnEarlierOne)
{
    const QString before = QDir::currentPath();
    const auto goBack = qScopeGuard([&] { QDir::setCurrent(before); });
    QDir::setCurrent(sandbox.path(".").c_str());
    sandbox.write("program.mpirec", "the first");
    sandbox.write("program-2.mpirec", "the second");
    window->showPage("Schedule");
    click("recordProgram");
    QWidget& page = window->schedulePage();
    find<QLineEdit>("command", &page).setText(MPILENS_RECORDED " messages");
    const auto offers = [](const QLabel* label) { return label->text().contains("/program-3.mpirec"); };
    EXPECT_TRUE(test::waitUntil([&] { return std::ranges::any_of(page.findChildren<QLabel*>(), offers); }, 15));
}

TEST_F(RecordingPage, RecordsAProgram)
{
    window->showPage("Schedule");
    click("recordProgram");
    QWidget& page = window->schedulePage();
    find<QLineEdit>("command", &page).setText(MPILENS_RECORDED " messages");
    find<QLineEdit>("output", &page).setText(sandbox.path("run.mpirec").c_str());
    find<QLineEdit>("scratch", &page).setText(sandbox.path(".").c_str());
    find<QLineEdit>("engine", &page).setText(MPILENS_BIN_DIR "/mpilens-engine");
    find<QCheckBox>("oversubscribe", &page).setChecked(true);
    test::waitUntil([&] { return find<QPushButton>("accept", &page).isEnabled(); });
    find<QPushButton>("accept", &page).click();
    EXPECT_THAT(findings(), HasSubstr("recorded on 2 ranks"));
    EXPECT_THAT(answered().table, testing::Contains(testing::IsSupersetOf({"MPI_Isend", "200"})));
}

} // namespace
} // namespace mpilens::recording
