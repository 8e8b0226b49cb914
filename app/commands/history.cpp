// mpilens history: the user's past runs.
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/launch/historyindex.h"

#include <fmt/format.h>

namespace mpilens
{

Command historyCommand()
{
    const Option most{.name = "most",
                      .type = OptionType::Integer,
                      .defaultValue = "20",
                      .help = "List at most this many runs.",
                      .minimum = 1,
                      .letter = 'n'};
    return makeCommand("history", "List your past runs that match all the words, newest first", "[WORD...]", {most},
                       [](const Arguments& arguments) {
                           TextTable table = {pastRunHeadings};
                           table.front().insert(table.front().begin() + pastRunTextColumns, "file");
                           HistoryIndex index;
                           for (const auto& path : index.files()) {
                               if (!index.matches(path, joined(arguments.operands, " ")) ||
                                   index.at(path).cells.empty())
                                   continue;
                               PastRun run = index.at(path);
                               run.cells.insert(run.cells.begin() + pastRunTextColumns, path);
                               table.push_back(run.cells);
                               if (std::ssize(table) > arguments.userOptions.integer("most"))
                                   break;
                           }
                           index.save();
                           if (table.size() == 1)
                               fmt::print(stderr, "mpilens: no past run matches.\n");
                           else
                               fmt::print("{}", printable(alignedTable(table, pastRunTextColumns + 1)));
                           return Done;
                       });
}

} // namespace mpilens
