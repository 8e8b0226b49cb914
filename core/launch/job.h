// What a Runner is asked to do, and what comes of it.
#pragma once

#include "core/analysis/tolerance.h"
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

/// Makes the first jobs the two sides of a comparison, whose launches are paired: the base and then the new job of each
/// benchmark. Any further jobs belong to the new side, and run once beforehand.
struct AbDesign {
    CompareOptions compare;
    /// Pairs are added until there is a verdict or this time has passed. With 0, the plans state the number of pairs.
    double budgetSeconds = 0;
    int leastPairs = 0; ///< The budget does not end the run before it has this many pairs.
    std::size_t benchmarks = 1;
    /// If set, a benchmark needs no further pairs once it passes or fails. Otherwise that takes a verdict.
    std::optional<Tolerances> tolerances;

    bool isSequential() const { return budgetSeconds > 0; }
    bool isBase(std::size_t job) const { return job < 2 * benchmarks && job % 2 == 0; }
};

struct Survey {
    std::string reportPath;
    std::string folder; ///< For its runs, beside the report. It is removed with the last copy of the Work, if empty.
};

/// What is needed to judge the runs of 'mpilens accept', also after reattaching.
struct AcceptRequest {
    Settings options;
    std::string limitsText; ///< As the file was when the request was made.
};

/// Jobs that are run together: a single run, the two sides of an A/B run, a survey, an acceptance test, or a stage of a
/// tuning.
struct Work {
    std::vector<Job> jobs;
    std::optional<AbDesign> ab;
    std::shared_ptr<const Survey> survey;
    std::optional<AcceptRequest> acceptance;
    std::optional<Settings> tuning; ///< The options of 'mpilens tune', with which it goes on after reattaching.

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
    bool detached = false; ///< A batch job keeps running, so the results are not all in.

    /// Throws InputError or RunError if the work failed or was stopped.
    void requireComplete() const;
    /// The runs in which something was measured. A survey's report shows these, however the survey ended.
    std::vector<Run> runsWithResults() const;
    /// Compares the two sides of an A/B run. Throws InputError if they cannot be compared.
    Comparison comparison() const { return compareRuns({&runs.front(), 1}, {&runs.back(), 1}, ab->compare); }
};

} // namespace mpilens
