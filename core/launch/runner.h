// Carries out plans, one launch at a time, without blocking the thread that it lives on.
#pragma once

#include "core/launch/recorder.h"
#include "core/result/plan.h"

#include <QProcess>
#include <QTimer>

#include <deque>

namespace mpilens
{

struct Job {
    Plan plan;
    std::string path; ///< Empty for a new file in runsFolder().
};

struct Failure {
    std::string message;
    bool refused = false; ///< The plan could never have worked, as opposed to a run that went wrong.
};

class Runner : public QObject
{
    Q_OBJECT

public:
    /// The launches of several jobs alternate, A B B A, so that drift favours none.
    /// Checks everything that can be checked beforehand; throws InputError or RunError.
    explicit Runner(const std::vector<Job>& jobs, QObject* parent = nullptr);
    /// Stops a launch that is under way, and waits for it to end.
    ~Runner() override;

    void start();
    void stop();

    std::size_t jobCount() const { return m_recorders.size(); }
    const Plan& plan(std::size_t job) const { return m_jobs[job].plan; }
    const Run& run(std::size_t job = 0) const { return m_recorders[job].run(); }
    /// Over all launches.
    Progress progress() const;
    bool stopped() const { return m_stopping && !m_failure; }
    const std::optional<Failure>& failure() const { return m_failure; }

signals:
    void changed();
    void finished();

private:
    struct Queued {
        std::size_t job;
        PlannedLaunch launch;
        LaunchContext context;
    };

    Recorder& recorder() { return m_recorders[m_queue[m_current].job]; }
    void startLaunch();
    void readLines(QProcess::ProcessChannel channel, bool toTheEnd);
    void finishLaunch(int status);
    void carrySizesForward();
    void fail(Failure failure);

    std::vector<Job> m_jobs;
    std::deque<Recorder> m_recorders;
    std::vector<Queued> m_queue;
    std::size_t m_current = 0;
    QProcess m_process;
    QTimer m_killTimer;
    bool m_stopping = false;
    std::optional<Failure> m_failure;
};

} // namespace mpilens
