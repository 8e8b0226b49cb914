// The Schedule page: the machines above, and below them a schedule's tree and views, or a recorded program's.
#pragma once

#include "ui/schedule/machinebar.h"
#include "ui/schedule/programrunner.h"

namespace mpilens
{
class Notice;
}

namespace mpilens::schedule
{

class SchedulePage : public QWidget
{
    Q_OBJECT

public:
    explicit SchedulePage(OpenRuns openRuns);
    ~SchedulePage() override;

    ScheduleStore& store() { return m_store; }
    RunController& runs() { return m_runs; }
    const ProgramRunner& program() const { return m_program; }

    /// Asks for a program to run and record.
    void offerRecording();
    /// Problems appear in the page's notice.
    void exportTable(const std::string& path, bool ofTree);

signals:
    void figureExportWanted();

private:
    QWidget* buildWelcome();
    QWidget* buildTopBar(MachineBar& machines);
    QPushButton* buildExportButton();
    QWidget* buildStatus();
    void chooseFiles();
    void offerReplay();

    ScheduleStore m_store;
    RunController m_runs;
    ProgramRunner m_program;
    Settings m_place;
    Notice* m_notice;
};

} // namespace mpilens::schedule
