#include "ui/schedule/launcher.h"

#include "ui/parts/plaintext.h"

#include <fmt/format.h>

namespace mpilens::schedule
{
namespace
{

/// Drawing takes a core from the ranks, and lengthens the kernel that is running.
constexpr int redrawMilliseconds = 1000;

} // namespace

PreparedReplay prepareReplay(const Answer& answer, const Settings& userOptions)
{
    const Settings scale =
        withDefaults(scaleOptions(), checked(scaleOptions(), restrictedTo(scaleOptions(), userOptions)));
    PreparedReplay prepared{answer.viewState.opened, answer.viewState.opened, scalingText(scale), scale};
    if (!prepared.scaling.empty())
        prepared.scaled = std::make_shared<const Schedule>(scaled(*prepared.opened, scale));
    prepared.replay = planReplay(*prepared.scaled, *answer.selection,
                                 checked(replayOptions(), restrictedTo(replayOptions(), userOptions)));
    return prepared;
}

void Launcher::calibrate(std::size_t machine, const Settings& userOptions)
{
    start({{{"calibrate", userOptions}}}, [this, machine](std::vector<Run> runs, bool final) {
        if (final && runs.front().ending() == Ending::Complete)
            m_store.setMachine(machine, [runs = std::move(runs)] { return profileFromRuns(runs); });
    });
}

void Launcher::replay(const std::shared_ptr<const PreparedReplay>& prepared)
{
    std::vector<mpilens::Job> jobs;
    jobs.reserve(prepared->replay.launches.size());
    for (const ReplayLaunch& launch : prepared->replay.launches)
        jobs.push_back({launch.plan});
    // Background answers may overtake one another.
    auto newest = std::make_shared<std::pair<int, int>>();
    start(jobs, [this, prepared, newest](std::vector<Run> runs, bool /*final*/) {
        m_store.attempt([prepared, newest, turn = ++newest->first, runs = std::move(runs)]() -> ScheduleStore::Change {
            return [=, measured = std::make_shared<const Measured>(measuredBy(prepared->replay, runs))](
                       ScheduleViewState& viewState) {
                if (viewState.opened != prepared->opened || turn < newest->second || measured->jobs.empty())
                    return;
                newest->second = turn;
                viewState.shown = prepared->scaled;
                viewState.scaling = prepared->scaling;
                viewState.scale = prepared->scale;
                viewState.measured = measured;
            };
        });
    });
}

void Launcher::start(const std::vector<mpilens::Job>& jobs, const std::function<void(std::vector<Run>, bool)>& take)
{
    m_runner = std::make_unique<Runner>(jobs);
    const auto publish = [this, take](bool final) {
        std::vector<Run> runs;
        runs.reserve(m_runner->jobCount());
        for (std::size_t job = 0; job < m_runner->jobCount(); ++job)
            runs.push_back(m_runner->run(job));
        take(std::move(runs), final);
    };
    auto* pause = new QTimer(m_runner.get());
    pause->setSingleShot(true);
    connect(m_runner.get(), &Runner::changed, pause, [pause] {
        if (!pause->isActive())
            pause->start(redrawMilliseconds);
    });
    connect(pause, &QTimer::timeout, this, [this, publish] {
        publish(false);
        emit changed();
    });
    connect(
        m_runner.get(), &Runner::finished, this,
        [this, publish] {
            publish(true);
            const auto failure = m_runner->failure();
            m_runner.reset();
            if (failure)
                emit failed(sentence(failure->message));
            emit changed();
        },
        Qt::QueuedConnection);
    m_runner->start();
    emit changed();
}

void Launcher::stop()
{
    if (m_runner)
        m_runner->stop();
    emit changed();
}

} // namespace mpilens::schedule
