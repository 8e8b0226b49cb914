// Locates jumps in a curve to the byte.
//
// All comparisons are between sizes timed back to back, so that a drifting machine moves both alike.
#pragma once

#include "core/engine/sampling/backend.h"
#include "core/result/run.h"

#include <random>

namespace mpilens
{

class StepSearch
{
public:
    struct Limits {
        Bytes sizeMultiple = 1;
        Bytes largest = 0;    ///< The buffers hold no more.
        double leastStep = 0; ///< As a share of the time.
        double endTime = 0;   ///< On the backend's clock; a search that would go past it is abandoned.
    };

    StepSearch(Backend& backend, Limits limits);

    /// The steps between `low` and the size of `probe`, up or down, by paired bisection with batches like that one.
    std::vector<Step> between(Bytes low, const BatchRequest& probe);

    /// The size at which a send starts to wait for a late receiver, if that lies within the rising sizes of
    /// `probes`.
    /// It is a change of protocol however little the time changes.
    std::optional<Step> eagerLimit(std::span<const BatchRequest> probes);

private:
    void narrow(Bytes low, Bytes high, int parts);
    std::optional<Step> confirm(Bytes below, Bytes above);
    /// For each trial, the time of each size. Empty if there is no time for them, or if most are void.
    std::vector<std::vector<double>> timeTogether(const std::vector<Bytes>& sizes, int trials);
    /// Nothing if there is no time to find out. `handshakeSeconds` is at least the time of one.
    std::optional<bool> sendWaits(Bytes bytes, double handshakeSeconds);
    bool hasTimeFor(double seconds) const { return m_backend.now() + seconds <= m_limits.endTime; }

    Backend& m_backend;
    Limits m_limits;
    std::mt19937 m_random;
    BatchRequest m_probe; ///< The model of all batches, at the largest size of the search.
    std::vector<Step> m_found;
};

} // namespace mpilens
