#include "core/launch/hosts/shell.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/launch/failure.h"

#include <QCoreApplication>
#include <QProcess>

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

ScriptResult awaitEnd(QProcess& process, Interruption interruption, bool heartbeat)
{
    while (!process.waitForFinished(200) && process.state() != QProcess::NotRunning) {
        if (interruption == Interruption::Allowed && currentStopToken.stop_requested()) {
            process.closeWriteChannel();
            if (!process.waitForFinished(500)) {
                process.terminate();
                process.waitForFinished(2000);
            }
            throw RunError("stopped.");
        }
        if (heartbeat)
            process.write("\n");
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

void connectTo(const Site& site)
{
    if (site.destination.empty())
        return;
    QProcess process;
    if (QCoreApplication::instance() != nullptr && QCoreApplication::instance()->inherits("QGuiApplication")) {
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SSH_ASKPASS", QString::fromStdString(besideProgram("mpilens")));
        environment.insert("SSH_ASKPASS_REQUIRE", "force");
        environment.insert(askpassVariable, QString::fromStdString(site.destination));
        process.setProcessEnvironment(environment);
    }
    process.setStandardInputFile(QProcess::nullDevice());
    startOrThrow(process, loginProgram(site));
    if (const auto result = awaitEnd(process, Interruption::Allowed, false); result.status == sshFailed)
        throw RunError("{}", explainLoginFailure(site.destination, result.err));
}

ScriptResult runScript(const Site& site, const std::string& script, const QByteArray& input, Interruption interruption)
{
    QProcess process;
    startOrThrow(process, shellProgram(site));
    process.write(QByteArray::fromStdString(shellInput(site, script)) + input);
    if (!input.isEmpty())
        process.closeWriteChannel();
    ScriptResult result = awaitEnd(process, interruption, input.isEmpty());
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
