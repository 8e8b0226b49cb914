#include "core/launch/workerthread.h"

#include "core/base/cancellation.h"
#include "core/launch/hosts/sitefacts.h"

namespace mpilens
{

void WorkerThread::start(std::function<void()> work, std::function<void(const std::optional<Failure>&)> done)
{
    const auto thrown = std::make_shared<std::optional<Failure>>();
    const auto guarded = [work = std::move(work), thrown] {
        try {
            work();
        } catch (const InputError& error) {
            *thrown = {error.what(), true};
        } catch (const EngineMissing& error) {
            *thrown = {error.what(), false, Failure::InstallEngine};
        } catch (const std::exception& error) {
            *thrown = {error.what()};
        }
        if (currentStopToken.stop_requested())
            thrown->reset();
    };
    const auto failed = [thrown](const std::string& message) { *thrown = {message}; };
    m_task =
        new BackgroundTask(this, BackgroundTask::chain(guarded, [] {}), failed, [this, thrown, done = std::move(done)] {
            m_task = nullptr;
            done(*thrown);
        });
}

void WorkerThread::interrupt()
{
    if (busy())
        m_task->cancel();
}

void WorkerThread::wait()
{
    if (busy())
        m_task->wait();
}

} // namespace mpilens
