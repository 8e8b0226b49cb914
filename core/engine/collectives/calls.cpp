#include "core/engine/collectives/calls.h"

#include <map>

namespace mpilens
{
namespace
{

/// The three forms of a collective begin with the same parameters.
template <typename... Parameters, typename NonBlocking, typename... Arguments>
void callForm(const CollectiveCall& call, int (*blocking)(Parameters...), NonBlocking nonBlocking,
              Arguments... arguments)
{
    using PersistentInit = int (*)(Parameters..., MPI_Info, MPI_Request*);
    if (call.request == nullptr)
        blocking(arguments...);
    else if (call.persistentInit == nullptr)
        nonBlocking(arguments..., call.request);
    else
        reinterpret_cast<PersistentInit>(call.persistentInit)(arguments..., MPI_INFO_NULL, call.request);
}

template <auto Blocking, auto NonBlocking>
void sumOnAll(const CollectiveCall& c)
{
    callForm(c, Blocking, NonBlocking, c.send, c.receive, c.count, c.type, MPI_SUM, c.comm);
}

template <auto Blocking, auto NonBlocking>
void moveAmongAll(const CollectiveCall& c)
{
    callForm(c, Blocking, NonBlocking, c.send, c.count, c.type, c.receive, c.count, c.type, c.comm);
}

template <auto Blocking, auto NonBlocking>
void moveWithRoot(const CollectiveCall& c)
{
    callForm(c, Blocking, NonBlocking, c.send, c.count, c.type, c.receive, c.count, c.type, c.root, c.comm);
}

void callBarrier(const CollectiveCall& c)
{
    callForm(c, MPI_Barrier, MPI_Ibarrier, c.comm);
}

void callBcast(const CollectiveCall& c)
{
    callForm(c, MPI_Bcast, MPI_Ibcast, c.broadcastData(), c.count, c.type, c.root, c.comm);
}

void callReduce(const CollectiveCall& c)
{
    callForm(c, MPI_Reduce, MPI_Ireduce, c.send, c.receive, c.count, c.type, MPI_SUM, c.root, c.comm);
}

void callGatherv(const CollectiveCall& c)
{
    const auto& [counts, offsets] = c.blocks.received();
    callForm(c, MPI_Gatherv, MPI_Igatherv, c.send, c.blocks.ownCount(), c.type, c.receive, counts.data(),
             offsets.data(), c.type, c.root, c.comm);
}

void callScatterv(const CollectiveCall& c)
{
    const auto& [counts, offsets] = c.blocks.sent();
    callForm(c, MPI_Scatterv, MPI_Iscatterv, c.send, counts.data(), offsets.data(), c.type, c.receive,
             c.blocks.ownCount(), c.type, c.root, c.comm);
}

void callAllgatherv(const CollectiveCall& c)
{
    const auto& [counts, offsets] = c.blocks.received();
    callForm(c, MPI_Allgatherv, MPI_Iallgatherv, c.send, c.blocks.ownCount(), c.type, c.receive, counts.data(),
             offsets.data(), c.type, c.comm);
}

void callAlltoallv(const CollectiveCall& c)
{
    const Blocks::Table& sent = c.blocks.sent();
    const Blocks::Table& received = c.blocks.received();
    callForm(c, MPI_Alltoallv, MPI_Ialltoallv, c.send, sent.counts.data(), sent.offsets.data(), c.type, c.receive,
             received.counts.data(), received.offsets.data(), c.type, c.comm);
}

} // namespace

const LibraryCollective& libraryCollective(const std::string& benchmark)
{
    static const std::map<std::string, LibraryCollective> all = {
        {"barrier", {"MPI_Barrier", callBarrier}},
        {"bcast", {"MPI_Bcast", callBcast}},
        {"reduce", {"MPI_Reduce", callReduce}},
        {"allreduce", {"MPI_Allreduce", sumOnAll<MPI_Allreduce, MPI_Iallreduce>}},
        {"gather", {"MPI_Gather", moveWithRoot<MPI_Gather, MPI_Igather>}},
        {"gatherv", {"MPI_Gatherv", callGatherv}},
        {"scatter", {"MPI_Scatter", moveWithRoot<MPI_Scatter, MPI_Iscatter>}},
        {"scatterv", {"MPI_Scatterv", callScatterv}},
        {"allgather", {"MPI_Allgather", moveAmongAll<MPI_Allgather, MPI_Iallgather>}},
        {"allgatherv", {"MPI_Allgatherv", callAllgatherv}},
        {"alltoall", {"MPI_Alltoall", moveAmongAll<MPI_Alltoall, MPI_Ialltoall>}},
        {"alltoallv", {"MPI_Alltoallv", callAlltoallv}},
        {"reduce-scatter", {"MPI_Reduce_scatter_block", sumOnAll<MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block>}},
        {"scan", {"MPI_Scan", sumOnAll<MPI_Scan, MPI_Iscan>}},
        {"exscan", {"MPI_Exscan", sumOnAll<MPI_Exscan, MPI_Iexscan>}},
        {"neighbor-alltoall", {"MPI_Neighbor_alltoall", moveAmongAll<MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall>}}};
    return all.at(benchmark);
}

} // namespace mpilens
