// The part of Runner that submits a batch job, follows its output, and cancels or leaves it.
#include "core/launch/failure.h"
#include "core/launch/mpirun.h"
#include "core/launch/places/placing.h"
#include "core/launch/places/shell.h"
#include "core/launch/runner.h"
#include "core/result/text.h"

#include <QDateTime>
#include <QLockFile>

#include <filesystem>

namespace mpilens
{

std::string Runner::batchScriptOf(const Plan& plan)
{
    const PlacedPlan placed = place(plan);
    if (!placed.plan.given.has("slurm"))
        throw InputError("only a run under Slurm has a batch script. Add --slurm.");
    const auto planned = launchesOf(placed.plan);
    connectTo(placed.site);
    const SiteFacts facts = inspectSite(placed.site, placed.plan.given);
    requireProgram(facts, placed.site, placed.plan.given);
    std::vector<SitedLaunch> launches;
    launches.reserve(planned.size());
    for (const PlannedLaunch& launch : planned)
        launches.push_back({launch, placed.site, facts});
    return batchScript(launches);
}

void Runner::submit()
{
    const auto ticket = std::make_shared<Ticket>(Ticket{.site = m_placed.front().site});
    for (std::size_t job = 0; job < m_jobs.size(); ++job) {
        ticket->jobs.push_back({m_jobs[job].plan, std::filesystem::absolute(run(job).source)});
        ticket->placed.push_back(m_placed[job].plan);
    }
    std::vector<SitedLaunch> launches;
    for (const Queued& queued : m_queue) {
        launches.push_back({queued.launch, m_placed[queued.job].site, m_placed[queued.job].facts});
        ticket->commands.push_back(shellCommand(launchCommand(queued.launch, launches.back().facts)));
    }
    const auto work = [ticket, launches] {
        ticket->batch = submitBatch(ticket->site, batchScript(launches));
        ticket->submitted = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
        saveTicket(*ticket);
    };
    inThread("submitting to Slurm", work, [this, ticket] {
        if (ticket->batch.id.empty()) {
            emit finished();
            return;
        }
        m_ticket = *ticket;
        try {
            if (!m_failure)
                lockTicket();
        } catch (const RunError& error) {
            m_detaching = true;
            fail({error.what()});
        }
        follow();
    });
}

void Runner::lockTicket()
{
    m_ticketLock = std::make_unique<QLockFile>(QString::fromStdString(m_ticket->file() + ".lock"));
    m_ticketLock->setStaleLockTime(0);
    if (!m_ticketLock->tryLock())
        throw RunError("another mpilens is following {}. Look there, or close that one first.", m_ticket->title());
}

void Runner::follow()
{
    if (m_failure && m_ticketLock) {
        // The login failed, which is no reason to give up the job.
        m_detaching = true;
        m_failure->remedy = Failure::Reattach;
    }
    if (m_stopping) {
        leaveBatch(false);
        return;
    }
    for (std::size_t launch = 0; launch < m_queue.size(); ++launch)
        m_queue[launch].context.launchCommand = m_ticket->commands[launch];
    recorder().beginLaunch(m_queue.front().context);
    m_phase = "queued as job " + m_ticket->batch.id;
    m_stream.startScript(m_ticket->site, followScript(m_ticket->batch));
    emit changed();
}

void Runner::followLine(std::string_view line, bool onStandardError)
{
    if (m_batchOver)
        return;
    if (onStandardError && line.starts_with(stateMarker)) {
        line.remove_prefix(stateMarker.size());
        const auto blank = std::min(line.find(' '), line.size());
        const auto reason = trimmed(line.substr(blank));
        m_batchState = line.substr(0, blank);
        if (m_batchState == "PENDING")
            m_phase = fmt::format("queued as job {}{}", m_ticket->batch.id,
                                  reason == "None" ? "" : fmt::format(" ({})", reason));
        else if (m_batchState != "UNKNOWN")
            m_phase.clear();
    } else if (line.starts_with(exitMarker)) {
        const bool more = conclude(static_cast<int>(parseNumber(line.substr(exitMarker.size())).value_or(-1)));
        m_batchOver = !more && (m_failure || m_current + 1 == m_queue.size());
        if (!m_batchOver || !m_stopping)
            ++m_current;
        if (m_batchOver)
            m_stream.stop();
        else
            recorder().beginLaunch(m_queue[m_current].context);
    } else {
        if (!onStandardError)
            m_phase.clear();
        record(line);
    }
}

void Runner::followerEnded(int status, bool lost)
{
    if (m_batchOver) {
        leaveBatch(!m_failure);
        return;
    }
    const bool jobEnded = !m_stopping && status == 0;
    if (jobEnded && !recorder().engineEnding()) {
        const std::string how = m_batchState == "TIMEOUT" ? "reached its time limit. Raise --time, or lower --budget"
                                : m_batchState == "CANCELLED" ? "was cancelled, and not from here"
                                : m_batchState.empty()        ? "is gone, and its output stops short"
                                                              : "ended as " + m_batchState;
        fail(
            {fmt::format("{} {}. Its output is {}, in a folder that the compute nodes must share.{}", m_ticket->title(),
                         how, m_ticket->batch.output, lastWords(joined(recorder().launchLog(), "\n")))});
    } else if (!jobEnded && !m_stopping) {
        m_detaching = true;
        fail({fmt::format("{} {}. The job goes on, and nothing is lost: 'mpilens attach {}' takes it up again.",
                          lost ? "the connection was lost while following" : "it was not possible to follow",
                          m_ticket->title(), m_ticket->batch.id),
              false, Failure::Reattach});
    }
    // A launch that was left goes on, so its file gets no end.
    if (!m_detaching && conclude(status))
        fail({fmt::format("{} ended before its last launch. See {}.", m_ticket->title(), m_ticket->batch.output)});
    leaveBatch(jobEnded);
}

void Runner::leaveBatch(bool over)
{
    const auto forget = [file = m_ticket->file()] { QFile::remove(QString::fromStdString(file)); };
    const auto leave = [this] {
        if (!QFile::exists(QString::fromStdString(m_ticket->file())))
            m_ticket.reset();
        m_ticketLock.reset();
        emit changed();
        emit finished();
    };
    if (over)
        forget();
    else if (m_detaching)
        for (Recorder& each : m_recorders)
            each.file().keep();
    if (over || m_detaching) {
        leave();
        return;
    }
    const auto cancel = [ticket = *m_ticket, forget] {
        try {
            cancelBatch(ticket.site, ticket.batch);
        } catch (const RunError& error) {
            throw RunError("{} could not be cancelled; try 'mpilens attach --cancel {}'. The cause: {}", ticket.title(),
                           ticket.batch.id, error.what());
        }
        forget();
    };
    inThread("cancelling", cancel, leave);
}

} // namespace mpilens
