// The schedule's tree as an item model, and the delegate that draws its bars. The tree sorts itself.
#pragma once

#include "core/schedule/breakdown/tree.h"

#include <QAbstractItemModel>
#include <QStyledItemDelegate>

namespace mpilens::schedule
{

/// Its columns are those of Column, and an index's id is its node.
class TreeModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    static constexpr int shareRole = Qt::UserRole;
    /// QTreeView lays out every row of an open branch, on the UI thread.
    static constexpr int mostRows = 2000;

    using QAbstractItemModel::QAbstractItemModel;

    /// With the same nodes as before, the selection and the open branches stay.
    void setTree(std::shared_ptr<const Tree> tree, bool sameNodes);
    /// Invalid for a node that lies past the rows shown.
    QModelIndex indexOf(int node, int column = 0) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const Tree> m_tree;
};

class BarDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace mpilens::schedule
