// Starts the Schedule page's calibrations and replays, and puts what they measure into the store.
#pragma once

#include "core/launch/runcontroller.h"
#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

// Both throw InputError or RunError for what cannot be launched.
void startCalibration(RunController& runs, ScheduleStore& store, std::size_t machine, const Settings& userOptions);
void startReplay(RunController& runs, ScheduleStore& store, const std::shared_ptr<const PreparedReplay>& prepared);

} // namespace mpilens::schedule
