// Run and Stop, progress, the form, and the exact command.
#pragma once

#include "ui/explore/launch/runqueue.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace mpilens
{

class Notice;
class RunForm;

class RunPanel : public QWidget
{
    Q_OBJECT

public:
    explicit RunPanel(RunQueue& queue, QWidget* parent = nullptr);

    RunForm& form() const { return *m_form; }

    /// Starts the form's plan, or queues it behind the one running. An empty path saves in the user's data directory.
    void run(const std::string& path = {});
    /// Asks for two sets of options on top of the form's, and alternates their launches.
    void runAb();
    /// Runs the standard set where the form says, and saves the runs beside where its report is to go.
    void survey(const std::string& reportPath);
    void reattach();

    /// Fills the form. Unless the plan is the user's own, options that could start a program are left out.
    void propose(Plan plan, bool isOwn);
    void proposeAgain(const Run& run, std::size_t series = 0);

signals:
    void surveyed(const mpilens::Workspace& runs, const std::string& reportPath);

private:
    /// Shows what `add` throws. `again` is offered where oversubscribing would help.
    void submit(const std::function<void()>& add, const std::function<void()>& again);
    void showFailure(const QString& message, Failure::Remedy remedy);
    void showCommand();
    void showProgress();

    RunQueue& m_queue;
    QPushButton* m_run;
    QPushButton* m_stop;
    QProgressBar* m_bar;
    QLabel* m_status;
    Notice* m_notice;
    RunForm* m_form;
    QLabel* m_command;
};

} // namespace mpilens
