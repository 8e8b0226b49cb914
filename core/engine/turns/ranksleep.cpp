#include "core/engine/turns/ranksleep.h"

#include <fmt/format.h>
#include <sched.h>

#include <cerrno>
#include <ctime>
#include <thread>

namespace mpilens
{
namespace
{

/// A look takes a few microseconds from the rank of another launch that is measuring on the same core.
constexpr int lookEveryMilliseconds = 5;

Communicator ranksOfOwnNode(const World& world)
{
    MPI_Comm shared = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, world.rank(), MPI_INFO_NULL, &shared);
    int lowest = world.rank();
    MPI_Bcast(&lowest, 1, MPI_INT, 0, shared);
    MPI_Comm_free(&shared);
    return world.split(lowest, world.rank());
}

bool isBusyDuring(std::chrono::duration<double> nap)
{
    // A spinning thread may have to share its core with the ranks of up to seven other launches.
    constexpr double mostIdleShare = 0.08;
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(nap);
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC > mostIdleShare * nap.count();
}

} // namespace

bool staysBusyAsleep(const World& world)
{
    using namespace std::chrono_literals;
    // The longer look tells such a thread from one that is finishing the library's start.
    const bool busy = isBusyDuring(20ms) && isBusyDuring(200ms);
    return world.maxima({busy ? 1.0 : 0.0}).front() > 0;
}

RankSleep::RankSleep(const World& world, const Membership& membership)
    : m_membership(membership), m_node(ranksOfOwnNode(world)),
      m_leaders(world.split(m_node.rank == 0 ? 0 : -1, world.rank())), m_bell(nameOf(membership.member, m_node.rank))
{
    world.barrier();
    // Ranks in containers with networks of their own cannot reach each other's sockets.
    const bool reachable = m_bell.isOpen() && WakeupSocket::exists(nameOf(membership.member, 0));
    m_works = world.maxima({reachable ? 0.0 : 1.0}).front() == 0;
}

std::string RankSleep::nameOf(int member, int rankOnNode) const
{
    return fmt::format("mpilens-{}-{}-{}", m_membership.group, member, rankOnNode);
}

void RankSleep::sleep(int next, long turn) const
{
    if (!m_leaders.member()) {
        while (!m_bell.await<long>(-1)) {
        }
        return;
    }
    if (next >= 0)
        m_bell.ring(nameOf(next, 0), turn);
    // A ring for an earlier turn was overtaken by rank 0's message, and is stale.
    for (int arrived = 0; arrived == 0 && m_bell.await<long>(lookEveryMilliseconds).value_or(turn) <= turn;)
        for (int look = 0; look < 2 && arrived == 0; ++look) // The first may only make progress.
            MPI_Iprobe(0, 0, m_leaders.comm, &arrived, MPI_STATUS_IGNORE);
    MPI_Recv(nullptr, 0, MPI_BYTE, 0, 0, m_leaders.comm, MPI_STATUS_IGNORE);
    wakeNode();
}

void RankSleep::wakeAll() const
{
    for (int leader = 1; leader < m_leaders.size; ++leader)
        MPI_Send(nullptr, 0, MPI_BYTE, leader, 0, m_leaders.comm);
    wakeNode();
}

void RankSleep::wakeNode() const
{
    // A send fails while the socket's buffer is full of messages that slower ranks have not yet taken.
    for (int rank = 1; rank < m_node.size; ++rank)
        while (!m_bell.ring(nameOf(m_membership.member, rank), 0L) && errno == EAGAIN)
            sched_yield();
}

} // namespace mpilens
