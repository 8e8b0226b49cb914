#include "ui/schedule/viewpane.h"

#include "core/base/text.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTabBar>

namespace mpilens::schedule
{
namespace
{

constexpr std::array viewsByTab = {View::Costliest, View::Types,     View::Histogram, View::Messages,
                                   View::Timeline,  View::TimeSplit, View::Accuracy};

template <typename Choice>
QComboBox* pickerOf(ScheduleStore& store, Choice ScheduleViewState::* field, View view, const char* name,
                    const QStringList& captions)
{
    auto* picker = named(new QComboBox, name, name);
    picker->addItems(captions);
    picker->setCurrentIndex(static_cast<int>(store.viewState().*field));
    picker->setVisible(store.viewState().view == view);
    QObject::connect(picker, &QComboBox::currentIndexChanged, &store, [&store, field](int index) {
        store.edit([&](ScheduleViewState& viewState) { viewState.*field = static_cast<Choice>(index); });
    });
    QObject::connect(&store, &ScheduleStore::changed, picker, [&store, picker, field, view] {
        const QSignalBlocker quiet(picker);
        picker->setCurrentIndex(static_cast<int>(store.viewState().*field));
        picker->setVisible(store.viewState().view == view);
    });
    return picker;
}

} // namespace

QWidget* newViewBody(ScheduleStore& store, bool ofRecordings)
{
    auto* plot = named(new FigureView, ofRecordings ? "programPlot" : "schedulePlot");
    auto* table = new TextTableView(ofRecordings ? "Program table" : "Schedule table");
    auto* notes = named(new QPlainTextEdit, ofRecordings ? "programNotes" : "scheduleNotes", "Notes");
    notes->setReadOnly(true);
    notes->setFrameShape(QFrame::NoFrame);
    auto* parts = addPanes(new QSplitter(Qt::Vertical), {plot, table, notes}, {290, 160, ofRecordings ? 70 : 100});
    parts->setChildrenCollapsible(false);
    parts->setStretchFactor(0, 1);
    QObject::connect(&store, &ScheduleStore::answered, parts, [=, &store, before = ScheduleViewState()]() mutable {
        const ScheduleView& answer = store.answer();
        const ScheduleViewState& now = answer.viewState;
        if ((answer.analysis != nullptr) != ofRecordings)
            return;
        const auto subject = [](const ScheduleViewState& it) {
            return std::tuple(it.node, it.view, it.level, it.weight, it.tree.metric, it.program.view,
                              it.program.recordings);
        };
        plot->setFigure(answer.figure);
        if (!now.hasNodesOf(before) || subject(now) != subject(before))
            plot->setZoom({});
        before = now;
        table->setTable(answer.table, static_cast<int>(answer.leftColumns));
        table->setVisible(!answer.table.empty());
        if (const QString text = qt(joined(answer.notes, "\n")); text != notes->toPlainText())
            notes->setPlainText(text);
        notes->setVisible(!answer.notes.empty());
    });
    return parts;
}

QWidget* newViewPane(ScheduleStore& store)
{
    auto* tabs = named(new QTabBar, "scheduleViews", "Views");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    for (const auto& [name, tip] :
         {std::pair{"Costliest", "The kernels that take longest, whichever job they are in."},
          {"Kernel types", "How the work divides into compute, MPI, files and memory."},
          {"Histogram", "How the chosen metric is spread over jobs, kernels, processes or calls."},
          {"Messages", "Where the schedule's message sizes fall on the machine's bandwidth curve."},
          {"Timeline", "When each job is predicted to run, and the critical path."},
          {"Time split", "The predicted time in compute, point-to-point, collectives and I/O."},
          {"Accuracy", "Each kernel's predicted time against its measured time."}})
        tabs->setTabToolTip(tabs->addTab(name), tip);
    QLabel* summary = named(clippedLabel("muted"), "scheduleSummary");
    auto* row = newRow(nullptr, {{summary, 1}}, {12, 2, 8, 2});
    row->addWidget(pickerOf(store, &ScheduleViewState::weight, View::Types, "Stack by",
                            {"Kernels", "Bytes", "Predicted time", "Measured time"}));
    row->addWidget(pickerOf(store, &ScheduleViewState::level, View::Histogram, "Level",
                            {"Per job", "Per kernel", "Per process", "Per call"}));

    auto* pane = new QWidget;
    newColumn(pane, {tabs, row, {newViewBody(store, false), 1}}, {}, 0);

    QObject::connect(tabs, &QTabBar::currentChanged, pane, [&store](int index) {
        store.edit([&](ScheduleViewState& viewState) { viewState.view = viewsByTab[index]; });
    });
    QObject::connect(&store, &ScheduleStore::changed, tabs, [&store, tabs] {
        const QSignalBlocker blocker(tabs);
        tabs->setCurrentIndex(
            static_cast<int>(std::ranges::find(viewsByTab, store.viewState().view) - viewsByTab.begin()));
    });
    QObject::connect(&store, &ScheduleStore::answered, summary,
                     [&store, summary] { summary->setText(qt(store.answer().summary).simplified()); });
    return pane;
}

} // namespace mpilens::schedule
