#include "app/commands/command.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

Command makeCommand(const std::string& name, const std::string& summary, const std::string& operands,
                    const std::vector<Option>& options, const std::function<int(const Arguments&)>& action,
                    const std::function<void(const Settings&)>& check)
{
    const Usage usage{"mpilens " + name, summary + '.', options, operands};
    return {name, summary, [usage, action, check](std::span<const std::string> words) -> int {
                Arguments arguments = parseArguments(usage, words);
                if (arguments.help) {
                    fmt::print("{}", helpText(usage));
                    return Done;
                }
                if (check)
                    check(arguments.userOptions);
                arguments.userOptions = withDefaults(usage.options, arguments.userOptions);
                return action(arguments);
            }};
}

Command makeGroup(const std::string& name, const std::string& summary, std::vector<Command> (*actions)())
{
    return {name, summary, [=](std::span<const std::string> words) -> int {
                const std::string first = words.empty() ? "" : words.front();
                std::vector<std::string> names;
                std::vector<std::vector<std::string>> rows;
                for (const Command& action : actions()) {
                    if (names.emplace_back(action.name.substr(name.size() + 1)) == first)
                        return action.run(words.subspan(1));
                    rows.push_back({names.back(), action.summary});
                }
                if (first != "--help" && first != "-h")
                    throw InputError("'{0}' needs one of {1}. See 'mpilens {0} --help'.", name, joined(names, ", "));
                fmt::print(
                    "usage: mpilens {0} ACTION ...\n\n{1}\n'mpilens {0} ACTION --help' lists an action's options.\n",
                    name, alignedTable(rows, 2));
                return Done;
            }};
}

} // namespace mpilens
