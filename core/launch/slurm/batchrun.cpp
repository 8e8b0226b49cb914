#include "core/launch/slurm/batchrun.h"

#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/launch/failure.h"
#include "core/launch/mpirun.h"

#include <QDateTime>

#include <filesystem>

namespace mpilens
{
namespace
{

std::string earlyEndText(const std::string& slurmState, const std::string& reason)
{
    if (slurmState == "NODE_FAIL" && !reason.empty())
        return fmt::format("ended because the node {} failed", reason);
    if (slurmState == "TIMEOUT")
        return "reached its time limit. Raise --time, or lower --budget";
    if (slurmState == "CANCELLED")
        return "was cancelled outside mpilens";
    return slurmState.empty() ? "is no longer known to Slurm, and its output is incomplete" : "ended as " + slurmState;
}

} // namespace

BatchRun::BatchRun(LaunchSequence& sequence, InBackground inBackground)
    : m_sequence(sequence), m_inBackground(std::move(inBackground))
{
    sequence.followScript();
    connect(&m_follower, &LineStream::line, this, &BatchRun::readLine);
    connect(&m_follower, &LineStream::ended, this, &BatchRun::followerEnded);
}

void BatchRun::submit(SubmittedJob unsubmitted, const std::vector<PlacedPlan>& placed,
                      const std::vector<SiteFacts>& facts)
{
    const auto submitted = std::make_shared<SubmittedJob>(std::move(unsubmitted));
    submitted->site = placed.front().site;
    for (std::size_t job = 0; job < placed.size(); ++job) {
        submitted->work.jobs[job].path = std::filesystem::absolute(m_sequence.recorder(job).run().source);
        submitted->placed.push_back(placed[job].plan);
        submitted->libraries.push_back(facts[job].mpi);
    }
    for (const LaunchGroup& group : m_sequence.queue().groups)
        for (const QueuedLaunch& queued : group.launches)
            submitted->commands.push_back(
                shellCommand(withoutSecrets(launchCommand(queued.launch, facts[queued.job]))));
    const auto work = [submitted, queue = m_sequence.queue(), placed, facts] {
        submitted->batch = submitBatch(placed, batchScript(queue, placed, facts, submitted->work.ab));
        submitted->submitted = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
        saveSubmittedJob(*submitted);
    };
    m_phase = "submitting to Slurm";
    m_inBackground(work, [this, submitted] {
        if (submitted->batch.id.empty()) {
            emit finished();
            return;
        }
        m_submitted = *submitted;
        try {
            if (!m_sequence.failure())
                m_lock = submitted->lock();
        } catch (const AlreadyFollowed& error) {
            m_detaching = true;
            m_sequence.fail({error.what()});
        }
        follow();
    });
}

void BatchRun::adopt(const SubmittedJob& submitted, std::unique_ptr<QLockFile> lock)
{
    if (submitted.commands.size() != m_sequence.queue().launchCount)
        throw InputError("{} is damaged: its launches do not match its plan. Move or delete the file.",
                         submitted.file());
    m_submitted = submitted;
    m_lock = std::move(lock);
}

void BatchRun::follow()
{
    if (m_sequence.failure() && m_lock) {
        // Only the login failed, so the job is left running.
        m_detaching = true;
        m_sequence.failure()->remedy = Failure::Reattach;
    }
    if (m_sequence.stopping()) {
        end(false);
        return;
    }
    beginStep();
    m_phase = "queued as job " + m_submitted->batch.id;
    m_follower.startScript(m_submitted->site, followScript(m_submitted->batch));
    emit changed();
}

void BatchRun::beginStep()
{
    m_sequence.beginStep([this](const LaunchSequence::Member& member) {
        const std::string& command = m_submitted->commands[member.indexInQueue];
        if (!member.membership)
            return command;
        return fmt::format("{} --{} {}", command, membershipOption().name, formatMembership(*member.membership));
    });
}

void BatchRun::readLine(std::string_view line, bool onStandardError)
{
    // When the run is stopping, no step follows the one that has ended, and further lines would be recorded under it.
    if (m_resultsAreIn || m_sequence.stepHasEnded())
        return;
    int member = 0;
    if (line.starts_with(memberMarker) && line.size() >= memberMarker.size() + 2) {
        member = std::clamp<int>(line[memberMarker.size()] - '0', 0, std::ssize(m_sequence.step()) - 1);
        line.remove_prefix(memberMarker.size() + 2);
    }
    if (onStandardError && line.starts_with(stateMarker)) {
        readState(line.substr(stateMarker.size()));
    } else if (line == budgetMarker) {
        m_sequence.finish();
        m_resultsAreIn = true;
        m_scriptEnded = true;
        m_follower.stop();
    } else if (line.starts_with(exitMarker)) {
        launchEnded(member, static_cast<int>(parseNumber(line.substr(exitMarker.size())).value_or(-1)));
    } else {
        if (!onStandardError) {
            m_phase.clear();
            emit printed();
        }
        m_sequence.record(member, line);
    }
}

void BatchRun::readState(std::string_view stateAndReason)
{
    m_slurmState = stateAndReason.substr(0, stateAndReason.find(' '));
    const std::string& reason = m_slurmReason = trimmed(stateAndReason.substr(m_slurmState.size()));
    if (m_slurmState == "PENDING")
        m_phase = "queued as job " + m_submitted->batch.id + (reason == "None" ? "" : fmt::format(" ({})", reason));
    else if (m_slurmState == "FAILED" || m_slurmState == "COMPLETED")
        m_phase = "waiting for the job's output to appear";
    else if (m_slurmState != "UNKNOWN")
        m_phase.clear();
}

void BatchRun::launchEnded(int member, int status)
{
    m_sequence.endLaunch(member, status);
    if (m_sequence.isTakingTurns())
        m_failedStatus = std::max(m_failedStatus, std::abs(status));
    if (!m_sequence.stepHasEnded())
        return;
    // The script would now run this group again, although it has been recorded.
    if (m_failedStatus != 0)
        m_sequence.fail(m_sequence.launcherFailure(member, m_failedStatus));
    // The script keeps to the time budget by itself, even while nobody follows it.
    if (m_sequence.endStep(0)) {
        beginStep();
        return;
    }
    m_resultsAreIn = m_sequence.failure() || m_sequence.finished();
    m_scriptEnded = !m_sequence.failure() && m_sequence.queueIsEmpty();
    m_follower.stop();
}

void BatchRun::followerEnded(int status, bool lost)
{
    if (m_resultsAreIn) {
        end(m_scriptEnded);
        return;
    }
    const std::string title = m_submitted->title();
    const bool jobEnded = !m_sequence.stopping() && status == 0;
    if (jobEnded && !m_sequence.engineEnded(0)) {
        m_sequence.fail({fmt::format("{} {}. Its output is {}{}.{}", title, earlyEndText(m_slurmState, m_slurmReason),
                                     m_submitted->batch.output,
                                     m_sequence.launchLog(0).empty() && !m_sequence.hasResults()
                                         ? ", in a folder that the compute nodes must share"
                                         : "",
                                     quotedOutput(joined(m_sequence.launchLog(0), "\n")))});
    } else if (!jobEnded && !m_sequence.stopping()) {
        m_detaching = true;
        m_sequence.fail({fmt::format("{} {}. The job keeps running, and nothing is lost. Reattach with "
                                     "'mpilens attach {}'.",
                                     lost ? "the connection was lost while following" : "it was not possible to follow",
                                     title, m_submitted->batch.id),
                         false, Failure::Reattach});
    }
    // A detached launch keeps running, so its file gets no end record.
    if (!m_detaching) {
        for (int member = 0; member < std::ssize(m_sequence.step()); ++member)
            if (!m_sequence.step()[member].ended)
                m_sequence.endLaunch(member, status);
        if (m_sequence.endStep(0))
            m_sequence.fail(
                {fmt::format("{} ended before its last launch. See {}.", title, m_submitted->batch.output)});
    }
    end(jobEnded);
}

void BatchRun::end(bool jobIsOver)
{
    const QString file = QString::fromStdString(m_submitted->file());
    const auto finish = [this, file] {
        if (!QFile::exists(file))
            m_submitted.reset();
        m_lock.reset();
        emit changed();
        emit finished();
    };
    if (jobIsOver)
        QFile::remove(file);
    // The job's output is the only other copy of the results.
    bool isFetched = m_resultsAreIn && !m_sequence.failure();
    for (std::size_t job = 0; job < m_submitted->work.jobs.size(); ++job)
        isFetched = isFetched && m_sequence.recorder(job).isOnDisk();
    if ((jobIsOver && !isFetched) || (m_detaching && !jobIsOver)) {
        finish();
        return;
    }
    const auto clearUp = [submitted = *m_submitted, file, jobIsOver, isFetched] {
        try {
            if (!jobIsOver)
                cancelBatch(submitted.site, submitted.batch, submitted.work.writesFiles() && !isFetched);
        } catch (const RunError& error) {
            throw RunError("{} could not be cancelled; try 'mpilens attach --cancel {}'. The cause: {}",
                           submitted.title(), submitted.batch.id, error.what());
        }
        QFile::remove(file);
        // A file that stays behind does not make the run a failure.
        if (isFetched)
            problemOf([&] { removeBatchOutput(submitted.site, submitted.batch); });
    };
    m_phase = jobIsOver ? "removing the job's output file" : "cancelling";
    m_inBackground(clearUp, finish);
}

} // namespace mpilens
