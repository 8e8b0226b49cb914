#include "ui/explore/launch/runpanel.h"

#include "core/base/text.h"
#include "core/launch/history.h"
#include "core/launch/hosts/placing.h"
#include "core/launch/mpirun.h"
#include "core/launch/survey.h"
#include "core/plan/repeat.h"
#include "ui/explore/launch/abdialog.h"
#include "ui/explore/launch/runform.h"
#include "ui/hosts/wherebox.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace mpilens
{

RunPanel::RunPanel(RunQueue& queue, QWidget* parent)
    : QWidget(parent), m_queue(queue), m_run(new QPushButton), m_stop(new QPushButton("Stop")), m_bar(new QProgressBar),
      m_status(plainLabel({}, "muted")), m_notice(new Notice), m_form(new RunForm), m_command(plainLabel({}, "muted"))
{
    m_run->setObjectName("run");
    m_run->setProperty("role", "primary");
    m_run->setToolTip("Start what the form says, or queue it behind the run under way (Ctrl+R)");
    m_stop->setObjectName("stop");
    m_stop->setToolTip("Stop, and keep what was measured");
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName("Progress");
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_notice->setObjectName("runNotice");
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF() * 0.9);
    m_command->setObjectName("command");
    m_command->setFont(fixed);
    m_command->setWordWrap(true);
    m_command->setMinimumWidth(50);
    m_command->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* copy = new QToolButton;
    copy->setObjectName("copyCommand");
    copy->setText("Copy");
    copy->setAccessibleName("Copy the command");

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_run, 2);
    buttons->addWidget(m_stop, 1);
    auto* command = new QHBoxLayout;
    command->addWidget(m_command, 1);
    command->addWidget(copy, 0, Qt::AlignTop);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 8);
    column->addLayout(buttons);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_bar, m_status, m_notice})
        column->addWidget(widget);
    column->addWidget(m_form, 1);
    column->addLayout(command);

    connect(m_run, &QPushButton::clicked, this, [this] { run(); });
    connect(m_stop, &QPushButton::clicked, &queue, &RunQueue::stop);
    connect(copy, &QToolButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_command->text()); });
    connect(m_form, &RunForm::edited, this, &RunPanel::showCommand);
    connect(&queue, &RunQueue::changed, this, &RunPanel::showProgress);
    connect(&queue, &RunQueue::failed, this, &RunPanel::showFailure);
    showCommand();
    showProgress();
}

void RunPanel::run(const std::string& path)
{
    submit([&] { m_queue.add({.jobs = {{m_form->plan(), path}}}); }, [this, path] { run(path); });
}

void RunPanel::runAb()
{
    AbDialog dialog(m_form->plan(), m_queue.leastEffect(), this);
    if (dialog.exec() == QDialog::Accepted)
        submit([&] { m_queue.add(abWork(dialog.request())); }, [this] { runAb(); });
}

void RunPanel::survey(const std::string& reportPath)
{
    submit(
        [&] {
            const auto folder = std::make_shared<const SurveyFolder>(reportPath);
            Settings where = restrictedTo(surveyOptions(), m_form->plan().userOptions);
            where.values.erase("budget"); // The form's is that of one benchmark.
            m_queue.add({surveyJobs(where, folder->path())}, [this, folder, reportPath](const Workspace& runs) {
                if (!runs.entries.empty())
                    emit surveyed(runs, reportPath);
            });
        },
        [this, reportPath] { survey(reportPath); });
}

void RunPanel::propose(Plan plan, bool isOwn)
{
    const std::string removed = isOwn ? "" : removePrograms(plan);
    m_form->setPlan(plan);
    m_notice->hide();
    if (!removed.empty())
        m_notice->say("Left out, since it comes from a file and could start a program: " + qt(removed));
    else if (m_form->where().host() != plan.userOptions.text("host"))
        m_notice->say("There is no saved host called " + qt(plan.userOptions.text("host")) + " here. Check Where.");
}

void RunPanel::proposeAgain(const Run& run, std::size_t series)
{
    try {
        propose(planRepeating(run, series), isPastRun(run.source));
        m_status->setText("Change what you like, then press Run.");
        m_run->setFocus();
    } catch (const InputError& error) {
        m_notice->say(sentence(error.what()));
    }
}

void RunPanel::submit(const std::function<void()>& add, const std::function<void()>& again)
{
    m_notice->hide();
    try {
        add();
    } catch (const TooFewCores& error) {
        m_notice->say(sentence(error.what()), "Oversubscribe and run", [this, again] {
            Plan plan = m_form->plan();
            plan.userOptions.set("oversubscribe", "true");
            m_form->setPlan(plan);
            again();
        });
    } catch (const std::runtime_error& error) {
        m_notice->say(sentence(error.what()));
    }
}

void RunPanel::reattach()
{
    m_notice->hide();
    if (m_queue.reattach() == 0 && m_notice->isHidden())
        m_notice->say("No Slurm job is waiting to be taken up.");
}

void RunPanel::showFailure(const QString& message, Failure::Remedy remedy)
{
    if (remedy == Failure::InstallEngine)
        m_notice->say(message, "Install the engine", [this] {
            m_notice->hide();
            m_form->where().installFor(m_form->plan());
        });
    else if (remedy == Failure::Reattach)
        m_notice->say(message, "Reattach", [this] { reattach(); });
    else
        m_notice->say(message);
}

void RunPanel::showCommand()
{
    m_command->setText(qt(commandOf(m_form->plan())));
    try {
        const PlacedPlan placed = place(m_form->plan());
        const PlannedLaunch launch = launchesOf(placed.plan).front();
        m_command->setToolTip(plainTip(placed.direct() ? "Launches:\n" + qt(shellCommand(mpirunCommand(launch)))
                                                       : "Launches from " + qt(placed.site.name())));
    } catch (const std::runtime_error& error) {
        m_command->setToolTip(plainTip(sentence(error.what())));
    }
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
