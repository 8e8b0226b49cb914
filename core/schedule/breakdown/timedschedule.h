// A schedule with what is known of its times. Copies are cheap, and safe to hand to another thread.
#pragma once

#include "core/schedule/predict/prediction.h"
#include "core/schedule/replay/measured.h"

#include <memory>

namespace mpilens::schedule
{

constexpr std::size_t maxMachines = 2;

struct TimedSchedule {
    std::shared_ptr<const Schedule> schedule;
    std::vector<std::shared_ptr<const Prediction>> predictions; ///< At most maxMachines.
    std::shared_ptr<const Measured> measured;                   ///< Null if nothing was measured.
    bool isWhatIf =
        false; ///< The second machine is the first with other factors, and its name is the first's and those.

    /// Null without a prediction.
    const Profile* firstProfile() const { return predictions.empty() ? nullptr : &predictions.front()->profile; }
};

} // namespace mpilens::schedule
