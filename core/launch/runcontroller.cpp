#include "core/launch/runcontroller.h"

namespace mpilens
{

RunController::RunController(std::chrono::milliseconds updateInterval)
{
    m_updateTimer.setSingleShot(true);
    m_updateTimer.setInterval(updateInterval);
    connect(&m_updateTimer, &QTimer::timeout, this, [this] { analyse(false); });
}

void RunController::add(Work work, RunObserver observer)
{
    enqueue({std::make_unique<Runner>(std::move(work)), std::move(observer)});
}

int RunController::reattach(const std::function<RunObserver(const Work&)>& observerFor)
{
    std::vector<std::string> problems;
    int count = 0;
    for (const SubmittedJob& submitted : savedSubmittedJobs(problems)) {
        try {
            auto reattached = std::make_unique<Runner>(submitted);
            enqueue({std::move(reattached), observerFor(submitted.work)});
            ++count;
        } catch (const AlreadyFollowed&) {
            continue;
        } catch (const std::runtime_error& error) {
            problems.emplace_back(error.what());
        }
    }
    for (const auto& problem : problems)
        emit failed({problem});
    return count;
}

void RunController::stop()
{
    if (!running())
        return;
    m_queue.resize(1);
    runner().stop();
    emit changed();
}

void RunController::detach()
{
    if (running())
        runner().detach();
    stop();
}

void RunController::enqueue(Queued queued)
{
    m_queue.push_back(std::move(queued));
    if (m_queue.size() == 1)
        startFirst();
    emit changed();
}

void RunController::startFirst()
{
    m_hasResults = false;
    if (const auto& started = m_queue.front().observer.started)
        started(runner().result());
    connect(&runner(), &Runner::changed, this, [this] {
        if (!m_hasResults && runner().hasResults()) {
            m_hasResults = true;
            analyse(false);
        } else if (!m_hasResults) {
            emit changed();
        } else if (!m_updateTimer.isActive()) {
            m_updateTimer.start();
        }
    });
    connect(&runner(), &Runner::loginInstructions, this, &RunController::loginInstructions);
    connect(&runner(), &Runner::finished, this, [this] {
        runner().disconnect(this);
        analyse(true);
    });
    runner().start();
}

void RunController::analyse(bool final)
{
    m_updateTimer.stop();
    const auto result = std::make_shared<WorkResult>(runner().result());
    const auto failure = result->failure;
    m_analysing.ask([=, call = m_queue.front().observer.analyse] { return call(std::move(*result), final); },
                    [=, this](const RunObserver::Update& update) {
                        if (update)
                            update();
                        if (final)
                            endFirst(failure);
                        emit changed();
                    },
                    [=, this](const std::string& message) {
                        if (final)
                            endFirst(failure.value_or(Failure{message}));
                        emit changed();
                    });
}

void RunController::endFirst(const std::optional<Failure>& failure)
{
    for (std::size_t job = 0; job < runner().work().jobs.size(); ++job)
        if (!runner().savedAs(job).empty())
            emit saved(QString::fromStdString(runner().savedAs(job)));
    m_queue.pop_front();
    if (running())
        startFirst();
    if (failure)
        emit failed(*failure);
}

} // namespace mpilens
