// Holds the workspace. Widgets change it through edit(), and hear of the result through the signals.
#pragma once

#include "core/view/explore/presentation.h"
#include "ui/parts/background.h"

namespace mpilens
{

class Store : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    const Workspace& workspace() const { return m_workspace; }
    /// It trails the workspace by as long as fitting takes.
    const Presentation& presentation() const { return m_presentation; }
    bool settled() const { return !m_presenting.busy(); }

    void edit(const std::function<void(Workspace&)>& change);

    /// Closes the runs that are not live, as remove() does, and opens those of `other` with its view.
    void replace(Workspace other);

    /// Closes runs; their files stay.
    void remove(const std::vector<int>& ids);
    bool canUndoRemoval() const { return !m_removals.empty(); }
    void undoRemoval();

signals:
    void changed();
    void presented();

private:
    Workspace m_workspace;
    Presentation m_presentation;
    std::vector<std::vector<Entry>> m_removals;
    LatestOnlyJob m_presenting;
};

} // namespace mpilens
