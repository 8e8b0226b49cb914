#include "core/engine/commonclock.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>
#include <thread>

namespace mpilens
{
namespace
{

/// On a slow link the exchanges end early, after at least a few.
constexpr int mostExchanges = 200;
constexpr int leastExchanges = 4;
constexpr double exchangesSeconds = 2e-3;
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
    : m_localClock(localClock), m_origin(localClock()), m_group(world.split(0, world.rank())),
      m_driftError(greatestDrift)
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

// The parent reads its clock between this rank's send and receive, which bounds the offset on both sides, however
// unequal the two directions are. The tightest bounds may come from different exchanges.
CommonClock::Offset CommonClock::measureAgainst(int parent) const
{
    double start = 0;
    double least = -std::numeric_limits<double>::infinity();
    double greatest = std::numeric_limits<double>::infinity();
    double parentError = 0;
    for (int exchange = 0, more = 1; more != 0; ++exchange) {
        more = exchange < leastExchanges || (exchange < mostExchanges && local() - start < exchangesSeconds) ? 1 : 0;
        std::array<double, 2> reading{};
        const double sent = local();
        MPI_Send(&more, 1, MPI_INT, parent, 0, m_group.comm);
        MPI_Recv(reading.data(), 2, MPI_DOUBLE, parent, 0, m_group.comm, MPI_STATUS_IGNORE);
        const double received = local();
        // The first exchange waits for the parent's turn.
        if (exchange == 0) {
            start = received;
            continue;
        }
        // Both bounds are carried back to the start, as far as the drift is known.
        least = std::max(least, reading[0] - received - (m_drift + m_driftError) * (received - start));
        greatest = std::min(greatest, reading[0] - sent - (m_drift - m_driftError) * (sent - start));
        parentError = reading[1];
    }
    return {start, (least + greatest) / 2, std::abs(greatest - least) / 2 + parentError};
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
