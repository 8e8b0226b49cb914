// Holds the workspace. Widgets change it through edit(), and hear of the result through the signals.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/view/explore/presentation.h"

namespace mpilens
{

class Store : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    const Workspace& workspace() const { return m_workspace; }
    /// It lags behind the workspace while the fits are computed.
    const Presentation& presentation() const { return m_presentation; }
    bool settled() const { return !m_presentationJob.busy(); }

    void edit(const std::function<void(Workspace&)>& change);

    /// Closes the runs that are not live, as remove() does, and opens those of `other` with its view.
    void replace(Workspace other);

    void rename(int id, const std::string& title);
    /// Whether rename() was used on a run that is open.
    bool hasRenamedRuns() const;

    /// Closes runs; their files stay.
    void remove(const std::vector<int>& ids);
    bool canUndoRemoval() const { return !m_removals.empty(); }
    void undoRemoval();

signals:
    void changed();
    void presented();
    /// The presentation could not be brought up to date.
    void failed(const std::string& problem);

private:
    Workspace m_workspace;
    Presentation m_presentation;
    std::vector<std::vector<Entry>> m_removals;
    std::vector<int> m_renamed;
    LatestOnlyJob m_presentationJob;
};

} // namespace mpilens
