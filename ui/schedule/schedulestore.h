// Holds the Schedule page's view state. Computing the view, and reading and writing files, happen in the background.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/view/schedule/viewstate.h"

namespace mpilens::schedule
{

/// Stands for the machine that a program was recorded on.
constexpr std::size_t recordedMachine = maxMachines;

class ScheduleStore : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;
    using Change = std::function<void(ScheduleViewState&)>;

    const ScheduleViewState& viewState() const { return m_viewState; }
    /// It lags behind the view state while the next one is computed.
    const ScheduleView& answer() const { return *m_answer; }
    bool settled() const { return !m_viewJob.busy() && m_working == 0; }

    void edit(const Change& change);
    /// Unlike edit(), it keeps the selection that `viewState` has.
    void replace(const ScheduleViewState& viewState);
    /// A node of the answer's tree. Ignored if that tree is about to be replaced by one with other nodes.
    void select(int node);

    /// Runs `work` in the background, and then makes the change that it returns, if any. What it throws is a problem.
    void attempt(std::function<Change()> work);

    /// A schedule, a recording, a profile or Kronos's results, told apart by content. Results wait for a schedule.
    void open(const std::string& path);
    /// A schedule whose text is at hand.
    void openText(const std::string& source, const std::string& text);
    /// Sets a second recording beside the one that is open.
    void compareWith(const std::string& path);
    /// A built-in schedule or recording, and the built-in machines of these names unless one is chosen.
    void openExample(const std::string& name, const std::vector<std::string>& machines);
    /// `machine` is a place in ScheduleViewState::machines, or recordedMachine.
    void setMachine(std::size_t machine, std::function<Profile()> make);

signals:
    void changed();
    void replaced();
    void answered();
    /// Another schedule or a recording has taken the place of this one, which had measured times.
    void measuredTimesClosed(const ScheduleViewState& earlier);
    /// Empty when a schedule has opened, and earlier problems no longer apply.
    void problem(const QString& message);

private:
    void openNext();

    ScheduleViewState m_viewState;
    std::shared_ptr<const ScheduleView> m_answer = std::make_shared<const ScheduleView>();
    LatestOnlyJob m_viewJob;
    int m_working = 0;
    bool m_opening = false;
    std::vector<std::string> m_toOpen;
    std::vector<std::string> m_waitingResults;
};

} // namespace mpilens::schedule
