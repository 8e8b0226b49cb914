#include "core/engine/commonclock.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <thread>

namespace mpilens
{
namespace
{

/// The quickest of these exchanges gives the offset. On a slow link they end early, after at least a few.
constexpr int mostExchanges = 100;
constexpr int leastExchanges = 4;
constexpr double exchangesSeconds = 1e-3;
/// Until the drift has been measured, it may be that of two clocks that NTP slews in opposite directions.
constexpr double greatestDrift = 1e-3;
/// Drift changes with temperature, so older offsets are forgotten.
constexpr double driftSpanSeconds = 8;
constexpr double longestAgeSeconds = 1;

} // namespace

double CommonClock::monotonicSeconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

CommonClock::CommonClock(const World& world, LocalClock localClock)
    : m_localClock(localClock), m_origin(localClock()), m_group(world.split(0, world.rank()))
{
    using namespace std::chrono_literals;
    // The first pass also opens connections, and is discarded.
    synchronise();
    m_offsets.clear();
    synchronise();
    std::this_thread::sleep_for(20ms);
    synchronise();
}

void CommonClock::renewIfStale()
{
    int stale = local() - m_last.at > std::min(m_last.at - m_offsets.front().at, longestAgeSeconds) ? 1 : 0;
    MPI_Bcast(&stale, 1, MPI_INT, 0, m_group.comm);
    if (stale != 0)
        synchronise();
}

void CommonClock::synchronise()
{
    const int rank = m_group.rank;
    const int lowestBit =
        rank == 0 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(m_group.size))) : rank & -rank;
    adopt(rank == 0 ? Offset{local()} : measureAgainst(rank - lowestBit));
    for (int stride = lowestBit / 2; stride > 0; stride /= 2)
        if (rank + stride < m_group.size)
            serve(rank + stride);
}

void CommonClock::serve(int child) const
{
    for (int more = 1; more != 0;) {
        MPI_Recv(&more, 1, MPI_INT, child, 0, m_group.comm, MPI_STATUS_IGNORE);
        const double at = local();
        const std::array reading = {commonOf(at), errorBoundAt(at)};
        MPI_Send(reading.data(), 2, MPI_DOUBLE, child, 0, m_group.comm);
    }
}

// The parent reads its clock between this rank's send and receive. So the middle of the two is within half a round
// trip of that moment, however unequal the two directions are.
CommonClock::Offset CommonClock::measureAgainst(int parent) const
{
    Offset best{.error = INFINITY};
    double start = 0;
    for (int exchange = 0, more = 1; more != 0; ++exchange) {
        more = exchange < leastExchanges || (exchange < mostExchanges && local() - start < exchangesSeconds) ? 1 : 0;
        std::array<double, 2> reading{};
        const double sent = local();
        MPI_Send(&more, 1, MPI_INT, parent, 0, m_group.comm);
        MPI_Recv(reading.data(), 2, MPI_DOUBLE, parent, 0, m_group.comm, MPI_STATUS_IGNORE);
        const double received = local();
        // The first exchange waits for the parent's turn.
        if (exchange == 0)
            start = received;
        const double middle = (sent + received) / 2;
        if (const double error = (received - sent) / 2 + reading[1]; error < best.error)
            best = {middle, reading[0] - middle, error};
    }
    return best;
}

void CommonClock::adopt(const Offset& offset)
{
    // An offset that the old drift cannot explain shows that the drift has changed.
    if (!m_offsets.empty() &&
        std::abs(offset.at + offset.seconds - commonOf(offset.at)) > errorBoundAt(offset.at) + offset.error)
        m_offsets = {m_last};
    m_last = offset;
    m_offsets.push_back(offset);
    while (m_offsets.size() > 2 && offset.at - m_offsets[1].at > driftSpanSeconds)
        m_offsets.pop_front();
    m_drift = 0;
    m_driftError = m_group.rank == 0 ? 0 : greatestDrift;
    // The earlier offset that bounds the drift most tightly gives it.
    for (const Offset& earlier : m_offsets) {
        const double span = offset.at - earlier.at;
        if (span > 0 && (offset.error + earlier.error) / span < m_driftError) {
            m_drift = (offset.seconds - earlier.seconds) / span;
            m_driftError = (offset.error + earlier.error) / span;
        }
    }
}

} // namespace mpilens
