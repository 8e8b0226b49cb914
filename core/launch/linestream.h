// One running command, here or at a site, as lines that arrive without blocking.
#pragma once

#include "core/launch/hosts/site.h"

#include <QProcess>
#include <QTimer>

namespace mpilens
{

class LineStream : public QObject
{
    Q_OBJECT

public:
    LineStream();

    void startProgram(const std::vector<std::string>& command);
    /// The script must end when its descriptor 3 closes, on which it gets a line every few seconds.
    void startScript(const Site& site, const std::string& script);
    /// Asks the command to end, and kills it if it has not ended after a few seconds.
    void stop();
    /// The same, and returns when it has ended.
    void stopAndWait();
    bool running() const { return m_process.state() != QProcess::NotRunning; }

signals:
    /// `text` has no newline.
    void line(std::string_view text, bool onStandardError);
    /// All lines that have arrived so far have been emitted.
    void drained();
    /// `status` is negative if a signal ended it. `lost` says that it was the connection that ended, not the command.
    void ended(int status, bool lost);
    void notStarted(const std::string& message);

private:
    void start(const std::vector<std::string>& command);
    void read(QProcess::ProcessChannel channel, bool toTheEnd);
    void finish(int status);

    QProcess m_process;
    QProcess m_reaper; ///< Kills mpirun when its input closes, which happens if this process dies.
    QTimer m_killTimer;
    QTimer m_heartbeat;
    qint64 m_processId = 0;
    bool m_scripted = false;
    bool m_remote = false;
    bool m_stopping = false;
    std::array<bool, 2> m_begun{};     ///< For each channel, whether beginMarker has been seen.
    std::vector<std::string> m_before; ///< Standard error before the marker, in case the script never begins.
};

} // namespace mpilens
