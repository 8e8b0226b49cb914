// The benchmarks in which ranks send messages to chosen partners.
#include "core/base/error.h"
#include "core/plan/families/families.h"
#include "core/plan/partners.h"

#include <algorithm>
#include <cmath>

namespace mpilens::families
{
namespace
{

Words twoSidedModes()
{
    return {"blocking", "nonblocking", "ssend", "ready", "persistent"};
}

Option creationOption(const std::string& usual, Condition needs = {})
{
    Option creation = choice("creation", {"allocate", "create"},
                             "The window comes from MPI_Win_allocate, as in OSU, or from MPI_Win_create, as in IMB.",
                             std::move(needs));
    creation.defaultValue = usual;
    return creation;
}

Options messageOptions(const std::string& usualMode, bool canForward = false)
{
    const Words twoSided = twoSidedModes();
    Option mode =
        choice("mode", {"blocking", "nonblocking", "ssend", "ready", "persistent", "partitioned", "put", "get"},
               "Which MPI calls move the message. partitioned needs MPI 4.");
    mode.defaultValue = usualMode;
    return Options{mode,
                   choice("sync", {"fence", "pscw", "lock"},
                          "How one-sided transfers complete: fences; post, start, complete and wait; or a lock and "
                          "an empty message as notice.",
                          {"mode", {"put", "get"}}),
                   addedLater(creationOption("create", {"mode", {"put", "get"}})),
                   count("partitions", "8", {1, 65536},
                         "The number of equal partitions of a message, which are marked ready one by one.", {},
                         {"mode", {"partitioned"}}),
                   choice("source", {"named", "any"}, "Receive from the named peer or from MPI_ANY_SOURCE.",
                          {"mode", twoSided}),
                   choice("pending", {"none", "receive"}, "Whether to keep a receive posted that never matches.",
                          {"mode", twoSided}),
                   choice("layout", {"contiguous", "vector", "resized"},
                          "The layout of a message: plain bytes, or strided doubles as one vector type or as many of a "
                          "resized type."),
                   count("stride", "10", {1, 65536}, "The distance between the doubles that are sent, in doubles.", {},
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
                    .help = "The two ranks that communicate; the first measures the time. By default they are rank 0 "
                            "and its partner.",
                    .arity = Arity::Sweep,
                    .placeholder = "A:B"}} +
           partnerOptions(canShift);
}

Option windowOption(Condition needs = {})
{
    return count("window", "64", {1, 65536}, "The number of messages sent before each acknowledgement.", {},
                 std::move(needs));
}

Option threadsOption()
{
    return addedLater(count("threads", "1", {1, 1024},
                            "The number of threads in each rank. All communicate at the same time, each with its own "
                            "partner, and the bandwidth is their sum.",
                            {}, {"mode", twoSidedModes()}));
}

constexpr SeriesTraits timed(Pattern pattern, Span span, RankClock clock = RankClock::FirstRank)
{
    return {span, TimeStatistic::Samples, clock, SizeKind::Message, pattern};
}

void configurePair(const Settings& settings, int ranks, Series& series)
{
    talkingPair(settings, ranks);
    series.ranks = settings.text("neighbours") == "shift" ? ranks : 2;
    if (settings.has("threads"))
        series.transfers *= settings.integer("threads");
    if (series.traits.size == SizeKind::Element)
        series.transfers = 0;
}

void configureBisection(const Settings& settings, int ranks, Series& series)
{
    const Benchmark& traffic = benchmarkNamed(settings.text("traffic"));
    if (settings.text("buffers") == "forward" && traffic.traits.pattern != Pattern::PingPong)
        throw InputError("--buffers forward needs a reply to each message. Use --traffic pingpong.");
    const auto pairs = static_cast<int>(bisectionPairs(settings, ranks).size());
    series.ranks = 2 * pairs;
    series.transfers = traffic.transfers * pairs;
    series.traits.span = traffic.traits.span;
}

void configureHalo(const Settings& settings, int ranks, Series& series)
{
    // No partner is further than a row of the grid, so a rank that has the most is among the first.
    for (int rank = 0; rank < std::min(ranks, static_cast<int>(std::sqrt(ranks)) + 16); ++rank) {
        const auto sends =
            std::ranges::count_if(haloShifts(settings, rank, ranks), [](Shift s) { return s.to != noRank; });
        series.transfers = std::max(series.transfers, static_cast<double>(sends));
    }
}

Benchmark overlap()
{
    const Option axis =
        oneChoice("axis", {"message", "work"},
                  "What --sizes sets: the message, with as much work as the message takes time; or the work, "
                  "a dot product of size / 8 terms.");
    const Option message =
        swept(oneNumber("message", OptionType::Size, "0", {0, 0x1p40},
                        "Size of the message; none times the work alone.", {"none"}, {"axis", {"work"}}));
    const Option mode =
        choice("mode", {"nonblocking", "blocking", "ssend", "persistent"}, "Which MPI calls move the message.");
    return {.name = "overlap",
            .summary = "An exchange around a computation: how much of it is hidden",
            .time =
                "Exchange and computation together. Each is also timed alone; overlap_share is the time saved over the "
                "shorter of the two.",
            .traits = timed(Pattern::Exchange, Span::PerExchange),
            .columns = {{"communication_s", ColumnUnit::Seconds},
                        {"compute_s", ColumnUnit::Seconds},
                        {"overlap_share", ColumnUnit::Share}},
            .sizes = "0:1MiB",
            .options = Options{mode, axis, message} + bufferOptions() + pairOptions(),
            .transfers = 0,
            .configure = configurePair,
            .adjustTraits = [](Series& series) {
                if (series.setting("axis") == "work")
                    series.traits.size = SizeKind::Work;
            }};
}

Benchmark atomicUpdates()
{
    Option operation =
        choice("operation", {"accumulate", "fetch-and-op", "compare-and-swap", "get-accumulate"},
               "fetch-and-op and compare-and-swap act on one integer, and so take only the sizes 1, 2, 4 "
               "and 8; or 4 if none of those is asked for.");
    operation.defaultValue = "accumulate,fetch-and-op,compare-and-swap";
    const Option type = choice("type", {"char", "int", "float", "double"}, "The type of the elements summed.",
                               {"operation", {"accumulate", "get-accumulate"}});
    return {.name = "atomic",
            .summary = "One rank updates another's memory atomically",
            .time = "One operation and MPI_Win_flush, under a shared lock.",
            .bandwidth = "bytes / time, for the accumulates",
            .traits = timed(Pattern::Atomic, Span::PerCall),
            .sizes = "1:1MiB",
            .options = Options{operation, type, creationOption("allocate")} + pairOptions(),
            .configure = configurePair,
            .adjustTraits = [](Series& series) {
                series.traits.oneSided = true;
                if (series.setting("operation") == "fetch-and-op" || series.setting("operation") == "compare-and-swap")
                    series.traits.size = SizeKind::Element;
            }};
}

} // namespace

std::vector<Benchmark> pointToPoint()
{
    return {
        {.name = "pingpong",
         .summary = "Round trips of one message between two ranks",
         .time = "Half a round trip.",
         .bandwidth = "bytes / time",
         .traits = timed(Pattern::PingPong, Span::OneWay),
         .sizes = "0:4MiB",
         .options = messageOptions("blocking", true) + Options{threadsOption()} + pairOptions(),
         .configure = configurePair,
         .inOtherTools = {"osu_latency", "PingPong"},
         .survey = {0.28}},
        {.name = "ring",
         .summary = "One message passed from rank 0 around all ranks and back",
         .time = "A trip around the ring, divided by the number of ranks.",
         .bandwidth = "bytes / time",
         .traits = timed(Pattern::Ring, Span::OneWay),
         .sizes = "0:4MiB",
         .options = messageOptions("blocking", true)},
        {.name = "head",
         .summary = "Two ranks send to each other at once",
         .time = "A whole exchange, not halved. The blocking mode is MPI_Sendrecv.",
         .bandwidth = "2 × bytes / time",
         .traits = timed(Pattern::Exchange, Span::PerExchange, RankClock::SlowestRank),
         .sizes = "0:4MiB",
         .options = messageOptions("nonblocking") + pairOptions(true),
         .transfers = 2,
         .configure = configurePair,
         .inOtherTools = {"", "PingPing"}},
        {.name = "stream",
         .summary = "A window of messages one way: bandwidth and message rate",
         .time = "A window and its empty acknowledgement, divided by the window.",
         .bandwidth = "bytes / time",
         .traits = timed(Pattern::Stream, Span::PerMessage),
         .sizes = "1:4MiB",
         .options = messageOptions("nonblocking") + Options{windowOption(), threadsOption()} + pairOptions(),
         .configure = configurePair,
         .inOtherTools = {"osu_bw", "Uniband"},
         .survey = {0.18}},
        {.name = "bistream",
         .summary = "A window of messages both ways at once",
         .time = "A window in each direction, divided by the window.",
         .bandwidth = "2 × bytes / time",
         .traits = timed(Pattern::BidirectionalStream, Span::PerMessage),
         .sizes = "1:4MiB",
         .options = messageOptions("nonblocking") + Options{windowOption()} + pairOptions(),
         .transfers = 2,
         .configure = configurePair,
         .inOtherTools = {"osu_bibw", "Biband"}},
        {.name = "bisect",
         .summary = "All ranks in pairs, communicating at the same time",
         .time = "The time of the chosen traffic pattern, on the slowest pair.",
         .bandwidth = "pairs × one pair's bandwidth",
         .traits = timed(Pattern::Bisection, Span::OneWay, RankClock::SlowestRank),
         .sizes = "0:4MiB",
         .options =
             messageOptions("blocking", true) +
             Options{count("pairs", "all", {1, 1e6}, "The number of pairs that communicate, from the lowest rank up.",
                           {"all"}),
                     choice("traffic", {"pingpong", "head", "stream", "bistream"}, "The traffic pattern of each pair."),
                     windowOption({"traffic", {"stream", "bistream"}})} +
             partnerOptions(),
         .configure = configureBisection},
        {.name = "halo",
         .summary = "Every rank exchanges with its neighbours on a grid",
         .time = "A whole exchange with all partners.",
         .bandwidth = "most partners of any rank × bytes / time",
         .traits = timed(Pattern::Exchange, Span::PerExchange, RankClock::SlowestRank),
         .sizes = "0:1MiB",
         .options =
             messageOptions("nonblocking") +
             Options{
                 count("partners", "2", {1, 8},
                       "1 pairs even ranks with odd; 2, 4, 6 or 8 are at ±1, ±q, ±(q+1) and ±(q-1), where q is "
                       "the side of the grid."),
                 choice("edges", {"open", "periodic"}, "Skip partners past the first and last rank, or wrap round."),
                 choice("wait", {"all", "any"}, "Complete with MPI_Waitall, or one request at a time.",
                        {"mode", {"nonblocking", "ssend", "persistent"}})},
         .configure = configureHalo},
        overlap(),
        {.name = "loggp",
         .summary = "Latency, overhead and gap, from bursts and delays",
         .time =
             "Half a round trip. Bursts with and without pauses give gap_s, send_overhead_s and receive_overhead_s.",
         .bandwidth = "bytes / time",
         .traits = timed(Pattern::PingPong, Span::OneWay),
         .columns = {{"gap_s", ColumnUnit::Seconds},
                     {"send_overhead_s", ColumnUnit::Seconds},
                     {"receive_overhead_s", ColumnUnit::Seconds}},
         .sizes = "1:1MiB",
         .options = Options{count("burst", "10", {2, 1000}, "The number of messages in a burst.")} + pairOptions(),
         .configure = configurePair},
        atomicUpdates(),
    };
}

std::vector<Benchmark> localCopies()
{
    return {{.name = "memcpy",
             .family = Family::Local,
             .summary = "A copy within rank 0: the upper limit for shared memory",
             .time = "One copy.",
             .bandwidth = "bytes / time",
             .traits = timed(Pattern::LocalCopy, Span::PerCall),
             .sizes = "8:4MiB",
             .options = Options{choice("element", {"library", "int", "long", "double"},
                                       "The C library's memcpy, or a loop over elements of this type."),
                                count("stride", "1", {1, 65536},
                                      "The distance between the elements that are copied, in elements.", {},
                                      {"element", {"int", "long", "double"}})} +
                        bufferOptions(),
             .leastRanks = 1,
             .configure = [](const Settings& /*settings*/, int /*ranks*/, Series& series) { series.ranks = 1; }}};
}

} // namespace mpilens::families
