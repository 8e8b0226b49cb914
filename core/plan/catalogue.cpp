#include "core/plan/catalogue.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plan/scheduletasks.h"

namespace mpilens
{
namespace
{

using Options = std::vector<Option>;
using Words = std::vector<std::string>;

Options operator+(Options first, const Options& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option choice(std::string name, Words choices, std::string help, Condition needs = {})
{
    return {.name = std::move(name),
            .type = OptionType::Choice,
            .defaultValue = choices.front(),
            .help = std::move(help),
            .choices = choices,
            .arity = Arity::Sweep,
            .needs = std::move(needs)};
}

Option count(std::string name, std::string defaultValue, std::pair<double, double> limits, std::string help,
             Words words = {}, Condition needs = {})
{
    return {.name = std::move(name),
            .type = OptionType::Integer,
            .defaultValue = std::move(defaultValue),
            .help = std::move(help),
            .choices = std::move(words),
            .minimum = limits.first,
            .maximum = limits.second,
            .arity = Arity::Sweep,
            .needs = std::move(needs)};
}

Options bufferOptions(bool canForward = false)
{
    Option buffers = choice("buffers", {"reuse", "touch", "cold"},
                            "reuse: the same buffers every time. touch: every cache line is written just before it "
                            "is sent, inside the timing. cold: each message moves on through a pool.");
    if (canForward) {
        buffers.choices.emplace_back("forward");
        buffers.help += " forward: what arrived is sent on, as in NetPIPE and pypar.";
    }
    return {buffers,
            {.name = "pool",
             .type = OptionType::Size,
             .defaultValue = "auto",
             .help = "Size of the send pool and of the receive pool; auto is twice the last-level cache.",
             .choices = {"auto"},
             .minimum = 1,
             .maximum = 0x1p40,
             .arity = Arity::Sweep,
             .needs = {"buffers", {"cold"}}}};
}

Options messageOptions(const std::string& usualMode, bool canForward = false)
{
    const Words twoSided = {"blocking", "nonblocking", "ssend", "ready", "persistent"};
    Option mode = choice("mode", {"blocking", "nonblocking", "ssend", "ready", "persistent", "put", "get"},
                         "Which MPI calls move the message.");
    mode.defaultValue = usualMode;
    return Options{
               mode,
               choice("sync", {"fence", "pscw", "lock"},
                      "How one-sided transfers complete: fences; post, start, complete and wait; or a lock and "
                      "an empty message as notice.",
                      {"mode", {"put", "get"}}),
               choice("source", {"named", "any"}, "Receive from the named peer or from MPI_ANY_SOURCE.",
                      {"mode", twoSided}),
               choice("pending", {"none", "receive"}, "Keep a receive posted that never matches.", {"mode", twoSided}),
               choice("layout", {"contiguous", "vector", "resized"},
                      "Plain bytes, or strided doubles as one vector type or as many of a resized type."),
               count("stride", "10", {1, 65536}, "Distance between the doubles sent, in doubles.", {},
                     {"layout", {"vector", "resized"}})} +
           bufferOptions(canForward);
}

Options partnerOptions(bool canShift = false)
{
    Option neighbours = choice("neighbours", {"ring", "double", "hypercube"},
                               "The partner of rank r at distance k: r + k, r + 2^(k-1), or r xor 2^(k-1).");
    if (canShift) {
        neighbours.choices.emplace_back("shift");
        neighbours.help += " shift: every rank sends to r + k and receives from r - k.";
    }
    return {neighbours, count("distance", "1", {1, 1e6},
                              "How far away the partner is; all gives a curve for each distance.", {"all"})};
}

Options pairOptions(bool canShift = false)
{
    return Options{{.name = "pair",
                    .help = "The two ranks that talk, the first of which times. Otherwise rank 0 and its partner do.",
                    .arity = Arity::Sweep,
                    .placeholder = "A:B"}} +
           partnerOptions(canShift);
}

Option windowOption(Condition needs = {})
{
    return count("window", "64", {1, 65536}, "Messages sent before the acknowledgement.", {}, std::move(needs));
}

std::vector<Benchmark> pointToPoint()
{
    const SeriesTraits oneWay{"one way", "samples", "first rank"};
    const SeriesTraits perMessage{"per message", "samples", "first rank"};
    const SeriesTraits perExchange{"per exchange", "samples", "slowest rank"};
    Option axis = choice("axis", {"message", "work"},
                         "What --sizes sets: the message, with as much work as the message takes time; or the work, "
                         "a dot product of size / 8 terms.");
    axis.arity = Arity::One;
    return {
        {"pingpong", Family::PointToPoint, "One message there and back between two ranks", "Half a round trip.",
         "bytes / time", oneWay, "0:4MiB", messageOptions("blocking", true) + pairOptions()},
        {"ring", Family::PointToPoint, "One message from rank 0 round all ranks and back",
         "A trip round the ring, divided by the number of ranks.", "bytes / time", oneWay, "0:4MiB",
         messageOptions("blocking", true)},
        {"head", Family::PointToPoint, "Two ranks send to each other at once",
         "A whole exchange, not halved. The blocking mode is MPI_Sendrecv.", "2 × bytes / time", perExchange, "0:4MiB",
         messageOptions("nonblocking") + pairOptions(true)},
        {"stream", Family::PointToPoint, "A window of messages one way: bandwidth and message rate",
         "A window and its empty acknowledgement, divided by the window.", "bytes / time", perMessage, "1:4MiB",
         messageOptions("nonblocking") + Options{windowOption()} + pairOptions()},
        {"bistream", Family::PointToPoint, "A window of messages both ways at once",
         "A window in each direction, divided by the window.", "2 × bytes / time", perMessage, "1:4MiB",
         messageOptions("nonblocking") + Options{windowOption()} + pairOptions()},
        {"bisect",
         Family::PointToPoint,
         "All ranks in pairs, talking at the same time",
         "As the chosen traffic times it, on the slowest pair.",
         "pairs × one pair's bandwidth",
         {"one way", "samples", "slowest rank"},
         "0:4MiB",
         messageOptions("blocking", true) +
             Options{count("pairs", "all", {1, 1e6}, "How many pairs talk, from the lowest rank up.", {"all"}),
                     choice("traffic", {"pingpong", "head", "stream", "bistream"}, "What each pair does."),
                     windowOption({"traffic", {"stream", "bistream"}})} +
             partnerOptions()},
        {"halo", Family::PointToPoint, "Every rank exchanges with its neighbours on a grid",
         "A whole exchange with all partners.", "most partners of any rank × bytes / time", perExchange, "0:1MiB",
         messageOptions("nonblocking") +
             Options{
                 count("partners", "2", {1, 8},
                       "1 pairs even ranks with odd; 2, 4, 6 or 8 are at ±1, ±q, ±(q+1) and ±(q-1), where q is "
                       "the side of the grid."),
                 choice("edges", {"open", "periodic"}, "Skip partners past the first and last rank, or wrap round."),
                 choice("wait", {"all", "any"}, "Complete with MPI_Waitall, or one request at a time.",
                        {"mode", {"nonblocking", "ssend", "persistent"}})}},
        {"overlap",
         Family::PointToPoint,
         "An exchange around a computation: how much of it is hidden",
         "Exchange and computation together. Each is also timed alone; overlap_share is the time saved over the "
         "shorter of the two.",
         "",
         {"per exchange", "samples", "first rank"},
         "0:1MiB",
         Options{
             choice("mode", {"nonblocking", "blocking", "ssend", "persistent"}, "Which MPI calls move the message."),
             axis,
             {.name = "message",
              .type = OptionType::Size,
              .defaultValue = "0",
              .help = "Size of the message; none times the work alone.",
              .choices = {"none"},
              .maximum = 0x1p40,
              .arity = Arity::Sweep,
              .needs = {"axis", {"work"}}}} +
             bufferOptions() + pairOptions()},
        {"loggp", Family::PointToPoint, "Latency, overhead and gap, from bursts and delays",
         "Half a round trip. Bursts with and without pauses give gap_s, send_overhead_s and receive_overhead_s.",
         "bytes / time", oneWay, "1:1MiB",
         Options{count("burst", "10", {2, 1000}, "Messages in a burst.")} + pairOptions()},
    };
}

Benchmark localCopy()
{
    return {"memcpy",
            Family::Local,
            "A copy within rank 0: the ceiling for shared memory",
            "One copy.",
            "bytes / time",
            {"per call", "samples", "first rank"},
            "8:4MiB",
            Options{choice("element", {"library", "int", "long", "double"},
                           "The C library's memcpy, or a loop over elements of this type."),
                    count("stride", "1", {1, 65536}, "Distance between the elements copied, in elements.", {},
                          {"element", {"int", "long", "double"}})} +
                bufferOptions(),
            1};
}

std::vector<Benchmark> collectives()
{
    const Options root = {count("root", "rotate", {0, 1e6},
                                "The root's rank within the subset; rotate moves it on at each call.", {"rotate"})};
    const Options type = {choice("type", {"double", "int"}, "The type of the elements summed.")};
    const auto algorithm = [](const std::string& first, const std::string& second) {
        return Options{choice("algorithm", {"library", first, second},
                              "The MPI library's own, or a textbook algorithm written with sends and receives.")};
    };
    const Options group = {
        {.name = "subset", .help = "Use only ranks A to B.", .arity = Arity::Sweep, .placeholder = "A-B"},
        choice("timing", {"isolated", "back-to-back"},
               "Time each call alone after a barrier, or a batch of calls that may overlap one another.")};
    const auto collective = [&](const std::string& name, const std::string& summary, const Options& own) {
        const bool sized = name != "barrier";
        return Benchmark{name,
                         Family::Collective,
                         summary,
                         "One call on the slowest rank; rank_mean_s is the mean over ranks, which OSU reports.",
                         sized ? "bytes / time, where bytes is one rank's block" : "",
                         {"per call", "samples", "slowest rank"},
                         sized ? "1:1MiB" : "",
                         own + group + (sized ? bufferOptions() : Options())};
    };
    return {collective("barrier", "All ranks wait for each other", {}),
            collective("bcast", "The root sends one block to all", algorithm("linear", "binomial") + root),
            collective("reduce", "The sum of all ranks' blocks reaches the root", type + root),
            collective("allreduce", "The sum of all ranks' blocks reaches all",
                       algorithm("ring", "recursive-doubling") + type),
            collective("gather", "A block from each rank reaches the root", root),
            collective("scatter", "The root sends each rank a block of its own", root),
            collective("allgather", "A block from each rank reaches all", {}),
            collective("alltoall", "Each rank sends each rank a block of its own", algorithm("pairwise", "bruck")),
            collective("reduce-scatter", "Each rank gets the sum of one block", type),
            collective("scan", "Each rank gets the sum over the ranks up to itself", type)};
}

} // namespace

const std::vector<Benchmark>& benchmarks()
{
    static const std::vector<Benchmark> all = [] {
        auto list = pointToPoint();
        list.push_back(localCopy());
        std::ranges::copy(collectives(), std::back_inserter(list));
        std::ranges::copy(applicationBenchmarks(), std::back_inserter(list));
        return list;
    }();
    return all;
}

const Benchmark* findBenchmark(std::string_view name)
{
    const auto found = std::ranges::find(benchmarks(), name, &Benchmark::name);
    return found == benchmarks().end() ? nullptr : &*found;
}

const Benchmark& benchmarkNamed(std::string_view name)
{
    if (const Benchmark* task = scheduleTaskNamed(name))
        return *task;
    Words names;
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.name == lowerCase(name))
            return benchmark;
        names.push_back(benchmark.name);
    }
    throw InputError("'{}' is not a benchmark. Choose from {}.", name, joined(names, ", "));
}

std::vector<Option> engineOptions(const Benchmark& benchmark)
{
    return scheduleTaskNamed(benchmark.name) ? benchmark.options : benchmark.options + samplingOptions(benchmark);
}

} // namespace mpilens
