// The half of a lesson that measures: the buttons that run it or open a recording, and the plots.
#pragma once

#include "core/lessons/submission.h"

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

    /// Each plot as it is now.
    std::vector<lessons::SavedPlot> pictures() const;

signals:
    void exploreWanted(const QStringList& paths);

private:
    QLayout* makeButtons();
    /// Until then the buttons are off, so that the prediction comes first.
    void unlock();
    /// Asks first if answers would go with the student's own runs.
    bool mayReplaceRuns();
    void showProgress();
    void showOutcome();

    LessonSession& m_session;
    bool m_unlocked = false;
    QPushButton* m_run;
    std::vector<QPushButton*> m_recordings;
    QPushButton* m_ownProgram;
    QProgressBar* m_bar;
    Notice* m_notice;
    QStackedWidget* m_stack;
    QLabel* m_waiting;
    QTabWidget* m_plots;
    QLabel* m_provenance;
    QPushButton* m_explore;
};

} // namespace mpilens::learn
