#include "app/commands/command.h"

#include <fmt/format.h>

namespace mpilens
{

Command makeCommand(const std::string& name, const std::string& summary, const std::string& operands,
                    const std::vector<Option>& options, const std::function<int(const Arguments&)>& action,
                    const std::function<void(const Settings&)>& check)
{
    const Usage usage{"mpilens " + name, summary, options, operands};
    return {name, summary, [usage, action, check](std::span<const std::string> words) -> int {
                Arguments arguments = parseArguments(usage, words);
                if (arguments.help) {
                    fmt::print("{}", helpText(usage));
                    return Done;
                }
                if (check)
                    check(arguments.given);
                arguments.given = withDefaults(usage.options, arguments.given);
                return action(arguments);
            }};
}

} // namespace mpilens
