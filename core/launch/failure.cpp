#include "core/launch/failure.h"

#include "core/base/text.h"
#include "core/launch/datapath.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryFile>

#include <fmt/format.h>

#include <set>

namespace mpilens
{

std::vector<std::string> deadNodesIn(std::span<const std::string> log)
{
    // Each alternative captures the name as group 1.
    static const QRegularExpression sign(
        R"((?|ssh: connect to host (\S+) port|ssh: Could not resolve hostname ([^\s:]+)|Connection to (\S+) closed by )"
        R"(remote host|Remote daemon: .* on node (\S+)|Downstream from host (\S+) exited abnormally|Node failure on )"
        R"((\S+)|Task launch for \S+ failed on node ([^\s:]+): (?:Communication|Socket|Connection|No route)))");
    std::set<std::string> dead;
    for (const std::string& line : log)
        dead.insert(sign.match(QString::fromStdString(line)).captured(1).toStdString());
    dead.erase("");
    return {dead.begin(), dead.end()};
}

std::string deadNodesText(std::span<const std::string> nodes)
{
    constexpr std::size_t mostNamed = 20;
    return fmt::format(
        "{} {}{} {} not answer. Check {}, or leave {} out of --nodes.", nodes.size() == 1 ? "the node" : "the nodes",
        joined(nodes.first(std::min(nodes.size(), mostNamed)), ", "),
        nodes.size() > mostNamed ? fmt::format(" and {} more", nodes.size() - mostNamed) : "",
        nodes.size() == 1 ? "does" : "do", nodes.size() == 1 ? "its name and its link" : "their names and links",
        nodes.size() == 1 ? "it" : "them");
}

std::string keepLauncherLog(const std::string& command, std::span<const std::string> log)
{
    constexpr int mostKept = 50;
    QDir folder(QString::fromStdString(dataPath("logs")));
    if (log.empty() || !folder.mkpath("."))
        return {};
    for (const QString& old : folder.entryList({"*.log"}, QDir::Files, QDir::Time).mid(mostKept - 1))
        folder.remove(old);
    QTemporaryFile file(folder.filePath(QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss") + "-XXXXXX.log"));
    file.setAutoRemove(false);
    const auto text = QByteArray::fromStdString(fmt::format("$ {}\n{}\n", command, joined(log, "\n")));
    if (!file.open() || file.write(text) != text.size() || !file.flush())
        return {};
    return "\nThe launcher's whole output is in " + file.fileName().toStdString();
}

std::string explainFailure(std::span<const std::string> log, int status)
{
    if (const auto dead = deadNodesIn(log); !dead.empty())
        return deadNodesText(dead);

    // A pattern in the launcher's output, and its explanation, in which %1 and %2 are what the pattern captured.
    static const std::vector<std::pair<const char*, const char*>> causes = {
        {"not enough slots available|more processes than cpus",
         "there are fewer cores than ranks. Use fewer ranks, or add --oversubscribe."},
        {"unable to reach each other|does not know how to reach",
         "the ranks cannot reach each other with the transports allowed. Check the --mca btl and pml values; a "
         "btl list needs self and one of vader or tcp, and on one node tcp may need btl_tcp_if_include=lo."},
        {"requested component was not found.*?Component: +(\\S+)",
         "this Open MPI has no component '%1'. Check the --mca values against ompi_info."},
        {"mpilens-engine: (rank \\d+: .*?\\.)  ", "%1"},
        {"An error occurred in MPI_Win_(?:create|allocate).*?MPI_ERR_WIN",
         "Open MPI has no component for one-sided calls over this transport. Over TCP, version 4 needs --mca "
         "osc=pt2pt."},
        {"An error occurred in (MPI_\\w+).*?(MPI_ERR_\\w+)",
         "the MPI library failed in %1 with %2. Try another mode or transport; the log has its message."},
        {"rank (\\d+) with PID \\d+ on node \\S+ exited on signal (\\d+ \\([^)]*\\))",
         "rank %1 died on signal %2. If it was not killed on purpose, look for out-of-memory messages in the system "
         "log, and try smaller --sizes."},
        {"error while loading shared libraries: ([^:]+)",
         "the engine cannot load %1. Load the MPI module that it was built with, or build it on that machine."},
        {"ORTE has lost communication|PRTE has lost communication",
         "mpirun lost its connection to one of the nodes. Check that node and its link."},
        {"processes requested exceeds|more processes than the ppr",
         "the nodes lack the sockets or cores for this placement. Choose another, or other nodes."},
        {"(the set-up line failed: .*?)  ", "%1. Correct the saved host."},
        {"(?:Remote host:|Unable to run bstrap_proxy on) +(\\S+)",
         "the launcher could not start on the node %1. Check that ssh reaches it without a prompt, and finds MPI "
         "there."},
        {"(?|env: .(.*?).: No such file or directory|execvp error on file (\\S+))",
         "the ranks cannot find %1. Check that it is in a folder that all nodes share."},
        {"unable to reliably start one or more daemons",
         "mpirun could not start on the other nodes. Check that ssh reaches each without a prompt, and finds Open MPI "
         "there."},
        // Open MPI sometimes loses a rank's message on its way to mpirun.
        {R"(ORTE_ERROR_LOG: .*?show_help\.c|^\*\*\* An error occurred in MPI_Init)",
         "a rank failed, and Open MPI lost the message that says why. Check any --mca values against ompi_info, and "
         "run it again to get the message."}};

    const QString text = QString::fromStdString(joined(log, "  ") + "  ");
    for (const auto& [pattern, explanation] : causes) {
        const auto match =
            QRegularExpression(QString(pattern).replace(' ', "\\s+").replace("\\s++", "\\s+")).match(text);
        if (!match.hasMatch())
            continue;
        QString message(explanation);
        for (int capture = 1; capture <= match.lastCapturedIndex(); ++capture)
            message = message.arg(match.captured(capture));
        return message.toStdString();
    }

    std::vector<std::string> quoted;
    for (const auto& line : log)
        if (quoted.size() < 8 && !line.starts_with("---"))
            quoted.push_back("\n    " + line);
    return fmt::format(
        "{} before the run was complete. {}{}",
        status < 0 ? "the launcher was killed" : fmt::format("the launcher ended with status {}", status),
        quoted.empty() ? "It gave no reason; try the run again." : "Its output was:", joined(quoted, ""));
}

std::string explainLoginFailure(const std::string& destination, const std::string& output)
{
    static const std::vector<std::pair<const char*, const char*>> causes = {
        {"HOST IDENTIFICATION HAS CHANGED", "its host key has changed, which could be an attack. Ask its "
                                            "administrators, and only then remove the old key with ssh-keygen -R"},
        {"Host key verification failed", "its host key is not known, and was not accepted. Connect from a terminal or "
                                         "the window, compare the fingerprint, and accept it"},
        {"Permission denied|Too many authentication failures",
         "it refused the login. Check the user name, and your key, agent or password"},
        {"Could not resolve hostname", "that name is not known. Check its spelling, your VPN and ~/.ssh/config"},
        {"Connection refused", "no SSH server listens there. Check the name and the port"},
        {"timed out|No route to host|Network is unreachable", "it cannot be reached. Check your network or VPN"}};
    const auto cause = std::ranges::find_if(causes, [&](const auto& known) {
        return QString::fromStdString(output).contains(QRegularExpression(known.first));
    });
    return fmt::format("cannot log in to {}: {}.{}", destination,
                       cause == causes.end() ? "the login was cancelled or failed. Try to log in with ssh in a terminal"
                                             : cause->second,
                       quotedOutput(output));
}

std::string quotedOutput(const std::string& output)
{
    constexpr std::size_t mostLines = 6;
    auto lines = split(output, '\n');
    std::erase(lines, "");
    if (lines.empty())
        return "";
    return " Its output was:\n    " + joined(std::span(lines).last(std::min(mostLines, lines.size())), "\n    ");
}

} // namespace mpilens
