// The panel with the Run and Stop buttons, the progress bar, the run form and its command.
#pragma once

#include "core/launch/runcontroller.h"
#include "ui/explore/store.h"

#include <QWidget>

class QAction;
class QLabel;
class QProgressBar;
class QPushButton;

namespace mpilens
{

class CommandView;
class Notice;
class RunForm;

class RunPanel : public QWidget
{
    Q_OBJECT

public:
    RunPanel(Store& store, RunController& queue);

    RunForm& form() const { return *m_form; }
    /// Checked while the form is shown. The user's choice is kept in the settings.
    QAction* showFormAction() const { return m_showForm; }

    /// Starts the form's plan, or queues it behind the one running. An empty path saves in the user's data directory.
    void run(const std::string& path = {});
    /// Asks for two sets of options on top of the form's, and alternates their launches.
    void runAb();
    /// Runs a survey on the form's host, and saves the runs beside the report.
    void survey(const std::string& reportPath);
    /// Follows each Slurm job that was left running, and returns their number.
    int reattach();
    /// The same, and says so if there is none.
    void reattachOrExplain();

    /// Fills the form. Unless the plan is the user's own, options that could start a program are left out.
    void propose(Plan plan, bool isOwn);
    void proposeAgain(const Run& run, std::size_t series = 0);

    /// Takes over an acceptance test or a tuning that is reattached to, or started again after an installation.
    std::function<RunObserver(const Work&)> otherPagesObserver;

signals:
    void surveyed(const mpilens::Workspace& runs, const std::string& reportPath);
    /// Whether the form is shown with all its options.
    void roomWanted(bool much);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Calls `start`, and shows any error. If oversubscribing would help, it offers to set that and call `again`.
    void submit(const std::function<void()>& start, const std::function<void()>& again);
    QWidget* buildFoldButton();
    void add(const Work& work);
    void showFailure(const Failure& failure);
    void showCommand();
    void showProgress();

    Store& m_store;
    RunController& m_queue;
    QPushButton* m_run;
    QPushButton* m_stop;
    QProgressBar* m_bar;
    QLabel* m_status;
    Notice* m_notice;
    RunForm* m_form;
    CommandView* m_command;
    QAction* m_showForm;
    LatestOnlyJob m_previewing;
};

} // namespace mpilens
