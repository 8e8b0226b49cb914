#include "ui/learn/lessonsession.h"

#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/lessons/mark.h"
#include "core/view/learn/figures.h"
#include "ui/learn/library.h"
#include "ui/learn/progress.h"
#include "ui/parts/plaintext.h"

namespace mpilens::learn
{
namespace
{

std::shared_ptr<Outcome> plottedOutcome(const lessons::Lesson& lesson, lessons::LessonData lessonData)
{
    auto outcome = std::make_shared<Outcome>();
    outcome->lessonData = std::move(lessonData);
    for (const lessons::Plot& plot : lesson.plots)
        outcome->figures.push_back(lessonFigure(lesson, plot, outcome->lessonData));
    return outcome;
}

/// The final values come from the saved files, since those are what is handed in and marked.
lessons::Measurements savedFilesOf(const std::vector<Run>& runs)
{
    return {{}, transformed(runs, [](const Run& run) {
                return run.hasResults() ? lessons::DataFile{run.source, loadText(run.source)} : lessons::DataFile();
            })};
}

bool isAnswered(const lessons::AskedQuestion& question, const lessons::GivenAnswer& answer, bool withheld)
{
    bool answered = false;
    problemOf([&] {
        const bool wrong = lessons::mark(question, answer.text).result == lessons::Mark::Result::Wrong;
        answered = withheld || question.kind == lessons::QuestionKind::FreeText || (answer.checked && !wrong);
    });
    return answered && !trimmed(answer.text).empty();
}

} // namespace

std::shared_ptr<const Outcome> outcomeOf(const lessons::Lesson& lesson, lessons::Measurements measurements)
{
    const auto outcome = plottedOutcome(lesson, lessonLibrary().dataOf(lesson, measurements));
    outcome->lessonText = lessons::lessonTextFor(lesson, outcome->lessonData);
    outcome->measurements = std::move(measurements);
    return outcome;
}

LessonSession::LessonSession(lessons::Lesson lesson)
    : m_lesson(std::make_shared<const lessons::Lesson>(std::move(lesson)))
{
    constexpr int saveMilliseconds = 300;
    m_saveTimer.setInterval(saveMilliseconds);
    connect(&m_saveTimer, &QTimer::timeout, this, &LessonSession::save);
    connect(&m_runs, &RunController::failed, this,
            [this](const Failure& failure) { emit failed(sentence(failure.message)); });
}

LessonSession::~LessonSession()
{
    blockSignals(true);
    save();
}

void LessonSession::resume()
{
    if (const std::string problem = problemOf([&] { m_progress = loadProgress(*m_lesson); }); !problem.empty())
        emit progressFailed(sentence(problem));
    if (!m_progress.prediction)
        return;
    // An edited lesson may ask for another kind of value.
    if (!problemOf([&] { predict(std::string(*m_progress.prediction)); }).empty())
        predict("");
    if (!m_progress.measurements.files.empty())
        read([measurements = m_progress.measurements] { return measurements; });
}

void LessonSession::predict(const std::string& typed)
{
    if (!typed.empty())
        m_prediction = lessons::readAnswer(typed, m_lesson->predicted.like);
    if (std::exchange(m_progress.prediction, typed) != typed)
        noteChange();
    emit predicted();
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
        const std::shared_ptr<const Outcome> outcome =
            final ? outcomeOf(*lesson, savedFilesOf(result.runs))
                  : plottedOutcome(*lesson, lessons::lessonDataFor(*lesson, std::move(result.runs), nullptr,
                                                                   lessonLibrary().scheduleOf(*lesson)));
        return [this, outcome] { show(outcome); };
    };
    if (const std::string problem = problemOf([&] { m_runs.add(work, {analyse}); }); !problem.empty())
        emit failed(sentence(problem));
}

void LessonSession::openRecording(std::size_t index)
{
    read([lesson = m_lesson, index] { return lessonLibrary().measurementsOf(*lesson, lesson->recordings[index]); });
}

void LessonSession::openProgram(const std::string& path)
{
    read([path] {
        lessons::Measurements measurements{{}, {{path, loadText(path)}}};
        if (fileKindOf(measurements.files.front().text) != FileKind::Recording)
            throw InputError("{}: this is not the recording of a program. Make one with 'mpilens record'.", path);
        return measurements;
    });
}

void LessonSession::read(std::function<lessons::Measurements()> load)
{
    if (m_runs.running())
        return;
    m_reading.ask([lesson = m_lesson, load = std::move(load)] { return outcomeOf(*lesson, load()); },
                  std::bind_front(&LessonSession::show, this),
                  [this](const std::string& problem) { emit failed(sentence(problem)); });
}

void LessonSession::show(std::shared_ptr<const Outcome> outcome)
{
    m_outcome = std::move(outcome);
    if (m_outcome->lessonText) {
        m_progress.measurements = m_outcome->measurements;
        noteChange();
    }
    emit outcomeChanged();
}

std::span<const lessons::AskedQuestion> LessonSession::questions() const
{
    if (!m_outcome || !m_outcome->lessonText)
        return {};
    return m_outcome->lessonText->questions;
}

void LessonSession::setAnswer(lessons::GivenAnswer answer)
{
    m_progress.setAnswer(std::move(answer));
    noteChange();
}

void LessonSession::forgetProgress()
{
    m_saveTimer.stop();
    m_progress = {};
    if (const QString path = qt(progressPath(*m_lesson)); QFile::exists(path) && !QFile::remove(path))
        emit progressFailed("The saved progress cannot be removed: " + path);
    emit finishedChanged(false);
}

void LessonSession::noteChange()
{
    const bool finished = !questions().empty() && std::ranges::all_of(questions(), [&](const auto& question) {
        return isAnswered(question, m_progress.answerTo(question), m_lesson->withholdsSolutions);
    });
    if (std::exchange(m_progress.finished, finished) != finished)
        emit finishedChanged(finished);
    m_saveTimer.start();
}

void LessonSession::save()
{
    if (!m_saveTimer.isActive())
        return;
    m_saveTimer.stop();
    m_progress.lessonTitle = m_lesson->title;
    if (const std::string problem = problemOf([&] { saveProgress(*m_lesson, m_progress); }); !problem.empty())
        emit progressFailed("Your progress is not saved. " + sentence(problem));
}

} // namespace mpilens::learn
