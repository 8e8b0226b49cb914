#include "core/schedule/replay/replay.h"

#include "core/analysis/statistics.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace mpilens::schedule
{
namespace
{

constexpr std::size_t maxReplayLaunches = 200;
/// The work is passed as one argument, and over SSH so is the whole command. Linux allows 128 KiB for one.
constexpr std::size_t mostWorkCharacters = 48'000;

/// Whether a launch option makes a sweep, or runs another tool.
bool isForCurves(const Option& option)
{
    return option.name.starts_with("sweep-") || option.name == "placement" || option.name.starts_with("program");
}

struct Batch {
    int ranks = 0;
    std::string text;
    std::vector<Work> work;
    std::vector<Slice> slices;

    void add(const Work& one)
    {
        text += (text.empty() ? "" : ",") + encode(one);
        work.push_back(one);
    }
};

std::vector<Batch> batchesOf(const Schedule& schedule, std::span<const Slice> selection)
{
    std::vector<Batch> batches;
    std::map<int, std::size_t> openByRanks;
    for (const Slice& slice : selection) {
        const Body& body = schedule.bodyOf(slice.job);
        RoundRobin roundRobin{body.ranks};
        for (std::size_t index = body.begin; index < slice.end; ++index) {
            const Work work = workOf(schedule.kernels[index], body.ranks);
            const int cursor = roundRobin.cursor;
            roundRobin.assign(work);
            if (index < slice.begin)
                continue;
            if (work.action == Action::Communicate && std::max(work.bytes, work.messageBytes) > INT_MAX)
                throw InputError("job {} sends a message of 2 GiB or more, which MPI cannot count. Scale the work "
                                 "down further, or leave the job out.",
                                 schedule.jobs[slice.job].id);
            if (!openByRanks.contains(body.ranks) ||
                batches[openByRanks[body.ranks]].text.size() > mostWorkCharacters) {
                if (batches.size() == maxReplayLaunches)
                    throw InputError("this replay takes more than {} launches, each with several thousand kernels on "
                                     "one rank count. Select fewer jobs.",
                                     maxReplayLaunches);
                openByRanks[body.ranks] = batches.size();
                batches.push_back({body.ranks});
            }
            Batch& batch = batches[openByRanks[body.ranks]];
            if (batch.slices.empty() || batch.slices.back().job != slice.job) {
                batch.add({Action::StartJob, cursor});
                batch.slices.push_back({slice.job, index, index});
            }
            batch.add(work);
            ++batch.slices.back().end;
        }
    }
    return batches;
}

} // namespace

std::vector<Option> scaleOptions()
{
    return {{.name = "scale",
             .type = OptionType::Number,
             .defaultValue = "1",
             .help = "The fraction of the work to keep. Calls become fewer, and keep their size where they can.",
             .minimum = 1e-15,
             .maximum = 1},
            {.name = "max-ranks",
             .type = OptionType::Integer,
             .help = "Run jobs that have more ranks on this many.",
             .minimum = 1,
             .maximum = maxRanks,
             .letter = 'n'}};
}

std::vector<Option> calibrationOptions()
{
    auto options = planOptions(calibrationTask());
    std::erase_if(options, isForCurves);
    // Without defaults, the caller can tell whether any was given.
    for (Option& option : options)
        if (!option.defaultValue.empty())
            option.help += fmt::format(" Default: {}.", std::exchange(option.defaultValue, {}));
    return options;
}

std::string scalingText(const Settings& settings)
{
    std::vector<std::string> parts;
    if (settings.number("scale") < 1)
        parts.push_back(fmt::format("{:g}% of the work", 100 * settings.number("scale")));
    if (settings.has("max-ranks"))
        parts.push_back("on at most " + counted(settings.integer("max-ranks"), "rank", "ranks"));
    return joined(parts, ", ");
}

Schedule scaled(Schedule schedule, const Settings& settings)
{
    return scaled(std::move(schedule), settings.number("scale"),
                  settings.has("max-ranks") ? settings.integer("max-ranks") : maxRanks);
}

std::vector<Option> replayOptions()
{
    auto options = planOptions(replayTask());
    std::erase_if(options, [](const Option& option) {
        return option.name == "ranks" || isForCurves(option) || option.name == "work";
    });
    std::ranges::find(options, "launches", &Option::name)->help =
        "Replay this many times, and take each kernel's median time. This reduces the noise.";
    return options;
}

Replay planReplay(const Schedule& schedule, std::span<const Slice> selection, const Settings& userOptions)
{
    Replay replay;
    for (const Slice& slice : selection) {
        replay.externalJobs += schedule.bodyOf(slice.job).external ? 1 : 0;
        replay.jobs += slice.end > slice.begin ? 1 : 0;
        replay.kernels += slice.end - slice.begin;
    }
    if (replay.kernels == 0)
        throw InputError("there is no kernel to replay{}. Select a synthetic job.",
                         replay.externalJobs > 0 ? ", and external jobs are never run" : "");
    for (Batch& batch : batchesOf(schedule, selection)) {
        const Footprint footprint = footprintOf(batch.work, batch.ranks);
        replay.ranks = std::max(replay.ranks, batch.ranks);
        replay.memoryBytes = std::max(replay.memoryBytes, footprint.memory() * batch.ranks);
        replay.diskBytes = std::max(replay.diskBytes, footprint.disk() * batch.ranks);
        replay.writtenBytes += static_cast<double>(footprint.cachedFile + footprint.uncachedFile) * batch.ranks;
        for (const Work& work : batch.work)
            if (work.action == Action::Write)
                replay.writtenBytes += static_cast<double>(work.count) * static_cast<double>(work.bytes);
        Plan plan{replayTask().name, userOptions};
        plan.userOptions.set("ranks", std::to_string(batch.ranks));
        plan.userOptions.set("work", std::move(batch.text));
        replay.launches.push_back({std::move(plan), std::move(batch.slices)});
    }
    return replay;
}

std::vector<std::string> describe(const Replay& replay, const Schedule& schedule)
{
    std::vector<std::string> lines = {
        fmt::format("{} of {}, one job at a time, in {}.", counted(replay.kernels, "kernel", "kernels"),
                    counted(replay.jobs, "job", "jobs"), counted(replay.launches.size(), "launch", "launches")),
        fmt::format("Needs {}, {} of memory and {} of disk at once; writes {} in all.",
                    counted(replay.ranks, "rank", "ranks"), formatRoughBytes(replay.memoryBytes),
                    formatRoughBytes(replay.diskBytes), formatRoughBytes(replay.writtenBytes))};
    if (const Settings& userOptions = replay.launches.front().plan.userOptions;
        userOptions.has("launches") && userOptions.integer("launches") > 1)
        lines.push_back(fmt::format("This is repeated {} times.", userOptions.integer("launches")));
    if (replay.externalJobs + schedule.scripts > 0)
        lines.push_back(fmt::format("Never run: {} and {}.",
                                    counted(replay.externalJobs, "external job", "external jobs"),
                                    counted(schedule.scripts, "script", "scripts")));
    return lines;
}

Measured measuredBy(const Replay& replay, std::span<const Run> runs)
{
    Measured measured;
    for (std::size_t launch = 0; launch < runs.size(); ++launch) {
        const Run& run = runs[launch];
        const auto timelines = run.all<Timeline>();
        if (timelines.empty())
            continue;
        // For each kernel, its two times in every repeat of the launch.
        std::vector<std::array<std::vector<double>, 2>> repeats;
        std::size_t next = 0;
        int repeat = -1;
        for (const TimedKernel& kernel : timelines.front()->kernels) {
            if (std::exchange(repeat, kernel.launch) != kernel.launch)
                next = 0;
            if (std::cmp_not_equal(kernel.number, next)) {
                measured.warnings.push_back(run.source + " lost a record, so later times are left out.");
                break;
            }
            repeats.resize(std::max(repeats.size(), next + 1));
            repeats[next][0].push_back(kernel.seconds);
            repeats[next][1].push_back(kernel.addedSeconds);
            ++next;
        }
        next = 0;
        for (const Slice& slice : replay.launches[launch].slices) {
            for (std::size_t index = slice.begin; index < slice.end && next < repeats.size(); ++index, ++next) {
                auto& [begin, times] = measured.jobs.try_emplace(slice.job, MeasuredJob{index}).first->second;
                if (begin + times.size() == index)
                    times.push_back({median(repeats[next][0]),
                                     median(repeats[next][1]) + (times.empty() ? 0 : times.back().finish)});
            }
        }
    }
    return measured;
}

} // namespace mpilens::schedule
