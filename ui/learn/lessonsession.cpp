#include "ui/learn/lessonsession.h"

#include "core/view/learn/figures.h"
#include "ui/learn/library.h"
#include "ui/parts/plaintext.h"

#include <QTimer>

namespace mpilens::learn
{
namespace
{

/// Drawing takes a core from the ranks.
constexpr int lessonRedrawMilliseconds = 1000;

struct Attempt {
    std::shared_ptr<const Outcome> outcome;
    std::string problem;
};

} // namespace

LessonSession::LessonSession(lessons::Lesson lesson, QObject* parent)
    : QObject(parent), m_lesson(std::make_shared<const lessons::Lesson>(std::move(lesson)))
{
}

void LessonSession::runExperiment()
{
    if (running())
        return;
    std::vector<Job> jobs;
    jobs.reserve(m_lesson->experiments.size());
    for (const Plan& plan : m_lesson->experiments)
        jobs.push_back({plan});
    try {
        m_runner = std::make_unique<Runner>(jobs);
    } catch (const std::runtime_error& error) {
        emit failed(sentence(error.what()));
        return;
    }
    auto* pause = new QTimer(m_runner.get());
    pause->setSingleShot(true);
    connect(m_runner.get(), &Runner::changed, pause, [pause] {
        if (!pause->isActive())
            pause->start(lessonRedrawMilliseconds);
    });
    connect(pause, &QTimer::timeout, this, [this] { publish(false); });
    connect(m_runner.get(), &Runner::finished, this, [this] { publish(true); }, Qt::QueuedConnection);
    m_runner->start();
    emit progressed();
}

void LessonSession::openRecording(std::size_t index)
{
    const auto read = [lesson = m_lesson, index] {
        std::vector<Run> runs;
        for (const std::string& name : lesson->recordings[index].files)
            runs.push_back(learn::openRecording(fileOf(*lesson, name)));
        return runs;
    };
    if (!running())
        workOut(read, index, true);
}

void LessonSession::stop()
{
    if (m_runner)
        m_runner->stop();
}

void LessonSession::publish(bool final)
{
    std::vector<Run> runs;
    bool measured = false;
    for (std::size_t job = 0; job < m_runner->jobCount(); ++job)
        for (const Series& series : runs.emplace_back(m_runner->run(job)).series)
            measured |= !series.points.empty();
    if (measured)
        workOut([runs = std::move(runs)] { return runs; }, std::nullopt, final);
    if (final) {
        const auto failure = m_runner->failure();
        m_runner.reset();
        if (failure)
            emit failed(sentence(failure->message));
    }
    emit progressed();
}

void LessonSession::workOut(std::function<std::vector<Run>()> runs, std::optional<std::size_t> recording, bool final)
{
    const auto work = [lesson = m_lesson, runs = std::move(runs), recording, final]() -> Attempt {
        try {
            auto outcome = std::make_shared<Outcome>();
            outcome->recording = recording;
            outcome->lessonData = lessons::lessonDataFor(
                *lesson, runs(), recording ? &lesson->recordings[*recording] : nullptr, openScheduleOf(*lesson));
            for (const lessons::Plot& plot : lesson->plots)
                outcome->figures.push_back(lessonFigure(*lesson, plot, outcome->lessonData));
            if (final)
                outcome->lessonText = lessons::tell(*lesson, outcome->lessonData);
            return {outcome};
        } catch (const std::exception& error) {
            return {nullptr, error.what()};
        }
    };
    m_working.ask(work, [this](const Attempt& attempt) {
        if (attempt.outcome) {
            m_outcome = attempt.outcome;
            emit outcomeChanged();
        } else {
            emit failed(sentence(attempt.problem));
        }
    });
}

} // namespace mpilens::learn
