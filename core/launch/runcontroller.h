// Runs work for an interactive front, one after another, and passes on the results while they are being measured.
#pragma once

#include "core/launch/runner.h"

#include <chrono>
#include <deque>

namespace mpilens
{

/// What a page does with the results of a run.
struct RunObserver {
    using Update = std::function<void()>;

    /// Gets the results so far now and then, and a last time with `final` set. It is called in the background, one call
    /// at a time. The update that it returns, if any, is called on the controller's thread.
    std::function<Update(WorkResult, bool final)> analyse;
    /// Optional. It is called on the controller's thread when the work leaves the queue.
    std::function<void(const WorkResult&)> started;
};

class RunController : public QObject
{
    Q_OBJECT

public:
    /// Drawing takes a core from the ranks, so after the first results there is at most one update in `updateInterval`.
    explicit RunController(std::chrono::milliseconds updateInterval = std::chrono::seconds(1));

    /// Starts the work, or queues it behind the one that is running. Throws InputError or RunError.
    void add(Work work, RunObserver observer);
    /// Queues each saved Slurm job that no other mpilens follows, and returns their number.
    int reattach(const std::function<RunObserver(const Work&)>& observerFor);
    /// Stops the work that is running, and drops what is queued.
    void stop();
    /// Like stop(), but a Slurm job keeps running.
    void detach();

    /// It is true until the final update has been made.
    bool running() const { return !m_queue.empty(); }
    std::size_t waiting() const { return running() ? m_queue.size() - 1 : 0; }
    bool followsBatchJob() const { return running() && runner().submitted() != nullptr; }
    Progress progress() const { return running() ? runner().progress() : Progress(); }

signals:
    void changed();
    void failed(const mpilens::Failure& failure);
    /// See Runner::loginInstructions.
    void loginInstructions(const std::string& text);
    void saved(const QString& path);

private:
    struct Queued {
        std::unique_ptr<Runner> runner;
        RunObserver observer;
    };

    Runner& runner() const { return *m_queue.front().runner; }
    void enqueue(Queued queued);
    void startFirst();
    void analyse(bool final);
    void endFirst(const std::optional<Failure>& failure);

    std::deque<Queued> m_queue;
    QTimer m_updateTimer;
    bool m_hasResults = false;
    LatestOnlyJob m_analysing;
};

} // namespace mpilens
