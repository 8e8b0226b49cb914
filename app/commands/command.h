// The subcommands of mpilens. Each lives in a file of its name.
#pragma once

#include "core/base/error.h"
#include "core/plan/arguments.h"

#include <functional>

namespace mpilens
{

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2 };

struct Command {
    std::string name;
    std::string summary;
    /// Takes the words after the name. Failures are thrown as InputError or RunError.
    std::function<int(std::span<const std::string>)> run;
};

Command listCommand();
Command runCommand();
Command abCommand();
Command surveyCommand();
Command acceptCommand();
Command tuneCommand();
Command limitsCommand();
Command trendCommand();
Command hostCommand();
Command attachCommand();
Command historyCommand();
Command showCommand();
Command fitCommand();
Command compareCommand();
Command diagnoseCommand();
Command scheduleCommand();
Command recordCommand();
Command breakdownCommand();
Command handoutCommand();
Command marksCommand();
Command plotCommand();
Command exportCommand();
Command reportCommand();

/// A command with fixed options. It answers --help itself, and `action` finds the defaults filled in.
/// `check` sees the options as typed, and can refuse them.
Command makeCommand(const std::string& name, const std::string& summary, const std::string& operands,
                    const std::vector<Option>& options, const std::function<int(const Arguments&)>& action,
                    const std::function<void(const Settings&)>& check = {});

/// The same, but `action` gets the options as typed, without their defaults.
Command makeCommandAsTyped(const std::string& name, const std::string& summary, const std::string& operands,
                           const std::vector<Option>& options, const std::function<int(const Arguments&)>& action);

/// A command whose first word chooses among `actions`, each of which is named "NAME ACTION".
Command makeGroup(const std::string& name, const std::string& summary, std::vector<Command> (*actions)());

/// The error for something that a build with MPILENS_GUI=OFF cannot do.
InputError needsFullBuild(std::string_view what);
/// Throws that error in such a build.
void requireGui(std::string_view what);
/// Adds a note to the help in such a build.
std::string withGuiNote(const std::string& help);
/// In such a build, the command prints its help and refuses everything else.
Command needingGui(Command command);

} // namespace mpilens
