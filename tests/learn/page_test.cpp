// Walks the lessons and tools in the real window.
#include "tests/learn/samples.h"
#include "tests/ui/window.h"
#include "ui/learn/diagramview.h"
#include "ui/learn/learnpage.h"
#include "ui/learn/lessonview.h"
#include "ui/learn/library.h"
#include "ui/parts/notice.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

class LearnWindow : public Window
{
public:
    void enter()
    {
        window->resize(1280, 690);
        window->showPage("Learn");
    }

    QListWidget& list() { return find<QListWidget>("lessons"); }
    QWidget* topic()
    {
        return find<learn::LearnPage>().findChild<QStackedWidget*>({}, Qt::FindDirectChildrenOnly)->currentWidget();
    }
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

    void expectPlotsAndAnswerTheQuestion()
    {
        ASSERT_TRUE(session().outcome() && session().outcome()->lessonText &&
                    session().outcome()->lessonText->question);
        auto& tabs = find<QTabWidget>("lessonPlots", topic());
        for (int tab = 0; tab < tabs.count(); ++tab) {
            EXPECT_TRUE(tabs.isTabEnabled(tab));
            tabs.setCurrentIndex(tab);
            tabs.repaint();
            const auto* view = qobject_cast<FigureView*>(tabs.widget(tab));
            EXPECT_TRUE(view == nullptr || !view->frames().empty()) << "plot " << tab;
        }
        const lessons::Amount right = session().outcome()->lessonText->question->answer;
        answer("answer",
               lessons::format({3 * std::abs(right.value) + (right.percent ? 1 : 0), right.unit, right.percent}));
        EXPECT_THAT(shown("answerRemark"), HasSubstr("too high"));
        answer("answer", lessons::format(right));
        EXPECT_THAT(shown("answerRemark"), testing::StartsWith("Right."));
        EXPECT_TRUE(list().currentItem()->text().endsWith("✓"));
    }
};

// First, since Qt's animations do not outlive the first QApplication of a process.
TEST(LearnPage, TheDiagramStepsPlaysAndShowsEveryPatternOn64Ranks)
{
    LearnWindow ui;
    ui.enter();
    ui.openTool(10);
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
    for (int row = 0; row < 9; ++row) {
        const lessons::Lesson& lesson = ui.session().lesson();
        SCOPED_TRACE(lesson.title);
        EXPECT_FALSE(ui.find<QPushButton>("runExperiment", ui.topic()).isEnabled());
        ui.answer("prediction", "no idea");
        EXPECT_THAT(ui.shown("predictionRemark"), HasSubstr("Type a number"));
        const std::string prediction = lessons::format({2, lesson.predicted.like.unit, lesson.predicted.like.percent});
        ui.answer("prediction", prediction);
        ui.press("runExperiment");
        EXPECT_THAT(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(), HasSubstr("mpirun"));
        for (std::size_t recording = 0; recording < lesson.recordings.size(); ++recording) {
            ui.press(recording == 0 ? "remedy" : QString("recording%1").arg(recording));
            EXPECT_THAT(ui.shown("comparison"), HasSubstr("You predicted " + prediction + ", and the result is"));
            EXPECT_GT(ui.shown("explanation").size(), 400);
            EXPECT_THAT(ui.shown("provenance"), HasSubstr("Recorded on"));
            EXPECT_THAT(ui.shown("cautions"), testing::Not(HasSubstr("scatter widely")));
            ui.expectPlotsAndAnswerTheQuestion();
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
    ui.expectPlotsAndAnswerTheQuestion();

    const std::string explanation = ui.shown("explanation");
    ui.press("openInExplore");
    ui.settle();
    ASSERT_EQ(ui.presentation().shown.size(), 1);
    const auto& points = ui.presentation().shown[0].curve().points;
    EXPECT_THAT(explanation, HasSubstr("An 8 B message took " +
                                       formatSeconds(*std::ranges::find(points, 8, &Summary::bytes)->time)));
    ui.enter();
    ui.openTool(9);
    EXPECT_EQ(ui.find<QComboBox>("pingpong", ui.topic()).count(), 4);
}

TEST(LearnPage, ALecturersLessonsAreListedBesideABrokenOneAndStayText)
{
    LearnWindow ui;
    const std::string folder = learn::lessonsFolder().toStdString();
    std::filesystem::create_directories(folder);
    std::ofstream(folder + "/broken.lesson") << smallLessonWith("--rounds 7", "--engine true");
    std::ofstream(folder + "/mine.lesson") << smallLessonWith("It took", "<img src='a.png'> & <b>it</b> took");
    std::ofstream(folder + "/no-file.lesson") << smallLessonWith("tcp.mpilens", "absent.mpilens");
    ui.enter();
    EXPECT_THAT(ui.find<Notice>("lessonNotice").message().toStdString(),
                HasSubstr("broken.lesson:4: a lesson may not use --engine"));
    ASSERT_EQ(ui.list().count(), 13);
    ui.list().setCurrentRow(9);
    ui.press("skip");
    ui.press("recording0");
    EXPECT_THAT(ui.shown("explanation"), HasSubstr("<img src='a.png'> & <b>it</b> took"));
    ui.press("startOver");
    EXPECT_EQ(ui.session().outcome(), nullptr);

    ui.list().setCurrentRow(10);
    ui.press("skip");
    ui.press("recording0");
    EXPECT_THAT(ui.find<Notice>("experimentNotice", ui.topic()).message().toStdString(),
                HasSubstr("needs the file absent.mpilens"));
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
    ui.openTool(9);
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
