// The half of a lesson that measures: the buttons that run it or open a recording, and the plots.
#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace mpilens
{
class Notice;
}

namespace mpilens::learn
{

class LessonSession;

class ExperimentPane : public QWidget
{
    Q_OBJECT

public:
    explicit ExperimentPane(LessonSession& session);

    /// Until then the buttons are off, so that the prediction comes first.
    void unlock();

signals:
    void exploreWanted(const QStringList& paths);

private:
    QLayout* makeButtons();
    void showProgress();
    void showOutcome();

    LessonSession& m_session;
    bool m_unlocked = false;
    QPushButton* m_run;
    std::vector<QPushButton*> m_recordings;
    QProgressBar* m_bar;
    Notice* m_notice;
    QStackedWidget* m_stack;
    QLabel* m_waiting;
    QTabWidget* m_plots;
    QLabel* m_provenance;
    QPushButton* m_explore;
};

} // namespace mpilens::learn
