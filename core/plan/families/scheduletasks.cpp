// What the engine does for schedules.
#include "core/plan/families/families.h"

namespace mpilens
{
namespace
{

Benchmark scheduleTask(std::string name, std::string summary, SeriesTraits traits, Option own)
{
    const Option scratch{.name = "scratch",
                         .help = "The folder for files, where the ranks run. Default: the temporary directory.",
                         .placeholder = "FOLDER"};
    const Option deadline = families::oneNumber("deadline", OptionType::Seconds, "3600", {1, 2e6},
                                                "A launch that is still running after this time is stopped.");
    return {.name = std::move(name),
            .family = Family::Application,
            .summary = std::move(summary),
            .traits = traits,
            .options = {std::move(own), scratch, deadline},
            .leastRanks = 1};
}

} // namespace

const Benchmark& calibrationTask()
{
    static const Benchmark task = scheduleTask(
        "calibrate", "Measures the cost of each kind of kernel in a schedule",
        {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::Message, Pattern::Calibration},
        families::oneNumber("budget", OptionType::Seconds, "15", {0.01, 1800},
                            "How long to calibrate. Sizes that do not fit in this time are left out, with a warning."));
    return task;
}

const Benchmark& replayTask()
{
    static const Benchmark task =
        scheduleTask("replay", "Runs a schedule's kernels", {},
                     {.name = "work", .help = "The kernels, as 'mpilens schedule replay' writes them."});
    return task;
}

} // namespace mpilens
