#include "ui/schedule/treemodel.h"

#include "core/view/schedule/tables.h"
#include "core/view/text/glossary.h"
#include "ui/parts/plaintext.h"
#include "ui/plot/palette.h"

#include <QPainter>

namespace mpilens::schedule
{

void TreeModel::setTree(std::shared_ptr<const Tree> tree, bool sameNodes)
{
    if (tree == m_tree)
        return;
    if (!sameNodes || !m_tree) {
        beginResetModel();
        m_tree = std::move(tree);
        endResetModel();
        return;
    }
    emit layoutAboutToBeChanged();
    m_tree = std::move(tree);
    const QModelIndexList before = persistentIndexList();
    QModelIndexList after;
    for (const QModelIndex& old : before)
        after << indexOf(static_cast<int>(old.internalId()), old.column());
    changePersistentIndexList(before, after);
    emit layoutChanged();
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

QModelIndex TreeModel::indexOf(int node, int column) const
{
    for (int above = node; above != 0; above = (*m_tree)[above].parent)
        if ((*m_tree)[above].row >= mostRows)
            return {};
    return createIndex((*m_tree)[node].row, column, node);
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, parent.isValid() ? m_tree->childAt(static_cast<int>(parent.internalId()), row) : 0);
}

QModelIndex TreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() && child.internalId() != 0 ? indexOf((*m_tree)[static_cast<int>(child.internalId())].parent)
                                                      : QModelIndex();
}

int TreeModel::rowCount(const QModelIndex& parent) const
{
    if (!m_tree || parent.column() > 0)
        return 0;
    return parent.isValid() ? std::min((*m_tree)[static_cast<int>(parent.internalId())].children, mostRows) : 1;
}

int TreeModel::columnCount(const QModelIndex& /*parent*/) const
{
    return static_cast<int>(Column::Error) + 1;
}

QVariant TreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto node = static_cast<int>(index.internalId());
    const auto column = static_cast<Column>(index.column());
    const int children = (*m_tree)[node].children;
    const auto withDetail = [&] {
        const QString detail =
            children > mostRows ? QString("the first %1 of %2; sort or filter for others").arg(mostRows).arg(children)
                                : qt(detailOf(*m_tree, node));
        return qt(cellOf(*m_tree, node, Column::Name)) + (detail.isEmpty() ? "" : ": " + detail);
    };
    switch (role) {
    case Qt::DisplayRole:
        return column == Column::Name ? withDetail() : qt(cellOf(*m_tree, node, column));
    case Qt::ToolTipRole:
        return plainTip(withDetail());
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    case shareRole:
        return node == 0 ? 0.0 : m_tree->shareAt(node, column);
    default:
        return {};
    }
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || !m_tree || section < 0 || section >= columnCount())
        return {};
    const auto column = static_cast<Column>(section);
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (column == Column::Name ? Qt::AlignLeft : Qt::AlignRight));
    if (role == Qt::ToolTipRole && column >= Column::Value && column < Column::Error)
        return "A row above the level of jobs shows the sum over its jobs. A bar shows the row's share of the total.";
    if (role == Qt::ToolTipRole)
        return qt(definitionOf(headingOf(*m_tree, column)));
    return role == Qt::DisplayRole ? qt(headingOf(*m_tree, column)) : QVariant();
}

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QStyledItemDelegate::paint(painter, option, index);
    QRectF bar = QRectF(option.rect).adjusted(4, 2, -1, -2);
    bar.setWidth(bar.width() * index.data(TreeModel::shareRole).toDouble());
    QColor colour = Palette::of(option.palette).colourOf({index.column() - static_cast<int>(Column::Value)});
    colour.setAlphaF(0.25F);
    painter->fillRect(bar, colour);
}

} // namespace mpilens::schedule
