// The textbook algorithms, written with sends and receives.
#include "core/engine/collectives/calls.h"

#include <bit>
#include <cstring>
#include <map>

namespace mpilens
{
namespace
{

void sendTo(const CollectiveCall& call, int rank, const char* data)
{
    MPI_Send(data, call.count, call.type, rank, 0, call.group.comm);
}

void receiveFrom(const CollectiveCall& call, int rank, char* data)
{
    MPI_Recv(data, call.count, call.type, rank, 0, call.group.comm, MPI_STATUS_IGNORE);
}

/// Sends to the rank `distance` above, and receives from the one as far below.
void shiftBy(const CollectiveCall& call, int distance, const char* out, int outCount, char* in, int inCount)
{
    const Communicator& group = call.group;
    MPI_Sendrecv(out, outCount, call.type, (group.rank + distance) % group.size, 0, in, inCount, call.type,
                 (group.rank + group.size - distance) % group.size, 0, group.comm, MPI_STATUS_IGNORE);
}

void linearBroadcast(const CollectiveCall& call)
{
    if (call.group.rank != call.root) {
        receiveFrom(call, call.root, call.receive);
        return;
    }
    for (int step = 1; step < call.group.size; ++step)
        sendTo(call, (call.root + step) % call.group.size, call.send);
}

/// Counting from the root, a rank gets the data from itself less its lowest set bit, and serves the bits below that.
void binomialBroadcast(const CollectiveCall& call)
{
    const int size = call.group.size;
    const int place = (call.group.rank - call.root + size) % size;
    const int lowestBit = place == 0 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(size))) : place & -place;
    if (place != 0)
        receiveFrom(call, (place - lowestBit + call.root) % size, call.receive);
    for (int bit = lowestBit / 2; bit > 0; bit /= 2)
        if (place + bit < size)
            sendTo(call, (place + bit + call.root) % size, call.broadcastData());
}

/// The vector is cut in one chunk for each rank. Chunks go round once to be summed, and once more to be shared.
void ringAllreduce(const CollectiveCall& call)
{
    const int size = call.group.size;
    const auto start = [&](int chunk) { return Bytes{call.count} * chunk / size; };
    const auto length = [&](int chunk) { return static_cast<int>(start(chunk + 1) - start(chunk)); };
    const auto data = [&](int chunk) { return call.receive + start(chunk) * call.elementBytes; };
    std::memcpy(call.receive, call.send, call.count * call.elementBytes);
    for (int step = 0; step < 2 * (size - 1); ++step) {
        const int out = (call.group.rank + 2 * size - step) % size;
        const int in = (out + size - 1) % size;
        const bool summing = step < size - 1;
        shiftBy(call, 1, data(out), length(out), summing ? call.scratch : data(in), length(in));
        if (summing)
            MPI_Reduce_local(call.scratch, data(in), length(in), call.type, MPI_SUM);
    }
}

/// Ranks past the greatest power of two hand their vector to a rank below it, and get the result back at the end.
void recursiveDoublingAllreduce(const CollectiveCall& call)
{
    const int rank = call.group.rank;
    const auto core = static_cast<int>(std::bit_floor(static_cast<unsigned>(call.group.size)));
    if (rank >= core) {
        sendTo(call, rank - core, call.send);
        receiveFrom(call, rank - core, call.receive);
        return;
    }
    const bool hasGuest = rank + core < call.group.size;
    std::memcpy(call.receive, call.send, call.count * call.elementBytes);
    if (hasGuest) {
        receiveFrom(call, rank + core, call.scratch);
        MPI_Reduce_local(call.scratch, call.receive, call.count, call.type, MPI_SUM);
    }
    for (int bit = 1; bit < core; bit *= 2) {
        MPI_Sendrecv(call.receive, call.count, call.type, rank ^ bit, 0, call.scratch, call.count, call.type,
                     rank ^ bit, 0, call.group.comm, MPI_STATUS_IGNORE);
        MPI_Reduce_local(call.scratch, call.receive, call.count, call.type, MPI_SUM);
    }
    if (hasGuest)
        sendTo(call, rank + core, call.receive);
}

void pairwiseAlltoall(const CollectiveCall& call)
{
    const int rank = call.group.rank;
    const int size = call.group.size;
    const Bytes block = call.count;
    std::memcpy(call.receive + rank * block, call.send + rank * block, block);
    for (int step = 1; step < size; ++step)
        shiftBy(call, step, call.send + (rank + step) % size * block, call.count,
                call.receive + (rank + size - step) % size * block, call.count);
}

/// Block i is the one that has i ranks to travel; it moves 2^k ranks in step k if bit k of i is set.
void bruckAlltoall(const CollectiveCall& call)
{
    const int rank = call.group.rank;
    const int size = call.group.size;
    const Bytes block = call.count;
    const auto held = [&](int i) { return call.receive + (rank + size - i) % size * block; };
    for (int i = 0; i < size; ++i)
        std::memcpy(held(i), call.send + (rank + i) % size * block, block);
    char* const out = call.scratch;
    char* const in = call.scratch + size * block;
    for (int bit = 1; bit < size; bit *= 2) {
        int packed = 0;
        for (int i = bit; i < size; i = (i + 1) | bit)
            std::memcpy(out + packed++ * block, held(i), block);
        shiftBy(call, bit, out, packed * call.count, in, packed * call.count);
        packed = 0;
        for (int i = bit; i < size; i = (i + 1) | bit)
            std::memcpy(held(i), in + packed++ * block, block);
    }
}

/// No library's allreduce should be slower than this.
void reduceThenBroadcast(const CollectiveCall& call)
{
    MPI_Reduce(call.send, call.receive, call.count, call.type, MPI_SUM, 0, call.comm);
    MPI_Bcast(call.receive, call.count, call.type, 0, call.comm);
}

} // namespace

CollectiveFunction textbookAlgorithm(const std::string& algorithm)
{
    static const std::map<std::string, CollectiveFunction> textbook = {
        {"linear", linearBroadcast},
        {"binomial", binomialBroadcast},
        {"ring", ringAllreduce},
        {"recursive-doubling", recursiveDoublingAllreduce},
        {"pairwise", pairwiseAlltoall},
        {"bruck", bruckAlltoall},
        {"reduce-bcast", reduceThenBroadcast}};
    return textbook.at(algorithm);
}

} // namespace mpilens
