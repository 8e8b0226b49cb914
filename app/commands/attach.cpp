// mpilens attach: reattaches to a Slurm job, or cancels it.
#include "app/commands/accept.h"
#include "app/commands/command.h"
#include "app/commands/compare.h"
#include "app/commands/measuring.h"
#include "app/commands/show.h"
#include "app/commands/tune.h"
#include "core/base/text.h"
#include "core/launch/hosts/shell.h"

#include <QCoreApplication>

#include <filesystem>

namespace mpilens
{
namespace
{

/// Two clusters can give the same number, so a job also goes by NUMBER@DESTINATION.
bool goesBy(const SubmittedJob& submitted, const std::string& name)
{
    return name == submitted.batch.id || name == submitted.batch.id + '@' + submitted.site.destination;
}

std::string commandText(const Work& work)
{
    if (work.tuning)
        return "mpilens tune " + joined(work.tuning->list("benchmarks"), " ");
    return work.acceptance ? "mpilens accept" : commandOf(work.jobs.front().plan);
}

std::string submittedJobTable(const std::vector<SubmittedJob>& submittedJobs)
{
    TextTable rows;
    rows.reserve(submittedJobs.size());
    for (const SubmittedJob& submitted : submittedJobs)
        rows.push_back(
            {submitted.batch.id + (submitted.site.destination.empty() ? "" : '@' + submitted.site.destination),
             submitted.submitted, commandText(submitted.work)});
    return printable(alignedTable(rows, 3));
}

int attachToJob(const Arguments& arguments)
{
    std::vector<std::string> problems;
    auto submittedJobs = savedSubmittedJobs(problems);
    for (const auto& problem : problems)
        fmt::print(stderr, "mpilens: {}\n", printable(problem));
    if (arguments.userOptions.has("list")) {
        fmt::print("{}", submittedJobs.empty() ? "" : submittedJobTable(submittedJobs));
        return Done;
    }
    for (const auto& name : arguments.operands)
        std::erase_if(submittedJobs, [&](const SubmittedJob& submitted) { return !goesBy(submitted, name); });
    if (submittedJobs.empty())
        throw InputError(
            "no such Slurm job is waiting to be reattached. 'mpilens attach --list' shows those that are.");
    if (submittedJobs.size() > 1)
        throw InputError("several jobs are waiting. Name one:\n{}", trimmed(submittedJobTable(submittedJobs)));
    const SubmittedJob& submitted = submittedJobs.front();
    if (arguments.userOptions.has("cancel")) {
        int argumentCount = 0;
        const QCoreApplication application(argumentCount, nullptr);
        connectTo(submitted.site);
        cancelBatch(submitted.site, submitted.batch, submitted.work.writesFiles());
        fmt::print(stderr, "Cancelled {}. Any output is in {}\n", printable(submitted.title()),
                   printable(submitted.batch.output));
    }
    if (arguments.userOptions.has("cancel") || arguments.userOptions.has("forget")) {
        std::filesystem::remove(submitted.file());
        return Done;
    }
    if (arguments.userOptions.has("json") && !submitted.work.acceptance && !submitted.work.ab && !submitted.work.tuning)
        throw InputError(
            "--json is for a job of 'accept', 'ab' or 'tune'. Leave it out, and use 'mpilens export' afterwards.");
    const WorkResult measurement = measure(submitted);
    if (submitted.work.acceptance && !measurement.detached)
        return concludeAcceptance(submitted.work, measurement, arguments.userOptions.has("json"));
    if (submitted.work.tuning)
        return continueTuning(submitted.work, measurement, arguments.userOptions.has("json"));
    if (submitted.work.ab && !measurement.failure && !measurement.stopped)
        return printComparison(measurement.comparison(), arguments.userOptions);
    for (const Run& run : measurement.runsWithResults())
        fmt::print("{}", showText(run));
    measurement.requireComplete();
    return Done;
}

} // namespace

Command attachCommand()
{
    using enum OptionType;
    return makeCommand(
        "attach", "Reattach to a Slurm job, and collect its results", "JOB",
        {{.name = "list", .type = Flag, .help = "List the jobs that are waiting."},
         {.name = "cancel", .type = Flag, .help = "Cancel the job instead."},
         {.name = "forget", .type = Flag, .help = "Remove the job from the list, without connecting to its host."},
         {.name = "json", .type = Flag, .help = "Print the answer of 'accept', 'ab' or 'tune' as JSON."}},
        attachToJob);
}

} // namespace mpilens
