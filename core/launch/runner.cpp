#include "core/launch/runner.h"

#include "core/launch/failure.h"
#include "core/launch/mpirun.h"
#include "core/launch/places/placing.h"
#include "core/launch/places/shell.h"
#include "core/launch/siteprogram.h"
#include "core/result/text.h"

#include <QLockFile>
#include <QPointer>
#include <QThread>
#include <QTimer>

#include <set>

namespace mpilens
{
namespace
{

constexpr int abortGraceMilliseconds = 10'000;

std::string separateJobs(int ranks)
{
    return fmt::format(
        "the launcher started separate one-rank jobs in place of one job of {} ranks, so it does not belong "
        "to the MPI library that the engine was built with. Name the right one with --mpirun.",
        ranks);
}

/// Who is measuring on each site, since two runs at once would spoil both. Slurm keeps its own jobs apart.
QPointer<Runner>& occupantOf(const Site& site)
{
    static std::map<std::string, QPointer<Runner>> occupants;
    return occupants[site.destination];
}

} // namespace

Runner::Runner(const std::vector<Job>& jobs, QObject* parent) : QObject(parent), m_jobs(jobs)
{
    for (const Job& job : jobs) {
        const PlacedPlan placed = place(job.plan);
        m_placed.push_back({placed.plan, placed.site, placed.direct()});
        for (const PlannedLaunch& launch : launchesOf(placed.plan)) {
            if (launch.launcher.has("program"))
                siteProgramArguments(launch);
            if (placed.direct())
                launchCommand(launch, m_placed.back().facts = inspectHere(launch.launcher));
        }
    }
    enqueue();
}

Runner::Runner(const Ticket& ticket, QObject* parent) : QObject(parent), m_jobs(ticket.jobs), m_ticket(ticket)
{
    lockTicket();
    for (const Plan& plan : ticket.placed)
        m_placed.push_back({plan, ticket.site});
    enqueue();
    if (ticket.commands.size() != m_queue.size())
        throw InputError("{} is damaged: its launches do not match its plan. Move it away.", ticket.file());
}

Runner::~Runner()
{
    blockSignals(true);
    detach();
    m_stream.stopAndWait();
    if (m_thread)
        m_thread->wait();
}

void Runner::enqueue()
{
    std::vector<std::vector<PlannedLaunch>> launches;
    std::size_t most = 0;
    for (const Placed& placed : m_placed)
        most = std::max(most, launches.emplace_back(launchesOf(placed.plan)).size());
    for (std::size_t turn = 0; turn < most; ++turn) {
        for (std::size_t seat = 0; seat < m_jobs.size(); ++seat) {
            const std::size_t job = turn % 2 == 0 ? seat : m_jobs.size() - 1 - seat;
            if (turn >= launches[job].size())
                continue;
            const PlannedLaunch& launch = launches[job][turn];
            m_queue.push_back({job,
                               launch,
                               {commandOf(m_jobs[job].plan), "", launch.launcher,
                                static_cast<int>(launches[job].size()), launch.label, launch.mca}});
        }
    }
    for (const Job& job : m_jobs)
        m_recorders.emplace_back(job.path, job.plan.benchmark);

    // Connected first, so that whoever else hears of the end finds the files free.
    connect(this, &Runner::finished, this, [this] {
        for (Recorder& each : m_recorders)
            each.file().close();
    });
    connect(&m_stream, &LineStream::line, this, [this](std::string_view line, bool onStandardError) {
        if (m_ticket)
            followLine(line, onStandardError);
        else
            record(line);
    });
    connect(&m_stream, &LineStream::drained, this, [this] {
        checkStart();
        emit changed();
    });
    connect(&m_stream, &LineStream::notStarted, this, [this](const std::string& message) { fail({message}); });
    connect(&m_stream, &LineStream::ended, this, [this](int status, bool lost) {
        if (m_ticket)
            followerEnded(status, lost);
        else
            launchEnded(status, lost);
    });
}

void Runner::start()
{
    if (!m_ticket && !m_placed.front().plan.given.has("slurm")) {
        QPointer<Runner>& occupant = occupantOf(m_placed.front().site);
        if (occupant && !m_stopping) {
            if (std::exchange(m_phase, "waiting for another run to end").empty())
                emit changed();
            QTimer::singleShot(100, this, &Runner::start);
            return;
        }
        m_phase.clear();
        if (!occupant) {
            occupant = this;
            connect(this, &Runner::finished, this, [&occupant] { occupant.clear(); }, Qt::SingleShotConnection);
        }
    }
    const bool direct = std::ranges::all_of(m_placed, &Placed::direct);
    QMetaObject::invokeMethod(this, direct ? &Runner::startLaunch : &Runner::inspect, Qt::QueuedConnection);
}

void Runner::stop()
{
    m_stopping = true;
    if (m_thread && !m_ticket)
        m_thread->requestInterruption();
    m_stream.stop();
}

void Runner::detach()
{
    m_detaching |= !m_stopping;
    if (m_thread && m_detaching)
        m_thread->requestInterruption();
    stop();
}

Progress Runner::progress() const
{
    if (m_current == m_queue.size())
        return {1, "done"};
    const Recorder& current = m_recorders[m_queue[m_current].job];
    Progress progress = !m_phase.empty()           ? Progress{0, m_phase}
                        : current.startsSeen() > 0 ? current.progress()
                                                   : Progress{0, "starting"};
    progress.fraction = (static_cast<double>(m_current) + progress.fraction) / static_cast<double>(m_queue.size());
    if (progress.phase.empty())
        progress.phase = "measuring";
    if (m_stopping)
        progress.phase = "stopping";
    else if (m_queue.size() > 1 && m_phase.empty())
        progress.phase = fmt::format("launch {} of {}: {}", m_current + 1, m_queue.size(), progress.phase);
    return progress;
}

void Runner::inThread(std::string phase, std::function<void()> work, std::function<void()> next)
{
    m_phase = std::move(phase);
    const auto thrown = std::make_shared<std::optional<Failure>>();
    m_thread.reset(QThread::create([work = std::move(work), thrown] {
        try {
            work();
        } catch (const InputError& error) {
            *thrown = {error.what(), true};
        } catch (const EngineMissing& error) {
            *thrown = {error.what(), false, Failure::InstallEngine};
        } catch (const std::exception& error) {
            *thrown = {error.what()};
        }
        if (QThread::currentThread()->isInterruptionRequested())
            thrown->reset();
    }));
    connect(m_thread.get(), &QThread::finished, this, [this, thrown, next = std::move(next)] {
        m_thread->wait();
        m_thread.release()->deleteLater();
        m_phase.clear();
        if (*thrown)
            fail(**thrown);
        next();
    });
    m_thread->start();
    emit changed();
}

void Runner::inspect()
{
    const std::string phase = "connecting to " + m_placed.front().site.name();
    if (m_ticket) {
        inThread(phase, [site = m_ticket->site] { connectTo(site); }, [this] { follow(); });
        return;
    }
    // Nothing else touches m_placed until the thread has ended.
    const auto look = [this] {
        for (Placed& placed : m_placed) {
            if (placed.direct)
                continue;
            connectTo(placed.site);
            placed.facts = inspectSite(placed.site, placed.plan.given);
            requireProgram(placed.facts, placed.site, placed.plan.given);
            for (const PlannedLaunch& launch : launchesOf(placed.plan))
                launchCommand(launch, placed.facts);
        }
    };
    inThread(phase, look, [this] {
        if (!m_stopping && std::ranges::any_of(m_placed, [](const Placed& placed) { return placed.facts.submits; }))
            submit();
        else
            startLaunch();
    });
}

void Runner::startLaunch()
{
    try {
        if (!m_stopping) {
            Queued& next = m_queue[m_current];
            const Placed& placed = m_placed[next.job];
            const auto command = launchCommand(next.launch, placed.facts);
            next.context.launchCommand = shellCommand(command);
            recorder().beginLaunch(next.context);
            if (placed.direct)
                m_stream.startProgram(command);
            else
                m_stream.startScript(placed.site, supervised(next.context.launchCommand));
            return;
        }
    } catch (const std::runtime_error& error) {
        fail({error.what()});
    }
    emit finished();
}

void Runner::record(std::string_view line)
{
    // Open MPI 5's launcher now and then stays for ever after its ranks have aborted.
    if (!m_ticket && line.find("*** MPI_ERRORS_ARE_FATAL") != std::string_view::npos)
        QTimer::singleShot(abortGraceMilliseconds, this, [this] {
            if (m_stream.running())
                fail({explainFailure(recorder().launchLog(), 1)});
        });
    try {
        recorder().add(line);
    } catch (const std::runtime_error& error) {
        fail({.message = error.what(), .unsaved = true});
    }
}

void Runner::checkStart()
{
    if (m_current == m_queue.size() || recorder().startsSeen() == 0)
        return;
    const PlannedLaunch& launch = m_queue[m_current].launch;
    if (launch.launcher.has("program"))
        return;
    const Environment& environment = recorder().run().launches.back().environment;
    const std::string placement = launch.launcher.text("placement");
    if (recorder().startsSeen() > 1 || std::ssize(environment.ranks) != launch.ranks)
        fail({environment.ranks.size() == 1
                  ? separateJobs(launch.ranks)
                  : fmt::format(
                        "one job of {} ranks was asked for, and the launcher started {} with {}. Check --mpirun.",
                        launch.ranks, recorder().startsSeen() > 1 ? "several" : "one", environment.ranks.size())});
    else if (!placement.empty() && (placement == "other-node") != (environment.hosts.size() > 1))
        fail({fmt::format("--placement {} was asked for, and the ranks report {}. Check --nodes.", placement,
                          environment.hosts.size() > 1 ? "two hosts" : "one host")});
}

void Runner::launchEnded(int status, bool lost)
{
    if (lost && !m_stopping && !recorder().engineEnding())
        fail({fmt::format("the connection to {} was lost. What was measured until then is kept, and the ranks there "
                          "end by themselves within {} s. With --slurm, a run outlasts its connection.",
                          m_placed[m_queue[m_current].job].site.name(), silenceSeconds + 10)});
    const bool more = conclude(status);
    if (more)
        carrySizesForward();
    m_current += m_stopping ? 0 : 1;
    emit changed();
    if (more)
        QMetaObject::invokeMethod(this, &Runner::startLaunch, Qt::QueuedConnection);
    else
        emit finished();
}

bool Runner::conclude(int status)
{
    checkStart();
    const auto ending = recorder().engineEnding();
    const bool siteProgramDone =
        m_queue[m_current].launch.launcher.has("program") && status == 0 && recorder().startsSeen() > 0 && !m_stopping;
    // The plan was checked for the ranks asked for, so an engine that finds too few was started alone.
    if (ending && ending->second.find("ranks, and has 1.") != std::string::npos)
        fail({separateJobs(m_queue[m_current].launch.ranks)});
    else if (ending && ending->first != Ending::Complete)
        fail({ending->second, status == 2});
    else if (!ending && !m_stopping && !siteProgramDone)
        fail({explainFailure(recorder().launchLog(), status)});
    try {
        recorder().endLaunch(m_failure         ? Ending::Failed
                             : siteProgramDone ? Ending::Complete
                                               : Ending::Stopped,
                             m_failure ? m_failure->message : "");
    } catch (const std::runtime_error& error) {
        fail({.message = error.what(), .unsaved = true});
    }
    return !m_stopping && m_current + 1 < m_queue.size();
}

void Runner::carrySizesForward()
{
    const Queued& done = m_queue[m_current];
    if (!done.launch.refines || done.launch.launcher.has("program"))
        return;
    const Run& run = recorder().run();
    std::set<Bytes> sizes;
    for (const Series& series : run.series)
        for (const Point& point : series.points)
            if (point.samples.back().launch + 1 == std::ssize(run.launches) && sizes.size() < maxSizeCount)
                sizes.insert(point.bytes);
    for (Queued& later : std::span(m_queue).subspan(m_current + 1)) {
        if (later.job == done.job && later.launch.label == done.launch.label && !sizes.empty()) {
            fixSizes(later.launch, std::vector(sizes.begin(), sizes.end()));
            later.launch.refines = false;
        }
    }
}

void Runner::fail(Failure failure)
{
    if (!m_failure)
        m_failure = std::move(failure);
    stop();
}

} // namespace mpilens
