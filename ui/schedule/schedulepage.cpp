#include "ui/schedule/schedulepage.h"

#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/optiondialog.h"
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
    auto* work = new QWidget;
    newColumn(work, {buildTopBar(), machines, {halves, 1}, buildStatus()}, {}, 0);

    auto* stack = new QStackedWidget;
    stack->addWidget(buildWelcome());
    stack->addWidget(work);
    newColumn(this, {m_notice, {stack, 1}}, {}, 0);

    connect(&m_store, &ScheduleStore::problem, this, [this](const QString& message) { m_notice->say(message); });
    connect(&m_runs, &RunController::failed, this,
            [this](const Failure& failure) { m_notice->say(sentence(failure.message)); });
    connect(&m_store, &ScheduleStore::answered, stack,
            [this, stack] { stack->setCurrentIndex(m_store.answer().tree ? 1 : 0); });
}

/// The widgets refer to the store and the run controller, so they must go first.
SchedulePage::~SchedulePage()
{
    m_store.disconnect();
    m_runs.disconnect();
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

QWidget* SchedulePage::buildWelcome()
{
    auto* open = newButton("openSchedule", "Open a schedule…", {}, "primary");
    auto* example = newButton("exampleSchedule", "Open an example");
    connect(open, &QPushButton::clicked, this, &SchedulePage::chooseFiles);
    connect(example, &QPushButton::clicked, this, [this] { m_store.openText(":/schedules/forecast.kschedule"); });
    auto* buttons = newRow(nullptr, {open, example});
    buttons->insertStretch(0);
    buttons->addStretch();
    return newIntroduction(
        "Schedule", "See where a Kronos schedule's work lies, predict its time on a machine, and replay it to check.",
        buttons);
}

QWidget* SchedulePage::buildTopBar()
{
    auto* bar = new QWidget;
    QLabel* name = clippedLabel("headline");
    QLabel* headline = named(plainLabel({}, "headline"), "scheduleHeadline");
    headline->setToolTip("From the start until the last job of the whole schedule ends.");
    auto* open = newButton("openAnother", "Open…");
    auto* exporting = newButton("exportSchedule", "Export");
    auto* replay =
        newButton("replay", "Replay…", "Really runs the selected kernels, after saying what that needs.", "primary");
    newRow(bar, {{name, 1}, headline, open, exporting, replay}, {8, 6, 8, 6})->insertSpacing(2, 16);

    connect(open, &QPushButton::clicked, this, &SchedulePage::chooseFiles);
    auto* exports = new QMenu(this);
    exporting->setMenu(exports);
    exports->addAction("&Figure…", this, &SchedulePage::figureExportWanted);
    exports->addAction("&Table Under the Figure…", this,
                       [this] { exportTable(askWhereToSave(this, "Export Table", "CSV (*.csv)"), false); });
    exports->addAction("T&ree of the Selection…", this,
                       [this] { exportTable(askWhereToSave(this, "Export Tree", "CSV (*.csv)"), true); });
    connect(replay, &QPushButton::clicked, this, &SchedulePage::offerReplay);
    connect(&m_runs, &RunController::changed, replay, [this, replay] { replay->setEnabled(!m_runs.running()); });
    connect(&m_store, &ScheduleStore::answered, bar, [this, name, headline] {
        const ScheduleView& answer = m_store.answer();
        if (answer.tree)
            name->setText(QFileInfo(qt(answer.viewState.opened->source)).fileName() +
                          (answer.viewState.scaling.empty() ? "" : " (" + qt(answer.viewState.scaling) + ")"));
        headline->setText(qt(answer.headline));
    });
    return bar;
}

QWidget* SchedulePage::buildStatus()
{
    auto* bar = new QWidget;
    QLabel* status = clippedLabel("muted");
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedWidth(240);
    auto* stop = newButton("stopReplay", "Stop");
    auto* forget =
        newButton("clearMeasured", "Clear measured times", "Also goes back to the schedule at its full size.");
    newRow(bar, {{status, 1}, progress, stop, forget}, {8, 3, 8, 3});
    connect(stop, &QPushButton::clicked, &m_runs, &RunController::stop);
    connect(forget, &QPushButton::clicked, this, [this] {
        m_store.edit([](ScheduleViewState& viewState) {
            viewState.shown = viewState.opened;
            viewState.scaling.clear();
            viewState.measured.reset();
        });
    });
    const auto display = [=, this] {
        const bool running = m_runs.running();
        status->setText(sentence(running ? m_runs.progress().phase : m_store.answer().caution));
        status->setToolTip(plainTip(status->text()));
        progress->setValue(qRound(100 * m_runs.progress().fraction));
        progress->setVisible(running);
        stop->setVisible(running);
        forget->setVisible(!running && m_store.answer().viewState.measured);
    };
    connect(&m_runs, &RunController::changed, bar, display);
    connect(&m_store, &ScheduleStore::answered, bar, display);
    return bar;
}

void SchedulePage::chooseFiles()
{
    for (const QString& path : QFileDialog::getOpenFileNames(this, "Open a Schedule, a Profile or Kronos's Results"))
        m_store.open(path.toStdString());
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
