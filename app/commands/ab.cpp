#include "app/commands/ab.h"

#include "app/commands/compare.h"
#include "app/commands/measuring.h"
#include "core/launch/abtest.h"

#include <fmt/format.h>

namespace mpilens
{

Command abCommand()
{
    std::vector<Option> own = {
        {.name = "base",
         .help = "Options for the baseline alone, as one word: --base='--mca btl=self,vader'.",
         .placeholder = "OPTIONS"},
        {.name = "new", .help = "Options for the other configuration alone.", .placeholder = "OPTIONS"},
        {.name = "output",
         .help = "Save as STEM-base.mpilens and STEM-new.mpilens.",
         .letter = 'o',
         .placeholder = "STEM"}};
    std::ranges::copy(compareOptions(), std::back_inserter(own));
    return makeMeasuringCommand(
        "ab", fmt::format("Alternate two configurations ({} launches each unless told), and compare", abLaunches), own,
        [](const Plan& plan, const Settings& settings) {
            compareOptionsFrom(settings);
            const Measurement measurement =
                measure(abJobs(plan, settings.text("base"), settings.text("new"), settings.text("output")));
            measurement.requireComplete();
            return printComparison({&measurement.runs[0], 1}, {&measurement.runs[1], 1}, settings);
        });
}

} // namespace mpilens
