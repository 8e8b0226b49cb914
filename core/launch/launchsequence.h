// Follows a run through its launches: records what each prints, judges how it ended, and decides what comes next.
// It starts no process itself. A step is what runs at one time: a launch alone, or launches that take turns.
#pragma once

#include "core/launch/launchqueue.h"
#include "core/launch/recorder.h"
#include "core/plan/membership.h"

#include <deque>
#include <set>

namespace mpilens
{

class LaunchSequence
{
public:
    struct Member {
        QueuedLaunch queued;
        std::size_t place = 0; ///< Among all launches of the queue.
        std::optional<Membership> membership;
        std::vector<std::string> held; ///< Its lines, until all members are measuring.
        bool announced = false;
        bool ended = false;
        std::string failure;
    };
    /// The shell command that starts a member.
    using CommandOf = std::function<std::string(const Member&)>;

    /// `stopLaunches` must end what is running. It is called on a failure, and when launches cannot take turns.
    /// Throws InputError if a file cannot be written.
    LaunchSequence(const Work& work, LaunchQueue queue, std::function<void()> stopLaunches);

    const LaunchQueue& queue() const { return m_queue; }
    const Recorder& recorder(std::size_t job) const { return m_recorders[job]; }
    std::span<const Member> step() const { return m_step; }

    void beginStep(const CommandOf& commandOf);
    void record(int member, std::string_view line);
    /// Fails the run if a launch has other ranks or hosts than were asked for.
    void checkStarts();
    /// `status` is the launcher's, or negative if it was killed.
    void endLaunch(int member, int status);
    bool stepHasEnded() const { return std::ranges::all_of(m_step, &Member::ended); }
    /// Returns whether another step is to follow. `elapsedSeconds` is held against the budget of a sequential run.
    bool endStep(double elapsedSeconds);
    /// For a run that its budget ends from outside.
    void finish() { m_finished = true; }
    /// Lets others have the files. With `goesOn`, those that are still empty stay.
    void closeFiles(bool goesOn);

    /// Fails the run, and with it one launch, or every launch of the step.
    void fail(Failure failure, std::optional<int> member = std::nullopt);
    void stop() { m_stopping = true; }

    bool stopping() const { return m_stopping; }
    /// It has all that it was to measure, though a sequential run may have launches left in the queue.
    bool finished() const { return m_finished; }
    bool queueIsEmpty() const { return m_group == m_queue.groups.size(); }
    /// Whether the members of this step are known to be taking turns.
    bool hasMet() const { return m_step.size() > 1 && !m_holding; }
    std::optional<Failure>& failure() { return m_failure; }
    const std::optional<Failure>& failure() const { return m_failure; }
    /// Whether the engine has said how this launch ended.
    bool engineEnded(int member) const;
    std::vector<std::string> launchLog(int member) const;
    Progress progress(double elapsedSeconds) const;

private:
    const LaunchGroup& group() const { return m_queue.groups[m_group]; }
    Recorder& recorderOf(int member) { return m_recorders[m_step[member].queued.job]; }
    const Recorder& recorderOf(int member) const { return m_recorders[m_step[member].queued.job]; }
    /// Whether a failure before the first sample makes the group run again, one launch at a time. So one value of a
    /// sweep that crashes does not cost the curves before it.
    bool retriesAlone() const;
    void release();
    void write(int member, const std::function<void(Recorder&)>& action);
    void conclude(int member, int status);
    void giveUpTurns(int member, int status);
    void carrySizesForward(int member);
    void endGroup(double elapsedSeconds);
    bool isSettled() const;

    std::optional<AbDesign> m_ab;
    LaunchQueue m_queue;
    std::function<void()> m_stopLaunches;
    std::deque<Recorder> m_recorders;
    std::vector<Member> m_step;
    std::set<std::size_t> m_jobsWithNotice;
    std::size_t m_group = 0;
    std::size_t m_withinGroup = 0; ///< The launch that is next, of a group that does not take turns.
    std::size_t m_launchesDone = 0;
    int m_passesDone = 0;
    double m_passStartSeconds = 0;
    bool m_holding = false;
    bool m_turnsFailed = false;
    bool m_stopping = false;
    bool m_finished = false;
    std::optional<Failure> m_failure;
};

} // namespace mpilens
