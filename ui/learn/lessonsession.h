// One student's way through one lesson: runs its experiment or reads a recording, and works out what follows.
#pragma once

#include "core/launch/runner.h"
#include "core/lessons/lessontext.h"
#include "core/view/figure/figure.h"
#include "ui/parts/background.h"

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
    explicit LessonSession(lessons::Lesson lesson, QObject* parent = nullptr);

    void runExperiment();
    void openRecording(std::size_t index);
    /// What was measured so far is still told.
    void stop();

    const lessons::Lesson& lesson() const { return *m_lesson; }
    /// Null before there is one.
    const Outcome* outcome() const { return m_outcome.get(); }
    bool running() const { return m_runner != nullptr; }
    bool settled() const { return !running() && !m_working.busy(); }
    Progress progress() const { return m_runner ? m_runner->progress() : Progress(); }

signals:
    void progressed();
    void outcomeChanged();
    void failed(const QString& message);

private:
    void publish(bool final);
    /// `runs` is called on a pool thread.
    void workOut(std::function<std::vector<Run>()> runs, std::optional<std::size_t> recording, bool final);

    std::shared_ptr<const lessons::Lesson> m_lesson;
    std::unique_ptr<Runner> m_runner;
    std::shared_ptr<const Outcome> m_outcome;
    LatestOnlyJob m_working;
};

} // namespace mpilens::learn
