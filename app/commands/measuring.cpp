#include "app/commands/measuring.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/runner.h"
#include "core/launch/siteprogram.h"

#include <QCoreApplication>

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>

namespace mpilens
{
namespace
{

volatile std::sig_atomic_t interrupted = 0;

void drawProgress(const Progress& progress)
{
    constexpr std::size_t width = 30;
    const auto filled = static_cast<std::size_t>(std::clamp(progress.fraction, 0.0, 1.0) * width);
    fmt::print(stderr, "\r\033[K[{:<{}}] {:3.0f}%  {}", std::string(filled, '#'), width, 100 * progress.fraction,
               printable(progress.phase));
}

/// The benchmark comes first, or else is the first word that names one.
std::vector<std::string>::iterator benchmarkIn(std::vector<std::string>& words)
{
    if (!words.empty() && !words.front().starts_with('-'))
        return words.begin();
    for (auto word = words.begin(); word != words.end(); ++word)
        if (findBenchmark(*word) != nullptr && !std::prev(word)->ends_with("-arg"))
            return word;
    return words.end();
}

} // namespace

Command makeMeasuringCommand(const std::string& name, const std::string& summary, const std::vector<Option>& own,
                             const std::function<int(const Plan&, const Settings&)>& action)
{
    return {
        name, summary, [=](std::span<const std::string> typed) -> int {
            std::vector<std::string> words(typed.begin(), typed.end());
            const auto named = benchmarkIn(words);
            const bool isNamed = named != words.end();
            const Benchmark& benchmark = isNamed ? benchmarkNamed(*named) : defaultBenchmark();
            if (isNamed)
                words.erase(named);

            Usage usage{
                fmt::format("mpilens {} {}", name, isNamed ? benchmark.name : "BENCHMARK"),
                summary +
                    (isNamed ? "." : ". 'mpilens list' names the benchmarks; the options below are those of pingpong."),
                own};
            const auto options = planOptions(benchmark);
            usage.options.insert(usage.options.end(), options.begin(), options.end());
            const Arguments arguments = parseArguments(usage, words);
            if (arguments.help) {
                fmt::print("{}", helpText(usage));
                return Done;
            }
            const Settings& typedOptions = arguments.userOptions;
            if (!isNamed && !typedOptions.has("program"))
                throw InputError(
                    "no benchmark was named. Try 'mpilens {} pingpong'; 'mpilens list' shows all benchmarks.", name);
            const Benchmark* measured = isNamed ? nullptr : benchmarkOfProgram(typedOptions.text("program"));
            return action({measured ? measured->name : benchmark.name, restrictedTo(options, arguments.userOptions)},
                          withDefaults(own, restrictedTo(own, arguments.userOptions)));
        }};
}

WorkResult measure(const std::variant<Work, SubmittedJob>& work, bool detaches)
{
    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr);
    Runner runner = std::visit([](const auto& either) { return Runner(either); }, work);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(signal, [](int number) { interrupted = number; }) == SIG_IGN && signal == SIGHUP)
            std::signal(signal, SIG_IGN); // Started under nohup.

    const bool onTerminal = isatty(STDERR_FILENO) != 0;
    QTimer tick;
    QObject::connect(&tick, &QTimer::timeout, [&] {
        // Closing the terminal does not cancel a batch job.
        if (interrupted == SIGHUP)
            runner.detach();
        else if (interrupted != 0)
            runner.stop();
        // While connecting, ssh may be asking for a password on this line.
        if (onTerminal && !runner.isConnecting())
            drawProgress(runner.progress());
    });
    bool announced = false;
    QObject::connect(&runner, &Runner::changed, &tick, [&] {
        if (!runner.submitted() || std::exchange(announced, true))
            return;
        if (detaches)
            runner.detach();
        else
            fmt::print(stderr, "{}Following {}. Ctrl-C cancels it.\n", onTerminal ? "\r\033[K" : "",
                       printable(runner.submitted()->title()));
    });
    if (!onTerminal)
        QObject::connect(&runner, &Runner::installing, &tick,
                         [](const std::string& activity) { fmt::print(stderr, "{}\n", capitalised(activity)); });
    QObject::connect(&runner, &Runner::finished, &QCoreApplication::quit);
    tick.start(200);
    runner.start();
    QCoreApplication::exec();
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, SIG_DFL);
    if (onTerminal)
        fmt::print(stderr, "\r\033[K");

    WorkResult result = runner.result();
    if (result.detached) {
        result.stopped = !detaches;
        fmt::print(stderr, "{} keeps running. Reattach with: mpilens attach {}\n",
                   printable(runner.submitted()->title()), printable(runner.submitted()->batch.id));
    }
    // A tuning gives its runs' warnings, and names its folder, when it is done.
    if (runner.work().tuning)
        return result;
    std::set<std::string> printed;
    for (const Run& run : result.runs)
        for (const auto& warning : run.warnings)
            if (printed.insert(warning).second)
                fmt::print(stderr, "mpilens: {}\n", printable(warning));
    for (std::size_t job = 0; job < result.runs.size(); ++job) {
        const Run& run = result.runs[job];
        if (!runner.savedAs(job).empty() && !runner.work().acceptance)
            fmt::print(stderr, "Saved {}\n", printable(runner.savedAs(job)));
        if (runner.savedAs(job) != run.source && std::filesystem::exists(run.source) && !run.launches.empty() &&
            !runner.submitted())
            fmt::print(stderr, "{} was not replaced.\n", printable(run.source));
    }
    if (runner.work().acceptance && runner.hasResults()) {
        const auto folder = std::filesystem::path(result.runs.front().source).parent_path();
        const bool bySide = runner.work().ab && folder.filename() == "base";
        fmt::print(stderr, "Saved the runs in {}\n", printable((bySide ? folder.parent_path() : folder).string()));
    }
    return result;
}

} // namespace mpilens
