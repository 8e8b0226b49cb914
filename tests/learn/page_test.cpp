// Walks the lessons and tools in the real window.
#include "tests/learn/samples.h"
#include "tests/ui/window.h"
#include "ui/learn/diagramview.h"
#include "ui/learn/homeworkpage.h"
#include "ui/learn/learnpage.h"
#include "ui/learn/lessonview.h"
#include "ui/learn/library.h"
#include "ui/learn/progress.h"
#include "ui/parts/notice.h"
#include "ui/parts/texttableview.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

constexpr int builtInCount = 11;

class LearnWindow : public Window
{
public:
    void enter()
    {
        window->resize(1280, 690);
        window->showPage("Learn");
    }

    QListWidget& list() { return find<QListWidget>("lessons"); }
    QWidget* topic() { return find<QStackedWidget>("topics").currentWidget(); }
    learn::LessonSession& session() { return qobject_cast<learn::LessonView*>(topic())->session(); }

    void press(const QString& name)
    {
        QTest::mouseClick(&find<QAbstractButton>(name, topic()), Qt::LeftButton);
        if (qobject_cast<learn::LessonView*>(topic()) != nullptr)
            waitUntil([&] { return session().settled(); });
    }

    void answer(const QString& field, const std::string& text)
    {
        find<QLineEdit>(field, topic()).setText(QString::fromStdString(text));
        QTest::keyClick(&find<QLineEdit>(field, topic()), Qt::Key_Return);
    }

    /// As it reads on the screen; empty if it is not there.
    std::string shown(const QString& name)
    {
        const auto& label = find<QLabel>(name, topic());
        return label.isVisible() ? QTextDocumentFragment::fromHtml(label.text()).toPlainText().toStdString() : "";
    }

    void openTool(int row)
    {
        list().setCurrentRow(row);
        waitUntil([&] { return find<QComboBox>("pingpong", topic()).count() > 0; });
    }

    QWidget* question(int number) { return &find<QWidget>(QString("question%1").arg(number), topic()); }

    /// Types or chooses an answer, and has it checked where that is offered. Returns the remark.
    std::string reply(int number, const std::string& text)
    {
        QWidget* view = question(number);
        if (auto* field = view->findChild<QLineEdit*>())
            field->setText(QString::fromStdString(text));
        else if (auto* area = view->findChild<QPlainTextEdit*>())
            area->setPlainText(QString::fromStdString(text));
        else
            find<QRadioButton>(QString::fromStdString("choice" + text), view).click();
        if (auto* check = view->findChild<QPushButton*>("check"))
            check->click();
        return remark(number);
    }

    std::string remark(int number)
    {
        return QTextDocumentFragment::fromHtml(find<QLabel>("answerRemark", question(number)).text())
            .toPlainText()
            .toStdString();
    }

    void quitAndReturn()
    {
        window.emplace().show();
        enter();
        waitUntil([&] { return session().settled(); });
    }

    void pressWithFile(const QString& name, const std::string& path)
    {
        answerFileDialog(path);
        find<QPushButton>(name).click();
    }

    void expectPlotsAndAnswerTheQuestions()
    {
        ASSERT_GE(session().questions().size(), 2);
        auto& tabs = find<QTabWidget>("lessonPlots", topic());
        for (int tab = 0; tab < tabs.count(); ++tab) {
            EXPECT_TRUE(tabs.isTabEnabled(tab));
            tabs.setCurrentIndex(tab);
            tabs.repaint();
            const auto* view = qobject_cast<FigureView*>(tabs.widget(tab));
            EXPECT_TRUE(view == nullptr || !view->frames().empty()) << "plot " << tab;
        }
        for (const lessons::AskedQuestion& asked : session().questions()) {
            lessons::Amount wrong = asked.answer;
            if (asked.kind == lessons::QuestionKind::FreeText) {
                EXPECT_EQ(reply(asked.number, "Because."), "");
                continue;
            }
            wrong.value = asked.choices.empty() ? 17 * wrong.value : 1 + (wrong.value == 1);
            EXPECT_THAT(reply(asked.number, lessons::format(wrong)), testing::ContainsRegex("is (too|not right)"));
            EXPECT_FALSE(list().currentItem()->text().endsWith("✓"));
            EXPECT_THAT(reply(asked.number, lessons::format(asked.answer)), testing::StartsWith("Right."));
        }
        EXPECT_TRUE(list().currentItem()->text().endsWith("✓"));
    }
};

// First, since Qt's animations do not outlive the first QApplication of a process.
TEST(LearnPage, TheDiagramStepsPlaysAndShowsEveryPatternOn64Ranks)
{
    LearnWindow ui;
    ui.enter();
    ui.openTool(builtInCount + 1);
    auto& view = ui.find<learn::DiagramView>({}, ui.topic());
    EXPECT_THAT(ui.shown("total"), testing::ContainsRegex("^Model: .* in 3 steps"));
    ui.press("step");
    EXPECT_TRUE(waitUntil([&] { return view.position() == 1; }));
    EXPECT_THAT(ui.shown("caption"), HasSubstr("Step 1 of 3"));
    ui.press("back");
    EXPECT_EQ(view.position(), 0);
    auto& step = ui.find<QSlider>("beat", ui.topic());
    step.setValue(2);
    ui.press("play");
    EXPECT_TRUE(waitUntil([&] { return view.position() == 3; }));

    ui.find<QSpinBox>("diagramRanks", ui.topic()).setValue(64);
    const std::array steps = {1, 3, 63, 6, 126, 6, 63, 6};
    for (int pattern = 0; pattern < std::ssize(steps); ++pattern) {
        ui.find<QComboBox>("pattern", ui.topic()).setCurrentIndex(pattern);
        const QImage before = view.grab().toImage();
        QTest::keyClick(&step, Qt::Key_End);
        EXPECT_EQ(view.position(), steps[pattern]);
        EXPECT_TRUE(view.grab().toImage() != before);
    }
}

TEST(LearnPage, ALessonIsReachedAndBegunWithTheKeyboardAlone)
{
    LearnWindow ui;
    ui.enter();
    ui.list().setFocus();
    const auto focused = [&] { return ui.window->focusWidget(); };
    for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Tab, Qt::Key_Tab, Qt::Key_1, Qt::Key_S, Qt::Key_Return})
        QTest::keyClick(focused(), key);
    EXPECT_EQ(ui.shown("predictionRemark"), "Your prediction: 1.00 s");
    for (const Qt::Key key : {Qt::Key_Tab, Qt::Key_Space})
        QTest::keyClick(focused(), key);
    waitUntil([&] { return ui.session().settled(); });
    EXPECT_THAT(ui.shown("explanation"), HasSubstr("The trend line's latency"));
}

TEST(LearnPage, EveryLessonIsWalkedFromEachRecordingWithoutMpi)
{
    LearnWindow ui;
    const QByteArray path = qgetenv("PATH");
    const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
    qputenv("PATH", ui.sandbox.path("nothing").c_str());
    ui.enter();
    ASSERT_EQ(ui.find<Notice>("lessonNotice").message().toStdString(), "");
    for (int row = 0; row < builtInCount; ++row) {
        const lessons::Lesson& lesson = ui.session().lesson();
        SCOPED_TRACE(lesson.title);
        EXPECT_FALSE(ui.find<QPushButton>("runExperiment", ui.topic()).isEnabled());
        ui.answer("prediction", "no idea");
        EXPECT_THAT(ui.shown("predictionRemark"), HasSubstr("Type a number"));
        const std::string prediction = lessons::format({2, lesson.predicted.like.unit, lesson.predicted.like.percent});
        ui.answer("prediction", prediction);
        EXPECT_THAT(ui.find<QPlainTextEdit>("code", ui.topic()).toPlainText().toStdString(), HasSubstr("MPI_"));
        if (!lesson.experiments.empty()) {
            ui.press("runExperiment");
            EXPECT_THAT(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(), HasSubstr("mpirun"));
        }
        for (std::size_t recording = 0; recording < lesson.recordings.size(); ++recording) {
            ui.press(recording == 0 && !lesson.experiments.empty() ? "remedy" : QString("recording%1").arg(recording));
            EXPECT_THAT(ui.shown("comparison"), HasSubstr("You predicted " + prediction + ", and the result is"));
            EXPECT_GT(ui.shown("explanation").size(), 400);
            EXPECT_THAT(ui.shown("provenance"), HasSubstr("Recorded "));
            EXPECT_EQ(ui.shown("cautions"), "");
            ui.expectPlotsAndAnswerTheQuestions();
        }
        EXPECT_LE(ui.window->minimumSizeHint().width(), 1280);
        ui.press("nextLesson");
        ASSERT_EQ(ui.list().currentRow(), row + 1);
    }
}

TEST(LearnPage, ALessonRunsLiveAndItsRunOpensInExplore)
{
    LearnWindow ui;
    ui.enter();
    // The first lesson, with fixed sizes and rounds, so that a busy machine cannot make it long.
    std::string text = readFile(builtInLessons().front().source);
    text.insert(text.find("run: pingpong") + 13, " --oversubscribe --sizes 0:256KiB --refine off --rounds 7");
    ui.find<learn::LearnPage>().openLessonFile(QString::fromStdString(ui.sandbox.write("live.lesson", text)));
    ui.press("skip");
    ui.press("runExperiment");
    EXPECT_EQ(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(), "");
    EXPECT_THAT(ui.shown("provenance"), HasSubstr("Measured here"));
    ui.expectPlotsAndAnswerTheQuestions();

    const std::string explanation = ui.shown("explanation");
    ui.press("openInExplore");
    ui.settle();
    ASSERT_EQ(ui.presentation().shown.size(), 1);
    const auto& points = ui.presentation().shown[0].curve().points;
    EXPECT_THAT(explanation, HasSubstr("An 8 B message took " +
                                       formatSeconds(*std::ranges::find(points, 8, &Summary::bytes)->time)));
    ui.enter();
    ui.openTool(builtInCount);
    EXPECT_EQ(ui.find<QComboBox>("pingpong", ui.topic()).count(), 4);
}

TEST(LearnPage, ALecturersLessonsAreListedBesideABrokenOneAndStayText)
{
    LearnWindow ui;
    const std::string folder = learn::lessonLibrary().folder;
    std::filesystem::create_directories(folder);
    std::ofstream(folder + "/broken.lesson") << smallLessonWith("--rounds 7", "--engine true");
    std::ofstream(folder + "/mine.lesson") << smallLessonWith("It took", "<img src='a.png'> & <b>it</b> took");
    std::ofstream(folder + "/no-file.lesson") << smallLessonWith("tcp.mpilens", "absent.mpilens");
    ui.enter();
    EXPECT_THAT(ui.find<Notice>("lessonNotice").message().toStdString(),
                HasSubstr("broken.lesson:4: a lesson may not use --engine"));
    ASSERT_EQ(ui.list().count(), builtInCount + 5);
    EXPECT_TRUE(ui.list().item(10)->text().startsWith("11. "));
    EXPECT_TRUE(ui.list().item(builtInCount)->text().front().isLetter()) << "only built-in lessons have numbers";
    ui.list().setCurrentRow(builtInCount);
    ui.press("skip");
    ui.press("recording0");
    EXPECT_THAT(ui.shown("explanation"), HasSubstr("<img src='a.png'> & <b>it</b> took"));
    ui.press("startOver");
    EXPECT_EQ(ui.session().outcome(), nullptr);

    ui.list().setCurrentRow(builtInCount + 1);
    ui.press("skip");
    ui.press("recording0");
    EXPECT_THAT(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(),
                HasSubstr("needs the file absent.mpilens"));
}

TEST(LearnPage, ProgressSurvivesQuittingAndAChangeOfRecording)
{
    LearnWindow ui;
    ui.enter();
    ui.list().setCurrentRow(1);
    ui.answer("prediction", "3 us");
    ui.press("recording1");
    ui.expectPlotsAndAnswerTheQuestions();
    const std::string explanation = ui.shown("explanation");
    ui.press("recording0");
    EXPECT_EQ(ui.find<QLineEdit>("answer", ui.question(1)).text(), "");
    ui.press("recording1");

    ui.quitAndReturn();
    EXPECT_EQ(ui.list().currentRow(), 1);
    EXPECT_TRUE(ui.list().currentItem()->text().endsWith("✓"));
    EXPECT_EQ(ui.shown("predictionRemark"), "Your prediction: 3.00 µs");
    EXPECT_EQ(ui.shown("explanation"), explanation);
    EXPECT_THAT(ui.remark(1), testing::StartsWith("Right."));
    EXPECT_TRUE(ui.find<QRadioButton>("choice2", ui.question(2)).isChecked());
    EXPECT_EQ(ui.find<QPlainTextEdit>("answer", ui.question(3)).toPlainText(), "Because.");
}

TEST(LearnPage, TheLessonOnImbalanceTakesAnyRecordedProgramAndOpensItsBreakdown)
{
    LearnWindow ui;
    ui.enter();
    ui.list().setCurrentRow(9);
    ui.press("skip");
    const auto openOwn = [&](const std::string& path) {
        ui.answerFileDialog(path);
        ui.press("ownProgram");
    };
    openOwn(fixture("runs/version-1.mpilens"));
    EXPECT_THAT(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(),
                HasSubstr("not the recording of a program"));
    openOwn(MPILENS_SOURCE_DIR "/resources/schedules/lammps.mpirec");
    EXPECT_THAT(ui.shown("provenance"), HasSubstr("lmp"));
    ui.press("recording0");
    ui.press("openInExplore");
    ui.settle();
    EXPECT_EQ(ui.window->pageName(), "Schedule");
    EXPECT_EQ(ui.window->schedulePage().store().viewState().program.recordings.at(0)->program, "triangle");
}

TEST(LearnPage, DamagedProgressIsNamedAndKept)
{
    LearnWindow ui;
    const std::string path =
        learn::progressPath(learn::lessonLibrary().open(":/lessons/1-latency-and-bandwidth.lesson"));
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    std::ofstream(path) << R"({"tag": "MPILENS-SUBMISSION", "ver)";
    ui.enter();
    EXPECT_THAT(ui.find<Notice>("lessonNotice").message().toStdString(), HasSubstr("damaged or cut off"));
    EXPECT_THAT(readFile(path + ".unreadable"), testing::EndsWith("ver"));
}

TEST(LearnPage, ALessonRunsLiveAndQuittingAsksFirst)
{
    LearnWindow ui;
    ui.enter();
    std::string text = readFile(builtInLessons().front().source);
    text.insert(text.find("run: pingpong") + 13, " --oversubscribe --rounds 100000");
    ui.find<learn::LearnPage>().openLessonFile(QString::fromStdString(ui.sandbox.write("endless.lesson", text)));
    ui.press("skip");
    ui.find<QPushButton>("runExperiment", ui.topic()).click();
    ASSERT_TRUE(ui.session().runs().running());
    EXPECT_FALSE(ui.window->close());
    EXPECT_TRUE(ui.find<QMessageBox>("unfinishedMeasurement").isVisible());
}

TEST(LearnPage, ALessonRunsLiveAsHomeworkAndIsHandedInAndMarked)
{
    LearnWindow ui;
    ui.enter();
    ui.list().setCurrentRow(builtInCount + 2);
    ui.pressWithFile("browseLesson", fixture("lessons/version-2.lesson"));
    ui.pressWithFile("saveStudentCopy", ui.sandbox.path("hw.lesson"));
    ui.drop({ui.sandbox.path("hw.lesson")});
    ui.press("skip");
    ui.press("runExperiment");
    ASSERT_EQ(ui.session().questions().size(), 4);
    EXPECT_EQ(ui.topic()->findChild<QPushButton*>("check"), nullptr);
    EXPECT_EQ(ui.topic()->findChild<QPushButton*>("reveal"), nullptr);
    const double small = lessons::readAnswer(ui.session().questions()[0].ask.at(1), {0, lessons::timeUnit});
    EXPECT_THAT(ui.reply(1, "3"), HasSubstr("Add a unit"));
    EXPECT_THAT(ui.reply(1, fmt::format("{} s", 2000 * small)), HasSubstr("is read as"));
    ui.reply(2, "6.5");
    ui.reply(3, "2");

    ui.quitAndReturn();
    ui.press("handIn");
    EXPECT_THAT(ui.find<Notice>("handInNotice").message().toStdString(), HasSubstr("Question 4 has no answer."));
    ui.type("studentName", "<b>Student</b> A");
    std::filesystem::create_directory(ui.sandbox.path("class"));
    const std::string path = ui.sandbox.path("class/a.mpianswers");
    ui.pressWithFile("saveSubmission", path);
    const lessons::Submission submission = lessons::readSubmission(readFile(path), path);
    EXPECT_EQ(QImage::fromData(QByteArray::fromStdString(submission.plots.at(0).png)).size(), QSize(900, 600));

    ui.drop({ui.sandbox.path("class")});
    const auto marked = [&] { waitUntil([&] { return !ui.find<learn::HomeworkPage>().busy(); }); };
    marked();
    EXPECT_THAT(ui.shown("marksSummary"), HasSubstr("Nothing is marked"));
    ui.pressWithFile("browseLesson", fixture("lessons/version-2.lesson"));
    marked();
    EXPECT_THAT(ui.find<TextTableView>("Marks").table().at(1),
                testing::ElementsAre("<b>Student</b> A", "", "marked", "own", "3", "0", "5", "right", "wrong", "right",
                                     "blank"));
    EXPECT_THAT(ui.find<QTextBrowser>("submissionAnswers").toPlainText().toStdString(), HasSubstr("<b>Student</b> A"));
    EXPECT_TRUE(waitUntil([&] { return ui.find<QTabWidget>("submissionPlots").count() == 1; }));
    ui.pressWithFile("saveMarks", ui.sandbox.path("marks.csv"));
    EXPECT_EQ(readFile(ui.sandbox.path("marks.csv")),
              ui.sandbox.mpilens({"marks", path, "--lesson", fixture("lessons/version-2.lesson"), "--csv", "-"}).out);
}

TEST(LearnPage, ALessonsTextIsATenthLargerThanItsControls)
{
    LearnWindow ui;
    ui.enter();
    ui.settle();
    EXPECT_NEAR(ui.find<QLabel>("intro").font().pointSizeF() / ui.find<QPushButton>("skip").font().pointSizeF(), 1.1,
                0.01);
}

TEST(LearnPage, ThePlaygroundsSlidersMoveTheModelAndItsError)
{
    LearnWindow ui;
    ui.enter();
    ui.openTool(builtInCount);
    const auto model = [&] {
        return ui.find<FigureView>("playgroundPlot", ui.topic()).figure().panels.at(0).traces.at(1).points;
    };
    const auto error = [&] { return std::stod(ui.shown("error").substr(6)); };
    const double first = error();
    ui.press("bestFit");
    const double least = error();
    EXPECT_LT(least, first);
    const auto best = model();
    auto& latency = ui.find<QSlider>("latency", ui.topic());
    latency.setValue(latency.value() + 100);
    EXPECT_NEAR(model().front().y / best.front().y, 10, 0.2);
    EXPECT_GT(error(), least);
    QTest::keyClick(&ui.find<QSlider>("bandwidth", ui.topic()), Qt::Key_Home);
    EXPECT_GT(model().back().y, 5 * best.back().y);
}

} // namespace
} // namespace mpilens::test
