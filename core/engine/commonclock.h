// A clock that all ranks share: rank 0's, estimated on the others from an offset and a drift.
//
// The ranks are synchronised down a binomial tree, in ceil(log2 P) steps. Each measures its offset against a parent
// whose clock is already corrected, as in HCA3 of Hunold and Carpen-Amarie.
#pragma once

#include "core/engine/world.h"

#include <deque>

namespace mpilens
{

class CommonClock
{
public:
    using LocalClock = double (*)();

    /// Seconds on CLOCK_MONOTONIC.
    static double monotonicSeconds();

    /// Collective, and takes about 20 ms.
    explicit CommonClock(const World& world, LocalClock localClock = monotonicSeconds);

    /// Collective. Synchronises again once the last synchronisation is as old as the span that its drift was measured
    /// over, or a second old. That keeps the error within three times that of one measurement.
    void renewIfStale();

    /// Seconds since rank 0 made this clock.
    double now() const { return commonOf(local()); }

    /// How far now() can be from rank 0's, if the drift has stayed as it was.
    double errorBound() const { return errorBoundAt(local()); }

private:
    struct Offset {
        double at = 0;      ///< On the local clock.
        double seconds = 0; ///< The common time less the local one.
        double error = 0;
    };

    double local() const { return m_localClock() - m_origin; }
    double commonOf(double local) const { return local + m_last.seconds + m_drift * (local - m_last.at); }
    double errorBoundAt(double local) const { return m_last.error + m_driftError * (local - m_last.at); }

    void synchronise();
    void serve(int child) const;
    Offset measureAgainst(int parent) const;
    void adopt(const Offset& offset);

    LocalClock m_localClock;
    double m_origin; ///< Counting from here keeps nanoseconds within a double's precision.
    Communicator m_group;
    std::deque<Offset> m_offsets; ///< The recent ones, oldest first.
    Offset m_last;
    double m_drift = 0;
    double m_driftError;
};

} // namespace mpilens
