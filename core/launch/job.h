// What a Runner is asked to do, and how that can fail.
#pragma once

#include "core/analysis/compare.h"
#include "core/plan/plan.h"

namespace mpilens
{

struct Job {
    Plan plan;
    std::string path;  ///< Empty for a new file in runsFolder().
    std::string title; ///< What the window calls it; empty for its options.
};

/// Makes two jobs the base and the new side of a comparison, whose launches are paired.
struct AbDesign {
    CompareOptions compare;
    /// Pairs are added until the comparison is settled or this has passed. 0 runs the launches that the plans state.
    double budgetSeconds = 0;
    int leastPairs = 0; ///< The budget does not end the run before it has as many.

    bool isSequential() const { return budgetSeconds > 0; }
};

struct Work {
    std::vector<Job> jobs;
    std::optional<AbDesign> ab;
};

struct Failure {
    enum Remedy { None, InstallEngine, Reattach };

    std::string message;
    bool refused = false; ///< The plan could never have worked, as opposed to a run that went wrong.
    Remedy remedy = None;
};

} // namespace mpilens
