// A recorded program's run time on another machine, from its totals. docs/recording.md says what that leaves out.
#pragma once

#include "core/schedule/recording/breakdown.h"

namespace mpilens::recording
{

struct RunTime {
    schedule::Profile profile; ///< With the what-if applied.
    // Seconds on the rank that would finish last.
    double compute = 0;
    double pointToPoint = 0;
    double collective = 0;
    double files = 0;
    double unexplained = 0; ///< See RankTime. It stays as it was recorded.
    double waiting = 0;     ///< The recorded waiting that every rank had, which an imbalance does not explain.
    double ifInTurn = 0;    ///< See NetworkTime.
    /// The recorded time that was taken for transfer without a profile to check it. If it was waiting, it remains.
    double uncheckedSeconds = 0;
    std::vector<std::string> cautions;

    double seconds() const { return compute + pointToPoint + collective + files + unexplained + waiting; }
};

/// Why no machine's run time can be predicted from this recording; empty if one can.
std::string whyNotPredictable(const Breakdown& breakdown);

/// Throws InputError with that reason, or if the profile cannot support a prediction.
RunTime predictRunTime(const Breakdown& breakdown, const schedule::Profile& profile,
                       const schedule::WhatIf& whatIf = {});

} // namespace mpilens::recording
