#include "core/launch/recording/passthrough.h"

#include "core/base/error.h"

#include <QProcess>

#include <poll.h>
#include <unistd.h>

namespace mpilens
{
namespace
{

/// Returns false at the end of the input.
bool copyInput(int input, QProcess& process)
{
    constexpr qint64 mostQueuedBytes = 1 << 20;
    // Reading a terminal from the background would stop this program.
    if (isatty(input) != 0 && tcgetpgrp(input) != getpgrp())
        return true;
    std::array<char, 1 << 16> buffer{};
    for (pollfd ready{input, POLLIN}; process.bytesToWrite() < mostQueuedBytes && poll(&ready, 1, 0) > 0;) {
        const ssize_t length = read(input, buffer.data(), buffer.size());
        if (length <= 0)
            return length < 0 && (errno == EINTR || errno == EAGAIN);
        process.write(buffer.data(), length);
    }
    return true;
}

} // namespace

void startScript(QProcess& process, const Site& site, const std::string& script)
{
    QStringList words;
    for (const auto& word : shellProgram(site))
        words << QString::fromStdString(word);
    process.setChildProcessModifier([] { setpgid(0, 0); });
    process.start(words.first(), words.mid(1));
    if (!process.waitForStarted())
        throw RunError("{} could not be started: {}.", words.first().toStdString(),
                       process.errorString().toStdString());
    process.write(QByteArray::fromStdString(shellInput(site, script)));
    while (process.bytesToWrite() > 0 && process.waitForBytesWritten()) {
    }
}

int passThrough(const Site& site, const std::string& script, const PassedStreams& streams)
{
    QProcess process;
    startScript(process, site, script);
    const std::string marker = fmt::format("\n{}\n", beginMarker);
    std::array<std::optional<std::string>, 2> beforeMarker = {"", ""};
    bool isOpen = true;
    for (bool running = true; running;) {
        if (isOpen && (streams.input >= 0 ? !copyInput(streams.input, process) : streams.isDone())) {
            process.closeWriteChannel();
            isOpen = false;
        }
        running = !process.waitForFinished(20) && process.state() != QProcess::NotRunning;
        for (const bool isError : {false, true}) {
            std::string bytes =
                (isError ? process.readAllStandardError() : process.readAllStandardOutput()).toStdString();
            if (auto& before = beforeMarker[isError ? 1 : 0]) {
                const auto found = before->append(bytes).find(marker);
                bytes = found == std::string::npos ? "" : before->substr(found + marker.size());
                if (found != std::string::npos)
                    before.reset();
            }
            if (!bytes.empty())
                streams.write(bytes, isError);
        }
        streams.meanwhile();
    }
    if (beforeMarker[1])
        streams.write(*beforeMarker[1], true);
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : sshFailed;
}

} // namespace mpilens
