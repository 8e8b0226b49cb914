// Estimates what the first operation at a new size will cost, from the sizes of its curve that have been tried.
#pragma once

#include "core/engine/sampling/backend.h"

#include <map>
#include <optional>

namespace mpilens
{

class CostForecast
{
public:
    explicit CostForecast(Bytes sizeMultiple) : m_sizeMultiple(sizeMultiple) {}

    /// Takes the time of a visit of one or two operations. Of several at one size, the least counts.
    void learn(const Slot& slot, const BatchTime& timing);

    /// It assumes that time grows no faster than size, so it errs on the long side. 0 if nothing is known.
    double seconds(const Slot& slot) const;

    /// A smaller size to try first, if the estimate rests on a size that is too far away to be trusted, and trying
    /// takes a small part of the time that is left.
    std::optional<Slot> trialBefore(const Slot& slot, double secondsLeft) const;

private:
    struct Cost {
        double setUpSeconds = 0;
        double visitSeconds = 0;
    };
    using Known = std::pair<const Slot, Cost>;

    /// The largest size of the slot's curve that is known and is no larger; null if there is none.
    const Known* knownBelow(const Slot& slot) const;

    Bytes m_sizeMultiple;
    std::map<Slot, Cost> m_known;
};

} // namespace mpilens
