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

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

namespace mpilens::schedule
{
namespace
{

QPushButton* addButton(QBoxLayout* layout, const QString& caption, const char* name, const char* role = "")
{
    auto* button = newButton(name, caption, {}, role);
    layout->addWidget(button);
    return button;
}

} // namespace

SchedulePage::SchedulePage(OpenRuns openRuns) : m_notice(new Notice), m_views(new ViewPane(m_store))
{
    auto* halves = new QSplitter;
    halves->addWidget(new TreePane(m_store));
    halves->addWidget(m_views);
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->setSizes({640, 640});
    auto* work = new QWidget;
    auto* column = newLayout<QVBoxLayout>(work, {}, 0);
    column->addWidget(buildTopBar());
    column->addWidget(new MachineBar(m_store, m_runs, m_place, std::move(openRuns)));
    column->addWidget(halves, 1);
    column->addWidget(buildStatus());

    auto* stack = new QStackedWidget;
    stack->addWidget(buildWelcome());
    stack->addWidget(work);
    m_notice->setObjectName("scheduleNotice");
    auto* outer = newLayout<QVBoxLayout>(this, {}, 0);
    outer->addWidget(m_notice);
    outer->addWidget(stack, 1);

    const auto say = [this](const QString& message) {
        m_notice->say(message);
        m_notice->setVisible(!message.isEmpty());
    };
    connect(&m_store, &ScheduleStore::problem, this, say);
    connect(&m_runs, &RunController::failed, this, [say](const Failure& failure) { say(sentence(failure.message)); });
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
    auto* welcome = new QWidget;
    welcome->setBackgroundRole(QPalette::Base);
    welcome->setAutoFillBackground(true);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    connect(addButton(buttons, "Open a schedule…", "openSchedule", "primary"), &QPushButton::clicked, this,
            &SchedulePage::chooseFiles);
    connect(addButton(buttons, "Open an example", "exampleSchedule"), &QPushButton::clicked, this,
            [this] { m_store.openText(":/schedules/forecast.kschedule"); });
    buttons->addStretch();
    auto* column = new QVBoxLayout(welcome);
    column->setSpacing(16);
    column->addStretch(2);
    column->addWidget(plainLabel("Schedule", "title"), 0, Qt::AlignHCenter);
    column->addWidget(
        plainLabel("See where a Kronos schedule's work lies, predict its time on a machine, and replay it to check.",
                   "muted"),
        0, Qt::AlignHCenter);
    column->addLayout(buttons);
    column->addStretch(3);
    return welcome;
}

QWidget* SchedulePage::buildTopBar()
{
    auto* bar = new QWidget;
    auto* row = newLayout<QHBoxLayout>(bar, {8, 6, 8, 6});
    QLabel* name = plainLabel({}, "figure");
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QLabel* headline = plainLabel({}, "figure");
    headline->setObjectName("scheduleHeadline");
    headline->setToolTip("From the start until the last job of the whole schedule ends.");
    row->addWidget(name, 1);
    row->addWidget(headline);
    row->addSpacing(16);
    connect(addButton(row, "Open…", "openAnother"), &QPushButton::clicked, this, &SchedulePage::chooseFiles);
    auto* exports = new QMenu(this);
    addButton(row, "Export", "exportSchedule")->setMenu(exports);
    exports->addAction("&Figure…", this, &SchedulePage::figureExportWanted);
    exports->addAction("&Table Under the Figure…", this,
                       [this] { exportTable(askWhereToSave(this, "Export Table", "CSV (*.csv)"), false); });
    exports->addAction("T&ree of the Selection…", this,
                       [this] { exportTable(askWhereToSave(this, "Export Tree", "CSV (*.csv)"), true); });
    QPushButton* replay = addButton(row, "Replay…", "replay", "primary");
    replay->setToolTip("Really runs the selected kernels, after saying what that needs.");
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
    auto* row = newLayout<QHBoxLayout>(bar, {8, 3, 8, 3});
    QLabel* status = plainLabel({}, "muted");
    status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedWidth(240);
    row->addWidget(status, 1);
    row->addWidget(progress);
    QPushButton* stop = addButton(row, "Stop", "stopReplay");
    QPushButton* forget = addButton(row, "Clear measured times", "clearMeasured");
    forget->setToolTip("Also goes back to the schedule at its full size.");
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
        return OptionDialog::Offer{joined(describe(prepared->replay, *prepared->scaled), "\n"), [this, prepared] {
                                       startReplay(m_runs, m_store, prepared);
                                       m_notice->hide();
                                       m_store.edit([](ScheduleViewState& viewState) {
                                           viewState.view =
                                               viewState.machines.front() ? View::Accuracy : viewState.view;
                                       });
                                   }};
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
