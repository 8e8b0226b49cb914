// The Accept page: a form for an acceptance test on the left, and its answer on the right.
#pragma once

#include "core/launch/runcontroller.h"
#include "core/view/accept/acceptance.h"

#include <QPointer>
#include <QSplitter>

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace mpilens
{

class AcceptForm;
class AnswerView;
class Notice;

class AcceptPage : public QSplitter
{
    Q_OBJECT

public:
    /// It shares the queue, so that nothing else is measured at the same time.
    explicit AcceptPage(RunController& queue);

    /// Does what the Test button does.
    void start();
    /// Judges the work when it ends, whoever started it, and writes the files that its request names.
    RunObserver observerFor(const Work& work);
    bool busy() const { return m_reading != nullptr || m_measuring > 0 || m_writing > 0; }
    /// Those that the answer was made from.
    std::vector<std::string> openFiles() const;

signals:
    void exploreWanted(const QStringList& paths);

private:
    struct Answer {
        std::shared_ptr<const Acceptance> acceptance;
        std::shared_ptr<const AcceptanceCase> judged;
        Settings options;
    };

    static Answer answerTo(AcceptanceCase judged, const Settings& options);
    QWidget* buildSide();
    QLayout* buildButtons();
    void stop();
    void showAnswer(const Answer& answer);
    void showProgress();
    void saveReport(const std::string& path);
    void saveJunit(const std::string& path);
    void saveLimits(const std::string& path);

    RunController& m_queue;
    AcceptForm* m_form;
    Notice* m_notice;
    QPushButton* m_start;
    QPushButton* m_stop;
    QProgressBar* m_bar;
    QLabel* m_status;
    QStackedWidget* m_right;
    AnswerView* m_view;
    QPointer<BackgroundTask> m_reading;
    int m_measuring = 0;
    int m_writing = 0;
    Answer m_answer;
};

} // namespace mpilens
