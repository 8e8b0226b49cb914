#include "ui/tune/tunepage.h"

#include "core/plan/arguments.h"
#include "core/view/tune/tuningfolder.h"
#include "ui/parts/commandview.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/report/publish.h"
#include "ui/tune/tuneform.h"
#include "ui/tune/tuningview.h"

#include <QDesktopServices>
#include <QPointer>
#include <QProgressBar>
#include <QStackedWidget>
#include <QUrl>

#include <mutex>

namespace mpilens
{
namespace
{

/// It reads and writes files, so it belongs in the background.
tuning::TuningStep nextStepOf(tuning::TuningSequence& sequence)
{
    tuning::TuningStep step = sequence.next();
    if (!step.work)
        writeTuningFolder(step.tuning);
    return step;
}

} // namespace

TunePage::TunePage(RunController& queue)
    : m_queue(queue), m_form(new TuneForm), m_notice(new Notice("tuneNotice")),
      m_start(newButton("startTune", "Tune", {}, "primary")), m_stop(newButton("stopTune", "Stop")),
      m_explore(newButton("exploreTuned", "Explore", "Open the runs on the Explore page")),
      m_openFolder(newButton("openTuned", "Open Folder", "Show the settings and the report")),
      m_bar(named(new QProgressBar, "tuneProgress", "Progress")), m_status(clippedLabel("muted")),
      m_right(new QStackedWidget), m_view(new TuningView(buildButtons()))
{
    m_right->addWidget(newIntroduction(
        "Tune",
        "Time the MPI library's collective algorithms against its defaults, and check the fastest in new "
        "launches.\nThe settings go to a folder, with a report on how to use them. No configuration is changed."));
    m_right->addWidget(m_view);
    addPanes(this, {buildSide(), m_right}, {310, 970});
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    connect(m_start, &QPushButton::clicked, this, &TunePage::start);
    connect(m_stop, &QPushButton::clicked, this, &TunePage::stop);
    connect(&queue, &RunController::changed, this, &TunePage::showProgress);
    connect(&queue, &RunController::loginInstructions, this, [this](const std::string& text) {
        if (busy())
            m_notice->say(qt(text));
    });
    showProgress();
}

QWidget* TunePage::buildSide()
{
    m_bar->setTextVisible(false);
    auto* command = new CommandView("tuneCommand");
    const auto showCommand = [this, command] {
        command->setCommand("mpilens tune " + qt(shellCommand(m_form->words())));
    };
    showCommand();
    connect(m_form, &TuneForm::edited, command, showCommand);
    connect(m_form, &TuneForm::edited, this, [this] {
        if (!busy() && m_right->currentWidget() == m_view)
            m_notice->say("The form has changed since the result on the right. Press Tune for a new one.");
    });
    auto* side = new QWidget;
    newColumn(side, {newRow(nullptr, {{m_start, 2}, {m_stop, 1}}), m_bar, m_status, m_form, command, m_notice},
              {10, 10, 10, 8})
        ->addStretch();
    return side;
}

QLayout* TunePage::buildButtons()
{
    connect(m_explore, &QPushButton::clicked, this, [this] {
        QStringList paths;
        for (const std::string& path : m_tuning->runFiles)
            paths << qt(path);
        emit exploreWanted(paths);
    });
    connect(m_openFolder, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(qt(m_tuning->folder))); });
    return newRow(nullptr, {m_explore, m_openFolder}, {}, 6);
}

std::shared_ptr<void> TunePage::pendingWork()
{
    ++m_pending;
    showProgress();
    // The last copy may end in the background.
    return {nullptr, [this, page = QPointer(this)](void*) {
                const auto release = [this] {
                    if (--m_pending == 0 && m_tuning && m_tuning->stage != tuning::Tuning::Done)
                        m_view->showInterrupted();
                    showProgress();
                };
                if (page != nullptr)
                    QMetaObject::invokeMethod(this, release, Qt::QueuedConnection);
            }};
}

void TunePage::start()
{
    if (busy())
        return;
    m_notice->say({});
    m_stopped = false;
    // An earlier answer must not stand beside a tuning that could not start.
    m_right->setCurrentIndex(0);
    // Stop acts on the whole queue.
    if (m_queue.running()) {
        m_notice->say("Another page is running a measurement. Wait until it ends, or stop it.");
        return;
    }
    const auto prepare = [words = m_form->words()] {
        const Arguments arguments = parseArguments({"mpilens tune", {}, tuning::commandOptions(), "COLLECTIVE"}, words);
        if (arguments.userOptions.has("json"))
            throw InputError("--json is for the command line. Leave it out.");
        const auto sequence = std::make_shared<tuning::TuningSequence>(tuning::optionsWithOperands(
            withDefaults(tuning::commandOptions(), arguments.userOptions), arguments.operands));
        return std::pair(sequence, nextStepOf(*sequence));
    };
    inBackground(
        this, prepare, [this](const auto& prepared) { proceed(prepared.first, prepared.second); },
        [this, pending = pendingWork()](const std::string& problem) { m_notice->say(sentence(problem)); });
}

void TunePage::stop()
{
    m_stopped = true;
    m_queue.stop();
}

RunObserver TunePage::observerFor(const Work& work)
{
    m_stopped = false;
    const auto sequence = std::make_shared<tuning::TuningSequence>(*work.tuning);
    RunObserver observer = observerOf(sequence);
    observer.analyse = [sequence, analyse = observer.analyse,
                        once = std::make_shared<std::once_flag>()](WorkResult result, bool final) {
        // The earlier stages' runs are read, so that the map is whole.
        std::call_once(*once, [&] { problemOf([&] { sequence->next(); }); });
        return analyse(std::move(result), final);
    };
    return observer;
}

RunObserver TunePage::observerOf(const Sequence& sequence)
{
    const auto analyse = [this, sequence](WorkResult result, bool final) -> RunObserver::Update {
        if (!final)
            return [this, tuning = sequence->preview(std::move(result))] { showTuning(tuning); };
        const auto giveUp = [this](const QString& message) { return [this, message] { m_notice->say(message); }; };
        if (result.detached)
            return giveUp("The Slurm job keeps running. To resume the tuning, use Run ▸ Reattach to Slurm Jobs.");
        if (result.stopped)
            return giveUp("Stopped. To resume, press Tune with the same options and folder.");
        tuning::TuningStep step;
        const std::string problem = problemOf([&] {
            sequence->take(std::move(result));
            step = nextStepOf(*sequence);
        });
        if (!problem.empty())
            return giveUp(sentence(problem));
        return [this, sequence, step] { proceed(sequence, step); };
    };
    return {analyse, [pending = pendingWork()](const WorkResult&) {}};
}

void TunePage::proceed(const Sequence& sequence, const tuning::TuningStep& step)
{
    showTuning(step.tuning);
    if (step.work) {
        if (!m_stopped)
            m_notice->attempt([&] { m_queue.add(*step.work, observerOf(sequence)); });
        return;
    }
    m_form->proposeFolder();
    const std::string path = step.tuning.folder + "/report.html";
    writeReportLater(this, {.tuning = m_tuning}, path,
                     [this, path, pending = pendingWork()](const std::string& problem) {
                         if (problem.empty())
                             m_notice->tellOfFile(qt(path));
                         else
                             m_notice->say(sentence(problem));
                     });
}

void TunePage::showTuning(const tuning::Tuning& tuning)
{
    m_tuning = std::make_shared<const tuning::Tuning>(tuning);
    m_view->setTuning(m_tuning);
    m_right->setCurrentWidget(m_view);
    m_explore->setEnabled(!tuning.runFiles.empty());
    m_openFolder->setEnabled(tuning.stage == tuning::Tuning::Done);
}

void TunePage::showProgress()
{
    m_start->setEnabled(!busy());
    m_stop->setEnabled(busy());
    const Progress progress =
        busy() && m_queue.running() ? m_queue.progress() : Progress{.phase = busy() ? "working" : "ready"};
    m_bar->setValue(static_cast<int>(100 * std::clamp(progress.fraction, 0.0, 1.0)));
    m_status->setText(sentence(progress.phase + " ").trimmed());
}

} // namespace mpilens
