// The open runs: a filter, the tree to tick, and what can be done to a run.
#pragma once

#include "ui/explore/runs/runtreemodel.h"

#include <QSortFilterProxyModel>
#include <QWidget>

#include <set>

class QLabel;
class QLineEdit;
class QMenu;
class QTreeView;

namespace mpilens
{

class RunList : public QWidget
{
    Q_OBJECT

public:
    explicit RunList(Store& store);

    /// Acts on the selected runs. It is the context menu, and is in the menu bar too.
    QMenu* menu() const { return m_menu; }
    std::vector<int> selectedEntries() const;
    QString filter() const;
    void setFilter(const QString& words);
    /// Scrolls to the run, and clears the filter if that hides it.
    void reveal(const SeriesKey& key);

signals:
    void repeatWanted();
    /// All the counts that the run is to have, beside those that its file states.
    void ranksChosen(int entry, const std::vector<GivenRanks>& ranks);
    void visibilityChanged();

protected:
    void showEvent(QShowEvent* /*event*/) override { emit visibilityChanged(); }
    void hideEvent(QHideEvent* /*event*/) override { emit visibilityChanged(); }
    void changeEvent(QEvent* event) override;

private:
    std::vector<SeriesKey> selectedKeys() const;
    /// The selected series whose files do not state a rank count, and can be read again.
    std::vector<SeriesKey> keysWithoutStatedRanks() const;
    void buildMenu();
    void askRanks();
    void askText(const QString& title, const QString& prompt, std::string Entry::* field);
    void chooseColour();
    void followCurrent();
    void revealNewRuns();
    void showCount();

    Store& m_store;
    RunTreeModel m_model;
    QSortFilterProxyModel m_filtered;
    QLabel* m_heading;
    QLineEdit* m_filter;
    QTreeView* m_tree;
    QMenu* m_menu;
    std::optional<SeriesKey> m_followed;
    std::set<int> m_listed; ///< The entries at the last change of the store.
    int m_currentEntry = 0; ///< The current entry at that change, or 0.
    bool m_following = false;
};

} // namespace mpilens
