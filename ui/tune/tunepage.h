// The Tune page: a form for a tuning on the left, and its live map and answer on the right.
#pragma once

#include "core/launch/runcontroller.h"
#include "core/launch/tuning/tuningsequence.h"

#include <QSplitter>

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace mpilens
{

class Notice;
class TuneForm;
class TuningView;

class TunePage : public QSplitter
{
    Q_OBJECT

public:
    /// It shares the queue, so that nothing else is measured at the same time.
    explicit TunePage(RunController& queue);

    /// Does what the Tune button does.
    void start();
    /// Goes on with the tuning that this work is a stage of, whoever started it. Throws InputError.
    RunObserver observerFor(const Work& work);
    bool busy() const { return m_pending > 0; }

signals:
    void exploreWanted(const QStringList& paths);

private:
    using Sequence = std::shared_ptr<tuning::TuningSequence>;

    QWidget* buildSide();
    QLayout* buildButtons();
    void stop();
    RunObserver observerOf(const Sequence& sequence);
    /// Queues the step's work, or else writes the report of the finished tuning.
    void proceed(const Sequence& sequence, const tuning::TuningStep& step);
    /// The page is busy for as long as a copy of this lives.
    std::shared_ptr<void> pendingWork();
    void showTuning(const tuning::Tuning& tuning);
    void showProgress();

    RunController& m_queue;
    TuneForm* m_form;
    Notice* m_notice;
    QPushButton* m_start;
    QPushButton* m_stop;
    QPushButton* m_explore;
    QPushButton* m_openFolder;
    QProgressBar* m_bar;
    QLabel* m_status;
    QStackedWidget* m_right;
    TuningView* m_view;
    std::shared_ptr<const tuning::Tuning> m_tuning;
    int m_pending = 0;
    bool m_stopped = false;
};

} // namespace mpilens
