// Opens schedules, recordings, profiles and Kronos's results that arrive in any order.
#pragma once

#include "core/view/schedule/viewstate.h"

namespace mpilens::schedule
{

struct Opening {
    std::shared_ptr<const Schedule> schedule;                            ///< Null if none was among the files.
    std::vector<std::shared_ptr<const recording::Recording>> recordings; ///< None if there is a schedule.
    std::vector<std::shared_ptr<const Profile>> profiles;
    std::shared_ptr<const Measured> measured;
    std::vector<std::string> results; ///< Those that still wait for a schedule.
    std::vector<std::string> problems;
};

/// `results` are the paths of Kronos's results that still wait from an earlier call.
Opening openAll(const std::vector<std::string>& paths, std::vector<std::string> results,
                const ScheduleViewState& viewState);

} // namespace mpilens::schedule
