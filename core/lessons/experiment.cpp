#include "core/lessons/experiment.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/arguments.h"
#include "core/plan/repeat.h"

#include <set>

#include <fmt/ranges.h>

namespace mpilens::lessons
{
namespace
{

constexpr int mostLessonRanks = 64;
constexpr std::size_t mostLessonLaunches = 32;
constexpr double longestBudgetSeconds = 120;
constexpr std::size_t longestExperiment = 400;

const std::set<std::string> harmlessLaunchOptions = {"ranks",   "launches", "mca",          "sweep-mca",
                                                     "bind-to", "map-by",   "oversubscribe"};

void requireHarmless(const Plan& plan)
{
    for (const Option& option : launchOptions())
        if (plan.userOptions.has(option.name) && !harmlessLaunchOptions.contains(option.name))
            throw InputError("a lesson may not use --{}. Of the launch options it may use --{}.", option.name,
                             fmt::join(harmlessLaunchOptions, ", --"));
    for (const char* option : {"mca", "sweep-mca"})
        for (const std::string& setting : plan.userOptions.list(option))
            if (!isTuningParameter(setting))
                throw InputError(
                    "a lesson may not set the MCA parameter '{}'. It may choose components such as btl and "
                    "pml, and give numbers to their parameters.",
                    setting);
    for (const std::string& ranks : plan.userOptions.list("ranks"))
        if (parseNumber(ranks) > mostLessonRanks)
            throw InputError("a lesson may start at most {} ranks.", mostLessonRanks);
    if (plan.userOptions.has("budget") && plan.userOptions.seconds("budget") > longestBudgetSeconds)
        throw InputError("a lesson's --budget is at most {} seconds.", longestBudgetSeconds);
    if (launchesOf(plan).size() > mostLessonLaunches)
        throw InputError("an experiment may take at most {} launches.", mostLessonLaunches);
}

} // namespace

Plan readExperiment(std::string_view text)
{
    auto words = split(text, ' ');
    std::erase(words, "");
    if (words.empty() || text.size() > longestExperiment)
        throw InputError("give a benchmark and its options, as after 'mpilens run', in at most {} characters.",
                         longestExperiment);
    const Benchmark& benchmark = benchmarkNamed(words.front());
    if (benchmark.family == Family::Application || findBenchmark(benchmark.name) == nullptr)
        throw InputError("a lesson may not run {}. It may run point-to-point benchmarks, collectives and memcpy, which "
                         "write no files.",
                         benchmark.name);
    const Arguments arguments =
        parseArguments({"mpilens run " + benchmark.name, {}, planOptions(benchmark)}, std::span(words).subspan(1));
    if (arguments.help)
        throw InputError("--help is not allowed in an experiment.");
    Plan plan{benchmark.name, arguments.userOptions};
    requireHarmless(plan);
    return plan;
}

} // namespace mpilens::lessons
