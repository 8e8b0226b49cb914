// The results that are to be accepted, and all that they are held against.
#pragma once

#include "core/analysis/limits.h"

namespace mpilens
{

struct AcceptanceCase {
    std::vector<Run> runs;
    std::vector<Run> reference; ///< Stored results, or the base configuration's launches.
    bool paired = false;        ///< The reference was measured beside the runs.
    Limits limits;
    std::vector<std::string> required; ///< The benchmarks that were asked for by name.
    std::string interruption;          ///< Why the measuring ended early; empty if it did not.
    std::vector<std::string> notes;    ///< Sentences on what was left out.
};

} // namespace mpilens
