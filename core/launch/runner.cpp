#include "core/launch/runner.h"

#include "core/launch/failure.h"
#include "core/launch/mpirun.h"
#include "core/result/error.h"
#include "core/result/text.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <set>

namespace mpilens
{
namespace
{

/// mpirun skips its clean-up if it gets a second signal within 5 s of the first.
constexpr int killAfterMilliseconds = 6000;

} // namespace

Runner::Runner(const std::vector<Job>& jobs, QObject* parent) : QObject(parent), m_jobs(jobs)
{
    std::vector<std::vector<PlannedLaunch>> launches;
    std::size_t most = 0;
    for (const Job& job : jobs) {
        most = std::max(most, launches.emplace_back(launchesOf(job.plan)).size());
        for (const PlannedLaunch& launch : launches.back())
            mpirunCommand(launch);
    }
    for (std::size_t turn = 0; turn < most; ++turn) {
        for (std::size_t place = 0; place < jobs.size(); ++place) {
            const std::size_t job = turn % 2 == 0 ? place : jobs.size() - 1 - place;
            if (turn >= launches[job].size())
                continue;
            const PlannedLaunch& launch = launches[job][turn];
            m_queue.push_back({job,
                               launch,
                               {commandOf(jobs[job].plan), "", launch.launcher, static_cast<int>(launches[job].size()),
                                launch.label, launch.mca}});
        }
    }
    for (const Job& job : jobs)
        m_recorders.emplace_back(job.path, job.plan.benchmark);

    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setChildProcessModifier([owner = getpid()] {
        // In a group of its own, Ctrl-C reaches mpirun once, through stop(). It is told too if this process is killed.
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != owner)
            _exit(1);
    });
    m_killTimer.setSingleShot(true);
    connect(&m_killTimer, &QTimer::timeout, &m_process, &QProcess::kill);
    connect(&m_process, &QProcess::channelReadyRead, this, [this](int channel) {
        readLines(static_cast<QProcess::ProcessChannel>(channel), false);
        emit changed();
    });
    connect(&m_process, &QProcess::finished, this,
            [this](int status, QProcess::ExitStatus how) { finishLaunch(how == QProcess::NormalExit ? status : -1); });
    connect(
        &m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            fail({fmt::format("{} could not be started: {}.", m_process.program().toStdString(),
                              m_process.errorString().toStdString())});
            finishLaunch(-1);
        },
        Qt::QueuedConnection);
}

Runner::~Runner()
{
    blockSignals(true);
    stop();
    if (m_process.state() != QProcess::NotRunning && !m_process.waitForFinished(killAfterMilliseconds)) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

void Runner::start()
{
    QMetaObject::invokeMethod(this, &Runner::startLaunch, Qt::QueuedConnection);
}

void Runner::stop()
{
    if (std::exchange(m_stopping, true) || m_process.state() == QProcess::NotRunning)
        return;
    m_process.terminate();
    m_killTimer.start(killAfterMilliseconds);
}

Progress Runner::progress() const
{
    if (m_current == m_queue.size())
        return {1, "done"};
    const Recorder& current = m_recorders[m_queue[m_current].job];
    Progress progress = current.startsSeen() > 0 ? current.progress() : Progress{0, "starting"};
    progress.fraction = (static_cast<double>(m_current) + progress.fraction) / static_cast<double>(m_queue.size());
    if (m_stopping)
        progress.phase = "stopping";
    else if (m_queue.size() > 1)
        progress.phase = fmt::format("launch {} of {}: {}", m_current + 1, m_queue.size(), progress.phase);
    return progress;
}

void Runner::startLaunch()
{
    try {
        if (!m_stopping) {
            Queued& next = m_queue[m_current];
            const auto command = mpirunCommand(next.launch);
            next.context.launchCommand = shellCommand(command);
            recorder().beginLaunch(next.context);
            QStringList words;
            for (const auto& word : command)
                words << QString::fromStdString(word);
            m_process.start(words.first(), words.mid(1));
            return;
        }
    } catch (const std::runtime_error& error) {
        fail({error.what()});
    }
    emit finished();
}

void Runner::readLines(QProcess::ProcessChannel channel, bool toTheEnd)
{
    m_process.setReadChannel(channel);
    while (m_process.canReadLine() || (toTheEnd && m_process.bytesAvailable() > 0)) {
        const QByteArray line = m_process.readLine();
        try {
            recorder().add(std::string_view(line.data(), line.size() - (line.endsWith('\n') ? 1 : 0)));
        } catch (const std::runtime_error& error) {
            fail({error.what()});
        }
    }
    // The plan was checked for the ranks asked for, so an engine that finds too few was started alone.
    const int asked = m_queue[m_current].launch.ranks;
    const auto ending = recorder().engineEnding();
    const bool alone = recorder().startsSeen() > 0
                           ? recorder().run().launches.back().environment.ranks.size() == 1
                           : ending && ending->second.find("ranks, and has 1.") != std::string::npos;
    if (alone && asked > 1)
        fail({fmt::format("the launcher started separate one-rank jobs in place of one job of {} ranks, so it does not "
                          "belong to the MPI library that the engine was built with. Name the right one with --mpirun.",
                          asked)});
}

void Runner::finishLaunch(int status)
{
    readLines(QProcess::StandardOutput, true);
    readLines(QProcess::StandardError, true);
    m_killTimer.stop();
    const auto ending = recorder().engineEnding();
    if (ending && ending->first != Ending::Complete)
        fail({ending->second, status == 2});
    else if (!ending && !m_stopping)
        fail({explainFailure(recorder().launchLog(), status)});
    try {
        recorder().endLaunch(m_failure ? Ending::Failed : Ending::Stopped, m_failure ? m_failure->message : "");
    } catch (const RunError& error) {
        fail({error.what()});
    }

    if (!m_stopping)
        carrySizesForward();
    emit changed();
    if (m_stopping || ++m_current == m_queue.size())
        emit finished();
    else
        start();
}

void Runner::carrySizesForward()
{
    const Queued& done = m_queue[m_current];
    if (!done.launch.refines)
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
