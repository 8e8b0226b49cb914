// One student's way through one lesson: runs its experiment or reads a recording, and works out what follows.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/launch/runcontroller.h"
#include "core/lessons/lessontext.h"
#include "core/view/figure/figure.h"

namespace mpilens::learn
{

struct Outcome {
    lessons::LessonData lessonData;
    std::vector<Figure> figures;                   ///< One for each of the lesson's plots.
    std::optional<lessons::LessonText> lessonText; ///< None while the experiment runs.
    std::optional<std::size_t> recording;          ///< None for an experiment.
};

class LessonSession : public QObject
{
    Q_OBJECT

public:
    explicit LessonSession(lessons::Lesson lesson);

    void runExperiment();
    void openRecording(std::size_t index);
    /// Runs the experiment. If it is stopped, what was measured until then is still explained.
    RunController& runs() { return m_runs; }

    const lessons::Lesson& lesson() const { return *m_lesson; }
    /// Null before there is one.
    const Outcome* outcome() const { return m_outcome.get(); }
    bool settled() const { return !m_runs.running() && !m_reading.busy(); }

signals:
    void outcomeChanged();
    void failed(const QString& message);

private:
    void show(std::shared_ptr<const Outcome> outcome);

    std::shared_ptr<const lessons::Lesson> m_lesson;
    RunController m_runs;
    std::shared_ptr<const Outcome> m_outcome;
    LatestOnlyJob m_reading;
};

} // namespace mpilens::learn
