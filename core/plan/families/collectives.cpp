// The collectives.
#include "core/base/error.h"
#include "core/plan/families/families.h"
#include "core/plan/partners.h"

namespace mpilens::families
{
namespace
{

void configureSubset(const Settings& settings, int ranks, Series& series)
{
    const auto [first, last] = subsetOf(settings, ranks);
    series.ranks = last - first + 1;
    if (settings.has("root") && settings.text("root") != "rotate" && settings.integer("root") >= series.ranks)
        throw InputError("--root: there is no rank {} among {}. Give 0 to {}, or rotate.", settings.text("root"),
                         series.ranks, series.ranks - 1);
}

Benchmark collective(std::string name, Operation operation, std::string summary, CollectiveFlow flow,
                     const Options& own, ToolNames inOtherTools = {}, SurveyShare survey = {})
{
    const Options group = {
        {.name = "subset", .help = "Use only ranks A to B.", .arity = Arity::Sweep, .placeholder = "A-B"},
        choice("timing", {"isolated", "back-to-back"},
               "Time each call alone after a barrier, or a batch of calls that may overlap one another.")};
    const bool sized = flow.receivers != CollectiveFlow::None;
    return {.name = std::move(name),
            .family = Family::Collective,
            .summary = std::move(summary),
            .time = "One call on the slowest rank; rank_mean_s is the mean over ranks, which OSU reports.",
            .bandwidth = sized ? "bytes / time, where bytes is one rank's block" : "",
            .traits = {Span::PerCall, TimeStatistic::Samples, RankClock::SlowestRank,
                       sized ? SizeKind::Block : SizeKind::None, Pattern::Collective, operation},
            .columns = {{"rank_mean_s", ColumnUnit::Seconds, Reduction::Mean}},
            .sizes = sized ? "1:1MiB" : "",
            .options = own + group + (sized ? bufferOptions() : Options()),
            .transfers = sized ? 1.0 : 0.0,
            .configure = configureSubset,
            .flow = flow,
            .inOtherTools = std::move(inOtherTools),
            .survey = std::move(survey)};
}

} // namespace

std::vector<Benchmark> collectives()
{
    using enum Operation;
    const Options root = {count("root", "rotate", {0, 1e6},
                                "The root's rank within the subset; rotate moves it on at each call.", {"rotate"})};
    const Options type = {choice("type", {"double", "int"}, "The type of the elements summed.")};
    const auto algorithm = [](const std::string& first, const std::string& second) {
        return Options{choice("algorithm", {"library", first, second},
                              "The MPI library's own, or a textbook algorithm written with sends and receives.")};
    };
    // Where each rank holds a block for every other, a survey's blocks stay small enough for hundreds of ranks.
    return {
        collective("barrier", Barrier, "MPI_Barrier", {CollectiveFlow::None}, {}, {"osu_barrier", "Barrier"}, {0.02}),
        collective("bcast", Bcast, "MPI_Bcast of one block", {CollectiveFlow::AllButRoot},
                   algorithm("linear", "binomial") + root, {"osu_bcast", "Bcast"}, {0.1, "8:1MiB"}),
        collective("reduce", Reduce, "MPI_Reduce with MPI_SUM", {CollectiveFlow::Root}, type + root,
                   {"osu_reduce", "Reduce"}),
        collective("allreduce", Allreduce, "MPI_Allreduce with MPI_SUM", {},
                   algorithm("ring", "recursive-doubling") + type, {"osu_allreduce", "Allreduce"}, {0.1, "8:1MiB"}),
        collective("gather", Gather, "MPI_Gather of one block from each rank",
                   {.receivers = CollectiveFlow::Root, .receivesBlockPerRank = true}, root, {"osu_gather", "Gather"}),
        collective("scatter", Scatter, "MPI_Scatter of one block to each rank", {.sendsBlockPerRank = true}, root,
                   {"osu_scatter", "Scatter"}),
        collective("allgather", Allgather, "MPI_Allgather of one block from each rank", {.receivesBlockPerRank = true},
                   {}, {"osu_allgather", "Allgather"}, {0.08, "8:128KiB"}),
        collective("alltoall", Alltoall, "MPI_Alltoall of one block between each two ranks",
                   {.sendsBlockPerRank = true, .receivesBlockPerRank = true}, algorithm("pairwise", "bruck"),
                   {"osu_alltoall", "Alltoall"}, {0.08, "8:128KiB"}),
        collective("reduce-scatter", ReduceScatter, "MPI_Reduce_scatter_block with MPI_SUM",
                   {.sendsBlockPerRank = true}, type, {"osu_reduce_scatter", "Reduce_scatter"}),
        collective("scan", Scan, "MPI_Scan with MPI_SUM", {.sumsUpToOwnRank = true}, type)};
}

} // namespace mpilens::families
