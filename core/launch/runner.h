// Carries out plans, here or at a site, without blocking the thread that it lives on.
#pragma once

#include "core/launch/launchsequence.h"
#include "core/launch/linestream.h"
#include "core/launch/slurm/submittedjob.h"

#include <QElapsedTimer>

class QLockFile;

namespace mpilens
{

class Runner : public QObject
{
    Q_OBJECT

public:
    /// Checks everything that can be checked without connecting; throws InputError or RunError.
    explicit Runner(Work work, QObject* parent = nullptr);
    explicit Runner(const std::vector<Job>& jobs, QObject* parent = nullptr) : Runner(Work{jobs}, parent) {}
    /// Reattaches to a batch job, whose files are written again from its output. Throws RunError if another mpilens is
    /// attached to it.
    Runner(const SubmittedJob& submitted, QObject* parent);
    /// Stops a launch that is under way, and waits for it to end. A batch job goes on.
    ~Runner() override;

    /// Waits while another Runner of this process measures on the same site.
    void start();
    /// Cancels a batch job too.
    void stop();
    /// Like stop(), but a batch job goes on, and keeps its ticket.
    void detach();

    std::size_t jobCount() const { return m_work.jobs.size(); }
    const Job& job(std::size_t index) const { return m_work.jobs[index]; }
    const Run& run(std::size_t job = 0) const { return m_sequence->recorder(job).run(); }
    /// The file that holds the job's run; empty if none does.
    const std::string& savedAs(std::size_t job) const { return m_sequence->recorder(job).savedAs(); }
    /// Over all launches.
    Progress progress() const;
    bool stopped() const { return m_sequence->stopping() && !failure(); }
    const std::optional<Failure>& failure() const { return m_sequence->failure(); }
    /// While there is a batch job whose results are not all in.
    const std::optional<SubmittedJob>& submitted() const { return m_submitted; }

    /// What a plan with --slurm submits. Blocks while it connects; throws InputError or RunError.
    static std::string batchScriptOf(const Plan& plan);

signals:
    void changed();
    void finished();

private:
    void prepare();
    void stopWaiting();
    void stopLaunches();
    /// Runs `work` on a thread, keeps what it throws as the failure, and then calls `next` on this one.
    void inThread(std::string phase, std::function<void()> work, std::function<void()> next);
    void inspect();
    std::vector<std::string> commandFor(const LaunchSequence::Member& member) const;
    void startStep();
    void startLaunch(int member);
    void record(int member, std::string_view line);
    void launchEnded(int member, int status, bool lost);
    double elapsedSeconds() const { return m_clock.isValid() ? 1e-3 * static_cast<double>(m_clock.elapsed()) : 0; }

    // For batch jobs, in slurm/batchrunner.cpp.
    void submit();
    void lockSubmittedJob();
    void follow();
    void followStep();
    void followLine(std::string_view line, bool onStandardError);
    void followExit(int member, int status);
    void followerEnded(int status, bool lost);
    void leaveBatch(bool over);

    Work m_work;
    std::string m_seed; ///< Names the groups of launches, and decides the order within pairs.
    std::vector<PlacedPlan> m_placed;
    std::vector<SiteFacts> m_facts; ///< What was found where each job runs.
    std::optional<LaunchSequence> m_sequence;
    std::array<LineStream, maxMembers> m_streams; ///< One for each member of a step. The first follows a batch job.
    std::unique_ptr<QThread> m_thread;
    QElapsedTimer m_clock;
    std::string m_phase; ///< What is being waited for before the engine speaks.
    bool m_waiting = false;
    bool m_stepIsEnding = false;
    long m_stepsBegun = 0;

    std::optional<SubmittedJob> m_submitted;
    std::unique_ptr<QLockFile> m_submittedLock;
    std::string m_batchState;
    int m_failedStatus = 0;     ///< Of a launcher whose launch was taking turns.
    bool m_batchOver = false;   ///< Nothing more is wanted of it.
    bool m_scriptEnded = false; ///< Its script has run its last launch, so it needs no cancelling.
    bool m_detaching = false;
};

} // namespace mpilens
