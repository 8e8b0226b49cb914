#include "ui/schedule/treepane.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/treemodel.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeView>

namespace mpilens::schedule
{
namespace
{

constexpr int rowsOpenedAtFirst = 30;
constexpr int widestHeading = 160;

void showTree(QTreeView& view, TreeModel& model, const ScheduleView& answer, bool sameNodes)
{
    model.setTree(answer.tree, sameNodes);
    if (!answer.tree)
        return;
    const auto columns = columnsOf(*answer.tree);
    for (int section = 0; section < model.columnCount(); ++section)
        view.setColumnHidden(section, std::ranges::count(columns, static_cast<Column>(section)) == 0);
    // These columns are named after their machines.
    for (const Column column : columns) {
        const int section = static_cast<int>(column);
        const int heading = view.fontMetrics().horizontalAdvance(
            model.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString() + "00");
        if (section > 0)
            view.setColumnWidth(section, std::max(view.columnWidth(section), std::min(heading, widestHeading)));
    }
    if (sameNodes)
        return;
    // Nodes are numbered level by level, so this opens the top of the tree for as long as it fits.
    for (int node = 0, rows = 1; node < rows && rows < rowsOpenedAtFirst; rows += (*answer.tree)[node++].children)
        view.expand(model.indexOf(node));
    view.setCurrentIndex(model.indexOf(answer.viewState.node));
}

} // namespace

QWidget* newTreePane(ScheduleStore& store)
{
    auto* pane = new QWidget;
    auto* filter = named(new QLineEdit, "scheduleFilter", "Filter");
    filter->setPlaceholderText("Filter by workload or job name");
    filter->setClearButtonEnabled(true);
    auto* metric = named(new QComboBox, "scheduleMetric", "Metric");
    for (const auto& name : metricNames)
        metric->addItem(qt(name));

    auto* model = new TreeModel(pane);
    auto* view = named(new QTreeView, "scheduleTree", "Workloads, jobs, frames and kernels");
    view->setModel(model);
    view->setItemDelegate(new BarDelegate(pane));
    view->setUniformRowHeights(true);
    view->setIndentation(14);
    view->setFrameShape(QFrame::NoFrame);
    QHeaderView* header = view->header();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(0, QHeaderView::Stretch);
    header->setTextElideMode(Qt::ElideRight);
    header->setSectionsClickable(true);
    header->setSortIndicator(0, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    for (int section = 1; section < header->count(); ++section) {
        const bool narrow = section == static_cast<int>(Column::Ranks) || section == static_cast<int>(Column::Error);
        header->resizeSection(section, pane->fontMetrics().horizontalAdvance(narrow ? "ranks000" : "kb_collective00"));
    }

    auto* row = newRow(nullptr, {{filter, 1}, plainLabel("Metric", "muted"), metric}, {8, 4, 8, 4}, 6);
    newColumn(pane, {row, {view, 1}}, {}, 0);

    QObject::connect(filter, &QLineEdit::textChanged, pane, [&store](const QString& text) {
        store.edit([&](ScheduleViewState& viewState) { viewState.filter = text.toStdString(); });
    });
    QObject::connect(metric, &QComboBox::currentIndexChanged, pane, [&store](int index) {
        store.edit([&](ScheduleViewState& viewState) { viewState.tree.metric = static_cast<Metric>(index); });
    });
    QObject::connect(header, &QHeaderView::sortIndicatorChanged, pane,
                     [&store, header](int section, Qt::SortOrder order) {
                         // A column of amounts starts with the greatest.
                         const bool isNew = static_cast<Column>(section) != store.viewState().tree.sortBy;
                         store.edit([&](ScheduleViewState& viewState) {
                             viewState.tree.sortBy = static_cast<Column>(section);
                             viewState.tree.descending = order == Qt::DescendingOrder;
                         });
                         if (isNew && section > 0)
                             header->setSortIndicator(section, Qt::DescendingOrder);
                     });
    QObject::connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, pane,
                     [&store](const QModelIndex& index) { store.select(static_cast<int>(index.internalId())); });
    QObject::connect(&store, &ScheduleStore::answered, pane, [=, &store, displayed = ScheduleViewState()]() mutable {
        const ScheduleView& answer = store.answer();
        showTree(*view, *model, answer, answer.viewState.hasNodesOf(displayed));
        displayed = answer.viewState;
    });
    QObject::connect(&store, &ScheduleStore::replaced, pane, [=, &store] {
        const std::array<QSignalBlocker, 3> quiet = {QSignalBlocker(filter), QSignalBlocker(metric),
                                                     QSignalBlocker(header)};
        const ScheduleViewState& viewState = store.viewState();
        filter->setText(qt(viewState.filter));
        metric->setCurrentIndex(static_cast<int>(viewState.tree.metric));
        header->setSortIndicator(static_cast<int>(viewState.tree.sortBy),
                                 viewState.tree.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    return pane;
}

} // namespace mpilens::schedule
