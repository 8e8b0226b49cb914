// The part of the catalogue that all benchmarks share: which sizes are measured, and how often.
#include "core/base/sizes.h"
#include "core/plan/families/families.h"

#include <algorithm>

namespace mpilens
{

std::vector<Option> samplingOptions(const Benchmark& benchmark)
{
    using enum OptionType;
    using namespace families;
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
            oneChoice("refine", {"auto", "all", "steps", "bends", "off"},
                      "Add sizes on each side of a step, found to the byte, and where the curve bends. auto is all "
                      "for A:B and off otherwise."),
            oneNumber(
                "tolerance", Number, "0.05", {0.001, 1},
                "A point counts as a bend if it is further than this fraction from the line through its neighbours.",
                {}, bends),
            oneNumber("spacing", Size, "auto", {1, 0x1p40},
                      "The minimum distance between sizes added at a bend; auto is a fifth of the size.", {"auto"},
                      bends),
            oneNumber("least-step", Number, "0.12", {0.02, 10},
                      "The smallest relative jump in time that counts as a step.", {},
                      {"refine", {"auto", "all", "steps"}}),
            oneNumber("max-sizes", Integer, "80", {2, maxSizeCount}, "Refining stops when a curve has this many sizes.",
                      {}, refined),
        };
    options.insert(
        options.end(),
        {oneNumber("budget", Seconds, selfPaced ? "3600" : "20", {0.01, 604800},
                   "How long a launch measures, after its start-up. What cannot fit is shortened or left out, with a "
                   "warning. Benchmarks that pace themselves default to longer."),
         oneNumber(
             "deadline", Seconds, "auto", {1, 2e6},
             "A launch that is still running after this time is stopped. auto stops only a launch that hangs, which "
             "means that nothing finishes for twice the budget and 10 s, plus time for the largest messages.",
             {"auto"}),
         oneNumber("repetitions", Integer, "auto", {1, 1e7},
                   "The number of operations in a timed batch, which gives one sample. A batch too short for the clock "
                   "is lengthened.",
                   {"auto"}),
         oneNumber("goal", Seconds, "50us", {1e-6, 60},
                   "How long a batch should take. With --threads the default is 1ms.", {}, {"repetitions", {"auto"}}),
         oneNumber("warm-up", Integer, "auto", {0, 1e6},
                   "The number of untimed operations before each batch. auto is as many as fit in 4 ms, from 1 to "
                   "those of 24 messages, which lets caches settle; and none where one operation takes 16 ms.",
                   {"auto"}),
         oneNumber("rounds", Integer, "auto", {1, 1e6},
                   "The number of samples of each size. auto continues until the stopping rule is met.", {"auto"}),
         oneChoice("until", {"interval", "minimum"},
                   "The stopping rule: the median's 95% interval is narrow enough, or the minimum is stable.",
                   {"rounds", {"auto"}}),
         oneNumber("precision", Number, "0.02", {1e-4, 1},
                   "The target for half the width of the median's 95% interval, as a fraction of the median.", {},
                   {"until", {"interval"}}),
         oneNumber("patience", Integer, "20", {1, 1e6},
                   "The number of consecutive rounds without a new minimum after which sampling stops.", {},
                   {"until", {"minimum"}}),
         oneNumber("max-rounds", Integer, "auto", {1, 1e6},
                   "The maximum number of samples of a size, if the stopping rule is not met. auto is 30, and down to "
                   "10 for expensive sizes; or 2000 if --budget is given.",
                   {"auto"}, {"rounds", {"auto"}})});
    // Only the limits on time apply to a benchmark that paces itself, and it may state those in its own way.
    std::erase_if(options, [&](const Option& option) {
        return (selfPaced && option.name != "budget" && option.name != "deadline") ||
               (benchmark.oneSamplePerLaunch && option.name == "budget") ||
               std::ranges::count(benchmark.options, option.name, &Option::name) > 0;
    });
    return options;
}

} // namespace mpilens
