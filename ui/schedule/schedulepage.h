// The Schedule page: the machines above, the tree on the left, and a view of its selection on the right.
#pragma once

#include "ui/schedule/machinebar.h"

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

    /// Problems appear in the page's notice.
    void exportTable(const std::string& path, bool ofTree);

signals:
    void figureExportWanted();

private:
    QWidget* buildWelcome();
    QWidget* buildTopBar();
    QWidget* buildStatus();
    void chooseFiles();
    void offerReplay();

    ScheduleStore m_store;
    RunController m_runs;
    Settings m_place;
    Notice* m_notice;
};

} // namespace mpilens::schedule
