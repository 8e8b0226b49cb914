// Carries out plans, one launch at a time, without blocking the thread that it lives on.
#pragma once

#include "core/launch/linestream.h"
#include "core/launch/recorder.h"
#include "core/launch/slurm/ticket.h"

#include <deque>

class QLockFile;

namespace mpilens
{

struct Failure {
    enum Remedy { None, InstallEngine, Reattach };

    std::string message;
    bool refused = false; ///< The plan could never have worked, as opposed to a run that went wrong.
    Remedy remedy = None;
    bool unsaved = false; ///< The run could not be written to its file.
};

class Runner : public QObject
{
    Q_OBJECT

public:
    /// The launches of several jobs alternate, A B B A, so that drift favours none.
    /// Checks everything that can be checked without connecting; throws InputError or RunError.
    explicit Runner(const std::vector<Job>& jobs, QObject* parent = nullptr);
    /// Reattaches to a batch job, whose files are written again from its output. Throws RunError if another mpilens is
    /// attached to it.
    Runner(const Ticket& ticket, QObject* parent);
    /// Stops a launch that is under way, and waits for it to end. A batch job goes on.
    ~Runner() override;

    /// Waits while another Runner of this process measures on the same site.
    void start();
    /// Cancels a batch job too.
    void stop();
    /// Like stop(), but a batch job goes on, and keeps its ticket.
    void detach();

    std::size_t jobCount() const { return m_recorders.size(); }
    const Plan& plan(std::size_t job) const { return m_jobs[job].plan; }
    const Run& run(std::size_t job = 0) const { return m_recorders[job].run(); }
    /// Over all launches.
    Progress progress() const;
    bool stopped() const { return m_stopping && !m_failure; }
    const std::optional<Failure>& failure() const { return m_failure; }
    /// While there is a batch job whose results are not all in.
    const std::optional<Ticket>& ticket() const { return m_ticket; }

    /// What a plan with --slurm submits. Blocks while it connects; throws InputError or RunError.
    static std::string batchScriptOf(const Plan& plan);

signals:
    void changed();
    void finished();

private:
    struct Queued {
        std::size_t job;
        PlannedLaunch launch;
        LaunchContext context;
    };
    /// A job's plan as placed, and what was found there.
    struct Placed {
        Plan plan;
        Site site;
        bool direct = false;
        SiteFacts facts;
    };

    Recorder& recorder() { return m_recorders[m_queue[m_current].job]; }
    void enqueue();
    /// Runs `work` on a thread, keeps what it throws as the failure, and then calls `next` on this one.
    void inThread(std::string phase, std::function<void()> work, std::function<void()> next);
    void inspect();
    void startLaunch();
    void record(std::string_view line);
    void checkStart();
    void launchEnded(int status, bool lost);
    /// Records how the current launch ended. Returns whether another is to follow.
    bool conclude(int status);
    void carrySizesForward();
    void fail(Failure failure);

    // For batch jobs, in slurm/batchrunner.cpp.
    void submit();
    void lockTicket();
    void follow();
    void followLine(std::string_view line, bool onStandardError);
    void followerEnded(int status, bool lost);
    void leaveBatch(bool over);

    std::vector<Job> m_jobs;
    std::vector<Placed> m_placed;
    std::deque<Recorder> m_recorders;
    std::vector<Queued> m_queue;
    std::size_t m_current = 0;
    LineStream m_stream;
    std::unique_ptr<QThread> m_thread;
    std::string m_phase; ///< What is being waited for before the engine speaks.
    bool m_stopping = false;
    std::optional<Failure> m_failure;

    std::optional<Ticket> m_ticket;
    std::unique_ptr<QLockFile> m_ticketLock;
    std::string m_batchState;
    bool m_batchOver = false; ///< Its script has run its last launch.
    bool m_detaching = false;
};

} // namespace mpilens
