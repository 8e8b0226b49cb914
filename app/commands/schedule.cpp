// mpilens schedule: show, series, profile, predict and replay.
#include "app/commands/command.h"
#include "app/commands/machineoptions.h"
#include "app/commands/measuring.h"
#include "app/commands/schedulereport.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/replay/replay.h"

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

Options selectionOptions()
{
    return {{.name = "filter", .help = "Use only the jobs whose workload or name contains this text."},
            {.name = "job", .help = "Use only the jobs with these ids.", .arity = Arity::Sweep, .placeholder = "ID"}};
}

Option measuredOption()
{
    return filesOption("measured", "Kronos's results: a .kresults file, ID=FILE, or the folder of a run.");
}

void warn(std::span<const std::string> lines, const std::string& before = {})
{
    for (const auto& line : lines)
        fmt::print(stderr, "mpilens: {}\n", printable(before + line));
}

std::shared_ptr<const Schedule> openOperand(const Arguments& arguments)
{
    if (arguments.operands.size() != 1)
        throw InputError("name one schedule, such as jobs.kschedule.");
    Schedule schedule = openSchedule(arguments.operands.front());
    warn(warningNotes(schedule), schedule.source + ": ");
    const Settings& userOptions = arguments.userOptions;
    if (const std::string scaling = userOptions.has("scale") ? scalingText(userOptions) : ""; !scaling.empty()) {
        if (userOptions.has("measured"))
            throw InputError("--measured has the times of the whole work, which --scale and -n would no longer "
                             "predict. Leave one out.");
        schedule = scaled(std::move(schedule), userOptions);
        schedule.source += " (" + scaling + ")";
    }
    return std::make_shared<const Schedule>(std::move(schedule));
}

Selection chosenJobs(const Schedule& schedule, const Settings& settings)
{
    Selection selection = selectJobs(schedule, settings.text("filter"));
    if (selection.empty() && settings.has("filter"))
        throw InputError("--filter: no workload or job name contains '{}'. Leave it out to see the names.",
                         settings.text("filter"));
    const auto ids = settings.list("job");
    const auto isWithin = [&](const Slice& slice, const std::string& id) {
        return (schedule.jobs[slice.job].id + '.').starts_with(id + '.');
    };
    for (const auto& id : ids)
        if (std::ranges::none_of(selection, [&](const Slice& slice) { return isWithin(slice, id); }))
            throw InputError("--job: there is no job {}. 'mpilens schedule show' lists the ids.", id);
    if (!ids.empty())
        std::erase_if(selection, [&](const Slice& slice) {
            return std::ranges::none_of(ids, [&](const auto& id) { return isWithin(slice, id); });
        });
    return selection;
}

void addPrediction(TimedSchedule& timed, const Profile& profile)
{
    timed.predictions.push_back(std::make_shared<const Prediction>(predict(*timed.schedule, profile)));
}

void requireOutputsAreNoInputs(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    std::vector<std::string> inputs = launchInputs(userOptions);
    for (const auto& paths : {arguments.operands, userOptions.list("profile"), userOptions.list("versus")})
        inputs.insert(inputs.end(), paths.begin(), paths.end());
    std::ranges::transform(kronosFilesOf(userOptions.list("measured")), std::back_inserter(inputs), &KronosFile::path);
    for (const char* output : {"output", "csv", "plot"})
        requireOutputIsNoInput(userOptions.text(output), inputs);
}

TimedSchedule chosenSchedule(const Arguments& arguments)
{
    requireOutputsAreNoInputs(arguments);
    checkReportOptions(arguments.userOptions);
    TimedSchedule timed{openOperand(arguments)};
    if (const Profile profile = chosenProfile(arguments.userOptions); profile != Profile())
        addPrediction(timed, profile);
    if (arguments.userOptions.has("measured")) {
        timed.measured = std::make_shared<const Measured>(
            openKronosResults(*timed.schedule, arguments.userOptions.list("measured")));
        warn(timed.measured->warnings);
    }
    return timed;
}

int showSchedule(const Arguments& arguments)
{
    const TimedSchedule timed = chosenSchedule(arguments);
    report(timed, chosenJobs(*timed.schedule, arguments.userOptions), arguments.userOptions, true);
    return Done;
}

int printSeries(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    if (!userOptions.has("metric") || !userOptions.has("per"))
        throw InputError("no series was chosen. Choose one, as in --metric kb_read --per call.");
    const auto schedule = openOperand(arguments);
    std::vector<std::string> runs;
    for (const auto& [value, count] :
         seriesOf(*schedule, chosenJobs(*schedule, userOptions), metricNamed(userOptions.text("metric")),
                  levelNamed(userOptions.text("per"))))
        runs.push_back(userOptions.has("json") ? fmt::format("[{}, {}]", value, count)
                                               : fmt::format("{}\t{}\n", value, count));
    if (userOptions.has("json"))
        fmt::print("{{\"runs\": [{}]}}\n", joined(runs, ", "));
    else
        fmt::print("{}\tcount\n{}", userOptions.text("metric"), joined(runs, ""));
    return Done;
}

int predictSchedule(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    TimedSchedule timed = chosenSchedule(arguments);
    if (timed.predictions.empty())
        throw InputError(
            "no machine was given. Measure one with 'mpilens schedule profile -o here.json' and add "
            "--profile here.json, or give the values: --latency 1us --bandwidth 12GB/s --compute-rate 500M/s.");
    const WhatIf whatIf = chosenWhatIf(userOptions);
    timed.isWhatIf = !userOptions.has("versus") && whatIf != WhatIf();
    if (userOptions.has("versus") || whatIf != WhatIf())
        addPrediction(timed, withWhatIf(userOptions.has("versus") ? openProfile(userOptions.list("versus"))
                                                                  : timed.predictions.front()->profile,
                                        whatIf));
    report(timed, chosenJobs(*timed.schedule, userOptions), userOptions, false);
    return Done;
}

int makeProfile(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    requireOutputsAreNoInputs(arguments);
    const Settings launching = restrictedTo(calibrationOptions(), userOptions);
    const Settings typed = restrictedTo(typedOptions(), userOptions);
    const bool measures = !launching.values.empty() || (arguments.operands.empty() && typed.values.empty());
    Profile profile = openProfile(arguments.operands);
    if (measures) {
        const WorkResult measurement = measure(mpilens::Work{.jobs = {{{calibrationTask().name, launching}}}});
        measurement.requireComplete();
        profile = merged(profile, profileFromRuns(measurement.runs));
    }
    profile = withTyped(profile, typed);
    if (const std::string caution = fewRoundsCaution(profile); !caution.empty())
        printWarning(caution);
    if (userOptions.has("name"))
        profile.name = userOptions.text("name");
    if (userOptions.has("output"))
        writeFile(userOptions.text("output"), profileText(profile));
    else
        fmt::print("{}", profileText(profile));
    return Done;
}

int replaySchedule(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    TimedSchedule timed = chosenSchedule(arguments);
    const Selection selection = chosenJobs(*timed.schedule, userOptions);
    const Replay replay = planReplay(*timed.schedule, selection, restrictedTo(replayOptions(), userOptions));
    for (const auto& line : describe(replay, *timed.schedule))
        fmt::print(userOptions.has("dry-run") ? stdout : stderr, "{}\n", line);
    if (userOptions.has("dry-run"))
        return Done;

    const auto jobs =
        transformed(replay.launches, [](const ReplayLaunch& launch) { return mpilens::Job{launch.plan}; });
    const WorkResult measurement = measure(mpilens::Work{jobs});
    timed.measured = std::make_shared<const Measured>(measuredBy(replay, measurement.runs));
    warn(timed.measured->warnings);
    if (!timed.measured->jobs.empty())
        report(timed, selection, userOptions, false);
    std::fflush(stdout);
    measurement.requireComplete();
    return Done;
}

std::vector<Command> subcommands()
{
    using enum OptionType;
    const Options machine = together({{profileOption()}, typedOptions()});
    return {
        makeCommand("schedule show", "Print a schedule's tree, kernel types, statistics and message sizes", "FILE",
                    together({selectionOptions(), reportOptions("job", "types"), {profileOption(), measuredOption()}}),
                    showSchedule, refuseUnusedFigureOptions),
        makeCommand(
            "schedule series", "Print a metric's values, each with how many times in a row it occurs", "FILE",
            together(
                {{{"metric", Choice, "", "The metric to print. Those that begin with kb_ are in KiB.", metricNames},
                  {"per", Choice, "", "Whether there is one value for each job, kernel, process or call.", levelNames},
                  {"json", Flag, "", "Print JSON."}},
                 selectionOptions()}),
            printSeries),
        makeCommand("schedule profile", "Measure a machine's profile, or make one from result files or given values",
                    "[FILE...]",
                    together({{{.name = "output",
                                .help = "The profile's file. Default: standard output.",
                                .letter = 'o',
                                .placeholder = "FILE"},
                               {.name = "name", .help = "The name of the machine. Default: its host name."}},
                              calibrationOptions(),
                              typedOptions()}),
                    makeProfile),
        makeCommand("schedule predict", "Predict a schedule's time on a machine", "FILE",
                    together({machine,
                              {measuredOption()},
                              secondMachineOptions(),
                              selectionOptions(),
                              scaleOptions(),
                              reportOptions("job", "timeline")}),
                    predictSchedule, refuseUnusedFigureOptions),
        makeCommand("schedule replay", "Run a schedule's kernels, and print their times beside the prediction", "FILE",
                    together({{{"dry-run", Flag, "", "Only print the ranks, memory and disk that it needs."}},
                              scaleOptions(),
                              selectionOptions(),
                              machine,
                              replayOptions(),
                              reportOptions("kernel", "accuracy")}),
                    replaySchedule, refuseUnusedFigureOptions)};
}

} // namespace
} // namespace mpilens::schedule

namespace mpilens
{

Command scheduleCommand()
{
    return makeGroup("schedule", "Break a Kronos schedule down, predict its time, or replay it", schedule::subcommands);
}

} // namespace mpilens
