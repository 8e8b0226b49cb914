#include "ui/schedule/treepane.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeView>

namespace mpilens::schedule
{
namespace
{

constexpr int rowsOpenedAtFirst = 30;

} // namespace

TreePane::TreePane(ScheduleStore& store) : m_store(store), m_model(new TreeModel(this)), m_view(new QTreeView)
{
    auto* filter = new QLineEdit;
    nameWidget(filter, "scheduleFilter", "Filter");
    filter->setPlaceholderText("Filter by workload or job name");
    filter->setClearButtonEnabled(true);
    auto* metric = new QComboBox;
    nameWidget(metric, "scheduleMetric", "Metric");
    for (const auto& name : metricNames)
        metric->addItem(qt(name));

    nameWidget(m_view, "scheduleTree", "Workloads, jobs, frames and kernels");
    m_view->setModel(m_model);
    m_view->setItemDelegate(new BarDelegate(this));
    m_view->setUniformRowHeights(true);
    m_view->setIndentation(14);
    m_view->setFrameShape(QFrame::NoFrame);
    QHeaderView* header = m_view->header();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(0, QHeaderView::Stretch);
    header->setSectionsClickable(true);
    header->setSortIndicator(0, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    for (int section = 1; section < header->count(); ++section) {
        const bool narrow = section == static_cast<int>(Column::Ranks) || section == static_cast<int>(Column::Error);
        header->resizeSection(section, fontMetrics().horizontalAdvance(narrow ? "ranks000" : "kb_collective00"));
    }

    auto* row = newLayout<QHBoxLayout>(nullptr, {8, 4, 8, 4}, 6);
    row->addWidget(filter, 1);
    row->addWidget(plainLabel("Metric", "muted"));
    row->addWidget(metric);
    auto* column = newLayout<QVBoxLayout>(this, {}, 0);
    column->addLayout(row);
    column->addWidget(m_view, 1);

    connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_store.edit([&](ScheduleViewState& viewState) { viewState.filter = text.toStdString(); });
    });
    connect(metric, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_store.edit([&](ScheduleViewState& viewState) { viewState.tree.metric = static_cast<Metric>(index); });
    });
    connect(header, &QHeaderView::sortIndicatorChanged, this, [this, header](int section, Qt::SortOrder order) {
        // A column of amounts starts with the greatest.
        const bool isNew = static_cast<Column>(section) != m_store.viewState().tree.sortBy;
        m_store.edit([&](ScheduleViewState& viewState) {
            viewState.tree.sortBy = static_cast<Column>(section);
            viewState.tree.descending = order == Qt::DescendingOrder;
        });
        if (isNew && section > 0)
            header->setSortIndicator(section, Qt::DescendingOrder);
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { m_store.select(static_cast<int>(index.internalId())); });
    connect(&store, &ScheduleStore::answered, this, &TreePane::display);
    connect(&store, &ScheduleStore::replaced, this, [=, this] {
        const std::array<QSignalBlocker, 3> quiet = {QSignalBlocker(filter), QSignalBlocker(metric),
                                                     QSignalBlocker(header)};
        const ScheduleViewState& viewState = m_store.viewState();
        filter->setText(qt(viewState.filter));
        metric->setCurrentIndex(static_cast<int>(viewState.tree.metric));
        header->setSortIndicator(static_cast<int>(viewState.tree.sortBy),
                                 viewState.tree.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
}

void TreePane::display()
{
    const ScheduleView& answer = m_store.answer();
    const bool sameNodes = answer.viewState.hasNodesOf(std::exchange(m_displayed, answer.viewState));
    m_model->setTree(answer.tree, sameNodes);
    if (!answer.tree)
        return;
    const auto columns = columnsOf(*answer.tree);
    for (int section = 0; section < m_model->columnCount(); ++section)
        m_view->setColumnHidden(section, std::ranges::count(columns, static_cast<Column>(section)) == 0);
    if (sameNodes)
        return;
    // Nodes are numbered level by level, so this opens the top of the tree for as long as it fits.
    for (int node = 0, rows = 1; node < rows && rows < rowsOpenedAtFirst; rows += (*answer.tree)[node++].children)
        m_view->expand(m_model->indexOf(node));
    m_view->setCurrentIndex(m_model->indexOf(answer.viewState.node));
}

} // namespace mpilens::schedule
