// One student's work on one lesson: runs its experiment or reads a recording, works out what follows, and keeps the
// prediction and the answers.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/launch/runcontroller.h"
#include "core/lessons/lessontext.h"
#include "core/lessons/submission.h"
#include "core/view/figure/figure.h"

namespace mpilens::learn
{

struct Outcome {
    lessons::LessonData lessonData;
    std::vector<Figure> figures;                   ///< One for each of the lesson's plots.
    std::optional<lessons::LessonText> lessonText; ///< None while the experiment runs.
    lessons::Measurements measurements;            ///< Empty while the experiment runs.
};

/// Throws InputError.
std::shared_ptr<const Outcome> outcomeOf(const lessons::Lesson& lesson, lessons::Measurements measurements);

class LessonSession : public QObject
{
    Q_OBJECT

public:
    explicit LessonSession(lessons::Lesson lesson);
    ~LessonSession() override;

    /// Goes on from where the student left the lesson. Call it once the signals are connected.
    void resume();
    /// `typed` is empty for no prediction. Throws InputError if it is not a value of the right kind.
    void predict(const std::string& typed);
    void runExperiment();
    void openRecording(std::size_t index);
    /// The student's own recording of a program.
    void openProgram(const std::string& path);
    void setAnswer(lessons::GivenAnswer answer);
    void forgetProgress();
    /// Writes what is not saved yet.
    void save();
    /// Runs the experiment. If it is stopped, what was measured until then is still explained.
    RunController& runs() { return m_runs; }

    const lessons::Lesson& lesson() const { return *m_lesson; }
    const lessons::Submission& progress() const { return m_progress; }
    std::optional<double> prediction() const { return m_prediction; }
    /// Null before there is one.
    const Outcome* outcome() const { return m_outcome.get(); }
    /// Those of the present outcome.
    std::span<const lessons::AskedQuestion> questions() const;
    bool settled() const { return !m_runs.running() && !m_reading.busy(); }

signals:
    /// Or skipped.
    void predicted();
    void outcomeChanged();
    void finishedChanged(bool finished);
    void failed(const QString& message);
    void progressFailed(const QString& message);

private:
    void read(std::function<lessons::Measurements()> load);
    void show(std::shared_ptr<const Outcome> outcome);
    void noteChange();

    std::shared_ptr<const lessons::Lesson> m_lesson;
    lessons::Submission m_progress;
    std::optional<double> m_prediction;
    QTimer m_saveTimer; ///< It is active while something is not saved.
    RunController m_runs;
    std::shared_ptr<const Outcome> m_outcome;
    LatestOnlyJob m_reading;
};

} // namespace mpilens::learn
