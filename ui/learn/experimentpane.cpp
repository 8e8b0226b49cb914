#include "ui/learn/experimentpane.h"

#include "core/analysis/textbook.h"
#include "ui/learn/diagram.h"
#include "ui/learn/lessonsession.h"
#include "ui/learn/playground.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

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
      m_bar(new QProgressBar), m_notice(new Notice("experimentNotice")), m_stack(new QStackedWidget),
      m_waiting(wrappedLabel({}, "muted")), m_plots(named(new QTabWidget, "lessonPlots", "Plots")),
      m_provenance(named(wrappedLabel({}, "small"), "provenance")),
      m_explore(newButton("openInExplore", "Open in Explore"))
{
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName("Progress");
    m_waiting->setAlignment(Qt::AlignCenter);
    m_waiting->setMargin(24);
    m_waiting->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (const lessons::Plot& plot : session.lesson().plots)
        m_plots->addTab(widgetFor(plot), plainCaption(qt(plot.title)));
    m_stack->addWidget(m_waiting);
    m_stack->addWidget(m_plots);
    m_explore->setToolTip("Open these runs on the Explore page, to zoom, compare and export");
    m_explore->hide();

    auto* foot = newRow(nullptr, {{m_provenance, 1}});
    foot->addWidget(m_explore, 0, Qt::AlignBottom);
    newColumn(this, {makeButtons(), m_bar, m_notice, {m_stack, 1}, foot}, {12, 14, 12, 8});

    connect(&session.runs(), &RunController::changed, this, &ExperimentPane::showProgress);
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
        QStringList paths;
        for (const auto& run : m_session.outcome()->lessonData.runs)
            if (!run->series.empty())
                paths << qt(run->source);
        emit exploreWanted(paths);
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
        else
            m_session.runExperiment();
    });
    if (!lesson.recordings.empty())
        row->addWidget(plainLabel(lesson.experiments.empty() ? "Recorded:" : "or recorded:", "muted"));
    for (std::size_t index = 0; index < lesson.recordings.size(); ++index) {
        const QString label = qt(lesson.recordings[index].label);
        QPushButton* button = m_recordings.emplace_back(new QPushButton(plainCaption(label)));
        named(button, QString("recording%1").arg(index), "Open the recording: " + label,
              plainTip(label + ": a real run, made earlier. It needs no MPI."));
        button->setCheckable(true);
        button->setMinimumWidth(40);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, index] {
            m_notice->hide();
            m_session.openRecording(index);
        });
    }
    row->addStretch();
    return row;
}

void ExperimentPane::unlock()
{
    m_unlocked = true;
    showProgress();
    (m_run->isHidden() ? m_recordings.front() : m_run)->setFocus();
}

void ExperimentPane::showProgress()
{
    const bool running = m_session.runs().running();
    const Outcome* outcome = m_session.outcome();
    m_run->setText(running ? "Stop" : "Run it here");
    m_run->setEnabled(m_unlocked);
    for (std::size_t index = 0; index < m_recordings.size(); ++index) {
        m_recordings[index]->setEnabled(m_unlocked && !running);
        m_recordings[index]->setChecked(outcome != nullptr && outcome->recording == index);
    }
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
        m_waiting->setText(running ? phase : "Make your prediction first. The plot will appear here.");
    else
        m_waiting->setText(commands.isEmpty() ? "Open a recording."
                                              : "The experiment is the same as typing\n\n" + commands);
}

void ExperimentPane::showOutcome()
{
    const Outcome& outcome = *m_session.outcome();
    const auto& plots = m_session.lesson().plots;
    for (int tab = 0; tab < m_plots->count(); ++tab) {
        if (auto* view = qobject_cast<FigureView*>(m_plots->widget(tab))) {
            view->setFigure(outcome.figures[tab]);
            continue;
        }
        const auto found = outcome.lessonData.curvesByName.find(plots[tab].curves.front());
        const std::string refusal = found == outcome.lessonData.curvesByName.end()
                                        ? "it was not measured"
                                        : whyNotMessageTime(found->second.curve, found->second.piecewise);
        m_plots->setTabEnabled(tab, refusal.empty());
        m_plots->setTabToolTip(tab,
                               plainTip(qt(refusal.empty() ? "" : "This needs a ping-pong's curve, but " + refusal)));
        if (!refusal.empty())
            continue;
        if (auto* playground = qobject_cast<Playground*>(m_plots->widget(tab)))
            playground->setCurve(found->second.curve);
        else
            qobject_cast<Diagram*>(m_plots->widget(tab))->setModel(found->second.piecewise);
    }
    m_stack->setCurrentWidget(m_plots);
    m_explore->setVisible(outcome.lessonText.has_value());
    showProgress();
}

} // namespace mpilens::learn
