#include "core/launch/runner.h"

#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/formats/outputcheck.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/engineinstall.h"
#include "core/launch/hosts/nodeprobe.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mcaparameters.h"
#include "core/launch/mpirun.h"
#include "core/launch/siteprogram.h"

#include <QPointer>
#include <QRandomGenerator>
#include <QTimer>

namespace mpilens
{
namespace
{

constexpr int abortGraceMilliseconds = 10'000;
constexpr int deadNodeGraceMilliseconds = 3000;

/// The Runner that is measuring on a site. Two runs at once would disturb each other. Slurm separates its own jobs.
QPointer<Runner>& occupantOf(const Site& site)
{
    static std::map<std::string, QPointer<Runner>> occupants;
    return occupants[site.destination];
}

} // namespace

Runner::Runner(Work work)
    : m_work(std::move(work)), m_seed(fmt::format("{:016x}", QRandomGenerator::system()->generate64())),
      m_facts(m_work.jobs.size())
{
    for (const Job& job : m_work.jobs) {
        const PlacedPlan& placed = m_placed.emplace_back(place(job.plan));
        requireOutputIsNoInput(job.path, launchInputs(placed.plan.userOptions));
        for (const PlannedLaunch& launch : launchesOf(placed.plan)) {
            if (launch.launcher.has("program"))
                siteProgramCommand(launch, {});
            // Asking the launcher for its version blocks, so inspectSites() does it. It is asked here only if Open MPI
            // would refuse the plan, because another launcher may accept it.
            const auto checkForOpenMpi = [&] { launchCommand(launch, findProgramsHere(launch.launcher)); };
            if (placed.direct() && !problemOf(checkForOpenMpi).empty())
                launchCommand(launch, inspectSite({}, launch.launcher));
        }
    }
    prepare();
}

Runner::Runner(const SubmittedJob& submitted) : m_work(submitted.work), m_seed(submitted.seed)
{
    auto lock = submitted.lock();
    for (const Plan& plan : submitted.placed)
        m_placed.push_back({plan, submitted.site});
    prepare();
    m_sequence->expectLibraries(submitted.libraries);
    prepareBatchRun();
    m_batch->adopt(submitted, std::move(lock));
}

Runner::~Runner()
{
    blockSignals(true);
    detach();
    for (LineStream& stream : m_streams)
        stream.stopAndWait();
    if (m_batch)
        m_batch->follower().stopAndWait();
    delete m_task;
    m_sequence->closeFiles(submitted() != nullptr);
}

void Runner::prepare()
{
    m_sequence.emplace(m_work, queueLaunches(m_work, m_placed, m_seed), [this] { stopLaunches(); });
    m_launcherGrace.setSingleShot(true);
    connect(&m_launcherGrace, &QTimer::timeout, this, [this] {
        if (const auto member = m_sequence->awaitsLauncherOfFailedEngine())
            m_sequence->fail(m_sequence->launcherFailure(*member, 1), member);
    });
    // This is connected first, so that the files are closed before any other receiver is called.
    connect(this, &Runner::finished, this, [this] { m_sequence->closeFiles(submitted() != nullptr); });
    for (int member = 0; member < maxMembers; ++member) {
        const LineStream& stream = m_streams[member];
        watch(stream);
        connect(&stream, &LineStream::line, this, [this, member](std::string_view line) { record(member, line); });
        connect(&stream, &LineStream::ended, this,
                [this, member](int status, bool lost) { launchEnded(member, status, lost); });
    }
}

void Runner::prepareBatchRun()
{
    m_batch = std::make_unique<BatchRun>(*m_sequence, std::bind_front(&Runner::inBackground, this));
    watch(m_batch->follower());
    connect(m_batch.get(), &BatchRun::changed, this, &Runner::changed);
    connect(m_batch.get(), &BatchRun::finished, this, &Runner::finishAfterLaunches);
    connect(m_batch.get(), &BatchRun::printed, this, [this] { m_clock.start(); }, Qt::SingleShotConnection);
}

void Runner::watch(const LineStream& stream)
{
    connect(&stream, &LineStream::notStarted, this, [this](const std::string& why) { m_sequence->fail({why}); });
    connect(&stream, &LineStream::drained, this, [this] {
        // A launcher that waits for a dead node does not end when the engine gives up.
        if (m_sequence->awaitsLauncherOfFailedEngine() && !m_launcherGrace.isActive())
            m_launcherGrace.start(abortGraceMilliseconds);
        emit changed();
    });
}

void Runner::inBackground(std::function<void()> work, std::function<void()> next)
{
    const auto fail = std::bind_front(&LaunchSequence::fail, &*m_sequence);
    const auto guarded = [this, work = std::move(work), fail]() -> BackgroundTask::Callback {
        try {
            work();
            return [] {};
        } catch (const InputError& error) {
            return std::bind_front(fail, Failure{error.what(), true}, std::nullopt);
        } catch (const EngineMissing& error) {
            return std::bind_front(
                fail, Failure{error.what(), false, Failure::InstallEngine, std::make_shared<Work>(m_work), error.cause},
                std::nullopt);
        }
    };
    const auto failed = [this](const std::string& message) { m_sequence->fail({message}); };
    m_task = new BackgroundTask(this, guarded, failed, [this, next = std::move(next)] {
        m_task = nullptr;
        next();
    });
    emit changed();
}

void Runner::start()
{
    if (!m_batch && !m_placed.front().plan.userOptions.has("slurm")) {
        QPointer<Runner>& occupant = occupantOf(m_placed.front().site);
        m_waiting = occupant && !m_sequence->stopping();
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
    QMetaObject::invokeMethod(this, &Runner::connectToSites, Qt::QueuedConnection);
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
    // If launches merely cannot take turns, a batch script finds that out by itself and continues.
    if (m_batch && !m_sequence->stopping())
        return;
    m_stepIsEnding = true;
    // Cancelling a batch job needs the connection, so a login for one is not interrupted.
    if (m_task != nullptr && submitted() == nullptr)
        m_task->cancel();
    if (m_batch)
        m_batch->follower().stop();
    for (LineStream& stream : m_streams)
        stream.stop();
}

void Runner::detach()
{
    if (m_batch && !m_sequence->stopping()) {
        m_batch->detach();
        if (m_task != nullptr)
            m_task->cancel();
    }
    stop();
}

WorkResult Runner::result() const
{
    WorkResult result{
        .ab = m_work.ab, .failure = m_sequence->failure(), .stopped = m_sequence->stopping() && !m_sequence->failure()};
    result.detached = result.stopped && submitted() != nullptr;
    for (std::size_t job = 0; job < m_work.jobs.size(); ++job)
        result.runs.push_back(m_sequence->recorder(job).run());
    return result;
}

Progress Runner::progress() const
{
    Progress progress = m_sequence->progress(elapsedSeconds());
    if (m_sequence->stopping() && !m_sequence->finished())
        progress.phase = "stopping";
    else if (m_waiting)
        progress.phase = "waiting for another run to end";
    else if (m_installation)
        progress = *m_installation;
    else if (isConnecting())
        progress.phase = "connecting to " + m_placed.front().site.name();
    else if (m_batch && !m_batch->phase().empty())
        progress.phase = m_batch->phase();
    return progress;
}

void Runner::connectToSites()
{
    if (!m_batch && m_sequence->stopping()) {
        startStep();
        return;
    }
    m_connecting = !std::ranges::all_of(m_placed, &PlacedPlan::direct);
    inBackground([this] { inspectSites(); },
                 [this] {
                     m_connecting = false;
                     m_installation.reset();
                     if (m_batch) {
                         m_batch->follow();
                         return;
                     }
                     m_sequence->expectLibraries(transformed(m_facts, &SiteFacts::mpi));
                     if (!m_sequence->stopping() && std::ranges::any_of(m_facts, &SiteFacts::submits)) {
                         prepareBatchRun();
                         m_batch->submit({.work = m_work, .seed = m_seed}, m_placed, m_facts);
                     } else {
                         startStep();
                     }
                 });
}

/// This runs in the background. Nothing else touches m_facts until it has ended.
void Runner::inspectSites()
{
    if (m_batch) {
        logIn(m_placed.front().site);
        return;
    }
    for (std::size_t job = 0; job < m_placed.size(); ++job) {
        const auto& [plan, site] = m_placed[job];
        const Settings& options = plan.userOptions;
        SiteFacts& facts = m_facts[job];
        if (job > 0 && site == m_placed[job - 1].site && inspectsAlike(options, m_placed[job - 1].plan.userOptions)) {
            facts = m_facts[job - 1];
        } else {
            logIn(site);
            facts = inspectSite(site, options);
        }
        // A mistake in the plan shows before minutes are spent on a build.
        for (const PlannedLaunch& launch : launchesOf(plan)) {
            launchCommand(launch, facts);
            requireKnownParameters(launch.launcher, facts);
        }
        if (options.has("install"))
            installEngine(site, options, facts, false, std::bind_front(&Runner::showInstallation, this));
        requireProgram(facts, site, options);
    }
}

/// This and the next are called in the background.
void Runner::logIn(const Site& site)
{
    const auto tell = [this](const std::string& text) {
        QMetaObject::invokeMethod(this, [this, text] { emit loginInstructions(text); }, Qt::QueuedConnection);
    };
    bool told = false;
    const auto withdraw = qScopeGuard([&] {
        if (told)
            tell({});
    });
    connectTo(site, [&](const std::string& text) {
        told = true;
        tell(text);
    });
}

void Runner::showInstallation(const std::string& activity, double fraction)
{
    const auto show = [this, activity, fraction] {
        m_installation = {fraction, activity};
        emit installing(activity);
        emit changed();
    };
    QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
}

std::vector<std::string> Runner::commandFor(const LaunchSequence::Member& member) const
{
    return launchCommand(member.queued.launch, m_facts[member.queued.job], member.membership);
}

void Runner::startStep()
{
    try {
        if (!m_sequence->stopping())
            m_sequence->beginStep(
                [this](const auto& member) { return shellCommand(withoutSecrets(commandFor(member))); });
    } catch (const std::runtime_error& error) {
        m_sequence->fail({error.what()});
    }
    if (m_sequence->stopping()) {
        emit finished();
        return;
    }
    if (m_stepsBegun == 0)
        m_clock.start();
    ++m_stepsBegun;
    m_stepIsEnding = false;
    startLaunch(0);
}

void Runner::startLaunch(int member)
{
    const LaunchSequence::Member& own = m_sequence->step()[member];
    const PlacedPlan& placed = m_placed[own.queued.job];
    if (member + 1 < std::ssize(m_sequence->step()))
        QTimer::singleShot(staggerMilliseconds, this, [this, member] { startLaunch(member + 1); });
    const bool warnsRanks = m_work.writesFiles() && m_facts[own.queued.job].launcherKind == LauncherKind::Srun;
    if (m_stepIsEnding)
        launchEnded(member, -1, false);
    else if (placed.direct() && !warnsRanks)
        m_streams[member].startProgram(commandFor(own));
    else
        m_streams[member].startScript(placed.site, supervised(shellCommand(commandFor(own)), warnsRanks));
}

void Runner::record(int member, std::string_view line)
{
    // Open MPI 5's launcher sometimes hangs after its ranks have aborted, and Hydra waits for ever for a dead node.
    const bool aborted = line.find("*** MPI_ERRORS_ARE_FATAL") != std::string_view::npos;
    if (aborted || (line.starts_with("ssh: ") && !deadNodesIn(std::array{std::string(line)}).empty()))
        QTimer::singleShot(aborted ? abortGraceMilliseconds : deadNodeGraceMilliseconds, this,
                           [this, member, step = m_stepsBegun] {
                               if (step == m_stepsBegun && m_streams[member].running() && !m_sequence->stopping())
                                   m_sequence->fail(m_sequence->launcherFailure(member, 1), member);
                           });
    m_sequence->record(member, line);
}

void Runner::launchEnded(int member, int status, bool lost)
{
    m_lostConnection |= lost;
    if (lost && !m_stepIsEnding && !m_sequence->engineEnded(member))
        m_sequence->fail(
            {fmt::format("the connection to {} was lost. What was measured until then is kept, and the ranks there end "
                         "by themselves within {} s. With --slurm, a run continues if the connection is lost.",
                         m_placed[m_sequence->step()[member].queued.job].site.name(), silenceSeconds + 10)});
    m_sequence->endLaunch(member, status);
    if (!m_sequence->stepHasEnded())
        return;
    const bool more = m_sequence->endStep(elapsedSeconds());
    emit changed();
    if (more)
        QMetaObject::invokeMethod(this, &Runner::startStep, Qt::QueuedConnection);
    else
        finishAfterLaunches();
}

/// Not every launcher says which node it has lost, and ranks that wait for a dead one only reach their deadline.
void Runner::finishAfterLaunches()
{
    const auto& failure = m_sequence->failure();
    const auto nodes = m_sequence->nodesOfStep();
    if (!failure || failure->isBadInput || failure->remedy != Failure::None || m_lostConnection || nodes.size() < 2 ||
        !deadNodesIn(m_sequence->launchLog(0)).empty()) {
        emit finished();
        return;
    }
    const auto silent = std::make_shared<std::vector<std::string>>();
    inBackground([silent, nodes,
                  site = m_placed[m_sequence->step().front().queued.job].site] { *silent = silentNodes(site, nodes); },
                 [this, silent] {
                     if (!silent->empty())
                         m_sequence->failure()->message.insert(0, deadNodesText(*silent) + "\nAs a result, ");
                     emit finished();
                 });
}

} // namespace mpilens
