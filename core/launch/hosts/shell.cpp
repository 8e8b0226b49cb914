#include "core/launch/hosts/shell.h"

#include "core/base/cancellation.h"
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/failure.h"

#include <QCoreApplication>
#include <QProcess>

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace mpilens
{
namespace
{

void startOrThrow(QProcess& process, const std::vector<std::string>& command)
{
    QStringList words;
    for (const auto& word : command)
        words << QString::fromStdString(word);
    process.start(words.first(), words.mid(1));
    if (!process.waitForStarted())
        throw RunError("{} could not be started: {}. Install it, or put it on PATH.", command.front(),
                       process.errorString().toStdString());
}

/// `meanwhile` is called several times a second.
ScriptResult awaitEnd(QProcess& process, Interruption interruption, const std::function<void()>& meanwhile)
{
    while (!process.waitForFinished(100) && process.state() != QProcess::NotRunning) {
        if (interruption == Interruption::Allowed && currentStopToken.stop_requested()) {
            process.closeWriteChannel();
            if (!process.waitForFinished(500)) {
                process.terminate();
                process.waitForFinished(2000);
            }
            throw RunError("stopped.");
        }
        meanwhile();
    }
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : sshFailed,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

/// Removes all text up to the end of beginMarker, and returns whether the marker was found.
bool cutAtMarker(std::string& text)
{
    const auto marker = text.find(fmt::format("\n{}\n", beginMarker));
    if (marker != std::string::npos)
        text.erase(0, marker + beginMarker.size() + 2);
    return marker != std::string::npos;
}

} // namespace

std::string besideProgram(const std::string& name)
{
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name).lexically_normal();
}

void connectTo(const Site& site, const TextSoFar& instructions)
{
    if (site.destination.empty())
        return;
    QProcess process;
    const bool hasWindows =
        QCoreApplication::instance() != nullptr && QCoreApplication::instance()->inherits("QGuiApplication");
    if (hasWindows) {
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SSH_ASKPASS", QString::fromStdString(besideProgram("mpilens")));
        environment.insert("SSH_ASKPASS_REQUIRE", "force");
        environment.insert(askpassVariable, QString::fromStdString(site.destination));
        process.setProcessEnvironment(environment);
    }
    process.setStandardInputFile(QProcess::nullDevice());
    // ssh asks for a touch of a security key only if its standard error is a terminal.
    const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 4096> buffer{};
    const Descriptor sshEnd(unlockpt(terminal) == 0 && ptsname_r(terminal, buffer.data(), buffer.size()) == 0
                                ? open(buffer.data(), O_WRONLY | O_NOCTTY | O_CLOEXEC)
                                : -1);
    process.setChildProcessModifier([descriptor = int{sshEnd}] { dup2(descriptor, STDERR_FILENO); });
    std::string said;
    const auto listen = [&] {
        std::string more = process.readAllStandardError().toStdString();
        for (ssize_t length = 0; (length = read(terminal, buffer.data(), buffer.size())) > 0;)
            more.append(buffer.data(), length);
        std::erase(more, '\r');
        said += more;
        return more;
    };
    startOrThrow(process, loginProgram(site));
    const auto result = awaitEnd(process, Interruption::Allowed, [&] {
        if (const std::string more = listen(); !hasWindows)
            fmt::print(stderr, "{}", printable(more));
        else if (!more.empty() && instructions)
            instructions(printable(trimmed(said)));
    });
    listen();
    if (result.status == sshFailed)
        throw RunError("{}", explainLoginFailure(site.destination, said + result.err));
}

ScriptResult runScript(const Site& site, const std::string& script, const QByteArray& input, Interruption interruption,
                       const TextSoFar& output)
{
    QProcess process;
    startOrThrow(process, shellProgram(site));
    process.write(QByteArray::fromStdString(shellInput(site, script)) + input);
    if (!input.isEmpty())
        process.closeWriteChannel();
    std::string early;
    ScriptResult result = awaitEnd(process, interruption, [&] {
        if (input.isEmpty())
            process.write("\n");
        if (output && process.bytesAvailable() > 0)
            output(early += process.readAllStandardOutput().toStdString());
    });
    result.out.insert(0, early);
    cutAtMarker(result.err);
    const bool began = cutAtMarker(result.out);
    if (result.status == sshFailed && !site.destination.empty())
        throw RunError("the connection to {} was lost. Try again.{}", site.name(), quotedOutput(result.err));
    if (!began)
        throw RunError("bash did not start on {}. It must be installed, and the start-up files there must let a "
                       "command run.{}",
                       site.name(), quotedOutput(result.err));
    if (result.status == setupFailed)
        throw RunError("the set-up on {} failed. Correct the saved host's set-up lines or working directory.{}",
                       site.name(), quotedOutput(result.err));
    return result;
}

} // namespace mpilens
