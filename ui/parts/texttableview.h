// A table of ready-made text cells that can be selected and copied.
#pragma once

#include "core/base/text.h"

#include <QAbstractTableModel>
#include <QTableView>

namespace mpilens
{

/// To the clipboard, separated by tabs, as plain numbers with their units in the headings. No cell can be taken for a
/// formula.
void copyTables(const std::vector<TextTable>& tables);

class TextTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// The first `leftColumns` are flush left, and the others flush right.
    void setTable(TextTable table, int leftColumns);
    const TextTable& table() const { return m_table; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    TextTable m_table;
    int m_leftColumns = 0;
};

class TextTableView : public QTableView
{
    Q_OBJECT

public:
    explicit TextTableView(const QString& name);

    void setTable(TextTable table, int leftColumns = 0);
    const TextTable& table() const { return m_model.table(); }
    /// The selected rows, or else all, with headings, separated by tabs.
    void copy() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    TextTableModel m_model;
};

} // namespace mpilens
