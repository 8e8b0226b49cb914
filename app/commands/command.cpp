#include "app/commands/command.h"

#include "app/commands/gui.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace mpilens
{

Command makeCommandAsTyped(const std::string& name, const std::string& summary, const std::string& operands,
                           const std::vector<Option>& options, const std::function<int(const Arguments&)>& action)
{
    const Usage usage{"mpilens " + name, summary + '.', options, operands};
    return {name, summary, [usage, action](std::span<const std::string> words) -> int {
                const Arguments arguments = parseArguments(usage, words);
                if (!arguments.help)
                    return action(arguments);
                fmt::print("{}", helpText(usage));
                return Done;
            }};
}

Command makeCommand(const std::string& name, const std::string& summary, const std::string& operands,
                    const std::vector<Option>& options, const std::function<int(const Arguments&)>& action,
                    const std::function<void(const Settings&)>& check)
{
    return makeCommandAsTyped(name, summary, operands, options, [options, action, check](Arguments arguments) {
        if (check)
            check(arguments.userOptions);
        arguments.userOptions = withDefaults(options, arguments.userOptions);
        return action(arguments);
    });
}

Command makeGroup(const std::string& name, const std::string& summary, std::vector<Command> (*actions)())
{
    return {name, summary, [=](std::span<const std::string> words) -> int {
                const std::string first = words.empty() ? "" : words.front();
                std::vector<std::string> names;
                TextTable rows;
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

InputError needsFullBuild(std::string_view what)
{
    return InputError("{} needs the full build of mpilens, and this one was built with -DMPILENS_GUI=OFF. Use the full "
                      "build on a desktop: it opens the files saved here, and can measure here with --ssh.",
                      what);
}

void requireGui(std::string_view what)
{
    if (!gui::isBuilt())
        throw needsFullBuild(what);
}

std::string withGuiNote(const std::string& help)
{
    return gui::isBuilt() ? help : help + " (needs the full build)";
}

Command needingGui(Command command)
{
    if (gui::isBuilt())
        return command;
    return {command.name, withGuiNote(command.summary), [command](std::span<const std::string> words) {
                const std::string what = "'mpilens " + command.name + "'";
                if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") == 0)
                    throw needsFullBuild(what);
                const int status = command.run(std::vector<std::string>{"--help"});
                fmt::print("\n{}\n", needsFullBuild(what).what());
                return status;
            }};
}

} // namespace mpilens
