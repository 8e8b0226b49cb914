#include "app/commands/schedule.h"

#include "app/commands/measuring.h"
#include "app/commands/schedulereport.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/result/error.h"
#include "core/result/text.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/replay/replay.h"

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

using Options = std::vector<Option>;

Options together(std::initializer_list<Options> lists)
{
    Options all;
    for (const Options& list : lists)
        all.insert(all.end(), list.begin(), list.end());
    return all;
}

Option filesOption(const char* name, const char* help)
{
    return {.name = name, .help = help, .arity = Arity::Repeated, .placeholder = "FILE"};
}

Options selectionOptions()
{
    return {{.name = "filter", .help = "Only the jobs whose workload or name holds this text."},
            {.name = "job", .help = "Only these jobs, by id.", .arity = Arity::Sweep, .placeholder = "ID"}};
}

Option profileOption()
{
    return filesOption("profile",
                       "The machine: a profile, or results of pingpong, stream or bcast. Several are combined.");
}

Option measuredOption()
{
    return filesOption("measured", "Kronos's results: a .kresults file, ID=FILE, or the folder of a run.");
}

Options whatIfOptions()
{
    Options options;
    for (const char* name : {"latency", "bandwidth", "io", "compute"})
        options.push_back({.name = fmt::format("{}-factor", name),
                           .type = OptionType::Number,
                           .fallback = "1",
                           .help = fmt::format("What if the {}{} were this many times as high? It changes the --versus "
                                               "machine, or else a copy of the first.",
                                               name, options.size() < 2 ? "" : " rate"),
                           .minimum = 1e-6,
                           .maximum = 1e6});
    return options;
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
    warn(schedule.warnings, schedule.source + ": Kronos would not run this: ");
    const Settings& given = arguments.given;
    if (const std::string scaling = given.has("scale") ? scalingText(given) : ""; !scaling.empty()) {
        if (given.has("measured"))
            throw InputError("--measured has the times of the whole work, which --scale and -n would no longer "
                             "predict. Leave one out.");
        schedule = scaled(std::move(schedule), given);
        schedule.source += " (" + scaling + ")";
    }
    return std::make_shared<const Schedule>(std::move(schedule));
}

Selection chosenJobs(const Schedule& schedule, const Settings& settings)
{
    Selection selection = selectJobs(schedule, settings.text("filter"));
    if (selection.empty() && settings.has("filter"))
        throw InputError("--filter: no workload or job name holds '{}'. Leave it out to see the names.",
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

/// Without a name if the options give no machine.
Profile chosenProfile(const Settings& settings)
{
    return withTyped(openProfile(settings.list("profile")), restrictedTo(typedOptions(), settings));
}

void addPrediction(Study& study, const Profile& profile)
{
    study.predictions.push_back(std::make_shared<const Prediction>(predict(*study.schedule, profile)));
}

void requireOutputsAreNoInputs(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    std::vector<std::string> inputs = launchInputs(given);
    for (const auto& paths : {arguments.operands, given.list("profile"), given.list("versus")})
        inputs.insert(inputs.end(), paths.begin(), paths.end());
    std::ranges::transform(kronosFilesOf(given.list("measured")), std::back_inserter(inputs), &KronosFile::path);
    for (const char* output : {"output", "csv", "plot"})
        requireOutputIsNoInput(given.text(output), inputs);
}

Study chosenStudy(const Arguments& arguments)
{
    requireOutputsAreNoInputs(arguments);
    checkReportOptions(arguments.given);
    Study study{openOperand(arguments)};
    if (const Profile profile = chosenProfile(arguments.given); profile != Profile())
        addPrediction(study, profile);
    if (arguments.given.has("measured")) {
        study.measured =
            std::make_shared<const Measured>(openKronosResults(*study.schedule, arguments.given.list("measured")));
        warn(study.measured->warnings);
    }
    return study;
}

int showSchedule(const Arguments& arguments)
{
    const Study study = chosenStudy(arguments);
    report(study, chosenJobs(*study.schedule, arguments.given), arguments.given, true);
    return Done;
}

int printSeries(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    if (!given.has("metric") || !given.has("per"))
        throw InputError("say which series, as in --metric kb_read --per call.");
    const auto schedule = openOperand(arguments);
    std::vector<std::string> runs;
    for (const auto& [value, count] : seriesOf(*schedule, chosenJobs(*schedule, given),
                                               metricNamed(given.text("metric")), levelNamed(given.text("per"))))
        runs.push_back(given.has("json") ? fmt::format("[{}, {}]", value, count)
                                         : fmt::format("{}\t{}\n", value, count));
    if (given.has("json"))
        fmt::print("{{\"runs\": [{}]}}\n", joined(runs, ", "));
    else
        fmt::print("{}\tcount\n{}", given.text("metric"), joined(runs, ""));
    return Done;
}

int predictSchedule(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    Study study = chosenStudy(arguments);
    if (study.predictions.empty())
        throw InputError("no machine was given. Measure one with 'mpilens schedule profile -o here.json' and add "
                         "--profile here.json, or type figures in: --latency 1us --bandwidth 12e9 --compute-rate 5e8.");
    const WhatIf whatIf{given.number("latency-factor"), given.number("bandwidth-factor"), given.number("io-factor"),
                        given.number("compute-factor")};
    if (given.has("versus") || whatIf != WhatIf())
        addPrediction(study, withWhatIf(given.has("versus") ? openProfile(given.list("versus"))
                                                            : study.predictions.front()->profile,
                                        whatIf));
    report(study, chosenJobs(*study.schedule, given), given, false);
    return Done;
}

int makeProfile(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    requireOutputsAreNoInputs(arguments);
    const Settings launching = restrictedTo(calibrationOptions(), given);
    const Settings typed = restrictedTo(typedOptions(), given);
    const bool measures = !launching.values.empty() || (arguments.operands.empty() && typed.values.empty());
    Profile profile = openProfile(arguments.operands);
    if (measures) {
        const Measurement measurement = measure({{{"calibrate", launching}}});
        measurement.requireComplete();
        profile = merged(profile, profileFromRuns(measurement.runs));
    }
    profile = withTyped(profile, typed);
    if (given.has("name"))
        profile.name = given.text("name");
    if (given.has("output"))
        writeFile(given.text("output"), profileText(profile));
    else
        fmt::print("{}", profileText(profile));
    return Done;
}

int replaySchedule(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    Study study = chosenStudy(arguments);
    const Selection selection = chosenJobs(*study.schedule, given);
    const Replay replay = planReplay(*study.schedule, selection, restrictedTo(replayOptions(), given));
    for (const auto& line : describe(replay, *study.schedule))
        fmt::print(given.has("dry-run") ? stdout : stderr, "{}\n", line);
    if (given.has("dry-run"))
        return Done;

    std::vector<mpilens::Job> jobs;
    jobs.reserve(replay.launches.size());
    for (const ReplayLaunch& launch : replay.launches)
        jobs.push_back({launch.plan});
    const Measurement measurement = measure(jobs);
    study.measured = std::make_shared<const Measured>(measuredBy(replay, measurement.runs));
    warn(study.measured->warnings);
    if (!study.measured->jobs.empty())
        report(study, selection, given, false);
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
                    showSchedule, refuseIdleFigureOptions),
        makeCommand("schedule series", "Print a metric's values, each with how many times in a row it occurs", "FILE",
                    together({{{"metric", Choice, "", "Every kb_ is in KiB.", metricNames()},
                               {"per", Choice, "", "What has one value.", levelNames()},
                               {"json", Flag, "", "Print JSON."}},
                              selectionOptions()}),
                    printSeries),
        makeCommand("schedule profile", "Measure a machine's profile, or make one from result files or typed figures",
                    "[FILE...]",
                    together({{{.name = "output",
                                .help = "The profile's file. Default: standard output.",
                                .letter = 'o',
                                .placeholder = "FILE"},
                               {.name = "name", .help = "What the machine is called. Default: its host name."}},
                              calibrationOptions(),
                              typedOptions()}),
                    makeProfile),
        makeCommand("schedule predict", "Predict a schedule's time on a machine", "FILE",
                    together({machine,
                              {filesOption("versus", "A second machine, given as for --profile."), measuredOption()},
                              whatIfOptions(),
                              selectionOptions(),
                              scaleOptions(),
                              reportOptions("job", "timeline")}),
                    predictSchedule, refuseIdleFigureOptions),
        makeCommand("schedule replay", "Run a schedule's kernels, and print their times beside the prediction", "FILE",
                    together({{{"dry-run", Flag, "", "Only print the ranks, memory and disk that it needs."}},
                              scaleOptions(),
                              selectionOptions(),
                              machine,
                              replayOptions(),
                              reportOptions("kernel", "accuracy")}),
                    replaySchedule, refuseIdleFigureOptions)};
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
