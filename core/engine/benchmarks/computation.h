// The work that is overlapped with communication, and the share of the two that an overlap hides.
#pragma once

#include "core/base/units.h"
#include "core/engine/clock.h"

#include <array>
#include <numeric>

namespace mpilens
{

/// A dot product that goes round and round two short vectors, so that it competes for the core and not for memory.
class Computation
{
public:
    Computation() { m_values.fill(0.5); }

    /// Not inlined, so that it is the same code whether it is timed alone or with communication.
    [[gnu::noinline]] void run(Bytes terms)
    {
        for (; terms > 0; terms -= half) {
            const double* left = m_values.data();
            m_sum = std::inner_product(left, left + std::min(terms, half), left + half, double{m_sum});
        }
    }

    /// At the best speed that this rank has shown.
    Bytes termsTaking(double seconds, const Clock& clock)
    {
        constexpr Bytes trialTerms = 8192;
        const double start = Clock::now();
        run(trialTerms);
        if (const double trial = clock.since(start); trial > 0)
            m_termSeconds = std::min(m_termSeconds, trial / trialTerms);
        return static_cast<Bytes>(std::max(seconds, 0.0) / m_termSeconds);
    }

private:
    static constexpr Bytes half = 512;
    std::array<double, 2 * half> m_values{};
    volatile double m_sum = 0;
    double m_termSeconds = 1;
};

/// The time saved by doing both together, over the shorter of the two, which is the most that can be saved.
inline double overlapShare(double communicationSeconds, double computeSeconds, double togetherSeconds)
{
    const double shorter = std::min(communicationSeconds, computeSeconds);
    const double saved = communicationSeconds + computeSeconds - togetherSeconds;
    return shorter > 0 ? std::clamp(saved / shorter, 0.0, 1.0) : 0;
}

} // namespace mpilens
