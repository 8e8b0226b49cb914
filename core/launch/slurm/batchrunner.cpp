// The part of Runner that submits a batch job, follows its output, and cancels or leaves it.
#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/placing.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mpirun.h"
#include "core/launch/runner.h"

#include <QDateTime>
#include <QLockFile>

#include <filesystem>

namespace mpilens
{

std::string Runner::batchScriptOf(const Plan& plan)
{
    const PlacedPlan placed = place(plan);
    if (!placed.plan.userOptions.has("slurm"))
        throw InputError("only a run under Slurm has a batch script. Add --slurm.");
    launchesOf(placed.plan); // A fault in the plan is named before any login is asked for.
    connectTo(placed.site);
    const SiteFacts facts = inspectSite(placed.site, placed.plan.userOptions);
    requireProgram(facts, placed.site, placed.plan.userOptions);
    return batchScript(placed, facts);
}

void Runner::submit()
{
    const auto submitted =
        std::make_shared<SubmittedJob>(SubmittedJob{.site = m_placed.front().site, .work = m_work, .seed = m_seed});
    for (std::size_t job = 0; job < jobCount(); ++job) {
        submitted->work.jobs[job].path = std::filesystem::absolute(run(job).source);
        submitted->placed.push_back(m_placed[job].plan);
    }
    for (const LaunchGroup& group : m_sequence->queue().groups)
        for (const QueuedLaunch& queued : group.launches)
            submitted->commands.push_back(shellCommand(launchCommand(queued.launch, m_facts[queued.job])));
    const auto work = [submitted, queue = m_sequence->queue(), placed = m_placed, facts = m_facts] {
        submitted->batch = submitBatch(submitted->site, batchScript(queue, placed, facts, submitted->work.ab));
        submitted->submitted = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
        saveSubmittedJob(*submitted);
    };
    inThread("submitting to Slurm", work, [this, submitted] {
        if (submitted->batch.id.empty()) {
            emit finished();
            return;
        }
        m_submitted = *submitted;
        try {
            if (!failure())
                lockSubmittedJob();
        } catch (const RunError& error) {
            m_detaching = true;
            m_sequence->fail({error.what()});
        }
        follow();
    });
}

void Runner::lockSubmittedJob()
{
    m_submittedLock = std::make_unique<QLockFile>(QString::fromStdString(m_submitted->file() + ".lock"));
    m_submittedLock->setStaleLockTime(0);
    if (!m_submittedLock->tryLock())
        throw RunError("another mpilens is following {}. Look there, or close that one first.", m_submitted->title());
}

void Runner::follow()
{
    if (failure() && m_submittedLock) {
        // The login failed, which is no reason to give up the job.
        m_detaching = true;
        m_sequence->failure()->remedy = Failure::Reattach;
    }
    if (m_sequence->stopping()) {
        leaveBatch(false);
        return;
    }
    followStep();
    m_phase = "queued as job " + m_submitted->batch.id;
    m_streams.front().startScript(m_submitted->site, followScript(m_submitted->batch));
    emit changed();
}

void Runner::followStep()
{
    m_sequence->beginStep([this](const LaunchSequence::Member& member) {
        const std::string& command = m_submitted->commands[member.place];
        return member.membership
                   ? fmt::format("{} --{} {}", command, membershipOption().name, formatMembership(*member.membership))
                   : command;
    });
}

void Runner::followLine(std::string_view line, bool onStandardError)
{
    // When the run is stopping, no step follows the one that has ended, and further lines would be filed under it.
    if (m_batchOver || m_sequence->stepHasEnded())
        return;
    int member = 0;
    if (line.starts_with(memberMarker) && line.size() >= memberMarker.size() + 2) {
        member = std::clamp<int>(line[memberMarker.size()] - '0', 0, std::ssize(m_sequence->step()) - 1);
        line.remove_prefix(memberMarker.size() + 2);
    }
    if (onStandardError && line.starts_with(stateMarker)) {
        line.remove_prefix(stateMarker.size());
        const auto blank = std::min(line.find(' '), line.size());
        const auto reason = trimmed(line.substr(blank));
        m_batchState = line.substr(0, blank);
        if (m_batchState == "PENDING")
            m_phase = fmt::format("queued as job {}{}", m_submitted->batch.id,
                                  reason == "None" ? "" : fmt::format(" ({})", reason));
        else if (m_batchState != "UNKNOWN")
            m_phase.clear();
    } else if (line == budgetMarker) {
        m_sequence->finish();
        m_batchOver = m_scriptEnded = true;
        m_streams.front().stop();
    } else if (line.starts_with(exitMarker)) {
        followExit(member, static_cast<int>(parseNumber(line.substr(exitMarker.size())).value_or(-1)));
    } else {
        if (!onStandardError)
            m_phase.clear();
        if (!onStandardError && !m_clock.isValid())
            m_clock.start();
        record(member, line);
    }
}

void Runner::followExit(int member, int status)
{
    m_sequence->endLaunch(member, status);
    m_failedStatus = std::max(m_failedStatus, m_sequence->hasMet() ? std::abs(status) : 0);
    if (!m_sequence->stepHasEnded())
        return;
    // The script would now run this group again, although it is recorded.
    if (m_failedStatus != 0)
        m_sequence->fail({explainFailure(m_sequence->launchLog(member), m_failedStatus)});
    // The script keeps to the budget itself, also while nobody follows it.
    if (m_sequence->endStep(0)) {
        followStep();
        return;
    }
    m_batchOver = failure() || m_sequence->finished();
    m_scriptEnded = !failure() && m_sequence->queueIsEmpty();
    m_streams.front().stop();
}

void Runner::followerEnded(int status, bool lost)
{
    if (m_batchOver) {
        leaveBatch(m_scriptEnded);
        return;
    }
    const bool jobEnded = !m_sequence->stopping() && status == 0;
    if (jobEnded && !m_sequence->engineEnded(0)) {
        const std::string how = m_batchState == "TIMEOUT" ? "reached its time limit. Raise --time, or lower --budget"
                                : m_batchState == "CANCELLED" ? "was cancelled, and not from here"
                                : m_batchState.empty()        ? "is gone, and its output stops short"
                                                              : "ended as " + m_batchState;
        m_sequence->fail({fmt::format("{} {}. Its output is {}, in a folder that the compute nodes must share.{}",
                                      m_submitted->title(), how, m_submitted->batch.output,
                                      lastWords(joined(m_sequence->launchLog(0), "\n")))});
    } else if (!jobEnded && !m_sequence->stopping()) {
        m_detaching = true;
        m_sequence->fail(
            {fmt::format("{} {}. The job goes on, and nothing is lost: 'mpilens attach {}' takes it up again.",
                         lost ? "the connection was lost while following" : "it was not possible to follow",
                         m_submitted->title(), m_submitted->batch.id),
             false, Failure::Reattach});
    }
    // A launch that was left goes on, so its file gets no end.
    for (int member = 0; member < std::ssize(m_sequence->step()) && !m_detaching; ++member)
        if (!m_sequence->step()[member].ended)
            m_sequence->endLaunch(member, status);
    if (!m_detaching && m_sequence->endStep(0))
        m_sequence->fail(
            {fmt::format("{} ended before its last launch. See {}.", m_submitted->title(), m_submitted->batch.output)});
    leaveBatch(jobEnded);
}

void Runner::leaveBatch(bool over)
{
    const auto forget = [file = m_submitted->file()] { QFile::remove(QString::fromStdString(file)); };
    const auto leave = [this] {
        if (!QFile::exists(QString::fromStdString(m_submitted->file())))
            m_submitted.reset();
        m_submittedLock.reset();
        emit changed();
        emit finished();
    };
    if (over)
        forget();
    if (over || m_detaching) {
        leave();
        return;
    }
    const auto cancel = [submitted = *m_submitted, forget] {
        try {
            cancelBatch(submitted.site, submitted.batch);
        } catch (const RunError& error) {
            throw RunError("{} could not be cancelled; try 'mpilens attach --cancel {}'. The cause: {}",
                           submitted.title(), submitted.batch.id, error.what());
        }
        forget();
    };
    inThread("cancelling", cancel, leave);
}

} // namespace mpilens
