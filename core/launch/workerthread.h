// Runs one BackgroundTask at a time, and reports what it throws as a Failure.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/launch/job.h"

namespace mpilens
{

class WorkerThread : public QObject
{
public:
    /// `done` is called on this object's thread, with what `work` threw, unless it was interrupted.
    void start(std::function<void()> work, std::function<void(const std::optional<Failure>&)> done);
    bool busy() const { return m_task != nullptr; }
    void interrupt();
    void wait();

private:
    BackgroundTask* m_task = nullptr;
};

} // namespace mpilens
