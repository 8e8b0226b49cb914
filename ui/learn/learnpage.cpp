#include "ui/learn/learnpage.h"

#include "core/base/error.h"
#include "ui/learn/diagram.h"
#include "ui/learn/experimentpane.h"
#include "ui/learn/homeworkpage.h"
#include "ui/learn/lessontextpane.h"
#include "ui/learn/lessonview.h"
#include "ui/learn/library.h"
#include "ui/learn/playground.h"
#include "ui/learn/progress.h"
#include "ui/learn/taborder.h"
#include "ui/learn/toolpage.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QApplication>
#include <QFileDialog>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>

#include <cmath>

namespace mpilens::learn
{
namespace
{

constexpr int largestTextStep = 6;
const QString tickMark = "\u00a0✓";
const QString openedLessonsKey = "openedLessons";
const QString lastLessonKey = "lastLesson";

QString lessonStyleSheet(double points)
{
    return QString(R"(
        QWidget { font-size: %1pt; }
        mpilens--learn--LessonTextPane QLabel { font-size: %2pt; }
        QLabel[role="headline"] { font-size: %3pt; }
        QLabel[role="step"] { font-size: %2pt; font-weight: 600; color: palette(link); }
        QLabel[role="small"] { font-size: %4pt; color: #7d8694; }
        QPlainTextEdit#code { font-family: monospace; }
        QLineEdit#prediction, QLineEdit#answer, QPlainTextEdit#answer { border: 1px solid #7d8694; border-radius: 4px; padding: 4px; }
        QLineEdit#prediction:focus, #answer:focus { border-color: palette(link); }
        QLabel[role="card"] { background: palette(window); border-left: 3px solid palette(link); padding: 8px 6px; }
    )")
        .arg(points)
        .arg(1.1 * points)
        .arg(1.6 * points)
        .arg(0.88 * points);
}

} // namespace

LearnPage::LearnPage(OpenRuns openRuns)
    : m_openRuns(std::move(openRuns)), m_list(new QListWidget), m_stack(new QStackedWidget),
      m_notice(new Notice("lessonNotice"))
{
    auto* topics = new QWidget;
    newColumn(topics, {named(m_stack, "topics")}, {});
    newRow(this, {makeSidebar(), {topics, 1}}, {}, 0);
    m_notice->floatOver(topics);
    connect(m_list, &QListWidget::currentRowChanged, this, &LearnPage::showTopic);
}

QWidget* LearnPage::makeSidebar()
{
    named(m_list, "lessons", "Lessons and tools");
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setStyleSheet("QListWidget { background: transparent; } QListWidget::item { padding: 4px 4px; }"
                          "QListWidget::item:selected { background: palette(highlight); color: "
                          "palette(highlighted-text); border-radius: 4px; }");
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_list, &QWidget::customContextMenuRequested, this, &LearnPage::showListMenu);
    auto* open =
        newButton("openLesson", "Open lesson…",
                  plainTip("Open a .lesson file. Those in " + qt(lessonLibrary().folder) + " are always listed."));
    connect(open, &QPushButton::clicked, this, [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Open Lesson", {}, "Lessons (*.lesson);;All files (*)");
        if (!path.isEmpty())
            openLessonFile(path);
    });
    auto* foot = newRow(nullptr, {{open, 1}});
    for (const int change : {-1, 1}) {
        auto* button = named(new QToolButton, change > 0 ? "largerText" : "smallerText");
        button->setText(change > 0 ? "A+" : "A−");
        button->setAccessibleName(change > 0 ? "Larger text" : "Smaller text");
        button->setShortcut(change > 0 ? QKeySequence::ZoomIn : QKeySequence::ZoomOut);
        button->setToolTip(button->accessibleName() + " (" + button->shortcut().toString(QKeySequence::NativeText) +
                           ")");
        foot->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, change] {
            setTextSize(m_textSize + change);
            QSettings().setValue("lessonTextSize", m_textSize);
        });
    }
    auto* sidebar = new QWidget;
    sidebar->setFixedWidth(15 * fontMetrics().height() - 20);
    newColumn(sidebar, {{m_list, 1}, foot}, {8, 12, 8, 8});
    return sidebar;
}

void LearnPage::showEvent(QShowEvent* /*event*/)
{
    fill();
}

/// Left until the page is needed, so that the window starts no later for it.
void LearnPage::fill()
{
    if (!m_topics.empty())
        return;
    setTextSize(QSettings().value("lessonTextSize").toInt());
    m_homework = new HomeworkPage;
    m_homework->setParent(m_stack);
    m_homework->hide();
    const lessons::Library library = lessonLibrary();
    auto paths = library.lessonPaths();
    for (const QString& path : QSettings().value(openedLessonsKey).toStringList())
        if (QFileInfo::exists(path))
            paths.push_back(path.toStdString());
    QStringList problems;
    for (const std::string& path : paths)
        problems << qt(problemOf([&] { addLesson(library.open(path)); }));
    problems.removeAll(QString());
    m_notice->say(problems.join('\n'));
    addTopic("Model playground", "Fit a latency and a bandwidth by hand", {.make = [this] {
                 auto* tool = new Playground;
                 return new ToolPage(
                     "Model playground", tool, [tool](const Curve& curve, const Fit&) { tool->setCurve(curve); },
                     m_openRuns);
             }});
    addTopic("Message diagrams", "Step through protocols and collectives", {.make = [this] {
                 auto* tool = new Diagram({"bcast-binomial", 8, kibibyte});
                 return new ToolPage(
                     "Message diagrams", tool, [tool](const Curve&, const Fit& fit) { tool->setModel(fit); },
                     m_openRuns);
             }});
    m_homeworkRow = m_list->count();
    addTopic("Set and mark homework", "For lecturers: make the students' copy of a lesson, and mark what they hand in",
             {.make = [this] { return m_homework; }});
    const std::string last = QSettings().value(lastLessonKey).toString().toStdString();
    const auto found = std::ranges::find(m_topics, last, &Topic::source);
    m_list->setCurrentRow(last.empty() || found == m_topics.end() ? 0 : static_cast<int>(found - m_topics.begin()));
}

bool LearnPage::isMeasuring() const
{
    return std::ranges::any_of(m_topics, [](const Topic& topic) {
        auto* view = dynamic_cast<LessonView*>(topic.widget);
        return view != nullptr && view->session().runs().running();
    });
}

void LearnPage::addTopic(const QString& title, const QString& tip, Topic topic)
{
    m_topics.push_back(std::move(topic));
    (new QListWidgetItem(title, m_list))->setToolTip(plainTip(tip));
}

int LearnPage::addLesson(const lessons::Lesson& lesson)
{
    const auto row = static_cast<int>(std::ranges::find(m_topics, lesson.source, &Topic::source) - m_topics.begin());
    const bool isBuiltIn = lesson.source.starts_with(":/");
    if (row == m_list->count())
        addTopic({}, isBuiltIn ? QString() : qt(lesson.source), {lesson.source});
    // The built-in lessons come first, and only they have a number that commands accept.
    const QString number = isBuiltIn ? QString("%1. ").arg(row + 1) : QString();
    const QString title = number + qt(lesson.title) + (lesson.withholdsSolutions ? " (homework)" : "");
    const auto showTick = [this, row, title](bool finished) {
        m_list->item(row)->setText(finished ? title + tickMark : title);
    };
    showTick(isFinished(lesson));
    if (lesson.hasAnswers())
        m_homework->offerLesson(title, qt(lesson.source));
    m_topics[row].make = [this, lesson, row, showTick] {
        auto* view = new LessonView(lesson);
        connect(&view->experimentPane(), &ExperimentPane::exploreWanted, this, &LearnPage::exploreWanted);
        connect(&view->session(), &LessonSession::finishedChanged, this, showTick);
        connect(&view->session(), &LessonSession::progressFailed, this,
                [this](const QString& message) { m_notice->say(message); });
        connect(&view->textPane(), &LessonTextPane::restartWanted, this, [this, row] { restart(row); });
        connect(&view->textPane(), &LessonTextPane::nextWanted, this, [this, row] {
            int next = (row + 1) % m_list->count();
            while (m_list->isRowHidden(next))
                next = (next + 1) % m_list->count();
            m_list->setCurrentRow(next);
            m_list->setFocus();
        });
        view->session().resume();
        return view;
    };
    return row;
}

void LearnPage::openLessonFile(const QString& path)
{
    fill();
    try {
        const QString source = QFileInfo(path).absoluteFilePath();
        const int row = addLesson(lessonLibrary().open(source.toStdString()));
        setListed(row, true);
        m_notice->hide();
        restart(row);
    } catch (const InputError& error) {
        m_notice->say(error.what(), "Read it again", [this, path] { openLessonFile(path); });
    }
    emit fileOpened();
}

void LearnPage::openSubmission(const QString& path)
{
    fill();
    m_list->setCurrentRow(m_homeworkRow);
    m_homework->addSubmission(path);
    emit fileOpened();
}

void LearnPage::setListed(int row, bool listed)
{
    const QString source = qt(m_topics[row].source);
    QStringList opened = QSettings().value(openedLessonsKey).toStringList();
    opened.removeAll(source);
    if (listed && QFileInfo(source).dir() != QDir(qt(lessonLibrary().folder)))
        opened << source;
    QSettings().setValue(openedLessonsKey, opened);
    m_list->setRowHidden(row, !listed);
    if (!listed && m_list->currentRow() == row)
        m_list->setCurrentRow(0);
}

void LearnPage::showListMenu(QPoint position)
{
    const int row = m_list->indexAt(position).row();
    if (row < 0 || !QSettings().value(openedLessonsKey).toStringList().contains(qt(m_topics[row].source)))
        return;
    QMenu menu;
    menu.addAction("Remove from the List", this, [this, row] { setListed(row, false); });
    menu.exec(m_list->viewport()->mapToGlobal(position));
}

void LearnPage::showTopic(int row)
{
    if (row < 0)
        return;
    // Two experiments at once would measure each other.
    if (auto* left = qobject_cast<LessonView*>(m_stack->currentWidget()))
        left->session().runs().stop();
    Topic& topic = m_topics[row];
    if (!topic.source.empty())
        QSettings().setValue(lastLessonKey, qt(topic.source));
    if (topic.widget == nullptr) {
        topic.widget = topic.make();
        m_stack->addWidget(topic.widget);
        tabAfter(m_list, topic.widget);
    }
    m_stack->setCurrentWidget(topic.widget);
}

void LearnPage::restart(int row)
{
    if (auto* old = qobject_cast<LessonView*>(std::exchange(m_topics[row].widget, nullptr))) {
        old->session().save();
        old->deleteLater();
    }
    m_list->setCurrentRow(row);
    m_list->setFocus();
    showTopic(row);
}

void LearnPage::setTextSize(int step)
{
    m_textSize = std::clamp(step, -1, largestTextStep);
    m_stack->setStyleSheet(lessonStyleSheet(QFontInfo(QApplication::font()).pointSizeF() * std::pow(1.12, m_textSize)));
}

} // namespace mpilens::learn
