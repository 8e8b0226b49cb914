// Makes the two jobs of an A/B run, and decides how long it may take.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

constexpr double abBudgetSeconds = 20;

struct AbRequest {
    Plan common;
    std::string baseFlags; ///< Each side is `common` with its own flags on top.
    std::string newFlags;
    std::string stem; ///< The start of both file names. If empty, they are saved in runsFolder().
    CompareOptions compare;
    std::optional<double> budgetSeconds;
};

/// The options in the flags of the "base" or "new" side. Throws InputError.
Settings optionsOfSide(const std::string& flags, const Benchmark& benchmark, std::string_view side);
/// Only sizes that both sides measured can be compared, so refinement is off unless the plan asks for it. Throws
/// InputError.
Work abWork(const AbRequest& request);

} // namespace mpilens
