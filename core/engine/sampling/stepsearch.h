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
        double endTime = 0;   ///< On the backend's clock; a search under way is abandoned there.
    };

    StepSearch(Backend& backend, int series, Limits limits);

    /// The steps between two sizes, up or down, by paired bisection.
    std::vector<Step> between(Bytes low, Bytes high, int repetitions);

    /// The size at which a send starts to wait for a late receiver, if that lies within the rising `sizes`.
    /// It is a change of protocol however little the time changes.
    std::optional<Step> eagerLimit(std::span<const Bytes> sizes, const std::function<int(Bytes)>& repetitionsAt);

private:
    void narrow(Bytes low, Bytes high, int parts);
    std::optional<Step> confirm(Bytes below, Bytes above);
    /// For each trial, the time of each size.
    std::vector<std::vector<double>> timeTogether(const std::vector<Bytes>& sizes, int trials);
    bool sendWaits(Bytes bytes);

    Backend& m_backend;
    int m_series;
    Limits m_limits;
    std::mt19937 m_random;
    int m_repetitions = 1;
    std::vector<Step> m_found;
};

} // namespace mpilens
