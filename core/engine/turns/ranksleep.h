// Puts the ranks of a launch to sleep while another launch has its turn. Waiting inside MPI would spin on the cores
// that the other launch needs.
//
// On each node the lowest rank wakes the others. It is woken by the launch whose turn ends, if that has a rank on the
// node. Otherwise it finds rank 0's message at its next look, a few milliseconds later.
#pragma once

#include "core/engine/turns/wakeupsocket.h"
#include "core/engine/world.h"
#include "core/plan/membership.h"

namespace mpilens
{

class RankSleep
{
public:
    /// Collective.
    RankSleep(const World& world, const Membership& membership);

    /// Whether every rank can be woken; the same on all ranks.
    bool works() const { return m_works; }

    /// On ranks other than 0: sleeps until rank 0 calls wakeAll(). `next` is the member whose turn number `turn` is
    /// about to begin, or negative if none is.
    void sleep(int next, long turn) const;
    /// On rank 0.
    void wakeAll() const;

private:
    std::string nameOf(int member, int rankOnNode) const;
    void wakeNode() const;

    Membership m_membership;
    Communicator m_node;
    Communicator m_leaders;
    WakeupSocket m_bell;
    bool m_works = false;
};

/// Collective. Whether any rank goes on using its core while its main thread sleeps, as a progress thread does.
bool staysBusyAsleep(const World& world);

} // namespace mpilens
