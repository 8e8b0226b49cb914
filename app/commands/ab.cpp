// mpilens ab: alternates the launches of two configurations, and compares them.
#include "app/commands/command.h"
#include "app/commands/compare.h"
#include "app/commands/measuring.h"
#include "core/base/text.h"
#include "core/launch/abtest.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

int runAb(const Plan& plan, const Settings& settings)
{
    const Work work = abWork(
        {plan, settings.text("base"), settings.text("new"), settings.text("output"), compareOptionsFrom(settings),
         settings.has("total-budget") ? std::optional(settings.seconds("total-budget")) : std::nullopt});
    const WorkResult measurement = measure(work);
    if (measurement.stopped && measurement.runsWithResults().size() == 2)
        fmt::print(
            stderr, "To compare what was measured: {}\n",
            printable(shellCommand(std::vector<std::string>{"mpilens", "compare", "--base", measurement.runs[0].source,
                                                            "--new", measurement.runs[1].source})));
    measurement.requireComplete();
    const Comparison comparison = measurement.comparison();
    const int status = printComparison(comparison, settings);
    if (work.ab->isSequential() && comparison.verdict == Verdict::Undecided && comparison.allUnjudged().empty())
        fmt::print(stderr, "mpilens: the budget of {:g} s ran out before there was a verdict. Raise --total-budget.\n",
                   work.ab->budgetSeconds);
    return status;
}

} // namespace

Command abCommand()
{
    std::vector<Option> own = {
        {.name = "base",
         .help = "Options for the baseline only, as one argument: --base='--mca btl=self,vader'.",
         .placeholder = "OPTIONS"},
        {.name = "new", .help = "Options for the new configuration only.", .placeholder = "OPTIONS"},
        {.name = "total-budget",
         .type = OptionType::Seconds,
         .help = fmt::format("Add pairs of launches for at most this long. Default: {} s, or --budget if that is more, "
                             "and at least the time for 8 pairs. --launches fixes the number of pairs instead.",
                             abBudgetSeconds),
         .minimum = 0.1,
         .maximum = 604800},
        {.name = "output",
         .help = "Save as STEM-base.mpilens and STEM-new.mpilens.",
         .letter = 'o',
         .placeholder = "STEM"}};
    std::ranges::copy(compareOptions(), std::back_inserter(own));
    return makeMeasuringCommand("ab", "Run two configurations in turns until there is a verdict", own, runAb);
}

} // namespace mpilens
