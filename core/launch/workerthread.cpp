#include "core/launch/workerthread.h"

#include "core/launch/hosts/sitefacts.h"

namespace mpilens
{

WorkerThread::~WorkerThread()
{
    interrupt();
    wait();
}

void WorkerThread::start(std::function<void()> work, std::function<void(const std::optional<Failure>&)> done)
{
    const auto thrown = std::make_shared<std::optional<Failure>>();
    m_thread.reset(QThread::create([work = std::move(work), thrown] {
        try {
            work();
        } catch (const InputError& error) {
            *thrown = {error.what(), true};
        } catch (const EngineMissing& error) {
            *thrown = {error.what(), false, Failure::InstallEngine};
        } catch (const std::exception& error) {
            *thrown = {error.what()};
        }
        if (QThread::currentThread()->isInterruptionRequested())
            thrown->reset();
    }));
    connect(m_thread.get(), &QThread::finished, this, [this, thrown, done = std::move(done)] {
        m_thread->wait();
        m_thread.release()->deleteLater();
        done(*thrown);
    });
    m_thread->start();
}

void WorkerThread::interrupt()
{
    if (m_thread)
        m_thread->requestInterruption();
}

void WorkerThread::wait()
{
    if (m_thread)
        m_thread->wait();
}

} // namespace mpilens
