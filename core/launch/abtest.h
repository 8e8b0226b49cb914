// The two jobs of an A/B run, and when it stops.
#pragma once

#include "core/launch/job.h"

namespace mpilens
{

constexpr double abBudgetSeconds = 20;

struct AbRequest {
    Plan common;
    std::string baseFlags; ///< Each side is `common` with its own flags on top.
    std::string newFlags;
    std::string stem; ///< Of the two files; empty to save in runsFolder().
    CompareOptions compare;
    std::optional<double> budgetSeconds;
};

/// Only sizes that both sides measured can be compared, so none are added unless the plan asks for it.
/// Throws InputError.
Work abWork(const AbRequest& request);

} // namespace mpilens
