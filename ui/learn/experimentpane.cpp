#include "ui/learn/experimentpane.h"

#include "core/analysis/textbook.h"
#include "core/formats/filekind.h"
#include "core/formats/writefile.h"
#include "core/launch/datapath.h"
#include "core/view/workspace/snapshot.h"
#include "ui/learn/diagram.h"
#include "ui/learn/lessonsession.h"
#include "ui/learn/playground.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figurefile.h"
#include "ui/plot/figureview.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

namespace mpilens::learn
{
namespace
{

QWidget* widgetFor(const lessons::Plot& plot)
{
    if (plot.kind == lessons::Plot::Kind::Playground)
        return new Playground;
    if (plot.kind == lessons::Plot::Kind::Diagram)
        return new Diagram({plot.pattern, plot.ranks, plot.bytes});
    auto* view = new FigureView;
    view->setAccessibleName("Plot: " + qt(plot.title));
    return view;
}

QWidget* codeView(const std::string& code)
{
    auto* view = named(new QPlainTextEdit(qt(code)), "code", "The code that is timed");
    view->setReadOnly(true);
    view->setFrameShape(QFrame::NoFrame);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->document()->setDocumentMargin(12);
    return view;
}

/// The Schedule page opens only real files, so it gets a copy of a built-in recording of a program.
QString pathToOpen(const lessons::DataFile& file)
{
    if (!isBuiltIn(file.path) || fileKindOf(file.text) != FileKind::Recording)
        return qt(file.path);
    const QDir folder(qt(dataPath("recordings")));
    folder.mkpath(".");
    QString copy = folder.filePath(QFileInfo(qt(file.path)).fileName());
    writeFile(copy.toStdString(), file.text);
    return copy;
}

QString commandsOf(const lessons::Lesson& lesson)
{
    QStringList commands;
    for (const Plan& plan : lesson.experiments)
        commands << qt(commandOf(plan));
    return commands.join('\n');
}

} // namespace

ExperimentPane::ExperimentPane(LessonSession& session)
    : m_session(session), m_run(newButton("runExperiment", {}, plainTip(commandsOf(session.lesson())), "primary")),
      m_ownProgram(newButton("ownProgram", "Your own…", "Open a recording that you made with 'mpilens record'")),
      m_bar(new QProgressBar), m_notice(new Notice("experimentNotice")), m_stack(new QStackedWidget),
      m_waiting(wrappedLabel({}, "muted")), m_plots(named(new QTabWidget, "lessonPlots", "Plots")),
      m_provenance(named(wrappedLabel({}, "small"), "provenance")),
      m_explore(newButton("openInExplore", "Open in Explore"))
{
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName("Progress");
    m_waiting->setAlignment(Qt::AlignCenter);
    m_waiting->setMargin(12);
    m_waiting->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (const lessons::Plot& plot : session.lesson().plots)
        m_plots->addTab(widgetFor(plot), plainCaption(qt(plot.title)));
    auto* beforehand = new QWidget;
    auto* column = newColumn(beforehand, {{m_waiting, 1}}, {});
    if (const std::string& code = session.lesson().code; !code.empty()) {
        column->insertWidget(0, codeView(code), 4);
        m_plots->addTab(codeView(code), "Code");
    }
    m_stack->addWidget(beforehand);
    m_stack->addWidget(m_plots);
    m_explore->hide();

    auto* foot = newRow(nullptr, {{m_provenance, 1}});
    foot->addWidget(m_explore, 0, Qt::AlignBottom);
    newColumn(this, {makeButtons(), m_bar, m_notice, {m_stack, 1}, foot}, {12, 14, 12, 8});

    connect(&session.runs(), &RunController::changed, this, &ExperimentPane::showProgress);
    connect(&session, &LessonSession::predicted, this, &ExperimentPane::unlock);
    connect(&session, &LessonSession::outcomeChanged, this, &ExperimentPane::showOutcome);
    connect(&session, &LessonSession::failed, this, [this](const QString& message) {
        const bool recordingHelps =
            !m_recordings.empty() && std::ranges::none_of(m_recordings, &QPushButton::isChecked);
        if (recordingHelps)
            m_notice->say(message, "Open a recording instead", [this] { m_recordings.front()->click(); });
        else
            m_notice->say(message);
        showProgress();
    });
    connect(m_explore, &QPushButton::clicked, this, [this] {
        m_notice->attempt([this] {
            QStringList paths;
            for (const lessons::DataFile& file : m_session.outcome()->measurements.files)
                if (!file.text.empty())
                    paths << pathToOpen(file);
            emit exploreWanted(paths);
        });
    });
    showProgress();
}

QLayout* ExperimentPane::makeButtons()
{
    const lessons::Lesson& lesson = m_session.lesson();
    auto* row = newRow(nullptr, {plainLabel("2  Measure", "step"), m_run});
    row->insertSpacing(1, 8);
    if (lesson.experiments.empty())
        m_run->hide();
    connect(m_run, &QPushButton::clicked, this, [this] {
        m_notice->hide();
        if (m_session.runs().running())
            m_session.runs().stop();
        else if (mayReplaceRuns())
            m_session.runExperiment();
    });
    if (!lesson.recordings.empty())
        row->addWidget(plainLabel(lesson.experiments.empty() ? "Recorded:" : "or recorded:", "muted"));
    for (std::size_t index = 0; index < lesson.recordings.size(); ++index) {
        const QString label = qt(lesson.recordings[index].label);
        QPushButton* button = m_recordings.emplace_back(new QPushButton(plainCaption(label)));
        named(button, QString("recording%1").arg(index), "Open the recording: " + label,
              plainTip(label + ": a real run that was recorded earlier. It needs no MPI."));
        button->setCheckable(true);
        button->setMinimumWidth(40);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, index] {
            m_notice->hide();
            if (mayReplaceRuns())
                m_session.openRecording(index);
            showProgress();
        });
    }
    row->addWidget(m_ownProgram);
    if (!lesson.hasPlot(lessons::Plot::Kind::Program))
        m_ownProgram->hide();
    connect(m_ownProgram, &QPushButton::clicked, this, [this] {
        m_notice->hide();
        if (!mayReplaceRuns())
            return;
        const QString path =
            QFileDialog::getOpenFileName(this, "Open Recording", {}, "Recordings (*.mpirec);;All files (*)");
        if (!path.isEmpty())
            m_session.openProgram(path.toStdString());
    });
    row->addStretch();
    return row;
}

void ExperimentPane::unlock()
{
    m_unlocked = true;
    showProgress();
    if (isVisible())
        (m_run->isHidden() ? m_recordings.front() : m_run)->setFocus();
}

bool ExperimentPane::mayReplaceRuns()
{
    const lessons::Submission& progress = m_session.progress();
    const bool hasAnswers = std::ranges::any_of(m_session.questions(), [&](const lessons::AskedQuestion& question) {
        return question.kind != lessons::QuestionKind::FreeText && !progress.answerTo(question).text.empty();
    });
    return !hasAnswers || !progress.measurements.recording.empty() ||
           QMessageBox::question(this, "Replace Your Measurements",
                                 "You have answered with the values of your own run. With other measurements, you will "
                                 "have to answer those questions again. Replace the measurements?",
                                 QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Yes;
}

std::vector<lessons::SavedPlot> ExperimentPane::pictures() const
{
    constexpr Page page{900, 600};
    std::vector<lessons::SavedPlot> pictures;
    for (int tab = 0; tab < std::ssize(m_session.lesson().plots); ++tab) {
        if (!m_plots->isTabEnabled(tab))
            continue;
        QWidget* widget = m_plots->widget(tab);
        widget->resize(m_plots->currentWidget()->size());
        const auto* view = qobject_cast<FigureView*>(widget);
        const QImage image = view != nullptr
                                 ? imageOf(drawingOf(view->figure(), view->zoom()), page, {page.width, page.height})
                                 : widget->grab().toImage();
        QBuffer png;
        image.save(&png, "PNG");
        pictures.push_back({m_session.lesson().plots[tab].title, png.data().toStdString()});
    }
    return pictures;
}

void ExperimentPane::showProgress()
{
    const bool running = m_session.runs().running();
    const Outcome* outcome = m_session.outcome();
    m_run->setText(running ? "Stop" : "Run it here");
    m_run->setEnabled(m_unlocked);
    for (std::size_t index = 0; index < m_recordings.size(); ++index) {
        m_recordings[index]->setEnabled(m_unlocked && !running);
        m_recordings[index]->setChecked(outcome != nullptr &&
                                        outcome->measurements.recording == m_session.lesson().recordings[index].label);
    }
    m_ownProgram->setEnabled(m_unlocked && !running);
    m_bar->setVisible(running);
    m_bar->setValue(static_cast<int>(100 * m_session.runs().progress().fraction));
    const QString commands = commandsOf(m_session.lesson());
    const QString phase = sentence(m_session.runs().progress().phase + " ").trimmed() + "…";
    // An earlier plot hides the text in the middle, so a run that waits says so under it.
    if (outcome != nullptr) {
        const QString provenance = outcome->lessonText ? qt(outcome->lessonText->provenance) : "Measuring…";
        m_provenance->setText(running ? phase : provenance);
    }
    if (running || !m_unlocked)
        m_waiting->setText(running ? phase : "Make your prediction first. The plot will then appear here.");
    else
        m_waiting->setText(commands.isEmpty() ? "Open a recording." : "The experiment runs:\n" + commands);
}

void ExperimentPane::showOutcome()
{
    const Outcome& outcome = *m_session.outcome();
    const auto& plots = m_session.lesson().plots;
    for (int tab = 0; tab < std::ssize(plots); ++tab) {
        if (auto* view = qobject_cast<FigureView*>(m_plots->widget(tab))) {
            view->setFigure(outcome.figures[tab]);
            continue;
        }
        const auto found = outcome.lessonData.curvesByName.find(plots[tab].curves.front());
        const std::string refusal = found == outcome.lessonData.curvesByName.end()
                                        ? "it was not measured"
                                        : whyNotMessageTime(found->second.curve, found->second.piecewise);
        m_plots->setTabEnabled(tab, refusal.empty());
        m_plots->setTabToolTip(
            tab, plainTip(qt(refusal.empty() ? "" : "This tab needs the curve of a ping-pong, but " + refusal)));
        if (!refusal.empty())
            continue;
        if (auto* playground = qobject_cast<Playground*>(m_plots->widget(tab)))
            playground->setCurve(found->second.curve);
        else
            qobject_cast<Diagram*>(m_plots->widget(tab))->setModel(lessons::messageTimesOf(found->second));
    }
    m_stack->setCurrentWidget(m_plots);
    const bool isProgram = outcome.lessonData.runs.empty();
    m_explore->setText(isProgram ? "Open the breakdown" : "Open in Explore");
    m_explore->setToolTip(isProgram ? "Open this recording on the Schedule page, which has all its views"
                                    : "Open these runs on the Explore page, to zoom, compare and export");
    m_explore->setVisible(outcome.lessonText.has_value());
    showProgress();
}

} // namespace mpilens::learn
