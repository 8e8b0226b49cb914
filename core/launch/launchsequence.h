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
        std::size_t indexInQueue = 0;
        std::optional<Membership> membership;
        std::vector<std::string> held; ///< Its output, which is held back until all members are measuring.
        bool reportedProgress = false;
        bool checked = false; ///< Its start record has been held against its plan.
        bool rejected = false;
        bool ended = false;
        std::string failure;
        std::vector<std::string> secrets; ///< To be hidden in what the launcher prints.
    };
    /// The shell command that starts a member, as it is to be recorded.
    using CommandOf = std::function<std::string(const Member&)>;

    /// `stopLaunches` must end what is running. It is called on a failure, and when launches cannot take turns.
    /// Throws InputError if a file cannot be written.
    LaunchSequence(const Work& work, LaunchQueue queue, std::function<void()> stopLaunches);

    const LaunchQueue& queue() const { return m_queue; }
    const Recorder& recorder(std::size_t job) const { return m_recorders[job]; }
    std::span<const Member> step() const { return m_step; }
    bool hasResults() const { return std::ranges::any_of(m_recorders, &Recorder::hasResults); }

    /// The site's MPI library for each job, which the ranks must have loaded.
    void expectLibraries(std::vector<SiteMpi> libraries) { m_libraries = std::move(libraries); }
    void beginStep(const CommandOf& commandOf);
    void record(int member, std::string_view line);
    /// `status` is the launcher's, or negative if it was killed.
    void endLaunch(int member, int status);
    bool stepHasEnded() const { return std::ranges::all_of(m_step, &Member::ended); }
    /// Returns whether another step follows. `elapsedSeconds` is compared with the budget of a sequential run.
    bool endStep(double elapsedSeconds);
    /// Says that a batch script starts the launches, and so leaves none out.
    void followScript() { m_followsScript = true; }
    /// Marks the run as complete when a batch script has ended it at its time budget.
    void finish() { m_finished = true; }
    /// Closes and unlocks the files. With `keepEmpty`, those that are still empty are not removed.
    void closeFiles(bool keepEmpty);

    /// Fails the run, and with it one launch, or every launch of the step.
    void fail(Failure failure, std::optional<int> member = std::nullopt);
    void stop() { m_stopping = true; }

    bool stopping() const { return m_stopping; }
    /// Whether all has been measured. A sequential run may still have launches in the queue.
    bool finished() const { return m_finished; }
    bool queueIsEmpty() const { return m_group == m_queue.groups.size(); }
    /// Whether the members of this step are known to be taking turns.
    bool isTakingTurns() const { return m_step.size() > 1 && !m_holding; }
    std::optional<Failure>& failure() { return m_failure; }
    const std::optional<Failure>& failure() const { return m_failure; }
    /// Whether the engine has said how this launch ended.
    bool engineEnded(int member) const { return recorderOf(member).endsSeen(member) > 0; }
    std::vector<std::string> launchLog(int member) const;
    /// The member whose engine has reported a failure while its launcher still runs, if any.
    std::optional<int> awaitsLauncherOfFailedEngine() const;
    /// The hosts of the step's first launch, as it was planned or else as its ranks reported.
    std::vector<std::string> nodesOfStep() const;
    /// Says why a launcher ended with this status, and keeps its whole output in a file.
    Failure launcherFailure(int member, int status) const;
    Progress progress(double elapsedSeconds) const;

private:
    const LaunchGroup& group() const { return m_queue.groups[m_group]; }
    Recorder& recorderOf(int member) { return m_recorders[m_step[member].queued.job]; }
    const Recorder& recorderOf(int member) const { return m_recorders[m_step[member].queued.job]; }
    /// Whether a failure before the first sample makes the group run again, one launch at a time. A crash at one value
    /// of a sweep then does not lose the curves before it.
    bool retriesAlone() const { return !m_ab && !m_queue.mustTakeTurns && !m_stopping; }
    std::string keptLogOf(int member) const;
    void recordHeldLines();
    /// Fails the run if the launch is not what was asked for; see checkLaunch.
    void checkStart(int member);
    void write(int member, const std::function<void(Recorder&)>& action);
    void recordEnding(int member, int status);
    void giveUpTurns(int member, int status);
    void carrySizesForward(int member);
    void endGroup(double elapsedSeconds);
    void leaveGroup(double elapsedSeconds);
    /// Whether its benchmark is settled, so that the time is better spent on the others.
    bool isLeftOut(const LaunchGroup& group) const;

    std::optional<AbDesign> m_ab;
    LaunchQueue m_queue;
    std::function<void()> m_stopLaunches;
    std::deque<Recorder> m_recorders;
    std::vector<SiteMpi> m_libraries;
    std::set<std::string> m_comparedSettings;               ///< The NAME=VALUE that only some launches have.
    std::set<std::pair<std::size_t, std::string>> m_warned; ///< Each job gets a warning once.
    std::vector<Member> m_step;
    std::set<std::size_t> m_jobsWithNotice;
    std::vector<bool> m_settled;                  ///< By benchmark of a sequential run, as of the last pass.
    std::map<std::size_t, int> m_launchesLeftOut; ///< By job.
    bool m_followsScript = false;
    std::size_t m_group = 0;
    std::size_t m_withinGroup = 0; ///< The index of the next launch, in a group that does not take turns.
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
