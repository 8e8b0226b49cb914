// What a Runner is asked to do, and what comes of it.
#pragma once

#include "core/analysis/compare.h"
#include "core/plan/plan.h"

#include <memory>

namespace mpilens
{

/// One plan, and the file that its results go to.
struct Job {
    Plan plan;
    std::string path;  ///< Empty for a new file in runsFolder().
    std::string title; ///< Its name in the window. If empty, it is named after its options.
};

/// Makes two jobs the base and the new side of a comparison, whose launches are paired.
struct AbDesign {
    CompareOptions compare;
    /// Pairs are added until there is a verdict or this time has passed. With 0, the plans state the number of pairs.
    double budgetSeconds = 0;
    int leastPairs = 0; ///< The budget does not end the run before it has this many pairs.

    bool isSequential() const { return budgetSeconds > 0; }
};

struct Survey {
    std::string reportPath;
    std::string folder; ///< For its runs, beside the report. It is removed with the last copy of the Work, if empty.
};

/// Jobs that are run together: a single run, the two sides of an A/B run, or a survey.
struct Work {
    std::vector<Job> jobs;
    std::optional<AbDesign> ab;
    std::shared_ptr<const Survey> survey;

    /// Whether its ranks make files, which they must have time to remove when it is stopped.
    bool writesFiles() const;
};

struct Failure {
    enum Remedy { None, InstallEngine, Reattach };

    std::string message;
    bool isBadInput = false; ///< The plan could never have worked, as opposed to a run that went wrong.
    Remedy remedy = None;
    // For InstallEngine: what is to be run again, and the message without its advice for a terminal.
    std::shared_ptr<const Work> work;
    std::string cause;
};

struct WorkResult {
    std::vector<Run> runs; ///< One for each job.
    std::optional<AbDesign> ab;
    std::optional<Failure> failure;
    bool stopped = false;

    /// Throws InputError or RunError if the work failed or was stopped.
    void requireComplete() const;
    /// The runs in which something was measured. A survey's report shows these, however the survey ended.
    std::vector<Run> runsWithResults() const;
    /// Compares the two sides of an A/B run. Throws InputError if they cannot be compared.
    Comparison comparison() const { return compareRuns({&runs.front(), 1}, {&runs.back(), 1}, ab->compare); }
};

} // namespace mpilens
