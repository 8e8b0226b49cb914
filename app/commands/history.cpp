// mpilens history: the user's past runs.
#include "core/launch/history.h"
#include "app/commands/command.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

Command historyCommand()
{
    const Option most{.name = "most",
                      .type = OptionType::Integer,
                      .defaultValue = "20",
                      .help = "Stop after this many runs.",
                      .minimum = 1,
                      .letter = 'n'};
    return makeCommand("history", "List your past runs that match all the words, newest first", "[WORD...]", {most},
                       [](const Arguments& arguments) {
                           TextTable table = {pastRunHeadings};
                           table.front().insert(table.front().begin() + pastRunTextColumns, "file");
                           for (const auto& path : pastRunFiles()) {
                               PastRun run = pastRunAt(path);
                               if (run.cells.empty() || !run.matches(joined(arguments.operands, " ")))
                                   continue;
                               run.cells.insert(run.cells.begin() + pastRunTextColumns, path);
                               table.push_back(run.cells);
                               if (std::ssize(table) > arguments.userOptions.integer("most"))
                                   break;
                           }
                           if (table.size() == 1)
                               fmt::print(stderr, "mpilens: no past run matches.\n");
                           else
                               fmt::print("{}", printable(alignedTable(table, pastRunTextColumns + 1)));
                           return Done;
                       });
}

} // namespace mpilens
