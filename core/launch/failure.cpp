#include "core/launch/failure.h"

#include "core/result/text.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace mpilens
{

std::string explainFailure(std::span<const std::string> log, int status)
{
    // A pattern in the launcher's words, and ours for it; %1 and %2 are what the pattern captured.
    static const std::vector<std::pair<const char*, const char*>> causes = {
        {"not enough slots available|more processes than cpus",
         "there are fewer cores than ranks. Use fewer ranks, or add --oversubscribe."},
        {"unable to reach each other|does not know how to reach",
         "the ranks cannot reach each other with the transports allowed. Check the --mca btl and pml values; a "
         "btl list needs self and one of vader or tcp."},
        {"requested component was not found.*?Component: +(\\S+)",
         "this Open MPI has no component '%1'. Check the --mca values against ompi_info."},
        {"mpilens-engine: (rank \\d+: .*?\\.)  ", "%1"},
        {"An error occurred in (MPI_\\w+).*?(MPI_ERR_\\w+)",
         "the MPI library failed in %1 with %2. Try another mode or transport; the log has its message."},
        {"rank (\\d+) with PID \\d+ on node \\S+ exited on signal (\\d+ \\([^)]*\\))",
         "rank %1 died on signal %2. If nobody killed it, look for a lack of memory in the system log, and try "
         "smaller --sizes."},
        {"error while loading shared libraries: ([^:]+)",
         "the engine cannot load %1. Load the MPI module that it was built with, or build it on that machine."},
        {"unable to reliably start one or more daemons|Could not resolve hostname",
         "mpirun could not start on the other nodes. Check that ssh reaches each without a prompt, and finds Open MPI "
         "there."}};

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

    std::vector<std::string> said;
    for (const auto& line : log)
        if (said.size() < 8 && !line.starts_with("---"))
            said.push_back("\n    " + line);
    return fmt::format("{} before the run was complete. {}{}",
                       status < 0 ? "the launcher was killed"
                                  : fmt::format("the launcher ended with status {}", status),
                       said.empty() ? "It gave no reason; try the run again." : "It said:", joined(said, ""));
}

} // namespace mpilens
