#include "core/launch/backgroundtask.h"

#include "core/base/cancellation.h"

#include <QPointer>
#include <QThread>

#include <utility>

namespace mpilens
{

BackgroundTask::BackgroundTask(QObject* owner, std::function<Callback()> work, Failed failed, Callback ended)
    : QObject(owner)
{
    std::packaged_task<Callback()> guarded(
        [work = std::move(work), failed = std::move(failed), token = m_stop.get_token()]() -> Callback {
            currentStopToken = token;
            try {
                return work();
            } catch (const std::exception& error) {
                return std::bind_front(failed, std::string(error.what()));
            } catch (...) {
                return std::bind_front(failed, std::string("an unknown error interrupted the work."));
            }
        });
    m_result = guarded.get_future();
    m_thread.reset(QThread::create(std::move(guarded)));
    connect(m_thread.get(), &QThread::finished, this, [this, ended = std::move(ended)] {
        const QPointer<QObject> alive = this; // The callback may delete the owner.
        const Callback deliver = m_result.get();
        if (!m_stop.stop_requested())
            deliver();
        if (alive && ended)
            ended();
        if (alive)
            deleteLater();
    });
    m_thread->start();
}

BackgroundTask::~BackgroundTask()
{
    cancel();
    m_thread->wait();
}

void LatestOnlyJob::submit(Request request)
{
    m_waiting = std::move(request);
    if (m_running == nullptr) {
        startWaiting();
    } else if (!m_cancelledPrevious) {
        m_cancelledRunning = true;
        m_running->cancel();
    }
}

void LatestOnlyJob::startWaiting()
{
    m_running = nullptr;
    m_cancelledPrevious = std::exchange(m_cancelledRunning, false);
    if (Request next = std::exchange(m_waiting, {}); next.work)
        m_running = new BackgroundTask(this, std::move(next.work), std::move(next.failed), [this] { startWaiting(); });
}

} // namespace mpilens
