#include "core/engine/collectives/clockstart.h"
#include "core/base/cpus.h"

#include <array>
#include <thread>

namespace mpilens
{
namespace
{

/// A rank is late if it misses its time by this many readings of the clock, and by this share of the call and its
/// delay.
constexpr double toleratedReadings = 10;
constexpr double toleratedShare = 0.05;
/// Until this long before its time, a rank that is not bound to a core lets others have it. A system call
/// cools the caches, so a bound rank only spins.
constexpr double spinSeconds = 10e-6;
constexpr std::size_t mostTypicalCalls = 101;

} // namespace

ClockStart::ClockStart(const Settings& settings, const Communicator& group, const Clock& clock,
                       const CommonClock& commonClock)
    : m_group(group), m_clock(clock), m_commonClock(commonClock), m_pattern(settings.text("arrival")),
      m_delaySeconds(settings.has("delay") ? settings.seconds("delay") : 0), m_random(group.rank + 1),
      m_yields(coresOf(allowedCpus()).size() > 1)
{
    m_toleratedSeconds = toleratedReadings * std::max(clock.overheadSeconds, clock.resolutionSeconds);
    MPI_Allreduce(MPI_IN_PLACE, &m_toleratedSeconds, 1, MPI_DOUBLE, MPI_MAX, m_group.comm);
    // Empty calls let the lead settle.
    agreeOnStart();
    for (int trial = 0; trial < 32; ++trial)
        makeCall([] {}, -1, 0);
}

void ClockStart::agreeOnStart()
{
    m_ready = m_commonClock.now();
    MPI_Allreduce(MPI_IN_PLACE, &m_ready, 1, MPI_DOUBLE, MPI_MAX, m_group.comm);
}

double ClockStart::ownDelay(int root)
{
    if (m_pattern == "random")
        return std::uniform_real_distribution(0.0, m_delaySeconds)(m_random);
    const int beforeRoot = (std::max(root, 0) + m_group.size - 1) % m_group.size;
    return m_group.rank == (m_pattern == "late-root" ? root : beforeRoot) ? m_delaySeconds : 0;
}

ClockStart::Call ClockStart::makeCall(const std::function<void()>& call, int root, double ownDelay)
{
    const double due = m_ready + m_leadSeconds + ownDelay;
    double arrival = m_commonClock.now();
    const double neededLead = arrival - m_ready;
    for (; arrival < due; arrival = m_commonClock.now())
        if (m_yields && due - arrival > spinSeconds)
            std::this_thread::yield();
    call();
    const double exit = std::max(m_commonClock.now() - m_clock.overheadSeconds, arrival);

    // One reduction judges this call and sets the start of the next.
    std::array greatest = {-arrival, arrival, exit, arrival - due, neededLead, m_commonClock.errorBound()};
    MPI_Allreduce(MPI_IN_PLACE, greatest.data(), greatest.size(), MPI_DOUBLE, MPI_MAX, m_group.comm);
    const auto [beforeFirst, lastArrival, lastExit, lateness, lead, error] = greatest;
    m_ready = lastExit;
    // One disturbed call moves the lead only a little.
    m_leadSeconds = std::clamp(2 * lead, 0.9 * m_leadSeconds, 1.5 * m_leadSeconds);
    return {arrival + beforeFirst,
            exit + beforeFirst,
            lastArrival + beforeFirst,
            lastExit + beforeFirst,
            lateness,
            error,
            root};
}

/// The tolerance follows the shortest call of the size. Were it this call's own, the slow calls would be those kept.
bool ClockStart::isLate(const Call& call, Bytes bytes)
{
    double& shortest = m_shortestSeconds.try_emplace(bytes, call.seconds()).first->second;
    shortest = std::min(shortest, call.seconds());
    return call.lateness > std::max(m_toleratedSeconds, toleratedShare * (shortest + m_delaySeconds));
}

CallTimes ClockStart::time(Bytes bytes, int repetitions, const std::function<void()>& call,
                           const std::function<int()>& rootOfNextCall)
{
    const double start = Clock::now();
    agreeOnStart();
    m_lastBatch = {};
    CallTimes times{.seconds = 0};
    int counted = 0;
    for (; counted < repetitions && m_lastBatch.lateCalls <= repetitions; ++m_lastBatch.calls) {
        const int root = rootOfNextCall();
        const Call made = makeCall(call, root, ownDelay(root));
        if (isLate(made, bytes)) {
            ++m_lastBatch.lateCalls;
            continue;
        }
        ++counted;
        times.seconds += made.seconds();
        times.ownSeconds += made.exit - made.arrival;
        times.fromFirstArrival += made.lastExit;
        times.clockError = std::max(times.clockError, made.clockError);
        m_lastBatch.typical = {made};
    }
    times.batchSeconds = m_clock.since(start) * repetitions / static_cast<double>(m_lastBatch.calls);
    if (counted == 0)
        return {.batchSeconds = times.batchSeconds};
    for (double* sum : {&times.seconds, &times.ownSeconds, &times.fromFirstArrival})
        *sum /= counted;
    return times;
}

void ClockStart::keepLastBatch(Bytes bytes)
{
    Tally& kept = m_kept[bytes];
    kept.calls += m_lastBatch.calls;
    kept.lateCalls += m_lastBatch.lateCalls;
    kept.typical.insert(kept.typical.end(), m_lastBatch.typical.begin(), m_lastBatch.typical.end());
    if (kept.typical.size() > mostTypicalCalls)
        kept.typical.erase(kept.typical.begin());
}

std::map<Bytes, Arrivals> ClockStart::gatherArrivals()
{
    std::map<Bytes, Arrivals> all;
    for (auto& [bytes, kept] : m_kept) {
        if (kept.typical.empty())
            continue;
        std::ranges::stable_sort(kept.typical, {}, &Call::lastExit);
        const Call& call = kept.typical[(kept.typical.size() - 1) / 2];
        const auto gathered = [&](double own) {
            std::vector<double> values(m_group.rank == 0 ? m_group.size : 0);
            MPI_Gather(&own, 1, MPI_DOUBLE, values.data(), 1, MPI_DOUBLE, 0, m_group.comm);
            return values;
        };
        Arrivals arrivals{gathered(call.arrival), gathered(call.exit), call.root, kept.calls, kept.lateCalls};
        if (m_group.rank == 0)
            all[bytes] = std::move(arrivals);
    }
    return all;
}

} // namespace mpilens
