// mpilens host: saves, lists, checks and removes hosts, and installs the engine on them.
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/launch/hosts/hostcheck.h"
#include "core/plan/plan.h"

#include <QCoreApplication>

namespace mpilens
{
namespace
{

const std::string& hostOperand(const Arguments& arguments)
{
    if (arguments.operands.size() != 1)
        throw InputError("name one host. 'mpilens host list' shows the saved ones.");
    return arguments.operands.front();
}

int addHost(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    const std::string& name = hostOperand(arguments);
    if (std::ranges::count(savedHosts(), name, &SavedHost::name) > 0 && !userOptions.has("replace"))
        throw InputError("there is a host '{}' already. Choose another name, or add --replace.", name);
    saveHost({name, joined(userOptions.list("setup"), "\n"), userOptions.text("directory"),
              restrictedTo(hostOptions(), userOptions)});
    fmt::print(stderr, "Saved. To install the engine there, run: mpilens host install {}\n",
               printable(shellWord(name)));
    return Done;
}

int listHosts(const Arguments& /*arguments*/)
{
    TextTable rows;
    for (const SavedHost& host : savedHosts()) {
        auto words = toArguments(hostOptions(), withoutSecrets(host.options));
        if (!host.directory.empty())
            words.insert(words.end(), {"--directory", host.directory});
        for (const auto& line : split(host.setup, '\n'))
            if (!line.empty())
                words.insert(words.end(), {"--setup", joined(withoutSecrets(split(line, ' ')), " ")});
        rows.push_back({host.name, shellCommand(words)});
    }
    if (rows.empty())
        fmt::print(stderr, "No host is saved. Add one with: mpilens host add NAME --ssh DESTINATION\n");
    else
        fmt::print("{}", printable(alignedTable(rows, 2)));
    return Done;
}

int runHostCheck(const Arguments& arguments, Install install)
{
    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr);
    const std::string& name = hostOperand(arguments);
    SavedHost host;
    if (std::ranges::count(savedHosts(), name, &SavedHost::name) > 0) {
        host = savedHost(name);
    } else {
        requireDestination(name);
        host.options.set("ssh", name);
    }
    host.options = overlaid(host.options, restrictedTo(hostOptions(), arguments.userOptions));
    const bool passed = checkHost(host, install, [](const CheckStep& step) {
        if (step.state != CheckStep::State::Working)
            fmt::print("{:<7}{:<12}{}\n", std::array{"", "ok", "FAILED", "-"}[static_cast<std::size_t>(step.state)],
                       step.name, printable(step.detail));
        else if (!step.detail.empty())
            fmt::print(stderr, "{:<7}{:<12}{}\n", "...", step.name, step.detail);
        std::fflush(stdout);
    });
    return passed ? Done : Failed;
}

std::vector<Command> hostActions()
{
    auto adding = hostOptions();
    adding.insert(
        adding.end(),
        {{.name = "setup",
          .help = "A line of bash to run first, such as 'module load openmpi'.",
          .arity = Arity::Repeated,
          .placeholder = "LINE"},
         {.name = "directory",
          .help = "The working directory on the host, which the compute nodes must share. Default: the home folder.",
          .placeholder = "FOLDER"},
         {.name = "replace",
          .type = OptionType::Flag,
          .help = "Replace the saved host of this name, if there is one."}});
    auto installing = hostOptions();
    installing.push_back({.name = "build",
                          .type = OptionType::Flag,
                          .help = "Build the engine on the host, even if a copy of the local one would run there."});
    return {makeCommand("host add", "Save a host, for 'mpilens run --host NAME'", "NAME", adding, addHost),
            makeCommand("host list", "List the saved hosts", "", {}, listHosts),
            makeCommand("host check", "Check the connection, MPI, the engine and a run on two ranks",
                        "NAME|DESTINATION", hostOptions(),
                        [](const Arguments& arguments) { return runHostCheck(arguments, Install::No); }),
            makeCommand("host install", "Check a host, and copy or build the engine there if necessary",
                        "NAME|DESTINATION", installing,
                        [](const Arguments& arguments) {
                            return runHostCheck(arguments, arguments.userOptions.has("build") ? Install::Build
                                                                                              : Install::IfMissing);
                        }),
            makeCommand("host remove", "Remove a saved host", "NAME", {}, [](const Arguments& arguments) {
                removeHost(hostOperand(arguments));
                return Done;
            })};
}

} // namespace

Command hostCommand()
{
    return makeGroup("host", "Save and check hosts, and install the engine on them", hostActions);
}

} // namespace mpilens
