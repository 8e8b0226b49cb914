#include "ui/explore/launch/runqueue.h"

#include "core/base/error.h"
#include "ui/parts/plaintext.h"

namespace mpilens
{
namespace
{

/// Drawing takes a core from the ranks, so it is kept to a few times a second.
constexpr int pauseMilliseconds = 400;

bool hasPoints(const Run& run)
{
    return !run.pairMaps.empty() ||
           std::ranges::any_of(run.series, [](const Series& series) { return !series.points.empty(); });
}

} // namespace

RunQueue::RunQueue(Store& store, QObject* parent) : QObject(parent), m_store(store)
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, [this] { publish(false); });
}

void RunQueue::add(const Work& work, Surveyed surveyed)
{
    m_runners.push_back(std::make_unique<Runner>(work));
    if (surveyed)
        m_surveys[m_runners.back().get()] = std::move(surveyed);
    if (m_runners.size() == 1)
        startNext();
    emit changed();
}

void RunQueue::stop()
{
    if (!running())
        return;
    m_runners.resize(1);
    std::erase_if(m_surveys, [this](const auto& survey) { return survey.first != m_runners.front().get(); });
    m_runners.front()->stop();
    emit changed();
}

void RunQueue::detach()
{
    if (running())
        m_runners.front()->detach();
    stop();
}

int RunQueue::reattach()
{
    std::vector<std::string> problems;
    int count = 0;
    for (const SubmittedJob& submitted : savedSubmittedJobs(problems)) {
        try {
            m_runners.push_back(std::make_unique<Runner>(submitted, nullptr));
        } catch (const InputError& error) {
            problems.emplace_back(error.what());
            continue;
        } catch (const RunError&) {
            continue; // It is being followed.
        }
        ++count;
        // What was shown of it before the connection was lost is about to come again.
        m_store.edit([&](Workspace& workspace) {
            for (const Entry& entry : std::vector(workspace.entries))
                if (std::ranges::count(submitted.work.jobs, entry.analysed->run.source, &Job::path) > 0)
                    workspace.remove(entry.id);
        });
        if (m_runners.size() == 1)
            startNext();
    }
    for (const auto& problem : problems)
        emit failed(sentence(problem));
    emit changed();
    return count;
}

void RunQueue::startNext()
{
    Runner& runner = *m_runners.front();
    m_entries.clear();
    m_hasPoints = false;
    m_store.edit([&](Workspace& workspace) {
        for (std::size_t job = 0; job < runner.jobCount(); ++job) {
            Run run = runner.run(job);
            run.command = commandOf(runner.job(job).plan);
            m_entries.push_back(workspace.add(load(run), true, runner.job(job).title));
        }
        if (m_surveys.contains(&runner))
            workspace.current = {m_entries.front(), 0};
        else if (m_entries.size() > 1)
            workspace.baseline = {m_entries.front(), 0};
    });
    connect(&runner, &Runner::changed, this, [this, &runner] {
        // The first curve is shown at once.
        if (!m_hasPoints && hasPoints(runner.run())) {
            m_hasPoints = true;
            publish(false);
        } else if (m_hasPoints && !m_pause.isActive()) {
            m_pause.start(pauseMilliseconds);
        } else if (!m_hasPoints) {
            emit changed();
        }
    });
    connect(&runner, &Runner::finished, this, [this] { publish(true); }, Qt::QueuedConnection);
    runner.start();
}

void RunQueue::publish(bool final)
{
    m_pause.stop();
    std::vector<Run> runs;
    runs.reserve(m_entries.size());
    for (std::size_t job = 0; job < m_entries.size(); ++job)
        runs.push_back(m_runners.front()->run(job));
    const auto loadAll = [runs = std::move(runs)] {
        std::vector<std::shared_ptr<const AnalysedRun>> all;
        std::ranges::transform(runs, std::back_inserter(all), load);
        return all;
    };
    m_loading.ask(loadAll, [this, final](const auto& all) { take(all, final); });
}

void RunQueue::take(const std::vector<std::shared_ptr<const AnalysedRun>>& all, bool final)
{
    const Runner* runner = m_runners.front().get();
    m_store.edit([&](Workspace& workspace) {
        for (std::size_t job = 0; job < all.size(); ++job) {
            workspace.update(m_entries[job], all[job], job == 0 || !m_surveys.contains(runner));
            if (Entry* entry = workspace.find(m_entries[job]))
                entry->live = !final;
            if (final && all[job]->run.launches.empty())
                workspace.remove(m_entries[job]);
        }
    });
    if (final) {
        for (std::size_t job = 0; job < all.size(); ++job)
            if (!runner->savedAs(job).empty())
                emit saved(qt(runner->savedAs(job)));
        if (const auto& failure = runner->failure())
            emit failed(sentence(failure->message), failure->remedy);
        const auto survey = m_surveys.extract(runner);
        m_runners.pop_front();
        if (survey) {
            Workspace own{.view = m_store.workspace().view};
            for (const auto& analysed : all)
                if (hasPoints(analysed->run))
                    own.add(analysed);
            own.showAll();
            survey.mapped()(own);
        }
        if (running())
            startNext();
    }
    emit changed();
}

} // namespace mpilens
