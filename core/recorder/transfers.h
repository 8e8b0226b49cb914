// What each kind of call moves, read from its arguments. These run only after a call has succeeded, and read only the
// arguments that MPI reads. Counts are "auto", since MPI 4 has each call with large counts too.
#pragma once

#include "core/recorder/groups.h"
#include "core/recorder/tally.h"

#include <algorithm>
#include <tuple>

namespace mpilens::recorder
{

struct Transfer {
    enum class Source : char { None, Message, File };

    Count size = noSize;           ///< Of the message, or of one rank's block in a collective.
    Count sent = noSize;           ///< Or written to a file, or contributed to a collective.
    Count received = noSize;       ///< Where the arguments state it.
    int peer = noPeer;             ///< In MPI_COMM_WORLD.
    int ranks = 0;                 ///< See Row::ranks.
    bool isMessage = false;        ///< A two-sided send.
    Source awaited = Source::None; ///< What it receives, whose size and sender the status will give.
    Group* senders = nullptr;      ///< Null where the sender has been counted at a probe.
};

namespace transfer
{

inline Count bytesOf(Count count, MPI_Datatype type)
{
    MPI_Count size = 0;
    // Without elements, some libraries accept an invalid type.
    if (count > 0)
        mpi.typeSize(type, &size);
    return count * size;
}

inline Count sumOf(const auto* counts, int length)
{
    Count sum = 0;
    for (int index = 0; index < length; ++index)
        sum += counts[index];
    return sum;
}

inline int peerIn(Group* group, int rank)
{
    return group != nullptr ? group->worldRankOf(rank) : noPeer;
}

inline constexpr auto nothing = [](auto...) { return Transfer(); };

// Point to point.

inline constexpr auto send = [](const void*, auto count, MPI_Datatype type, int to, int, MPI_Comm comm, auto...) {
    if (to == MPI_PROC_NULL)
        return Transfer();
    const Count bytes = bytesOf(count, type);
    return Transfer{.size = bytes, .sent = bytes, .peer = peerIn(groupOf(comm), to), .isMessage = true};
};

inline Transfer withReceive(Transfer transfer, int from, MPI_Comm comm)
{
    if (from != MPI_PROC_NULL) {
        transfer.awaited = Transfer::Source::Message;
        transfer.senders = groupOf(comm);
    }
    return transfer;
}

inline constexpr auto receive = [](void*, auto, MPI_Datatype, int from, int, MPI_Comm comm, auto...) {
    return withReceive({}, from, comm);
};

inline constexpr auto receiveProbed = [](auto...) { return Transfer{.awaited = Transfer::Source::Message}; };

inline constexpr auto sendAndReceive = [](const void* data, auto count, MPI_Datatype type, int to, int tag, void*, auto,
                                          MPI_Datatype, int from, int, MPI_Comm comm, auto...) {
    return withReceive(send(data, count, type, to, tag, comm), from, comm);
};

inline constexpr auto replace = [](void* data, auto count, MPI_Datatype type, int to, int tag, int from, int,
                                   MPI_Comm comm,
                                   auto...) { return withReceive(send(data, count, type, to, tag, comm), from, comm); };

/// The status of MPI_Isendrecv is not filled in by every library, so the receive is taken to fill its buffer.
inline constexpr auto sendAndReceiveLater = [](const void* data, auto count, MPI_Datatype type, int to, int tag, void*,
                                               auto room, MPI_Datatype roomType, int from, int, MPI_Comm comm,
                                               auto...) {
    Transfer transfer = send(data, count, type, to, tag, comm);
    transfer.received = from == MPI_PROC_NULL ? noSize : bytesOf(room, roomType);
    return transfer;
};

inline constexpr auto replaceLater = [](void* data, auto count, MPI_Datatype type, int to, int tag, int from, int,
                                        MPI_Comm comm, auto...) {
    return sendAndReceiveLater(data, count, type, to, tag, data, count, type, from, tag, comm);
};

inline constexpr auto sendPartitions = [](const void* data, int partitions, auto count, auto... rest) {
    return send(data, partitions * Count{count}, rest...);
};

/// The status of a partitioned receive need not give its size, which is that of its buffer.
inline constexpr auto receivePartitions = [](void*, int partitions, auto count, MPI_Datatype type, int from, int,
                                             MPI_Comm comm, auto...) {
    const Count bytes = bytesOf(partitions * Count{count}, type);
    return from == MPI_PROC_NULL ? Transfer()
                                 : Transfer{.size = bytes, .received = bytes, .peer = peerIn(groupOf(comm), from)};
};

// Collectives. `contribution` gives the bytes that this rank puts in, and the number of blocks that they make.

inline Transfer collective(MPI_Comm comm, const auto& contribution)
{
    const Group* group = groupOf(comm);
    if (group == nullptr)
        return {};
    const auto [bytes, blocks] = contribution(*group);
    return {.size = bytes / std::max(blocks, 1), .sent = bytes, .ranks = group->size};
}

/// Across an intercommunicator, the root's group contributes nothing to a reduction or a gather.
inline bool isInRootsGroup(int root)
{
    return root == MPI_ROOT || root == MPI_PROC_NULL;
}

inline Transfer oneBlock(MPI_Comm comm, Count bytes)
{
    return collective(comm, [&](const Group&) { return std::pair(bytes, 1); });
}

inline constexpr auto barrier = [](MPI_Comm comm) { return oneBlock(comm, 0); };

inline constexpr auto broadcast = [](void*, auto count, MPI_Datatype type, int root, MPI_Comm comm) {
    return oneBlock(comm, root == MPI_PROC_NULL ? 0 : bytesOf(count, type));
};

inline constexpr auto reduce = [](const void*, void*, auto count, MPI_Datatype type, MPI_Op, int root, MPI_Comm comm) {
    return oneBlock(comm, isInRootsGroup(root) ? 0 : bytesOf(count, type));
};

inline constexpr auto reduceOnAll = [](const void*, void*, auto count, MPI_Datatype type, MPI_Op, MPI_Comm comm) {
    return oneBlock(comm, bytesOf(count, type));
};

inline constexpr auto reduceScatterBlock = [](const void*, void*, auto count, MPI_Datatype type, MPI_Op,
                                              MPI_Comm comm) {
    return collective(
        comm, [&](const Group& group) { return std::pair(bytesOf(count, type) * group.localSize, group.localSize); });
};

inline constexpr auto reduceScatter = [](const void*, void*, auto* counts, MPI_Datatype type, MPI_Op, MPI_Comm comm) {
    return collective(comm, [&](const Group& group) {
        return std::pair(bytesOf(sumOf(counts, group.localSize), type), group.localSize);
    });
};

inline constexpr auto allgather = [](const void* data, auto count, MPI_Datatype type, void*, auto each,
                                     MPI_Datatype eachType, MPI_Comm comm) {
    return oneBlock(comm, data == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
};

inline constexpr auto allgatherv = [](const void* data, auto count, MPI_Datatype type, void*, auto* counts, auto*,
                                      MPI_Datatype eachType, MPI_Comm comm) {
    return collective(comm, [&](const Group& group) {
        return std::pair(data == MPI_IN_PLACE ? bytesOf(counts[group.rank], eachType) : bytesOf(count, type), 1);
    });
};

inline constexpr auto gather = [](const void* data, auto count, MPI_Datatype type, void* into, auto each,
                                  MPI_Datatype eachType, int root, MPI_Comm comm) {
    return isInRootsGroup(root) ? oneBlock(comm, 0) : allgather(data, count, type, into, each, eachType, comm);
};

inline constexpr auto gatherv = [](const void* data, auto count, MPI_Datatype type, void* into, auto* counts,
                                   auto* places, MPI_Datatype eachType, int root, MPI_Comm comm) {
    return isInRootsGroup(root) ? oneBlock(comm, 0)
                                : allgatherv(data, count, type, into, counts, places, eachType, comm);
};

/// Each rank counts the block that it gets, so that the sum over ranks is what the root sends.
inline constexpr auto scatter = [](const void*, auto each, MPI_Datatype eachType, void* into, auto count,
                                   MPI_Datatype type, int root, MPI_Comm comm) {
    if (isInRootsGroup(root))
        return oneBlock(comm, 0);
    return oneBlock(comm, into == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
};

inline constexpr auto scatterv = [](const void* data, auto* counts, auto*, MPI_Datatype eachType, void* into,
                                    auto count, MPI_Datatype type, int root, MPI_Comm comm) {
    return scatter(data, into == MPI_IN_PLACE && !isInRootsGroup(root) ? counts[root] : 0, eachType, into, count, type,
                   root, comm);
};

/// `Blocks` is the member of Group that says how many ranks get a block.
template <int Group::* Blocks>
Transfer toEach(MPI_Comm comm, const auto& bytesFor)
{
    int blocks = 0;
    Transfer transfer = collective(comm, [&](const Group& group) {
        blocks = group.*Blocks;
        return std::pair(bytesFor(blocks), blocks);
    });
    transfer.ranks = blocks;
    return transfer;
}

template <int Group::* Blocks>
inline constexpr auto alltoall =
    [](const void* data, auto count, MPI_Datatype type, void*, auto each, MPI_Datatype eachType, MPI_Comm comm) {
        return toEach<Blocks>(comm, [&](int blocks) {
            return blocks * (data == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
        });
    };

template <int Group::* Blocks>
inline constexpr auto alltoallv = [](const void* data, auto* counts, auto*, MPI_Datatype type, void*, auto* eachCounts,
                                     auto*, MPI_Datatype eachType, MPI_Comm comm) {
    return toEach<Blocks>(comm, [&](int blocks) {
        return data == MPI_IN_PLACE ? bytesOf(sumOf(eachCounts, blocks), eachType)
                                    : bytesOf(sumOf(counts, blocks), type);
    });
};

template <int Group::* Blocks>
inline constexpr auto alltoallw = [](const void* data, auto* counts, auto*, const MPI_Datatype* types, void*,
                                     auto* eachCounts, auto*, const MPI_Datatype* eachTypes, MPI_Comm comm) {
    return toEach<Blocks>(comm, [&](int blocks) {
        Count bytes = 0;
        for (int block = 0; block < blocks; ++block)
            bytes += data == MPI_IN_PLACE ? bytesOf(eachCounts[block], eachTypes[block])
                                          : bytesOf(counts[block], types[block]);
        return bytes;
    });
};

inline constexpr auto sameToNeighbours = [](const void*, auto count, MPI_Datatype type, auto... rest) {
    const MPI_Comm comm = std::get<sizeof...(rest) - 1>(std::tuple(rest...));
    return toEach<&Group::destinations>(comm, [&](int blocks) { return blocks * bytesOf(count, type); });
};

// One-sided calls.

inline Transfer remote(Count sent, Count received, int target, MPI_Win window)
{
    if (target == MPI_PROC_NULL)
        return {};
    return {std::max(sent, received), sent, received, peerIn(groupOfWindow(window), target)};
}

inline constexpr auto put = [](const void*, auto count, MPI_Datatype type, int target, auto... rest) {
    return remote(bytesOf(count, type), noSize, target, std::get<sizeof...(rest) - 1>(std::tuple(rest...)));
};

inline constexpr auto get = [](void*, auto count, MPI_Datatype type, int target, MPI_Aint, auto, MPI_Datatype,
                               MPI_Win window) { return remote(noSize, bytesOf(count, type), target, window); };

inline constexpr auto getAccumulate = [](const void*, auto count, MPI_Datatype type, void*, auto results,
                                         MPI_Datatype resultType, int target, MPI_Aint, auto, MPI_Datatype,
                                         MPI_Op operation, MPI_Win window) {
    return remote(operation == mpi.noOp ? noSize : bytesOf(count, type), bytesOf(results, resultType), target, window);
};

inline constexpr auto fetchAndOp = [](const void*, void*, MPI_Datatype type, int target, MPI_Aint, MPI_Op operation,
                                      MPI_Win window) {
    return remote(operation == mpi.noOp ? noSize : bytesOf(1, type), bytesOf(1, type), target, window);
};

inline constexpr auto compareAndSwap = [](const void*, const void*, void*, MPI_Datatype type, int target, MPI_Aint,
                                          MPI_Win window) {
    return remote(bytesOf(1, type), bytesOf(1, type), target, window);
};

inline constexpr auto fence = [](int, MPI_Win window) {
    const Group* group = groupOfWindow(window);
    return group == nullptr ? Transfer() : Transfer{.size = 0, .sent = 0, .ranks = group->size};
};

// Files.

inline constexpr auto write = [](MPI_File, const void*, auto count, MPI_Datatype type, auto...) {
    const Count bytes = bytesOf(count, type);
    return Transfer{.size = bytes, .sent = bytes};
};

inline constexpr auto writeAt = [](MPI_File file, MPI_Offset, auto... rest) { return write(file, rest...); };

inline constexpr auto read = [](auto...) { return Transfer{.awaited = Transfer::Source::File}; };

/// The first half of a split collective has no status, so it counts what it asks for.
inline constexpr auto beginReading = [](MPI_File, void*, auto count, MPI_Datatype type) {
    const Count bytes = bytesOf(count, type);
    return Transfer{.size = bytes, .received = bytes};
};

inline constexpr auto beginReadingAt = [](MPI_File file, MPI_Offset, auto... rest) {
    return beginReading(file, rest...);
};

} // namespace transfer
} // namespace mpilens::recorder
