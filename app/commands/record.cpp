// mpilens record: runs a program with the recorder preloaded. Standard output belongs to the program.
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/launch/recording/programlaunch.h"
#include "core/plan/plan.h"
#include "core/schedule/recording/open.h"
#include "core/view/recording/sentences.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

namespace mpilens
{
namespace
{

volatile std::sig_atomic_t recordingInterrupted = 0;

volatile std::sig_atomic_t signalForProgram = 0;
int outputError = 0;

/// The handlers are set only once the program starts. Until then, Ctrl-C has nothing to save. A batch job outlasts its
/// terminal, so there a hang-up only ends mpilens.
bool isInterrupted(bool stopsOnHangUp)
{
    static const bool handled = [&] {
        for (const int signal : {SIGINT, SIGTERM})
            std::signal(signal, [](int number) { recordingInterrupted = number; });
        if (stopsOnHangUp && std::signal(SIGHUP, [](int number) { recordingInterrupted = number; }) == SIG_IGN)
            std::signal(SIGHUP, SIG_IGN); // Started under nohup.
        for (const int signal : {SIGUSR1, SIGUSR2})
            std::signal(signal, [](int number) { signalForProgram = number; });
        return true;
    }();
    return handled && recordingInterrupted != 0;
}

/// Programs take these as a warning to save their state.
std::string takeSignalForProgram()
{
    const int signal = signalForProgram;
    if (signal == 0)
        return "";
    signalForProgram = 0;
    return signal == SIGUSR1 ? "USR1" : "USR2";
}

/// The program goes on when its output cannot be written. A reader that has gone, as after "| head", is no error.
void writeToTerminal(std::string_view bytes, bool isStandardError)
{
    pollfd stream{isStandardError ? STDERR_FILENO : STDOUT_FILENO, POLLOUT};
    while (!bytes.empty()) {
        const ssize_t written = write(stream.fd, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR && errno != EAGAIN) {
            outputError = errno == EPIPE || isStandardError ? outputError : errno;
            return;
        }
        if (written < 0)
            poll(&stream, 1, 100);
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void sayOnTerminal(const std::string& sentence)
{
    fmt::print(stderr, "{}\n", printable(sentence));
}

void summariseSaved(const std::string& path)
{
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        return;
    const auto saved = std::make_shared<const recording::Recording>(recording::openRecording(path));
    for (const std::string& warning : saved->warnings)
        sayOnTerminal("mpilens: " + warning);
    sayOnTerminal(fmt::format("Saved {}: {}{}\nSee where the time went with: {}", path, summaryOf(breakdownOf(saved)),
                              saved->isComplete() ? "" : " It is incomplete.",
                              shellCommand(std::vector<std::string>{"mpilens", "breakdown", path})));
}

int recordOrCollect(const Settings& typed, const std::vector<std::string>& program)
{
    const Settings options = restrictedTo(recordOptions(), typed);
    const RecordingFront front{STDIN_FILENO, writeToTerminal, sayOnTerminal,
                               [&] { return isInterrupted(!options.has("slurm")); }, takeSignalForProgram};
    const std::string output = typed.text("output");
    if ((typed.has("library") ? 1 : 0) + (typed.has("collect") ? 1 : 0) + (program.empty() ? 0 : 1) > 1 ||
        (typed.has("library") && typed.has("output")))
        throw InputError("give only one of these: a program, --library or --collect. --library takes no -o.");
    if (typed.has("library")) {
        fmt::print("{}\n", recorderPath(options, front));
        return Done;
    }
    if (!typed.has("output"))
        throw InputError("no output was named. Add -o FILE, as in: mpilens record -n 4 -o run.mpirec -- ./program.");
    if (typed.has("collect")) {
        collectFolder(options, typed.text("collect"), output);
        summariseSaved(output);
        return Done;
    }
    const RecordOutcome outcome = recordProgram(options, program, output, front);
    if (outcome.problem.empty())
        summariseSaved(output);
    else
        sayOnTerminal(
            fmt::format("mpilens: {}{}", outcome.problem,
                        std::filesystem::exists(output) ? fmt::format("\n{} was not replaced.", output) : ""));
    if (outputError != 0)
        sayOnTerminal(
            fmt::format("mpilens: the program's output could not be written: {}.", std::strerror(outputError)));
    const int status = outcome.status.value_or(Failed);
    return status == 0 && (outcome.stopped || !outcome.problem.empty() || outputError != 0) ? Failed : status;
}

} // namespace

Command recordCommand()
{
    const std::string summary = "Run an MPI program, and record where its time goes";
    return {
        "record", summary, [summary](std::span<const std::string> words) -> int {
            Usage usage{"mpilens record",
                        summary + ". The program and its arguments follow the options, after --.\nIts input, output "
                                  "and exit status pass through.",
                        recordOptions(), ""};
            usage.options.insert(
                usage.options.begin(),
                {{.name = "output",
                  .help = "The recording's file, such as run.mpirec.",
                  .letter = 'o',
                  .placeholder = "FILE"},
                 {.name = "library",
                  .type = OptionType::Flag,
                  .help = "Only print the path of the recorder library, for use with LD_PRELOAD."},
                 {.name = "collect",
                  .help =
                      "Do not run a program. Combine the files that the ranks wrote to this folder into one recording.",
                  .placeholder = "FOLDER"}});
            const auto dashes = std::ranges::find(words, "--");
            Usage withOperands = usage;
            withOperands.operands = "PROGRAM";
            const Arguments arguments = parseArguments(withOperands, {words.begin(), dashes});
            if (arguments.help) {
                fmt::print("{}",
                           replaced(helpText(usage), "[OPTION...]", "[OPTION...] -o FILE -- PROGRAM [ARGUMENT...]"));
                return Done;
            }
            if (!arguments.operands.empty())
                throw InputError(
                    "'{0}' is not an option. Write the program after two dashes: mpilens record -o run.mpirec -- {0}.",
                    arguments.operands.front());
            return recordOrCollect(arguments.userOptions, {dashes == words.end() ? dashes : dashes + 1, words.end()});
        }};
}

} // namespace mpilens
