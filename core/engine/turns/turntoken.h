// The right to measure, which the first ranks of a group of launches pass among themselves.
//
// In each cycle every launch has one turn, in random order. The baton also carries the least of the values that the
// launches gave in the cycle before, which is how they agree on what to measure next.
#pragma once

#include "core/engine/turns/wakeupsocket.h"
#include "core/plan/membership.h"

#include <limits>
#include <random>
#include <stdexcept>

namespace mpilens
{

/// Another launch of the group did not appear, or has ended.
struct PartnerLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class TurnToken
{
public:
    explicit TurnToken(const Membership& membership);

    bool isOpen() const { return m_bell.isOpen(); }
    /// Returns when all launches are there and this one has its first turn. Throws PartnerLost.
    void meet(double patienceSeconds);

    /// Ends this launch's turn, and returns the member whose turn is next, which may be this one again.
    int endTurn(double value);
    /// Sends the baton to another member, and sleeps until it comes back. Throws PartnerLost.
    void passTo(int member);
    /// The least value of the last whole cycle.
    double agreed() const { return m_state.agreed; }
    /// Counts the turns of all launches.
    long turn() const { return m_state.turn; }
    /// Lets the others finish, once all have agreed to measure no more.
    void release();

private:
    struct State {
        long turn = 0;
        double least = std::numeric_limits<double>::infinity();
        double agreed = 0;
        unsigned waiting = 0; ///< A bit for each member that has not yet had its turn in this cycle.
        unsigned released = 0;
    };

    std::string nameOf(int member) const;
    bool allPresent() const;
    bool receive(int milliseconds);

    Membership m_membership;
    WakeupSocket m_bell;
    State m_state;
    std::mt19937 m_random{std::random_device()()};
};

} // namespace mpilens
