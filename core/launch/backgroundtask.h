// The one way that work leaves the thread of the event loop.
#pragma once

#include <QObject>

#include <functional>
#include <future>
#include <memory>
#include <stop_token>
#include <string>

class QThread;

namespace mpilens
{

/// Work on a thread of its own, since some of it waits for a login for minutes. Start one with inBackground().
/// It deletes itself when it has finished. If its owner is deleted first, it is cancelled and waited for.
class BackgroundTask : public QObject
{
public:
    using Callback = std::function<void()>;
    using Failed = std::function<void(const std::string& message)>;

    /// `work` returns what is to be done on the owner's thread. `ended` comes last, even after cancel().
    BackgroundTask(QObject* owner, std::function<Callback()> work, Failed failed, Callback ended = {});
    ~BackgroundTask() override;

    /// Makes throwIfCancelled() throw in the work. Neither its result nor its failure is delivered.
    void cancel() { m_stop.request_stop(); }

    /// Binds `done` to the result of `work`, if it has one.
    template <typename Work, typename Done>
    static std::function<Callback()> chain(Work work, Done done)
    {
        return [work = std::move(work), done = std::move(done)]() -> Callback {
            if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
                work();
                return done;
            } else {
                return [done, result = work()]() mutable { done(std::move(result)); };
            }
        };
    }

private:
    std::stop_source m_stop;
    std::future<Callback> m_result;
    std::unique_ptr<QThread> m_thread;
};

/// Runs `work`, which must own or share all that it reads. Then, on the thread of `owner`, `done` gets its result, or
/// `failed` gets the message of what it threw.
template <typename Work, typename Done>
BackgroundTask* inBackground(QObject* owner, Work work, Done done, BackgroundTask::Failed failed)
{
    return new BackgroundTask(owner, BackgroundTask::chain(std::move(work), std::move(done)), std::move(failed));
}

/// For a request that keeps changing. One is worked on at a time, and only the newest waits. A new request cancels the
/// running one, but never two in a row: requests may come faster than results.
class LatestOnlyJob : public QObject
{
public:
    using QObject::QObject;

    /// The arguments are those of inBackground().
    template <typename Work, typename Done>
    void ask(Work work, Done done, BackgroundTask::Failed failed)
    {
        submit({BackgroundTask::chain(std::move(work), std::move(done)), std::move(failed)});
    }

    bool busy() const { return m_running != nullptr; }

private:
    struct Request {
        std::function<BackgroundTask::Callback()> work;
        BackgroundTask::Failed failed;
    };

    void submit(Request request);
    void startWaiting();

    Request m_waiting;
    BackgroundTask* m_running = nullptr;
    bool m_cancelledRunning = false;
    bool m_cancelledPrevious = false;
};

} // namespace mpilens
