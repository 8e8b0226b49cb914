#include "app/commands/attach.h"

#include "app/commands/compare.h"
#include "app/commands/measuring.h"
#include "app/commands/show.h"
#include "core/launch/places/shell.h"
#include "core/result/text.h"

#include <QCoreApplication>

#include <filesystem>

namespace mpilens
{
namespace
{

/// Two clusters can give the same number, so a job also goes by NUMBER@DESTINATION.
bool goesBy(const Ticket& ticket, const std::string& name)
{
    return name == ticket.batch.id || name == ticket.batch.id + '@' + ticket.site.destination;
}

std::string ticketTable(const std::vector<Ticket>& tickets)
{
    std::vector<std::vector<std::string>> rows;
    rows.reserve(tickets.size());
    for (const Ticket& ticket : tickets)
        rows.push_back({ticket.batch.id + (ticket.site.destination.empty() ? "" : '@' + ticket.site.destination),
                        ticket.submitted, commandOf(ticket.work.jobs.front().plan)});
    return printable(alignedTable(rows, 3));
}

int attachToJob(const Arguments& arguments)
{
    std::vector<std::string> problems;
    auto tickets = savedTickets(problems);
    for (const auto& problem : problems)
        fmt::print(stderr, "mpilens: {}\n", printable(problem));
    if (arguments.given.has("list")) {
        fmt::print("{}", tickets.empty() ? "" : ticketTable(tickets));
        return Done;
    }
    for (const auto& name : arguments.operands)
        std::erase_if(tickets, [&](const Ticket& ticket) { return !goesBy(ticket, name); });
    if (tickets.empty())
        throw InputError("no such Slurm job is waiting to be taken up. 'mpilens attach --list' shows those that are.");
    if (tickets.size() > 1)
        throw InputError("several jobs are waiting. Name one:\n{}", trimmed(ticketTable(tickets)));
    const Ticket& ticket = tickets.front();
    if (arguments.given.has("cancel")) {
        int argumentCount = 0;
        const QCoreApplication application(argumentCount, nullptr);
        connectTo(ticket.site);
        cancelBatch(ticket.site, ticket.batch);
        fmt::print(stderr, "Cancelled {}. Any output is in {}\n", printable(ticket.title()),
                   printable(ticket.batch.output));
    }
    if (arguments.given.has("cancel") || arguments.given.has("forget")) {
        std::filesystem::remove(ticket.file());
        return Done;
    }
    const Measurement measurement = reattach(ticket);
    if (ticket.work.ab && !measurement.failure && !measurement.stopped)
        return printComparison(
            compareRuns({&measurement.runs[0], 1}, {&measurement.runs[1], 1}, ticket.work.ab->compare), {});
    for (const Run& run : measurement.runs)
        if (!run.series.empty() || !run.pairMaps.empty())
            fmt::print("{}", showText(run));
    measurement.requireComplete();
    return Done;
}

} // namespace

Command attachCommand()
{
    using enum OptionType;
    return makeCommand("attach", "Take up a Slurm job that was left, with all its results", "JOB",
                       {{.name = "list", .type = Flag, .help = "List the jobs that are waiting."},
                        {.name = "cancel", .type = Flag, .help = "Cancel the job instead."},
                        {.name = "forget", .type = Flag, .help = "Drop it from the list, without connecting."}},
                       attachToJob);
}

} // namespace mpilens
