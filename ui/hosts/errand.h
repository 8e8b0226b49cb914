// Blocking work at a site, on a thread of its own that can be interrupted. A login may wait for its user for minutes,
// which is too long to hold a thread of the pool.
#pragma once

#include <QThread>

#include <functional>
#include <memory>

namespace mpilens
{

class Errand : public QObject
{
public:
    using QObject::QObject;
    ~Errand() override
    {
        interrupt();
        if (m_thread)
            m_thread->wait();
    }

    /// `work` must not throw. `done` is called on this object's thread.
    void start(std::function<void()> work, const std::function<void()>& done)
    {
        m_thread.reset(QThread::create(std::move(work)));
        connect(m_thread.get(), &QThread::finished, this, [this, done] {
            m_thread->wait();
            m_thread.release()->deleteLater();
            done();
        });
        m_thread->start();
    }
    bool busy() const { return m_thread != nullptr; }
    void interrupt()
    {
        if (m_thread)
            m_thread->requestInterruption();
    }

private:
    std::unique_ptr<QThread> m_thread;
};

} // namespace mpilens
