// The part of the catalogue that all benchmarks share: which sizes are measured, and how often.
#include "core/base/sizes.h"
#include "core/plan/catalogue.h"

#include <algorithm>

namespace mpilens
{

std::vector<Option> samplingOptions(const Benchmark& benchmark)
{
    using enum OptionType;
    const Condition bends{"refine", {"auto", "all", "bends"}};
    const Condition refined{"refine", {"auto", "all", "steps", "bends"}};
    const bool selfPaced = benchmark.family == Family::Application;
    std::vector<Option> options;
    if (!benchmark.sizes.empty())
        options = {
            {.name = "sizes",
             .type = OptionType::Sizes,
             .defaultValue = benchmark.sizes,
             .help = "A:B doubles from A to B and then refines; A:B:STEP and A,B,C are measured as given."},
            {.name = "refine",
             .type = Choice,
             .defaultValue = "auto",
             .help = "Add sizes on each side of a step, found to the byte, and where the curve bends. auto is all "
                     "for A:B and off otherwise.",
             .choices = {"auto", "all", "steps", "bends", "off"}},
            {.name = "tolerance",
             .type = Number,
             .defaultValue = "0.05",
             .help = "A point further than this share from its neighbours' line is a bend.",
             .minimum = 0.001,
             .maximum = 1,
             .needs = bends},
            {.name = "spacing",
             .type = Size,
             .defaultValue = "auto",
             .help = "Least distance between sizes added at a bend; auto is a fifth of the size.",
             .choices = {"auto"},
             .minimum = 1,
             .maximum = 0x1p40,
             .needs = bends},
            {.name = "least-step",
             .type = Number,
             .defaultValue = "0.12",
             .help = "The smallest jump in time, as a share, that counts as a step.",
             .minimum = 0.02,
             .maximum = 10,
             .needs = {"refine", {"auto", "all", "steps"}}},
            {.name = "max-sizes",
             .type = Integer,
             .defaultValue = "80",
             .help = "Refining stops when a curve has this many sizes.",
             .minimum = 2,
             .maximum = maxSizeCount,
             .needs = refined},
        };
    options.insert(
        options.end(),
        {{.name = "budget",
          .type = Seconds,
          .defaultValue = selfPaced ? "3600" : "20",
          .help = "A launch ends after this long at the latest, with the results it has. Benchmarks that pace "
                  "themselves default to longer.",
          .minimum = 0.01,
          .maximum = 604800},
         {.name = "deadline",
          .type = Seconds,
          .defaultValue = "auto",
          .help = "A launch still running after this long is taken to hang, and is killed. auto is twice the budget "
                  "and 10 s, plus time for the largest messages at 5 MB/s.",
          .choices = {"auto"},
          .minimum = 1,
          .maximum = 2e6},
         {.name = "repetitions",
          .type = Integer,
          .defaultValue = "auto",
          .help = "Operations in a timed batch, which gives one sample. A batch too short for the clock is lengthened.",
          .choices = {"auto"},
          .minimum = 1,
          .maximum = 1e7},
         {.name = "goal",
          .type = Seconds,
          .defaultValue = "50us",
          .help = "How long a batch should take.",
          .minimum = 1e-6,
          .maximum = 60,
          .needs = {"repetitions", {"auto"}}},
         {.name = "warm-up",
          .type = Integer,
          .defaultValue = "auto",
          .help = "Untimed operations before each batch. auto is as many as fit in 4 ms, from 1 to 24, which lets "
                  "caches settle.",
          .choices = {"auto"},
          .maximum = 1e6},
         {.name = "rounds",
          .type = Integer,
          .defaultValue = "auto",
          .help = "Samples of each size. auto goes on until the stopping rule is met.",
          .choices = {"auto"},
          .minimum = 1,
          .maximum = 1e6},
         {.name = "until",
          .type = Choice,
          .defaultValue = "interval",
          .help = "The stopping rule: the median's 95% interval is narrow enough, or the minimum is stable.",
          .choices = {"interval", "minimum"},
          .needs = {"rounds", {"auto"}}},
         {.name = "precision",
          .type = Number,
          .defaultValue = "0.02",
          .help = "Half the interval's width, as a share of the median.",
          .minimum = 1e-4,
          .maximum = 1,
          .needs = {"until", {"interval"}}},
         {.name = "patience",
          .type = Integer,
          .defaultValue = "20",
          .help = "Rounds in a row without a new minimum.",
          .minimum = 1,
          .maximum = 1e6,
          .needs = {"until", {"minimum"}}},
         {.name = "max-rounds",
          .type = Integer,
          .defaultValue = "auto",
          .help =
              "Samples after which a size stops without meeting the rule. auto is 30, or 2000 if --budget is given.",
          .choices = {"auto"},
          .minimum = 1,
          .maximum = 1e6,
          .needs = {"rounds", {"auto"}}}});
    // Only the limits on time apply to a benchmark that paces itself, and it may state those in its own way.
    std::erase_if(options, [&](const Option& option) {
        return (selfPaced && option.name != "budget" && option.name != "deadline") ||
               std::ranges::count(benchmark.options, option.name, &Option::name) > 0;
    });
    return options;
}

} // namespace mpilens
