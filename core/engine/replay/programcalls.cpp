#include "core/engine/replay/programcalls.h"

#include "core/engine/clock.h"
#include "core/result/traits.h"

namespace mpilens::schedule
{
namespace
{

/// In a long row of large exchanges, each side's go-ahead comes to wait behind its own data, and over TCP the
/// directions end up taking turns. A program that computes in between seldom gets there. So from this size on they are
/// timed two at a time, as a halo's two sides are. Below it, the barrier in between would distort the time.
constexpr Bytes leastBurstBytes = 32 * kibibyte;

/// Ranks 0 and 1 send in turn, so each message waits for the one before it.
void passBack(const World& world, char* send, char* receive, int bytes, int turn)
{
    if (world.rank() == turn % 2)
        MPI_Send(send, bytes, MPI_BYTE, 1 - world.rank(), 0, MPI_COMM_WORLD);
    else if (world.rank() < 2)
        MPI_Recv(receive, bytes, MPI_BYTE, 1 - world.rank(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// All pairs exchange at once, so that ranks which share a link compete for it as they do in a program.
void exchangeInPairs(const World& world, char* send, char* receive, int bytes, int /*turn*/)
{
    if (const int partner = world.rank() ^ 1; partner < world.size())
        MPI_Sendrecv(send, bytes, MPI_BYTE, partner, 0, receive, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
}

void meetAtBarrier(const World& /*world*/, char* /*send*/, char* /*receive*/, int /*bytes*/, int /*turn*/)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

/// The root changes with each call, here and in moveBlocksWithRoot. Otherwise the other ranks could run ahead of it.
void reduceToRoot(const World& world, char* send, char* receive, int bytes, int turn)
{
    MPI_Reduce(send, receive, bytes / 8, MPI_INT64_T, MPI_BOR, turn % world.size(), MPI_COMM_WORLD);
}

template <auto function>
void reduceOnAll(const World& /*world*/, char* send, char* receive, int bytes, int /*turn*/)
{
    function(send, receive, bytes / 8, MPI_INT64_T, MPI_BOR, MPI_COMM_WORLD);
}

template <auto function>
void moveBlocksWithRoot(const World& world, char* send, char* receive, int bytes, int turn)
{
    function(send, bytes, MPI_BYTE, receive, bytes, MPI_BYTE, turn % world.size(), MPI_COMM_WORLD);
}

template <auto function>
void moveBlocksAmongAll(const World& /*world*/, char* send, char* receive, int bytes, int /*turn*/)
{
    function(send, bytes, MPI_BYTE, receive, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

} // namespace

const std::map<std::string, ProgramCall>& programCalls()
{
    static const std::map<std::string, ProgramCall> calls = {
        {"one way", {passBack, 2}},
        {"exchange", {exchangeInPairs, 2}},
        {nameOf(Operation::Barrier), {meetAtBarrier}},
        {nameOf(Operation::Reduce), {reduceToRoot, 8}},
        {nameOf(Operation::Allreduce), {reduceOnAll<MPI_Allreduce>, 4}},
        {nameOf(Operation::Scan), {reduceOnAll<MPI_Scan>, 8}},
        {nameOf(Operation::ReduceScatter), {reduceOnAll<MPI_Reduce_scatter_block>, 8, true}},
        {nameOf(Operation::Gather), {moveBlocksWithRoot<MPI_Gather>, 8, true}},
        {nameOf(Operation::Scatter), {moveBlocksWithRoot<MPI_Scatter>, 8, true}},
        {nameOf(Operation::Allgather), {moveBlocksAmongAll<MPI_Allgather>, 8, true}},
        {nameOf(Operation::Alltoall), {moveBlocksAmongAll<MPI_Alltoall>, 4, true}}};
    return calls;
}

double timeProgramCall(const ProgramCall& call, const World& world, std::span<char> buffer, Count calls, Bytes bytes)
{
    const Count burst = call.make == exchangeInPairs && bytes >= leastBurstBytes ? 2 : calls;
    double seconds = 0;
    int turn = 0;
    while (turn < calls) {
        if (turn > 0)
            world.barrier();
        seconds -= Clock::now();
        for (const Count end = turn + burst; turn < end; ++turn)
            call.make(world, buffer.data(), buffer.data() + buffer.size() / 2, static_cast<int>(bytes), turn);
        seconds += Clock::now();
    }
    return seconds * static_cast<double>(calls) / turn;
}

} // namespace mpilens::schedule
