#include "ui/explore/launch/runpanel.h"

#include "core/base/text.h"
#include "core/launch/history.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/mpirun.h"
#include "core/launch/survey.h"
#include "core/plan/repeat.h"
#include "ui/explore/launch/abdialog.h"
#include "ui/explore/launch/liveentries.h"
#include "ui/explore/launch/runform.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/parts/commandview.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QAction>
#include <QEvent>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>

namespace mpilens
{
namespace
{

/// It starts the launcher, to ask for its version.
QString launchPreview(const Plan& plan)
{
    const PlacedPlan placed = place(plan);
    const PlannedLaunch launch = launchesOf(placed.plan).front();
    if (!placed.direct())
        return "Launches from " + qt(placed.site.name());
    return "Launches:\n" + qt(shellCommand(launchCommand(launch, inspectSite({}, launch.launcher))));
}

} // namespace

RunPanel::RunPanel(Store& store, RunController& queue)
    : m_store(store), m_queue(queue),
      m_run(newButton("run", {}, "Start this run, or queue it if another is running (Ctrl+R)", "primary")),
      m_stop(newButton("stop", "Stop", "Stop, and keep what was measured")), m_bar(new QProgressBar),
      m_status(clippedLabel("muted")), m_notice(new Notice("runNotice")), m_form(new RunForm),
      m_command(new CommandView("command")), m_showForm(new QAction("Show Run &Form", this))
{
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName("Progress");
    m_command->installEventFilter(this);

    auto* buttons = newRow(nullptr, {{m_run, 2}, {m_stop, 1}});
    newColumn(this,
              {buttons, m_bar, newRow(nullptr, {{m_status, 1}, buildFoldButton()}), {m_form, 1}, m_command, m_notice},
              {10, 10, 10, 8});

    connect(m_run, &QPushButton::clicked, this, [this] { run(); });
    connect(m_stop, &QPushButton::clicked, &queue, &RunController::stop);
    connect(m_form, &RunForm::edited, this, &RunPanel::showCommand);
    connect(&queue, &RunController::changed, this, &RunPanel::showProgress);
    connect(&queue, &RunController::failed, this, &RunPanel::showFailure);
    connect(&queue, &RunController::loginInstructions, this,
            [this](const std::string& text) { m_notice->say(qt(text)); });
    m_showForm->setChecked(true); // This gives the button its text.
    m_showForm->setChecked(QSettings().value("showRunForm", true).toBool());
    showCommand();
    showProgress();
}

QWidget* RunPanel::buildFoldButton()
{
    auto* button =
        named(new QToolButton, "foldForm", {}, "Hide the form to make room for the list of runs, or show it (F9).");
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    const auto update = [this, button] {
        const bool shown = m_showForm->isChecked();
        m_form->setHidden(!shown);
        button->setText(shown ? "Hide form" : "Show form");
        button->setArrowType(shown ? Qt::UpArrow : Qt::DownArrow);
        emit roomWanted(shown && m_form->showsAllOptions());
    };
    m_showForm->setShortcut(Qt::Key_F9);
    m_showForm->setCheckable(true);
    connect(m_showForm, &QAction::toggled, this, update);
    connect(m_form, &RunForm::expanded, this, update);
    connect(m_showForm, &QAction::triggered, this, [](bool shown) { QSettings().setValue("showRunForm", shown); });
    connect(button, &QToolButton::clicked, m_showForm, &QAction::trigger);
    return button;
}

void RunPanel::run(const std::string& path)
{
    submit([&] { add({.jobs = {{m_form->plan(), path}}}); }, [this, path] { run(path); });
}

void RunPanel::runAb()
{
    if (const auto request = askForAbRun(m_form->plan(), m_store.workspace().view.leastEffect, this))
        submit([&] { add(abWork(*request)); }, [this] { runAb(); });
}

void RunPanel::survey(const std::string& reportPath)
{
    Settings options = m_form->plan().userOptions;
    options.values.erase("budget"); // The form's budget is for one benchmark.
    submit([&] { add(surveyWork(options, reportPath)); }, [this, reportPath] { survey(reportPath); });
}

void RunPanel::add(const Work& work)
{
    m_queue.add(work, work.acceptance || work.tuning
                          ? otherPagesObserver(work)
                          : liveEntries(m_store, work, [this, survey = work.survey](const Workspace& runs) {
                                emit surveyed(runs, survey->reportPath);
                            }));
}

void RunPanel::propose(Plan plan, bool isOwn)
{
    const std::string removed = removePrograms(plan, isOwn, m_form->plan().userOptions);
    m_form->setPlan(plan);
    m_notice->hide();
    if (!removed.empty())
        m_notice->say("These options were left out, because they come from a file and could start a program: " +
                      qt(removed));
    else if (!m_form->where().isKnown())
        m_notice->say("There is no saved host called " + qt(plan.userOptions.text("host")) +
                      ". Choose another under Where, or add it with Run ▸ Hosts.");
}

void RunPanel::proposeAgain(const Run& run, std::size_t series)
{
    m_notice->attempt([&] {
        propose(planRepeating(run, series), isPastRun(run.source));
        m_showForm->setChecked(true);
        m_status->setText("Edit, then press Run");
        m_run->setFocus();
    });
}

void RunPanel::submit(const std::function<void()>& start, const std::function<void()>& again)
{
    m_notice->hide();
    try {
        start();
    } catch (const TooFewCores& error) {
        m_notice->say(sentence(error.what()), "Oversubscribe and run", [this, again] {
            Plan plan = m_form->plan();
            plan.userOptions.set("oversubscribe", "true");
            m_form->setPlan(plan);
            again();
        });
    } catch (const std::runtime_error& error) {
        m_showForm->setChecked(true);
        m_notice->say(sentence(error.what()));
    }
}

int RunPanel::reattach()
{
    return m_queue.reattach([this](const Work& work) {
        if (work.acceptance || work.tuning)
            return otherPagesObserver(work);
        // The job's output is read again from its start, so the entries from before a lost connection are dropped.
        m_store.edit([&](Workspace& workspace) {
            for (const Entry& entry : std::vector(workspace.entries))
                if (std::ranges::count(work.jobs, entry.analysed->run.source, &Job::path) > 0)
                    workspace.remove(entry.id);
        });
        return liveEntries(m_store, work);
    });
}

void RunPanel::reattachOrExplain()
{
    m_notice->hide();
    if (reattach() == 0 && m_notice->isHidden())
        m_notice->say("There is no Slurm job to reattach to.");
}

void RunPanel::showFailure(const Failure& failure)
{
    const QString message = sentence(failure.message);
    if (failure.remedy == Failure::InstallEngine)
        m_notice->say(sentence(failure.cause), "Install and run", [this, work = *failure.work]() mutable {
            for (Job& job : work.jobs)
                job.plan.userOptions.set("install", "true");
            submit([&] { add(work); }, {});
        });
    else if (failure.remedy == Failure::Reattach)
        m_notice->say(message, "Reattach", [this] { reattachOrExplain(); });
    else
        m_notice->say(message);
}

void RunPanel::showCommand()
{
    m_command->setCommand(qt(commandOf(m_form->plan())));
    m_command->setToolTip({});
}

/// The launch is previewed only when the pointer enters the command, so that a half-typed --mpirun is never started.
bool RunPanel::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::Enter)
        return false;
    const auto show = [this, command = m_command->command()](const QString& preview) {
        if (m_command->command() == command)
            m_command->setToolTip(plainTip(preview));
    };
    m_previewing.ask([plan = m_form->plan()] { return launchPreview(plan); }, show,
                     [show](const std::string& problem) { show(sentence(problem)); });
    return false;
}

void RunPanel::showProgress()
{
    const Progress progress = m_queue.progress();
    m_run->setText(m_queue.running() ? "Queue another" : "Run");
    m_stop->setEnabled(m_queue.running());
    m_bar->setValue(static_cast<int>(100 * std::clamp(progress.fraction, 0.0, 1.0)));
    const QString waiting = m_queue.waiting() > 0 ? QString("; %1 waiting").arg(m_queue.waiting()) : QString();
    m_status->setText(m_queue.running() ? sentence(progress.phase + " ").trimmed() + waiting : "Ready");
}

} // namespace mpilens
