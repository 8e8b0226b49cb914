// All that is worked out about one recording, or two, on the chosen machines. The terminal, the page and reports show
// it.
#pragma once

#include "core/schedule/recording/runtime.h"

namespace mpilens::recording
{

constexpr std::size_t maxRecordings = 2;

enum class View { Calls, Sites, Ranks, Course, Messages, Peers, Prediction, Comparison };

/// As the command line and a workspace spell them.
inline const std::vector<std::string> viewNames = {"calls",    "sites", "ranks",      "course",
                                                   "messages", "peers", "prediction", "comparison"};

struct RecordingViewState {
    std::vector<std::shared_ptr<const Recording>> recordings; ///< The second is set beside the first.
    std::shared_ptr<const schedule::Profile> recordedOn;      ///< Of the first; may be null.
    View view = View::Calls;
};

struct Machine {
    std::shared_ptr<const schedule::Profile> profile;
    schedule::WhatIf whatIf;

    bool operator==(const Machine&) const = default;
};

/// The first machine as it is, and then the second, or else a copy of the first, with the what-if. Any may be null.
std::vector<Machine> machinesOf(std::span<const std::shared_ptr<const schedule::Profile>> profiles,
                                const schedule::WhatIf& whatIf);

struct Analysis {
    std::vector<Breakdown> breakdowns; ///< One for each recording.
    std::vector<Machine> machines;
    std::vector<RunTime> runTimes; ///< Of the first recording, for each machine; none if there is a problem.
    std::string problem;           ///< Why there is no prediction, or why the profile of its own machine is not used.

    const Breakdown& first() const { return breakdowns.front(); }
    const Recording& recording() const { return *first().recording; }
    /// The machine whose curve the messages are set on: that of the recording, or else the first. It may be null.
    const schedule::Profile* curveProfile() const;
};

/// There must be a recording.
Analysis analyse(const RecordingViewState& viewState, std::vector<Machine> machines);

/// The name of its file. With `other`, it is as much of the path as tells the two apart.
std::string titleOf(const Recording& recording, const Recording* other = nullptr);

} // namespace mpilens::recording
