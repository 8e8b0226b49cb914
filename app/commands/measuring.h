// What the commands that launch benchmarks share: reading a plan, and waiting for it in a terminal.
#pragma once

#include "app/commands/command.h"
#include "core/launch/slurm/submittedjob.h"

#include <variant>

namespace mpilens
{

/// A command of the form "NAME BENCHMARK [OPTION...]". `action` gets the plan, and the values of `own` with defaults.
Command makeMeasuringCommand(const std::string& name, const std::string& summary, const std::vector<Option>& own,
                             const std::function<int(const Plan&, const Settings&)>& action);

/// Runs the work, or reattaches to the batch job. It shows progress on a terminal, stops on Ctrl-C, and says where the
/// results were saved. With `detaches`, it returns as soon as a batch job is submitted.
WorkResult measure(const std::variant<Work, SubmittedJob>& work, bool detaches = false);

} // namespace mpilens
