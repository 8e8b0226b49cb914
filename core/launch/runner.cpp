#include "core/launch/runner.h"

#include "core/base/text.h"
#include "core/formats/outputcheck.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mpirun.h"
#include "core/launch/siteprogram.h"

#include <QLockFile>
#include <QPointer>
#include <QRandomGenerator>
#include <QThread>
#include <QTimer>

namespace mpilens
{
namespace
{

constexpr int abortGraceMilliseconds = 10'000;

/// Who is measuring on each site, since two runs at once would spoil both. Slurm keeps its own jobs apart.
QPointer<Runner>& occupantOf(const Site& site)
{
    static std::map<std::string, QPointer<Runner>> occupants;
    return occupants[site.destination];
}

} // namespace

Runner::Runner(Work work, QObject* parent)
    : QObject(parent), m_work(std::move(work)), m_seed(fmt::format("{:016x}", QRandomGenerator::system()->generate64()))
{
    for (const Job& job : m_work.jobs) {
        const PlacedPlan& placed = m_placed.emplace_back(place(job.plan));
        requireOutputIsNoInput(job.path, launchInputs(placed.plan.userOptions));
        SiteFacts& facts = m_facts.emplace_back();
        for (const PlannedLaunch& launch : launchesOf(placed.plan)) {
            if (launch.launcher.has("program"))
                siteProgramArguments(launch);
            if (placed.direct())
                launchCommand(launch, facts = inspectHere(launch.launcher));
        }
    }
    prepare();
}

Runner::Runner(const SubmittedJob& submitted, QObject* parent)
    : QObject(parent), m_work(submitted.work), m_seed(submitted.seed), m_submitted(submitted)
{
    lockSubmittedJob();
    for (const Plan& plan : submitted.placed)
        m_placed.push_back({plan, submitted.site});
    prepare();
    if (submitted.commands.size() != m_sequence->queue().launchCount())
        throw InputError("{} is damaged: its launches do not match its plan. Move it away.", submitted.file());
}

Runner::~Runner()
{
    blockSignals(true);
    detach();
    for (LineStream& stream : m_streams)
        stream.stopAndWait();
    if (m_thread)
        m_thread->wait();
    m_sequence->closeFiles(m_submitted.has_value());
}

void Runner::prepare()
{
    m_sequence.emplace(m_work, queueLaunches(m_work, m_placed, m_seed), [this] { stopLaunches(); });
    // Connected first, so that whoever else hears of the end finds the files free.
    connect(this, &Runner::finished, this, [this] { m_sequence->closeFiles(m_submitted.has_value()); });
    for (int member = 0; member < maxMembers; ++member) {
        const LineStream* stream = &m_streams[member];
        connect(stream, &LineStream::line, this, [this, member](std::string_view line, bool onStandardError) {
            if (m_submitted)
                followLine(line, onStandardError);
            else
                record(member, line);
        });
        connect(stream, &LineStream::drained, this, [this] {
            m_sequence->checkStarts();
            emit changed();
        });
        connect(stream, &LineStream::notStarted, this, [this](const std::string& why) { m_sequence->fail({why}); });
        connect(stream, &LineStream::ended, this, [this, member](int status, bool lost) {
            if (m_submitted)
                followerEnded(status, lost);
            else
                launchEnded(member, status, lost);
        });
    }
}

void Runner::start()
{
    if (!m_submitted && !m_placed.front().plan.userOptions.has("slurm")) {
        QPointer<Runner>& occupant = occupantOf(m_placed.front().site);
        m_waiting = occupant && !m_sequence->stopping();
        m_phase = m_waiting ? "waiting for another run to end" : "";
        if (m_waiting) {
            connect(occupant, &Runner::finished, this, &Runner::stopWaiting, Qt::QueuedConnection);
            connect(occupant, &QObject::destroyed, this, &Runner::stopWaiting, Qt::QueuedConnection);
            emit changed();
            return;
        }
        if (!occupant) {
            occupant = this;
            connect(this, &Runner::finished, this, [&occupant] { occupant.clear(); }, Qt::SingleShotConnection);
        }
    }
    const bool direct = std::ranges::all_of(m_placed, &PlacedPlan::direct);
    QMetaObject::invokeMethod(this, direct ? &Runner::startStep : &Runner::inspect, Qt::QueuedConnection);
}

void Runner::stopWaiting()
{
    if (m_waiting)
        start();
}

void Runner::stop()
{
    m_sequence->stop();
    QMetaObject::invokeMethod(this, &Runner::stopWaiting, Qt::QueuedConnection);
    stopLaunches();
}

void Runner::stopLaunches()
{
    // A batch job's script finds out by itself when launches cannot take turns.
    if (m_submitted && !m_sequence->stopping())
        return;
    m_stepIsEnding = true;
    if (m_thread && !m_submitted)
        m_thread->requestInterruption();
    for (LineStream& stream : m_streams)
        stream.stop();
}

void Runner::detach()
{
    m_detaching |= !m_sequence->stopping() && !m_batchOver;
    if (m_thread && m_detaching)
        m_thread->requestInterruption();
    stop();
}

Progress Runner::progress() const
{
    Progress progress = m_sequence->progress(elapsedSeconds());
    if (m_sequence->stopping() && !m_sequence->finished())
        progress.phase = "stopping";
    else if (!m_phase.empty())
        progress.phase = m_phase;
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
            m_sequence->fail(**thrown);
        next();
    });
    m_thread->start();
    emit changed();
}

void Runner::inspect()
{
    const std::string phase = "connecting to " + m_placed.front().site.name();
    if (m_submitted) {
        inThread(phase, [site = m_submitted->site] { connectTo(site); }, [this] { follow(); });
        return;
    }
    // Nothing else touches m_facts until the thread has ended.
    const auto look = [this] {
        for (std::size_t job = 0; job < m_placed.size(); ++job) {
            const PlacedPlan& placed = m_placed[job];
            if (placed.direct())
                continue;
            connectTo(placed.site);
            m_facts[job] = inspectSite(placed.site, placed.plan.userOptions);
            requireProgram(m_facts[job], placed.site, placed.plan.userOptions);
            for (const PlannedLaunch& launch : launchesOf(placed.plan))
                launchCommand(launch, m_facts[job]);
        }
    };
    inThread(phase, look, [this] {
        if (!m_sequence->stopping() && std::ranges::any_of(m_facts, &SiteFacts::submits))
            submit();
        else
            startStep();
    });
}

std::vector<std::string> Runner::commandFor(const LaunchSequence::Member& member) const
{
    return launchCommand(member.queued.launch, m_facts[member.queued.job], member.membership);
}

void Runner::startStep()
{
    try {
        if (!m_sequence->stopping())
            m_sequence->beginStep([this](const auto& member) { return shellCommand(commandFor(member)); });
    } catch (const std::runtime_error& error) {
        m_sequence->fail({error.what()});
    }
    if (m_sequence->stopping()) {
        emit finished();
        return;
    }
    if (m_stepsBegun++ == 0)
        m_clock.start();
    m_stepIsEnding = false;
    startLaunch(0);
}

void Runner::startLaunch(int member)
{
    const LaunchSequence::Member& own = m_sequence->step()[member];
    const PlacedPlan& placed = m_placed[own.queued.job];
    if (member + 1 < std::ssize(m_sequence->step()))
        QTimer::singleShot(staggerMilliseconds, this, [this, member] { startLaunch(member + 1); });
    if (m_stepIsEnding)
        launchEnded(member, -1, false);
    else if (placed.direct())
        m_streams[member].startProgram(commandFor(own));
    else
        m_streams[member].startScript(placed.site, supervised(own.queued.context.launchCommand));
}

void Runner::record(int member, std::string_view line)
{
    // Open MPI 5's launcher now and then stays for ever after its ranks have aborted.
    if (!m_submitted && line.find("*** MPI_ERRORS_ARE_FATAL") != std::string_view::npos)
        QTimer::singleShot(abortGraceMilliseconds, this, [this, member, step = m_stepsBegun] {
            if (step == m_stepsBegun && m_streams[member].running())
                m_sequence->fail({explainFailure(m_sequence->launchLog(member), 1)}, member);
        });
    m_sequence->record(member, line);
}

void Runner::launchEnded(int member, int status, bool lost)
{
    if (lost && !m_stepIsEnding && !m_sequence->engineEnded(member))
        m_sequence->fail(
            {fmt::format("the connection to {} was lost. What was measured until then is kept, and the ranks there "
                         "end by themselves within {} s. With --slurm, a run outlasts its connection.",
                         m_placed[m_sequence->step()[member].queued.job].site.name(), silenceSeconds + 10)});
    m_sequence->endLaunch(member, status);
    if (!m_sequence->stepHasEnded())
        return;
    const bool more = m_sequence->endStep(elapsedSeconds());
    emit changed();
    if (more)
        QMetaObject::invokeMethod(this, &Runner::startStep, Qt::QueuedConnection);
    else
        emit finished();
}

} // namespace mpilens
