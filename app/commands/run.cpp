// mpilens run: launches a benchmark, saves it as it streams, and shows the result.
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "app/commands/measuring.h"
#include "app/commands/plot.h"
#include "app/commands/show.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/outputcheck.h"
#include "core/launch/hosts/placement.h"

#include <QCoreApplication>

#include <filesystem>

namespace mpilens
{
namespace
{

int runPlan(const Plan& plan, const Settings& settings)
{
    const Job job{plan, settings.text("output")};
    for (const std::string option : {"gui", "plot"})
        if (settings.has(option))
            requireGui("--" + option);
    for (const char* option : {"script", "detach"}) {
        if (settings.has(option) && !place(plan).plan.userOptions.has("slurm"))
            throw InputError("--{} is for a batch job. Add --slurm, or leave it out.", option);
        if (settings.has(option) && (settings.has("gui") || settings.has("plot")))
            throw InputError("--{} does not wait for results, so there is nothing to draw. Leave out --gui and --plot.",
                             option);
    }
    if (settings.has("script")) {
        int argumentCount = 0;
        const QCoreApplication application(argumentCount, nullptr);
        fmt::print("{}", batchScriptOf(plan, [](const std::string& activity, double) {
                       fmt::print(stderr, "{}\n", capitalised(activity));
                   }));
        return Done;
    }
    requireOutputIsNoInput(settings.text("plot"), launchInputs(plan.userOptions));
    if (settings.has("gui") && settings.has("plot"))
        throw InputError("--plot is for a run in the terminal. In the window, use File ▸ Export Figure.");
    if (settings.has("gui"))
        return gui::openWindow({}, job);
    if (settings.has("plot") && settings.has("output") &&
        std::filesystem::weakly_canonical(settings.text("plot")) == std::filesystem::weakly_canonical(job.path))
        throw InputError("--plot and -o name the same file, so the picture would replace the run. Name two files.");
    if (settings.has("plot"))
        figureFormatFor(settings.text("plot"));

    const WorkResult measurement = measure(Work{.jobs = {job}}, settings.has("detach"));
    for (const Run& run : measurement.runsWithResults())
        fmt::print("{}", showText(run));
    std::fflush(stdout);
    measurement.requireComplete();
    if (settings.has("plot")) {
        plotRuns(measurement.runs, settings.text("plot"));
        fmt::print(stderr, "Plotted {}\n", printable(settings.text("plot")));
    }
    return Done;
}

} // namespace

Command runCommand()
{
    return makeMeasuringCommand(
        "run", "Launch a benchmark and save its results",
        {{.name = "output",
          .help = "The file to save the run in. Default: a new one in the user's data directory.",
          .letter = 'o',
          .placeholder = "FILE"},
         {.name = "plot",
          .help = withGuiNote("Also save a figure of the results, as .png, .svg or .pdf."),
          .placeholder = "FILE"},
         {.name = "script", .type = OptionType::Flag, .help = "Print the Slurm batch script without submitting it."},
         {.name = "detach",
          .type = OptionType::Flag,
          .help = "Submit the job to Slurm and return at once. 'mpilens attach' collects its results."},
         {.name = "gui", .type = OptionType::Flag, .help = withGuiNote("Run the benchmark in the window.")}},
        runPlan);
}

} // namespace mpilens
