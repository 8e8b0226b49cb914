// Runs jobs on this machine, over SSH or under Slurm, without blocking the thread that it lives on.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/launch/slurm/batchrun.h"

#include <QElapsedTimer>

#include <array>

namespace mpilens
{

class Runner : public QObject
{
    Q_OBJECT

public:
    /// Checks the plans, and throws InputError or RunError. Before it refuses one, it asks a local launcher for its
    /// version.
    explicit Runner(Work work);
    /// Reattaches to a batch job, whose files are written again from its output. Throws AlreadyFollowed or InputError.
    explicit Runner(const SubmittedJob& submitted);
    /// Stops a launch that is running, and waits for it to end. A batch job keeps running.
    ~Runner() override;

    /// Waits while another Runner of this process measures on the same site.
    void start();
    /// Cancels a batch job too.
    void stop();
    /// Like stop(), but a batch job keeps running, and can be reattached to.
    void detach();

    const Work& work() const { return m_work; }
    /// A copy of everything that has been measured so far.
    WorkResult result() const;
    bool hasResults() const { return m_sequence->hasResults(); }
    /// The file that holds the job's run, or an empty string if none does.
    const std::string& savedAs(std::size_t job) const { return m_sequence->recorder(job).savedAs(); }
    /// The progress over all launches.
    Progress progress() const;
    /// While this is true, ssh may be asking for a password on the terminal.
    bool isConnecting() const { return m_connecting && !m_installation; }
    /// The batch job whose results are not all in yet, or null.
    const SubmittedJob* submitted() const { return m_batch ? m_batch->submitted() : nullptr; }

signals:
    void changed();
    /// The installation of the engine has come to this.
    void installing(const std::string& activity);
    /// What ssh has said so far during a login, in a program with windows. It is empty once the login is over.
    void loginInstructions(const std::string& text);
    void finished();

private:
    void prepare();
    void prepareBatchRun();
    void watch(const LineStream& stream);
    void inBackground(std::function<void()> work, std::function<void()> next);
    void stopWaiting();
    void stopLaunches();
    void connectToSites();
    void inspectSites();
    void logIn(const Site& site);
    void showInstallation(const std::string& activity, double fraction);
    void finishAfterLaunches();
    std::vector<std::string> commandFor(const LaunchSequence::Member& member) const;
    void startStep();
    void startLaunch(int member);
    void record(int member, std::string_view line);
    void launchEnded(int member, int status, bool lost);
    double elapsedSeconds() const { return m_clock.isValid() ? 1e-3 * static_cast<double>(m_clock.elapsed()) : 0; }

    Work m_work;
    std::string m_seed; ///< Names the groups of launches, and decides the order within pairs.
    std::vector<PlacedPlan> m_placed;
    std::vector<SiteFacts> m_facts; ///< What was found where each job runs.
    std::optional<LaunchSequence> m_sequence;
    std::unique_ptr<BatchRun> m_batch;            ///< If set, Slurm starts the launches, and m_streams are not used.
    std::array<LineStream, maxMembers> m_streams; ///< One for each launch of a step.
    BackgroundTask* m_task = nullptr;             ///< The blocking call that is in progress, if any.
    QTimer m_launcherGrace;
    QElapsedTimer m_clock;
    bool m_waiting = false; ///< Another Runner is measuring on the same site.
    bool m_connecting = false;
    std::optional<Progress> m_installation;
    bool m_lostConnection = false;
    bool m_stepIsEnding = false;
    long m_stepsBegun = 0;
};

} // namespace mpilens
