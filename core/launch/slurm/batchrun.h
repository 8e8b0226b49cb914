// One Slurm job: submits it, feeds its output to a LaunchSequence, and cancels it or leaves it running.
#pragma once

#include "core/launch/launchsequence.h"
#include "core/launch/linestream.h"
#include "core/launch/slurm/submittedjob.h"

namespace mpilens
{

class BatchRun : public QObject
{
    Q_OBJECT

public:
    /// Runs `work` on another thread, fails the sequence with what it throws, and then calls `next` on this one.
    using InBackground = std::function<void(std::function<void()> work, std::function<void()> next)>;

    BatchRun(LaunchSequence& sequence, InBackground inBackground);

    /// Submits the job, and then follows it. `placed` and `facts` have an element for each job.
    void submit(SubmittedJob unsubmitted, const std::vector<PlacedPlan>& placed, const std::vector<SiteFacts>& facts);
    /// Takes over a job that was submitted earlier. Throws InputError if it does not match the sequence.
    void adopt(const SubmittedJob& submitted, std::unique_ptr<QLockFile> lock);
    /// Reads the job's output from its start. It needs connectTo() first.
    void follow();
    /// Stopping this cancels the job, unless detach() was called first.
    LineStream& follower() { return m_follower; }
    void detach() { m_detaching |= !m_resultsAreIn; }

    /// Null before the submission, and once the job is over.
    const SubmittedJob* submitted() const { return m_submitted ? &*m_submitted : nullptr; }
    /// What is being waited for, or an empty string while the job runs.
    const std::string& phase() const { return m_phase; }

signals:
    void changed();
    /// The job has printed a line.
    void printed();
    void finished();

private:
    void beginStep();
    void readLine(std::string_view line, bool onStandardError);
    void readState(std::string_view stateAndReason);
    void launchEnded(int member, int status);
    void followerEnded(int status, bool lost);
    /// Cancels the job, unless it is over or detached, and then emits finished().
    void end(bool jobIsOver);

    LaunchSequence& m_sequence;
    std::optional<SubmittedJob> m_submitted;
    std::unique_ptr<QLockFile> m_lock;
    LineStream m_follower;
    InBackground m_inBackground;
    std::string m_phase;
    std::string m_slurmState;
    std::string m_slurmReason;   ///< For NODE_FAIL, the nodes that are down.
    int m_failedStatus = 0;      ///< The exit status of a launcher that failed while its launch was taking turns.
    bool m_resultsAreIn = false; ///< No more of the job's output is needed.
    bool m_scriptEnded = false;  ///< The script has run its last launch, so the job need not be cancelled.
    bool m_detaching = false;
};

} // namespace mpilens
