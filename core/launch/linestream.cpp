#include "core/launch/linestream.h"

#include "core/launch/mpiruncleanup.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace mpilens
{
namespace
{

/// mpirun skips its clean-up if it gets a second signal within 5 s of the first.
constexpr int killAfterMilliseconds = 6000;
/// A script first waits for its own mpirun for that long.
constexpr int killScriptAfterMilliseconds = 9000;
constexpr int heartbeatMilliseconds = 2000;

} // namespace

LineStream::LineStream()
{
    m_reaper.setStandardOutputFile(QProcess::nullDevice());
    m_reaper.setStandardErrorFile(QProcess::nullDevice());
    m_reaper.setChildProcessModifier([] { setpgid(0, 0); });
    m_killTimer.setSingleShot(true);
    connect(&m_killTimer, &QTimer::timeout, &m_process, &QProcess::kill);
    connect(&m_heartbeat, &QTimer::timeout, this, [this] { m_process.write("\n"); });
    connect(&m_process, &QProcess::channelReadyRead, this, [this](int channel) {
        read(static_cast<QProcess::ProcessChannel>(channel), false);
        emit drained();
    });
    connect(&m_process, &QProcess::finished, this,
            [this](int status, QProcess::ExitStatus how) { finish(how == QProcess::NormalExit ? status : -1); });
    connect(
        &m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            emit notStarted(fmt::format("{} could not be started: {}.", m_process.program().toStdString(),
                                        m_process.errorString().toStdString()));
            finish(-1);
        },
        Qt::QueuedConnection);
}

void LineStream::startProgram(const std::vector<std::string>& command)
{
    m_scripted = false;
    m_remote = false;
    start(command);
    // mpirun can wait for ever for a node that it cannot reach, and if this process is killed nobody else would end it.
    if (m_processId > 0)
        m_reaper.start("/bin/sh", {"-c", QString::fromStdString(
                                             fmt::format("read -r _; job={}; {}", m_processId, killIfLingering()))});
}

void LineStream::startScript(const Site& site, const std::string& script)
{
    m_scripted = true;
    m_remote = !site.destination.empty();
    start(shellProgram(site));
    m_process.write(QByteArray::fromStdString(shellInput(site, script)));
    m_heartbeat.start(heartbeatMilliseconds);
}

void LineStream::start(const std::vector<std::string>& command)
{
    m_stopping = false;
    m_begun.fill(!m_scripted);
    m_before.clear();
    m_process.setStandardInputFile(m_scripted ? QString() : QProcess::nullDevice());
    m_process.setChildProcessModifier([owner = getpid(), scripted = m_scripted] {
        // In its own process group, it gets Ctrl-C only once, through stop(). If this process is killed, a script
        // notices the end of its input, and mpirun gets a signal.
        setpgid(0, 0);
        if (!scripted)
            prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != owner)
            _exit(1);
    });
    QStringList words;
    for (const auto& word : command)
        words << QString::fromStdString(word);
    m_process.start(words.first(), words.mid(1));
    m_processId = m_process.processId();
}

void LineStream::stop()
{
    if (!running() || std::exchange(m_stopping, true))
        return;
    m_heartbeat.stop();
    if (m_scripted)
        m_process.closeWriteChannel();
    else
        m_process.terminate();
    m_killTimer.start(m_scripted ? killScriptAfterMilliseconds : killAfterMilliseconds);
}

void LineStream::stopAndWait()
{
    stop();
    if (running() && !m_process.waitForFinished(std::max(m_killTimer.remainingTime(), 1))) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

void LineStream::read(QProcess::ProcessChannel channel, bool toTheEnd)
{
    m_process.setReadChannel(channel);
    while (m_process.canReadLine() || (toTheEnd && m_process.bytesAvailable() > 0)) {
        const QByteArray bytes = m_process.readLine();
        const std::string_view text(bytes.data(), bytes.size() - (bytes.endsWith('\n') ? 1 : 0));
        if (m_begun[channel])
            emit line(text, channel == QProcess::StandardError);
        else if (text == beginMarker)
            m_begun[channel] = true;
        else if (channel == QProcess::StandardError)
            m_before.emplace_back(text);
    }
}

void LineStream::finish(int status)
{
    m_killTimer.stop();
    m_heartbeat.stop();
    if (m_reaper.state() != QProcess::NotRunning) {
        m_reaper.kill();
        m_reaper.waitForFinished();
    }
    if (status < 0 && !m_scripted)
        removeMpirunFiles(m_processId);
    const bool lost = m_remote && (status == sshFailed || status < 0);
    // A lost connection can cut a line inside a number.
    read(QProcess::StandardOutput, !lost);
    read(QProcess::StandardError, true);
    if (!m_begun[QProcess::StandardError])
        for (const auto& text : m_before)
            emit line(text, true);
    emit ended(status, lost);
}

} // namespace mpilens
