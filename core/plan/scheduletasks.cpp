#include "core/plan/scheduletasks.h"

#include <algorithm>

namespace mpilens
{

const Benchmark* scheduleTaskNamed(std::string_view name)
{
    static const Option scratch{.name = "scratch",
                                .help = "The folder for files, where the ranks run. Default: the temporary directory.",
                                .placeholder = "FOLDER"};
    static const Option deadline{.name = "deadline",
                                 .type = OptionType::Seconds,
                                 .defaultValue = "3600",
                                 .help = "A launch still running after this long is ended.",
                                 .minimum = 1,
                                 .maximum = 2e6};
    static const std::vector<Benchmark> tasks = {
        {.name = "calibrate",
         .family = Family::Application,
         .summary = "What each kind of a schedule's kernels costs",
         .options = {{.name = "budget",
                      .type = OptionType::Seconds,
                      .defaultValue = "15",
                      .help = "How long to calibrate. Three rounds are always measured.",
                      .minimum = 0.01,
                      .maximum = 1800},
                     scratch,
                     deadline},
         .leastRanks = 1},
        {.name = "replay",
         .family = Family::Application,
         .summary = "Runs a schedule's kernels",
         .options = {{.name = "work", .help = "The kernels, as 'mpilens schedule replay' writes them."},
                     scratch,
                     deadline},
         .leastRanks = 1}};
    const auto found = std::ranges::find(tasks, name, &Benchmark::name);
    return found == tasks.end() ? nullptr : &*found;
}

} // namespace mpilens
