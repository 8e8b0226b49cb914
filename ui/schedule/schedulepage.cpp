#include "ui/schedule/schedulepage.h"

#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "core/schedule/recording/kronosexport.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/optiondialog.h"
#include "ui/schedule/recordingpane.h"
#include "ui/schedule/treepane.h"
#include "ui/schedule/viewpane.h"

#include <QFileDialog>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

namespace mpilens::schedule
{

SchedulePage::SchedulePage(OpenRuns openRuns) : m_notice(new Notice("scheduleNotice"))
{
    auto* halves = addPanes(new QSplitter, {newTreePane(m_store), newViewPane(m_store)}, {640, 640});
    halves->setChildrenCollapsible(false);
    auto* machines = new MachineBar(m_store, m_runs, m_place, std::move(openRuns));
    QLabel* headline = named(wrappedLabel(), "scheduleHeadline");
    headline->setContentsMargins(8, 2, 8, 4);
    auto* panes = new QStackedWidget;
    panes->addWidget(halves);
    panes->addWidget(newRecordingPanes(m_store));
    auto* work = new QWidget;
    newColumn(work, {buildTopBar(*machines), machines, headline, {panes, 1}}, {}, 0);

    auto* stack = new QStackedWidget;
    stack->addWidget(buildWelcome());
    stack->addWidget(work);
    auto* aboveStatus = new QWidget;
    newColumn(aboveStatus, {stack}, {});
    m_notice->floatOver(aboveStatus);
    newColumn(this, {{aboveStatus, 1}, buildStatus()}, {}, 0);

    connect(&m_store, &ScheduleStore::problem, this, [this](const QString& message) { m_notice->say(message); });
    connect(&m_store, &ScheduleStore::measuredTimesClosed, this, [this](const ScheduleViewState& earlier) {
        m_notice->say((m_notice->message() + "\nThe earlier schedule was closed, with its measured times.").trimmed(),
                      "Bring it back", [this, earlier] { m_store.replace(earlier); });
    });
    connect(&m_runs, &RunController::failed, this,
            [this](const Failure& failure) { m_notice->say(sentence(failure.message)); });
    connect(&m_program, &ProgramRunner::failed, this,
            [this](const std::string& message) { m_notice->say(sentence(message)); });
    connect(&m_program, &ProgramRunner::saved, &m_store, &ScheduleStore::open);
    connect(&m_store, &ScheduleStore::answered, stack, [=, this] {
        const ScheduleView& answer = m_store.answer();
        stack->setCurrentIndex(answer.viewState.isEmpty() ? 0 : 1);
        panes->setCurrentIndex(answer.analysis ? 1 : 0);
        headline->setText(qt(answer.headline));
        headline->setVisible(!answer.headline.empty());
    });
}

/// The widgets refer to the store and the run controller, so they must go first.
SchedulePage::~SchedulePage()
{
    m_store.disconnect();
    m_runs.disconnect();
    m_program.disconnect();
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

QWidget* SchedulePage::buildWelcome()
{
    auto* record = newButton("recordProgram", "Record a program…", {}, "primary");
    auto* open = newButton("openSchedule", "Open…", "A recording, an mpiP report, an IPM log or a Kronos schedule.");
    auto* program = newButton("exampleRecording", "Example program");
    auto* example = newButton("exampleSchedule", "Example schedule");
    connect(record, &QPushButton::clicked, this, &SchedulePage::offerRecording);
    connect(&m_program, &ProgramRunner::changed, record, [this, record] { record->setEnabled(!m_program.running()); });
    connect(open, &QPushButton::clicked, this, &SchedulePage::chooseFiles);
    connect(program, &QPushButton::clicked, this,
            [this] { m_store.openExample("lammps.mpirec", {"example-machine.json", "slow-link.json"}); });
    connect(example, &QPushButton::clicked, this,
            [this] { m_store.openExample("forecast.kschedule", {"example-machine.json"}); });
    auto* buttons = newRow(nullptr, {record, open, program, example});
    buttons->insertStretch(0);
    buttons->addStretch();
    return newIntroduction(
        "Programs and schedules",
        "See where the time of an MPI program or a Kronos schedule goes, and predict it on another machine.", buttons);
}

QPushButton* SchedulePage::buildExportButton()
{
    auto* button = newButton("exportSchedule", "Export");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    menu->addAction("&Figure…", this, &SchedulePage::figureExportWanted);
    menu->addAction("&Table Under the Figure…", this,
                    [this] { exportTable(askWhereToSave(this, "Export Table", "CSV (*.csv)"), false); });
    QAction* tree = menu->addAction("T&ree of the Selection…", this,
                                    [this] { exportTable(askWhereToSave(this, "Export Tree", "CSV (*.csv)"), true); });
    QAction* kronos = menu->addAction("&Kronos Schedule…", this, [this] {
        if (const std::string path = askWhereToSave(this, "Export as a Kronos Schedule", "Schedule (*.kschedule)");
            !path.empty())
            m_store.attempt([path, analysis = m_store.answer().analysis] {
                writeFile(path, kronosScheduleText(analysis->first(), analysis->curveProfile()));
                return nullptr;
            });
    });
    connect(&m_store, &ScheduleStore::answered, menu, [this, tree, kronos] {
        tree->setVisible(m_store.answer().tree != nullptr);
        kronos->setVisible(m_store.answer().analysis != nullptr);
    });
    return button;
}

QWidget* SchedulePage::buildTopBar(MachineBar& machines)
{
    auto* bar = new QWidget;
    QLabel* name = clippedLabel("headline");
    QLabel* recordedOnLabel = plainLabel("Recorded on", "muted");
    QPushButton* recordedOn = machines.machineButton(recordedMachine);
    recordedOn->setToolTip(
        "With the profile of the machine that the program ran on, waiting time can be separated from transfer time.");
    auto* compare = newButton("compareRecording", "Compare with…", "Compares this recording with a second one.");
    auto* open = newButton("openAnother", "Open…");
    auto* record = newButton("recordAnother", "Record…", "Runs an MPI program, and shows where its time goes.");
    auto* replay = newButton(
        "replay", "Replay…",
        "Runs the selected kernels to measure them. It first shows the ranks, memory and disk space that they need.",
        "primary");
    newRow(bar, {{name, 1}, recordedOnLabel, recordedOn, compare, open, buildExportButton(), record, replay},
           {8, 6, 8, 6})
        ->insertSpacing(3, 16);

    connect(compare, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a Second Recording"); !path.isEmpty())
            m_store.compareWith(path.toStdString());
    });
    connect(open, &QPushButton::clicked, this, &SchedulePage::chooseFiles);
    connect(record, &QPushButton::clicked, this, &SchedulePage::offerRecording);
    connect(replay, &QPushButton::clicked, this, &SchedulePage::offerReplay);
    const auto enable = [=, this] {
        for (QPushButton* button : {record, replay})
            button->setEnabled(!m_runs.running() && !m_program.running());
    };
    connect(&m_runs, &RunController::changed, bar, enable);
    connect(&m_program, &ProgramRunner::changed, bar, enable);
    connect(&m_store, &ScheduleStore::answered, bar, [=, this] {
        const ScheduleView& answer = m_store.answer();
        if (answer.analysis)
            name->setText(qt(titleOf(answer.analysis->recording())));
        else if (answer.tree)
            name->setText(QFileInfo(qt(answer.viewState.opened->source)).fileName() +
                          (answer.viewState.scaling.empty() ? "" : " (" + qt(answer.viewState.scaling) + ")"));
        for (QWidget* widget : QWidgetList{recordedOnLabel, recordedOn, compare})
            widget->setVisible(answer.analysis != nullptr);
        replay->setVisible(!answer.analysis);
    });
    return bar;
}

QWidget* SchedulePage::buildStatus()
{
    auto* bar = new QWidget(this);
    QLabel* status = clippedLabel("muted");
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedWidth(240);
    auto* stop = newButton("stopReplay", "Stop");
    auto* forget = newButton("clearMeasured", "Clear measured times",
                             "Removes the measured times, and shows the schedule at its full size again.");
    newRow(bar, {{status, 1}, progress, stop, forget}, {8, 3, 8, 3});
    connect(stop, &QPushButton::clicked, &m_runs, &RunController::stop);
    connect(stop, &QPushButton::clicked, &m_program, &ProgramRunner::stop);
    connect(forget, &QPushButton::clicked, this, [this] {
        m_store.edit([](ScheduleViewState& viewState) {
            viewState.shown = viewState.opened;
            viewState.scaling.clear();
            viewState.measured.reset();
        });
    });
    const auto display = [=, this] {
        const bool running = m_runs.running() || m_program.running();
        const std::string activity = m_program.running() ? m_program.activity() : m_runs.progress().phase;
        status->setText(sentence(running ? activity : m_store.answer().caution));
        progress->setMaximum(m_program.running() ? 0 : 100);
        status->setToolTip(plainTip(status->text()));
        progress->setValue(qRound(100 * m_runs.progress().fraction));
        bar->setVisible(running || !status->text().isEmpty() || m_store.answer().viewState.measured);
        progress->setVisible(running);
        stop->setVisible(running);
        forget->setVisible(!running && m_store.answer().viewState.measured);
    };
    display();
    connect(&m_runs, &RunController::changed, bar, display);
    connect(&m_program, &ProgramRunner::changed, bar, display);
    connect(&m_store, &ScheduleStore::answered, bar, display);
    return bar;
}

void SchedulePage::chooseFiles()
{
    for (const QString& path :
         QFileDialog::getOpenFileNames(this, "Open Recordings, a Schedule, a Profile or Kronos's Results"))
        m_store.open(path.toStdString());
}

void SchedulePage::offerRecording()
{
    if (m_runs.running() || m_program.running())
        m_notice->say("This page is running a measurement. Wait until it ends, or stop it.");
    else
        m_program.offer(this);
}

void SchedulePage::offerReplay()
{
    auto options = scaleOptions();
    std::ranges::copy(replayOptions(), std::back_inserter(options));
    new OptionDialog(this, "Replay", options, m_place, [this, answer = m_store.answer()](const Settings& userOptions) {
        const auto prepared = std::make_shared<const PreparedReplay>(prepareReplay(answer, userOptions));
        const auto start = [this, prepared] {
            startReplay(m_runs, m_store, prepared);
            m_notice->hide();
            if (m_store.viewState().machines.front())
                m_store.edit([](ScheduleViewState& viewState) { viewState.view = View::Accuracy; });
        };
        return OptionDialog::Offer{joined(describe(prepared->replay, *prepared->scaled), "\n"), start};
    });
}

void SchedulePage::exportTable(const std::string& path, bool ofTree)
{
    if (path.empty())
        return;
    m_store.attempt([path, ofTree, answer = m_store.answer()] {
        writeFile(path, csvOf(ofTree ? treeTable(*answer.tree, answer.viewState.node, Tier::Kernel, Audience::Programs)
                                     : exportedTable(answer)));
        return nullptr;
    });
}

} // namespace mpilens::schedule
