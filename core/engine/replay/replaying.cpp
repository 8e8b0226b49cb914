// Runs the kernels of --work in order, and streams the time of each.
#include "core/base/error.h"
#include "core/engine/clock.h"
#include "core/engine/replay/executor.h"
#include "core/engine/selfpaced.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <deque>

namespace mpilens::schedule
{
namespace
{

/// Printing holds rank 0 up, so the times of short kernels go out together.
constexpr double secondsBetweenReports = 0.02;

/// Whether a kernel is likely to take longer than that, so that earlier times should not wait for it.
bool looksLong(const Work& work)
{
    const auto calls = static_cast<double>(work.count) + static_cast<double>(work.messages);
    const double bytes = static_cast<double>(std::max<Count>(work.count, 1)) * static_cast<double>(work.bytes) +
                         static_cast<double>(work.messages) * static_cast<double>(work.messageBytes);
    return calls > (work.action == Action::Compute ? 2e7 : 1e5) || bytes > 1e8;
}

/// Brings each kernel's time to rank 0 without making the ranks meet, which Kronos's never do.
class Reporter
{
public:
    Reporter(const SelfPaced& run, std::size_t kernels)
        : m_run(run), m_group(run.world().split(0, run.world().rank())), m_kernels(kernels)
    {
    }

    void add(double seconds)
    {
        m_clock += seconds;
        Pending& pending = m_pending.emplace_back(Pending{{seconds, m_clock}});
        MPI_Ireduce(pending.own.data(), pending.greatest.data(), 2, MPI_DOUBLE, MPI_MAX, 0, m_group.comm,
                    &pending.request);
        // After a long kernel the other ranks' times are usually moments away, and worth a short wait.
        if (Clock::now() - m_reported > secondsBetweenReports)
            report(Clock::now() + (m_group.rank == 0 ? seconds / 100 : 0));
    }

    void catchUp() { report(Clock::now() + (m_group.rank == 0 ? secondsBetweenReports / 100 : 0)); }

    void endJob()
    {
        report(INFINITY);
        m_clock = 0;
        m_finish = 0;
    }

private:
    struct Pending {
        std::array<double, 2> own; ///< The kernel's time, and the job's so far.
        std::array<double, 2> greatest{};
        MPI_Request request = MPI_REQUEST_NULL;
    };

    void report(double waitUntil)
    {
        std::vector<TimedKernel> ready;
        for (int done = 1; !m_pending.empty() && (done != 0 || Clock::now() < waitUntil);) {
            MPI_Test(&m_pending.front().request, &done, MPI_STATUS_IGNORE);
            if (done == 0)
                continue;
            const auto [longest, finish] = m_pending.front().greatest;
            ready.push_back({static_cast<int>(m_sent++), longest, finish - m_finish});
            m_finish = finish;
            m_pending.pop_front();
        }
        if (!ready.empty() && m_group.rank == 0)
            m_run.write(record::kernels(ready) +
                        record::progress({static_cast<double>(m_sent) / static_cast<double>(m_kernels),
                                          fmt::format("kernel {} of {}", m_sent, m_kernels)}));
        m_reported = Clock::now();
    }

    const SelfPaced& m_run;
    Communicator m_group;
    std::size_t m_kernels;
    std::size_t m_sent = 0;
    std::deque<Pending> m_pending;
    double m_clock = 0;
    double m_finish = 0;
    double m_reported = 0;
};

} // namespace

void runReplay(SelfPaced& run)
{
    const std::vector<Work> all = decode(run.settings().text("work"));
    for (const Work& work : all)
        if (work.action == Action::Communicate && std::max(work.bytes, work.messageBytes) > INT_MAX)
            throw InputError("--work: MPI cannot count a message of 2 GiB or more. Scale the work down.");
    const int ranks = run.world().size();
    Executor executor(run.world(), footprintOf(all, ranks), run.settings().text("scratch"));
    Reporter reporter(run, all.size() - std::ranges::count(all, Action::StartJob, &Work::action));
    run.start();
    run.write(record::timeline(ranks));
    RoundRobin roundRobin{ranks};
    for (const Work& work : all) {
        const Assignment assign = roundRobin.assign(work);
        if (work.action == Action::StartJob) {
            reporter.endJob();
            run.world().barrier();
        } else {
            if (looksLong(work))
                reporter.catchUp();
            reporter.add(executor.run(work, assign));
        }
    }
    reporter.endJob();
    run.end(Ending::Complete);
}

} // namespace mpilens::schedule
