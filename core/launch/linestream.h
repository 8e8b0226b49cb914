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
    /// Asks once, and kills it if that is not heeded.
    void stop();
    /// The same, and returns when it has ended.
    void stopAndWait();
    bool running() const { return m_process.state() != QProcess::NotRunning; }

signals:
    /// Without its newline.
    void line(std::string_view text, bool onStandardError);
    /// All that had arrived has been given.
    void drained();
    /// `status` is negative if a signal ended it. `lost` says that it was the connection that ended, not the command.
    void ended(int status, bool lost);
    void notStarted(const std::string& message);

private:
    void start(const std::vector<std::string>& command);
    void read(QProcess::ProcessChannel channel, bool toTheEnd);
    void finish(int status);

    QProcess m_process;
    QProcess m_reaper; ///< Acts when its input closes, which is when this process has died.
    QTimer m_killTimer;
    QTimer m_heartbeat;
    qint64 m_processId = 0;
    bool m_scripted = false;
    bool m_remote = false;
    bool m_stopping = false;
    std::array<bool, 2> m_begun{};     ///< For each channel, whether the start-up files have had their say.
    std::vector<std::string> m_before; ///< What they said on standard error, in case the script never begins.
};

} // namespace mpilens
