// The collectives, each in its blocking and its non-blocking form.
#include "core/base/error.h"
#include "core/plan/families/families.h"
#include "core/plan/partners.h"

#include <algorithm>

namespace mpilens::families
{
namespace
{

void configureCollective(const Settings& settings, int ranks, Series& series)
{
    const auto [first, last] = subsetOf(settings, ranks);
    series.ranks = last - first + 1;
    if (settings.has("root") && settings.text("root") != "rotate" && settings.integer("root") >= series.ranks)
        throw InputError("--root: there is no rank {} among {}. Give 0 to {}, or rotate.", settings.text("root"),
                         series.ranks, series.ranks - 1);
    if (settings.text("start") != "clock")
        return;
    series.traits.clock = RankClock::Common;
    series.columns.insert(series.columns.end(),
                          {{"from_first_arrival_s", ColumnUnit::Seconds}, {"clock_error_s", ColumnUnit::Seconds}});
}

/// What sets one collective apart. It gives a blocking and a non-blocking benchmark.
struct CollectiveEntry {
    std::string name;
    Operation operation; ///< None if the textbook has no algorithm for it.
    std::string call;    ///< Without "MPI_".
    std::string detail;  ///< What follows the call in its summary.
    CollectiveFlow flow;
    Options own;
    ToolNames inOtherTools;
    SurveyShare survey;
    Words algorithms;
};

Option startOption(Condition needs = {})
{
    return choice(
        "start", {"barrier", "ibarrier", "clock"},
        "Start each call after a barrier; after a non-blocking one, which no tuning of MPI_Barrier changes; or at an "
        "agreed time on a common clock, where calls for which a rank was late are discarded and counted.",
        std::move(needs));
}

Options arrivalOptions(bool hasRoot)
{
    Option arrival = choice("arrival", {"together", "late-rank", "random"},
                            "late-rank: one rank, which is not the root, arrives --delay after the others. random: "
                            "each rank arrives at any time within --delay.",
                            {"start", {"clock"}});
    if (hasRoot) {
        arrival.choices.insert(arrival.choices.begin() + 2, "late-root");
        arrival.help += " late-root: the root is the late one.";
    }
    const Words patterns(arrival.choices.begin() + 1, arrival.choices.end());
    return {arrival, swept(oneNumber("delay", OptionType::Seconds, "100us", {1e-7, 10},
                                     "The delay of the last rank's arrival.", {}, {"arrival", patterns}))};
}

Benchmark eitherForm(const CollectiveEntry& collective, const Options& timing)
{
    const Option subset{
        .name = "subset", .help = "Use only ranks A to B.", .arity = Arity::Sweep, .placeholder = "A-B"};
    const bool sized = collective.flow.receivers != CollectiveFlow::None;
    return {.name = collective.name,
            .family = Family::Collective,
            .bandwidth = sized ? "bytes / time, where bytes is one rank's block" : "",
            .traits = {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank,
                       sized ? SizeKind::Block : SizeKind::None, Pattern::Collective},
            .columns = {{"rank_mean_s", ColumnUnit::Seconds, Reduction::Mean}},
            .sizes = sized ? "1:1MiB" : "",
            .options = collective.own + Options{subset} + timing + (sized ? bufferOptions() : Options()),
            .transfers = sized ? 1.0 : 0.0,
            .configure = configureCollective,
            .flow = collective.flow};
}

Benchmark blockingForm(const CollectiveEntry& collective)
{
    const Option mode = addedLater(choice(
        "mode", {"blocking", "persistent"}, "The blocking call, or MPI_Start and MPI_Wait on a request of MPI 4.",
        collective.algorithms.empty() ? Condition() : Condition{"algorithm", {"library"}}));
    const Option timing = choice("timing", {"isolated", "back-to-back"},
                                 "Time each call alone, or a batch of calls that may overlap one another.");
    const bool hasRoot = std::ranges::count(collective.own, "root", &Option::name) > 0;
    Benchmark benchmark = eitherForm(
        collective, Options{mode, timing, addedLater(startOption({"timing", {"isolated"}}))} + arrivalOptions(hasRoot));
    if (!collective.algorithms.empty()) {
        Words choices = collective.algorithms;
        choices.insert(choices.begin(), "library");
        benchmark.options.insert(benchmark.options.begin(),
                                 choice("algorithm", choices,
                                        "The MPI library's own algorithm, or a textbook algorithm written with sends "
                                        "and receives or with other collectives."));
    }
    benchmark.summary = "MPI_" + collective.call + collective.detail;
    benchmark.time =
        "One call on the slowest rank; rank_mean_s is the mean over ranks, which OSU reports. With --start "
        "clock, from the last arrival to the last exit.";
    benchmark.traits.operation = collective.operation;
    // The textbook's costs, and a machine's profile, are of ranks that arrive together.
    benchmark.adjustTraits = [](Series& series) {
        if (series.settings.contains("delay"))
            series.traits.operation = Operation::None;
    };
    benchmark.inOtherTools = collective.inOtherTools;
    benchmark.survey = collective.survey;
    return benchmark;
}

Benchmark nonBlockingForm(const CollectiveEntry& collective)
{
    Benchmark benchmark = eitherForm(
        collective,
        {startOption(), count("polls", "16", {1, 1e6},
                              "Calls of MPI_Test during the polled computation; fewer where that is very short.")});
    benchmark.name.insert(0, "i");
    benchmark.summary = "MPI_I" + lowerCase(collective.call) + ", alone and around a computation";
    benchmark.time = "The call and MPI_Wait alone, on the slowest rank. compute_s is a computation of about that "
                     "length, and overall_s both together; polled_overall_s has calls of MPI_Test in the computation.";
    benchmark.columns.insert(benchmark.columns.end(), {{"compute_s", ColumnUnit::Seconds},
                                                       {"overall_s", ColumnUnit::Seconds},
                                                       {"overlap_share", ColumnUnit::Share},
                                                       {"polled_overall_s", ColumnUnit::Seconds},
                                                       {"polled_overlap_share", ColumnUnit::Share}});
    benchmark.flow.nonBlocking = true;
    const ToolNames& blocking = collective.inOtherTools;
    benchmark.inOtherTools = {replaced(blocking.osu, "osu_", "osu_i"),
                              blocking.imb.empty() ? "" : "I" + lowerCase(blocking.imb), "IMB-NBC"};
    return benchmark;
}

std::vector<CollectiveEntry> allCollectives()
{
    using enum Operation;
    const Options root = {count("root", "rotate", {0, 1e6},
                                "The root's rank within the subset; rotate moves it on at each call.", {"rotate"})};
    const Options type = {choice("type", {"double", "int"}, "The type of the elements summed.")};
    const Options counts = {choice("counts", {"even", "skewed"},
                                   "Blocks of one size, or blocks that grow in proportion to rank + 1 and have that "
                                   "size on average. In alltoallv, the receiver's rank counts.")};
    const Options grid = {count("dimensions", "2", {1, 4},
                                "The number of dimensions of the periodic grid. A rank has two neighbours along each "
                                "axis that is longer than 1.")};
    const CollectiveFlow gathers{.receivers = CollectiveFlow::Root, .receivesBlockPerRank = true};
    const CollectiveFlow scatters{.sendsBlockPerRank = true};
    const CollectiveFlow allGather{.receivesBlockPerRank = true};
    const CollectiveFlow allToAll{.sendsBlockPerRank = true, .receivesBlockPerRank = true};
    const std::string sums = " with MPI_SUM";
    const std::string fromEach = " of one block from each rank";
    const std::string toEach = " of one block to each rank";
    const std::string betweenAll = " of one block between each pair of ranks";
    // Where each rank holds a block for every other, a survey's blocks stay small enough for hundreds of ranks.
    // clang-format off
    return {
        {"barrier", Barrier, "Barrier", "", {CollectiveFlow::None}, {}, {"osu_barrier", "Barrier"}, {0.02}},
        {"bcast", Bcast, "Bcast", " of one block", {CollectiveFlow::AllButRoot}, root, {"osu_bcast", "Bcast"},
         {0.1, "8:1MiB"}, {"linear", "binomial"}},
        {"reduce", Reduce, "Reduce", sums, {CollectiveFlow::Root}, type + root, {"osu_reduce", "Reduce"}},
        {"allreduce", Allreduce, "Allreduce", sums, {}, type, {"osu_allreduce", "Allreduce"}, {0.1, "8:1MiB"},
         {"ring", "recursive-doubling", "reduce-bcast"}},
        {"gather", Gather, "Gather", fromEach, gathers, root, {"osu_gather", "Gather"}},
        {"gatherv", None, "Gatherv", fromEach, gathers, counts + root, {"osu_gatherv", "Gatherv"}},
        {"scatter", Scatter, "Scatter", toEach, scatters, root, {"osu_scatter", "Scatter"}},
        {"scatterv", None, "Scatterv", toEach, scatters, counts + root, {"osu_scatterv", "Scatterv"}},
        {"allgather", Allgather, "Allgather", fromEach, allGather, {}, {"osu_allgather", "Allgather"},
         {0.08, "8:128KiB"}},
        {"allgatherv", None, "Allgatherv", fromEach, allGather, counts, {"osu_allgatherv", "Allgatherv"}},
        {"alltoall", Alltoall, "Alltoall", betweenAll, allToAll, {}, {"osu_alltoall", "Alltoall"},
         {0.08, "8:128KiB"}, {"pairwise", "bruck"}},
        {"alltoallv", None, "Alltoallv", betweenAll, allToAll, counts, {"osu_alltoallv", "Alltoallv"}},
        {"reduce-scatter", ReduceScatter, "Reduce_scatter_block", sums, scatters, type,
         {"osu_reduce_scatter", "Reduce_scatter"}},
        {"scan", Scan, "Scan", sums, {.sum = CollectiveFlow::UpToOwnRank}, type},
        {"exscan", None, "Exscan", sums, {.sum = CollectiveFlow::BelowOwnRank}, type},
        {"neighbor-alltoall", None, "Neighbor_alltoall", " of one block with each neighbour on a grid", {}, grid,
         {"osu_neighbor_alltoall"}}};
    // clang-format on
}

} // namespace

std::vector<Benchmark> collectives()
{
    const auto all = allCollectives();
    auto forms = transformed(all, blockingForm);
    std::ranges::transform(all, std::back_inserter(forms), nonBlockingForm);
    return forms;
}

} // namespace mpilens::families
