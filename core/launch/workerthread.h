// Runs blocking work on a thread of its own, which can be interrupted.
#pragma once

#include "core/launch/job.h"

#include <QThread>

#include <functional>

namespace mpilens
{

class WorkerThread : public QObject
{
public:
    ~WorkerThread() override;

    /// `done` is called on this object's thread, with what `work` threw, unless it was interrupted.
    void start(std::function<void()> work, std::function<void(const std::optional<Failure>&)> done);
    bool busy() const { return m_thread != nullptr; }
    void interrupt();
    void wait();

private:
    std::unique_ptr<QThread> m_thread;
};

} // namespace mpilens
