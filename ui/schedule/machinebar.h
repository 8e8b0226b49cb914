// Chooses the one or two machines that a schedule or a program is predicted for, and holds the what-if controls.
#pragma once

#include "ui/schedule/measuring.h"

#include <QWidget>

class QPushButton;

namespace mpilens::schedule
{

/// The runs that are open elsewhere in the window. Cheap: the runs are shared.
using OpenRuns = std::function<std::vector<std::shared_ptr<const Run>>()>;

class MachineBar : public QWidget
{
    Q_OBJECT

public:
    /// `place` is where to launch, which is remembered between calibrations and replays.
    MachineBar(ScheduleStore& store, RunController& runs, Settings& place, OpenRuns openRuns);

    /// Its menu chooses that machine; see ScheduleStore::setMachine.
    QPushButton* machineButton(std::size_t machine);

private:
    std::shared_ptr<const Profile> profileOf(std::size_t machine) const;
    void measure(std::size_t machine);
    void assemble(std::size_t machine);
    void typeIn(std::size_t machine);
    void openFiles(std::size_t machine);
    void save(std::size_t machine);

    ScheduleStore& m_store;
    RunController& m_runs;
    Settings& m_place;
    OpenRuns m_openRuns;
    std::array<Settings, recordedMachine + 1> m_typed;
};

} // namespace mpilens::schedule
