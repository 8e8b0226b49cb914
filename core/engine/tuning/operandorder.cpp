#include "core/engine/tuning/operandorder.h"

#include <set>

namespace mpilens::tuning
{
namespace
{

using UserOperation = Handle<MPI_Op, MPI_Op_free>;

/// The ranks whose operands have been combined, if those were in order.
struct RankRange {
    int first = -1;
    int last = -1;

    bool operator==(const RankRange&) const = default;
};

// NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function has this type.
void joinRanges(void* lower, void* upper, int* count, MPI_Datatype* /*type*/)
{
    const std::span left(static_cast<const RankRange*>(lower), *count);
    const std::span right(static_cast<RankRange*>(upper), *count);
    for (std::size_t i = 0; i < left.size(); ++i)
        right[i] = left[i].first >= 0 && left[i].last + 1 == right[i].first ? RankRange{left[i].first, right[i].last}
                                                                            : RankRange();
}

struct Trial {
    MPI_Comm comm;
    MPI_Op join;
    int rank;
    int ranks;
    int root;
    int count;
    bool inPlace;
};

bool passes(const CollectiveFlow& flow, const Trial& trial)
{
    const auto& [comm, join, rank, ranks, root, count, inPlace] = trial;
    const std::vector own(flow.sendsBlockPerRank ? std::size_t{1} * count * ranks : count, RankRange{rank, rank});
    const bool receives = flow.receivers != CollectiveFlow::Root || rank == root;
    std::vector result = inPlace ? own : std::vector<RankRange>(own.size());
    const void* send = inPlace && receives ? MPI_IN_PLACE : own.data();
    int last = ranks - 1;
    if (flow.sum == CollectiveFlow::UpToOwnRank) {
        MPI_Scan(send, result.data(), count, MPI_2INT, join, comm);
        last = rank;
    } else if (flow.sum == CollectiveFlow::BelowOwnRank) {
        MPI_Exscan(send, result.data(), count, MPI_2INT, join, comm);
        last = rank - 1;
    } else if (flow.sendsBlockPerRank) {
        MPI_Reduce_scatter_block(send, result.data(), count, MPI_2INT, join, comm);
    } else if (flow.receivers == CollectiveFlow::Root) {
        MPI_Reduce(send, result.data(), count, MPI_2INT, join, root, comm);
    } else {
        MPI_Allreduce(send, result.data(), count, MPI_2INT, join, comm);
    }
    return !receives || last < 0 || std::count(result.begin(), result.begin() + count, RankRange{0, last}) == count;
}

} // namespace

bool keepsOperandOrder(const Benchmark& reduction, MPI_Comm comm)
{
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    UserOperation join;
    MPI_Op_create(joinRanges, 0, join.out());
    const CollectiveFlow& flow = reduction.flow;
    const auto roots = flow.receivers == CollectiveFlow::Root ? std::set{0, 1, ranks / 2, ranks - 1} : std::set{0};
    // With fewer elements than ranks, several algorithms give way to another.
    const int many = flow.sendsBlockPerRank ? 5 : 4 * ranks + 1;
    bool inOrder = true;
    for (const int root : roots)
        for (const int count : {1, many})
            for (const bool inPlace : {false, true})
                inOrder &= passes(flow, {comm, join, rank, ranks, root, count, inPlace});
    return inOrder;
}

} // namespace mpilens::tuning
