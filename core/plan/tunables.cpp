#include "core/plan/tunables.h"

#include "core/plan/families/families.h"

namespace mpilens
{

const std::vector<Tunable>& tunables()
{
    using enum RuleSize;
    // From coll_base_functions.h, coll_tuned_decision_dynamic.c and coll_han_module.c of Open MPI 4.1 and 5.0.
    static const std::vector<Tunable> all = {{"allgather", "allgather", 0, AllBlocks, true},
                                             {"allgatherv", "allgatherv", 1, Block},
                                             {"allreduce", "allreduce", 2, Block, true},
                                             {"alltoall", "alltoall", 3, AllBlocks},
                                             {"alltoallv", "alltoallv", 4, Unseen},
                                             {"barrier", "barrier", 6, Block, true},
                                             {"bcast", "bcast", 7, Block, true},
                                             {"exscan", "exscan", 8, Unseen},
                                             {"gather", "gather", 9, Unequal, true},
                                             {"reduce", "reduce", 11, Block, true},
                                             {"reduce-scatter", "reduce_scatter_block", 13, AllBlocks},
                                             {"scan", "scan", 14, Unseen},
                                             {"scatter", "scatter", 15, Unequal, true}};
    return all;
}

const Tunable* findTunable(std::string_view benchmark)
{
    const auto found = std::ranges::find(tunables(), benchmark, &Tunable::benchmark);
    return found == tunables().end() ? nullptr : &*found;
}

const Benchmark& eagerLimitBenchmark()
{
    return defaultBenchmark();
}

const Benchmark& eagerLimitGuard()
{
    return benchmarkNamed("stream");
}

const Benchmark& algorithmsTask()
{
    using enum OptionType;
    using namespace families;
    static const Benchmark task = [] {
        Words names = transformed(tunables(), &Tunable::benchmark);
        names.push_back(eagerLimitBenchmark().name);
        const Options options = {
            oneChoice("benchmark", names, "The collective whose algorithms are timed, or the eager limit's benchmark."),
            {.name = "sizes",
             .type = OptionType::Sizes,
             .defaultValue = "8:1MiB",
             .help = "The sizes that the search starts with."},
            oneChoice("start", {"barrier", "ibarrier"}, "The synchronisation before each call."),
            oneNumber("margin", Number, "0.05", {0.001, 10}, "The minimum gain that counts, as a fraction."),
            {.name = "safe", .type = Flag, .help = "Leave out the algorithms that are wrong for some programs."},
            {.name = "skip", .help = "Leave out the algorithms of these names.", .arity = Arity::Sweep},
            oneNumber("budget", Seconds, "60", {0.01, 604800}, "The time limit for measuring."),
            oneNumber("deadline", Seconds, "auto", {1, 2e6},
                      "A launch that is still running after this time is stopped.", {"auto"})};
        return Benchmark{.name = "algorithms",
                         .family = Family::Application,
                         .summary = "Times the MPI library's algorithms for one collective against its default",
                         .options = options};
    }();
    return task;
}

std::string wordsOfRules(std::string_view text)
{
    std::vector<std::string> words;
    for (const std::string& line : split(text, '\n'))
        std::ranges::copy(split(line.substr(0, line.find('#')), ' '), std::back_inserter(words));
    std::erase(words, "");
    return joined(words, ",");
}

} // namespace mpilens
