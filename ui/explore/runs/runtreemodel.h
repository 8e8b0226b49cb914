// The workspace as a tree to tick: runs, then, where a run has many series, benchmarks, then series.
#pragma once

#include "ui/explore/store.h"

#include <QStandardItemModel>

namespace mpilens
{

class RunTreeModel : public QStandardItemModel
{
    Q_OBJECT

public:
    explicit RunTreeModel(Store& store);

    /// Ticking and renaming go to the store, and come back from there.
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

    int entryAt(const QModelIndex& index) const;
    /// All the series at or under an index.
    std::vector<SeriesKey> keysAt(const QModelIndex& index) const;
    QModelIndex indexOf(const SeriesKey& key) const;
    void refresh();

    /// What the filter searches: everything known of a row, and of the rows above it.
    static constexpr int searchRole = Qt::UserRole + 1;

private:
    void addSeriesRows(QStandardItem& row, const Entry& entry);
    void refreshRow(QStandardItem& row, const Entry& entry, const QString& above);

    Store& m_store;
    std::map<std::string, int> m_runsByTitle;
};

} // namespace mpilens
