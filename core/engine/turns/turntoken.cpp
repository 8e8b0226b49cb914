#include "core/engine/turns/turntoken.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>
#include <vector>

namespace mpilens
{
namespace
{

constexpr int meetingPollMilliseconds = 2;
/// How often a sleeping launch looks whether the others are still alive.
constexpr int lifeCheckMilliseconds = 200;

[[noreturn]] void throwPartnerEnded()
{
    throw PartnerLost("a launch that this one was taking turns with has ended.");
}

} // namespace

TurnToken::TurnToken(const Membership& membership) : m_membership(membership), m_bell(nameOf(membership.member)) {}

std::string TurnToken::nameOf(int member) const
{
    return fmt::format("mpilens-{}-{}", m_membership.group, member);
}

bool TurnToken::allPresent() const
{
    for (int member = 0; member < m_membership.members; ++member)
        if (!WakeupSocket::exists(nameOf(member)))
            return false;
    return true;
}

bool TurnToken::receive(int milliseconds)
{
    const auto state = m_bell.await<State>(milliseconds);
    m_state = state.value_or(m_state);
    return state.has_value();
}

void TurnToken::meet(double patienceSeconds)
{
    const auto giveUp = std::chrono::steady_clock::now() + std::chrono::duration<double>(patienceSeconds);
    while (!allPresent()) {
        if (std::chrono::steady_clock::now() > giveUp)
            throw PartnerLost(fmt::format("the other launches did not appear on the first rank's host within {:.0f} s.",
                                          patienceSeconds));
        if (receive(meetingPollMilliseconds))
            return;
    }
    if (m_membership.member == 0) {
        m_state.waiting = (1U << m_membership.members) - 1;
        return;
    }
    while (!receive(lifeCheckMilliseconds))
        if (!allPresent())
            throwPartnerEnded();
}

int TurnToken::endTurn(double value)
{
    ++m_state.turn;
    m_state.least = std::min(m_state.least, value);
    m_state.waiting &= ~(1U << m_membership.member);
    if (m_state.waiting == 0) {
        m_state.agreed = std::exchange(m_state.least, State().least);
        m_state.waiting = (1U << m_membership.members) - 1;
    }
    std::vector<int> candidates;
    for (int member = 0; member < m_membership.members; ++member)
        if ((m_state.waiting >> member & 1U) != 0)
            candidates.push_back(member);
    return candidates[std::uniform_int_distribution<std::size_t>(0, candidates.size() - 1)(m_random)];
}

void TurnToken::passTo(int member)
{
    if (!m_bell.ring(nameOf(member), m_state))
        throwPartnerEnded();
    // A launch that ends in good order has sent the baton first.
    while (!receive(lifeCheckMilliseconds)) {
        if (allPresent())
            continue;
        if (receive(lifeCheckMilliseconds))
            return;
        throwPartnerEnded();
    }
}

void TurnToken::release()
{
    if (std::exchange(m_state.released, 1) != 0)
        return;
    for (int member = 0; member < m_membership.members; ++member)
        if (member != m_membership.member)
            m_bell.ring(nameOf(member), m_state);
}

} // namespace mpilens
