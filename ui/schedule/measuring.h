// Starts the Schedule page's calibrations and replays, and puts what they measure into the store.
#pragma once

#include "core/launch/runcontroller.h"
#include "core/schedule/replay/replay.h"
#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

struct PreparedReplay {
    std::shared_ptr<const Schedule> opened;
    std::shared_ptr<const Schedule> scaled;
    std::string scaling; ///< Empty if it is not.
    Settings scale;
    Replay replay;
};

/// `userOptions` holds scaleOptions() and replayOptions(). It is slow for a large schedule, and throws InputError.
PreparedReplay prepareReplay(const ScheduleView& answer, const Settings& userOptions);

// Both throw InputError or RunError for what cannot be launched.
void startCalibration(RunController& runs, ScheduleStore& store, std::size_t machine, const Settings& userOptions);
void startReplay(RunController& runs, ScheduleStore& store, const std::shared_ptr<const PreparedReplay>& prepared);

} // namespace mpilens::schedule
