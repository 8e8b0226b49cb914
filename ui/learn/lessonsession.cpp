#include "ui/learn/lessonsession.h"

#include "core/base/error.h"
#include "core/view/learn/figures.h"
#include "ui/learn/library.h"
#include "ui/parts/plaintext.h"

namespace mpilens::learn
{
namespace
{

std::shared_ptr<const Outcome> outcomeOf(const lessons::Lesson& lesson, std::vector<Run> runs,
                                         std::optional<std::size_t> recording, bool final)
{
    auto outcome = std::make_shared<Outcome>();
    outcome->recording = recording;
    outcome->lessonData = lessons::lessonDataFor(
        lesson, std::move(runs), recording ? &lesson.recordings[*recording] : nullptr, openScheduleOf(lesson));
    for (const lessons::Plot& plot : lesson.plots)
        outcome->figures.push_back(lessonFigure(lesson, plot, outcome->lessonData));
    if (final)
        outcome->lessonText = lessons::lessonTextFor(lesson, outcome->lessonData);
    return outcome;
}

} // namespace

LessonSession::LessonSession(lessons::Lesson lesson)
    : m_lesson(std::make_shared<const lessons::Lesson>(std::move(lesson)))
{
    connect(&m_runs, &RunController::failed, this,
            [this](const Failure& failure) { emit failed(sentence(failure.message)); });
}

void LessonSession::runExperiment()
{
    if (m_runs.running())
        return;
    Work work;
    for (const Plan& plan : m_lesson->experiments)
        work.jobs.push_back({plan});
    const auto analyse = [this, lesson = m_lesson](WorkResult result, bool final) -> RunObserver::Update {
        if (std::ranges::none_of(result.runs, &Run::hasResults))
            return nullptr;
        return [this, outcome = outcomeOf(*lesson, std::move(result.runs), std::nullopt, final)] { show(outcome); };
    };
    if (const std::string problem = problemOf([&] { m_runs.add(work, {analyse}); }); !problem.empty())
        emit failed(sentence(problem));
}

void LessonSession::openRecording(std::size_t index)
{
    if (m_runs.running())
        return;
    const auto read = [lesson = m_lesson, index] {
        std::vector<Run> runs;
        for (const std::string& name : lesson->recordings[index].files)
            runs.push_back(learn::openRecording(fileOf(*lesson, name)));
        return outcomeOf(*lesson, std::move(runs), index, true);
    };
    m_reading.ask(read, std::bind_front(&LessonSession::show, this),
                  [this](const std::string& problem) { emit failed(sentence(problem)); });
}

void LessonSession::show(std::shared_ptr<const Outcome> outcome)
{
    m_outcome = std::move(outcome);
    emit outcomeChanged();
}

} // namespace mpilens::learn
