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
    void reattach();

private:
    void submit(const std::function<std::vector<Job>()>& jobs, const std::function<void()>& again);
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
