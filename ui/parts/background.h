// The one way that work leaves the UI thread.
#pragma once

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <functional>

namespace mpilens
{

/// What `action` throws, as text; empty if it throws nothing.
template <typename Action>
std::string problemOf(const Action& action)
{
    try {
        action();
        return "";
    } catch (const std::exception& error) {
        return error.what();
    }
}

/// Runs `work` on a pool thread, and hands its result to `done` on the thread of `owner`, if that still exists.
/// `work` must own or share all that it reads, and must not throw.
template <typename Work, typename Done>
void inBackground(QObject* owner, Work work, Done done)
{
    using Result = std::invoke_result_t<Work>;
    auto* watcher = new QFutureWatcher<Result>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner, [watcher, done = std::move(done)] {
        watcher->deleteLater();
        done(watcher->future().takeResult());
    });
    watcher->setFuture(QtConcurrent::run(std::move(work)));
}

/// For a question that keeps changing. One answer is worked out at a time, and only the newest question waits.
class LatestOnlyJob : public QObject
{
public:
    using QObject::QObject;

    template <typename Work, typename Done>
    void ask(Work work, Done done)
    {
        m_waiting = [this, work = std::move(work), done = std::move(done)] {
            inBackground(this, work, [this, done](auto&& result) {
                // A stale answer is dropped, but never two in a row: questions may come faster than answers.
                m_dropped = m_waiting && !m_dropped;
                if (!m_dropped)
                    done(std::forward<decltype(result)>(result));
                m_busy = false;
                startWaiting();
            });
        };
        startWaiting();
    }

    bool busy() const { return m_busy; }

private:
    void startWaiting()
    {
        if (m_busy || !m_waiting)
            return;
        m_busy = true;
        std::exchange(m_waiting, nullptr)();
    }

    std::function<void()> m_waiting;
    bool m_busy = false;
    bool m_dropped = false;
};

} // namespace mpilens
