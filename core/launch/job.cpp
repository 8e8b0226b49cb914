#include "core/launch/job.h"

#include "core/base/error.h"

namespace mpilens
{

bool Work::writesFiles() const
{
    return std::ranges::any_of(jobs, [](const Job& job) {
        return benchmarkNamed(job.plan.benchmark).traits.pattern == Pattern::FileIo &&
               !job.plan.userOptions.has("program");
    });
}

void WorkResult::requireComplete() const
{
    if (failure && failure->isBadInput)
        throw InputError("{}", failure->message);
    if (failure)
        throw RunError("{}", failure->message);
    if (stopped)
        throw RunError("stopped before the run was complete.");
}

std::vector<Run> WorkResult::runsWithResults() const
{
    std::vector<Run> kept = runs;
    std::erase_if(kept, [](const Run& run) { return run.series.empty() && run.dataSets.empty(); });
    return kept;
}

} // namespace mpilens
