// What the commands that launch benchmarks share: reading a plan, and waiting for it in a terminal.
#pragma once

#include "app/commands/command.h"
#include "core/launch/runner.h"

namespace mpilens
{

/// A command of the form "NAME BENCHMARK [OPTION...]". `action` gets the plan, and the values of `own` with defaults.
Command makeMeasuringCommand(const std::string& name, const std::string& summary, const std::vector<Option>& own,
                             const std::function<int(const Plan&, const Settings&)>& action);

struct Measurement {
    std::vector<Run> runs; ///< One for each job.
    std::optional<Failure> failure;
    bool stopped = false;

    /// Throws the failure, or says that it was stopped, as InputError or RunError.
    void requireComplete() const;
};

/// Shows progress on a terminal, stops on Ctrl-C, and says where the results were saved.
/// With `detaches`, it returns as soon as a batch job is submitted.
Measurement measure(const std::vector<Job>& jobs, bool detaches = false);
Measurement measureAb(const Work& work);
/// The same for a batch job that was left.
Measurement reattach(const SubmittedJob& submitted);

} // namespace mpilens
