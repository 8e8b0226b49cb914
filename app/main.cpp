// mpilens: runs a subcommand, or opens the window.
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/launch/hosts/shell.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

using namespace mpilens;

namespace
{

std::vector<Command> commands()
{
    return {
        // Measuring
        listCommand(),
        runCommand(),
        abCommand(),
        needingGui(surveyCommand()),
        acceptCommand(),
        tuneCommand(),
        recordCommand(),
        hostCommand(),
        attachCommand(),
        historyCommand(),

        // Analysing
        showCommand(),
        fitCommand(),
        compareCommand(),
        limitsCommand(),
        trendCommand(),
        diagnoseCommand(),
        scheduleCommand(),
        breakdownCommand(),

        // Converting
        needingGui(plotCommand()),
        exportCommand(),
        needingGui(reportCommand()),

        // Teaching
        handoutCommand(),
        marksCommand(),
    };
}

void printHelp()
{
    TextTable rows;
    for (const Command& command : commands())
        rows.push_back({command.name, command.summary});
    fmt::print("usage: mpilens [FILE...]      {}\n"
               "       mpilens COMMAND ...    work in the terminal; needs no display\n"
               "       mpilens --version\n\n"
               "Measures, plots, models and explains MPI performance.\n\n{}\n"
               "'mpilens COMMAND --help' lists a command's options. The manual is in the window's Help menu.\n"
               "Exit status: 0 done, 1 the run or check failed, 2 bad usage or input.\n",
               withGuiNote("open the window"), alignedTable(rows, 2));
}

int dispatch(std::span<const std::string> words)
{
    const std::string first = words.empty() ? "" : words.front();
    if (const char* destination = std::getenv(askpassVariable))
        return gui::askForSsh(destination, first);
    if (first == "--help" || first == "-h" || first == "help") {
        printHelp();
        return Done;
    }
    if (first == "--version") {
        fmt::print("mpilens {}\n", MPILENS_VERSION);
        return Done;
    }
    try {
        for (const Command& command : commands())
            if (command.name == first)
                return command.run(words.subspan(1));
    } catch (const IsSchedule&) {
        if (first != "show" || words.size() != 2 || words.back() == "-")
            throw;
        return scheduleCommand().run(words);
    }
    for (const auto& word : words)
        if (word != "-" && !std::filesystem::exists(word))
            throw InputError("'{}' is neither a command nor a file. See 'mpilens --help'.", word);
    return gui::openWindow({words.begin(), words.end()});
}

/// The next file to be opened would take the place of a closed stream, and get what is printed. /dev/null holds the
/// place; it is opened for reading only as standard output, so that writing a result still fails.
void occupyClosedStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

/// An earlier flush may have failed, which leaves nothing to flush and only the stream's error flag.
void requireOutputWritten()
{
    if (std::fflush(stdout) != 0)
        throw RunError("cannot write to standard output: {}.", std::strerror(errno));
    if (std::ferror(stdout) != 0)
        throw RunError("cannot write to standard output, so the results there are incomplete.");
}

int reportError(const std::exception& error, int status) noexcept
{
    std::fprintf(stderr, "mpilens: %s\n", printable(error.what()).c_str());
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    occupyClosedStreams();
    try {
        const int status = dispatch(std::vector<std::string>(argv + 1, argv + argc));
        requireOutputWritten();
        return status;
    } catch (const InputError& error) {
        return reportError(error, BadInput);
    } catch (const std::system_error& error) {
        // This is how {fmt} reports a failed write, without naming the stream.
        if (std::ferror(stdout) != 0)
            return reportError(RunError("cannot write to standard output: {}.", error.code().message()), Failed);
        return reportError(error, Failed);
    } catch (const std::exception& error) {
        return reportError(error, Failed);
    }
}
