// What a recording shows, in plain sentences.
#pragma once

#include "core/view/recording/analysis.h"

namespace mpilens::recording
{

struct ProgramFinding {
    std::string id; ///< For programs: "imbalance". docs/recording.md lists them.
    std::string text;
};

/// Of the first recording, the most important first. There is at least one.
std::vector<ProgramFinding> findingsOf(const Analysis& analysis);

} // namespace mpilens::recording
