#include "core/engine/sampling/costforecast.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// Below this, cost does not depend on size.
constexpr Bytes smallestScaledBytes = 64;
/// A change of protocol can make each byte far more expensive, so no estimate reaches further than this factor.
constexpr double farthestForecast = 16;

double sizeRatio(Bytes larger, Bytes smaller)
{
    return static_cast<double>(std::max(larger, smallestScaledBytes)) /
           static_cast<double>(std::max(smaller, smallestScaledBytes));
}

} // namespace

void CostForecast::learn(const Slot& slot, const BatchTime& timing)
{
    Cost& cost = m_known.try_emplace(slot, Cost{timing.setUpSeconds, timing.visitSeconds}).first->second;
    cost.visitSeconds = std::min(cost.visitSeconds, timing.visitSeconds);
}

const CostForecast::Known* CostForecast::knownBelow(const Slot& slot) const
{
    const auto above = m_known.upper_bound(slot);
    return above == m_known.begin() || std::prev(above)->first.series != slot.series ? nullptr : &*std::prev(above);
}

double CostForecast::seconds(const Slot& slot) const
{
    if (const auto above = m_known.upper_bound(slot); above != m_known.end() && above->first.series == slot.series)
        return above->second.visitSeconds;
    const Known* below = knownBelow(slot);
    if (below == nullptr)
        return 0;
    return (below->second.setUpSeconds + below->second.visitSeconds) * sizeRatio(slot.bytes, below->first.bytes);
}

std::optional<Slot> CostForecast::trialBefore(const Slot& slot, double secondsLeft) const
{
    const auto trialOf = [&](double bytes) {
        return Slot{slot.series, std::max(static_cast<Bytes>(bytes) / m_sizeMultiple, Bytes{1}) * m_sizeMultiple};
    };
    const Known* below = knownBelow(slot);
    if (below == nullptr) {
        const Slot smallest = trialOf(smallestScaledBytes);
        return sizeRatio(slot.bytes, smallest.bytes) > 4 && secondsLeft > 0 ? std::optional(smallest) : std::nullopt;
    }
    const double ratio = sizeRatio(slot.bytes, below->first.bytes);
    if (ratio <= farthestForecast && seconds(slot) <= secondsLeft / 4)
        return std::nullopt;
    const double affordable = 0.1 * secondsLeft / (seconds(slot) / ratio);
    const double factor = std::min({farthestForecast, ratio / (ratio > farthestForecast ? 8 : 2), affordable});
    if (factor < 2)
        return std::nullopt;
    const Slot trial = trialOf(factor * static_cast<double>(std::max(below->first.bytes, smallestScaledBytes)));
    return trial.bytes > below->first.bytes && trial.bytes < slot.bytes ? std::optional(trial) : std::nullopt;
}

} // namespace mpilens
