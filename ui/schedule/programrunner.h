// Records a program for the Schedule page, in the background.
#pragma once

#include "core/base/settings.h"

#include <QObject>

#include <atomic>
#include <memory>

namespace mpilens::schedule
{

class ProgramRunner : public QObject
{
    Q_OBJECT

public:
    /// Asks for the program, and where to run it.
    void offer(QWidget* parent);
    /// What was recorded until then is kept.
    void stop();

    bool running() const { return m_stopWanted != nullptr; }
    /// The program's last line of output, or what is being done for it.
    const std::string& activity() const { return m_activity; }

signals:
    void changed();
    void saved(const std::string& path);
    void failed(const std::string& message);

private:
    void start(const Settings& typed);
    void showActivity(const std::string& activity);

    Settings m_typed;
    std::shared_ptr<std::atomic<bool>> m_stopWanted;
    std::string m_activity;
};

} // namespace mpilens::schedule
