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

    Count size = noSize;           ///< Of the message, or of a block of a collective.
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

// Collectives.

struct Contribution {
    Count bytes = 0; ///< That this rank puts in.
    Count block =
        0; ///< The mean of the blocks that pass between two ranks. What a rank keeps for itself is no such block.
};

inline Transfer collective(MPI_Comm comm, const auto& contributionIn)
{
    const Group* group = groupOf(comm);
    if (group == nullptr)
        return {};
    const Contribution contribution = contributionIn(*group);
    return {.size = contribution.block, .sent = contribution.bytes, .ranks = group->size};
}

/// The mean block of the other ranks, from the sum of all and this rank's own.
inline Count meanOfOthers(const Group& group, Count all, Count own)
{
    return group.isInter ? all / group.size : (all - own) / std::max(group.size - 1, 1);
}

/// Across an intercommunicator, the root's group contributes nothing to a reduction or a gather.
inline bool isInRootsGroup(int root)
{
    return root == MPI_ROOT || root == MPI_PROC_NULL;
}

inline Transfer oneBlock(MPI_Comm comm, Count bytes)
{
    return collective(comm, [&](const Group&) { return Contribution{bytes, bytes}; });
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
    return collective(comm, [&](const Group& group) {
        return Contribution{bytesOf(count, type) * group.localSize, bytesOf(count, type)};
    });
};

inline constexpr auto reduceScatter = [](const void*, void*, auto* counts, MPI_Datatype type, MPI_Op, MPI_Comm comm) {
    return collective(comm, [&](const Group& group) {
        const Count bytes = bytesOf(sumOf(counts, group.localSize), type);
        return Contribution{bytes, bytes / group.localSize};
    });
};

inline constexpr auto allgather = [](const void* data, auto count, MPI_Datatype type, void*, auto each,
                                     MPI_Datatype eachType, MPI_Comm comm) {
    return oneBlock(comm, data == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
};

inline constexpr auto allgatherv = [](const void* data, auto count, MPI_Datatype type, void*, auto* counts, auto*,
                                      MPI_Datatype eachType, MPI_Comm comm) {
    return collective(comm, [&](const Group& group) {
        return Contribution{data == MPI_IN_PLACE ? bytesOf(counts[group.rank], eachType) : bytesOf(count, type),
                            bytesOf(sumOf(counts, group.size), eachType) / group.size};
    });
};

inline constexpr auto gather = [](const void* data, auto count, MPI_Datatype type, void* into, auto each,
                                  MPI_Datatype eachType, int root, MPI_Comm comm) {
    return isInRootsGroup(root) ? oneBlock(comm, 0) : allgather(data, count, type, into, each, eachType, comm);
};

/// Only the root may read `counts`, and only it may have its own block in place.
inline Transfer unequalBlocks(bool isInPlace, Count count, MPI_Datatype type, const auto* counts, MPI_Datatype eachType,
                              int root, MPI_Comm comm)
{
    return collective(comm, [&](const Group& group) {
        Count own = 0;
        if (!isInRootsGroup(root))
            own = isInPlace ? bytesOf(counts[root], eachType) : bytesOf(count, type);
        const bool isRoot = group.isInter ? root == MPI_ROOT : root == group.rank;
        return Contribution{own, isRoot ? meanOfOthers(group, bytesOf(sumOf(counts, group.size), eachType), own) : own};
    });
}

inline constexpr auto gatherv = [](const void* data, auto count, MPI_Datatype type, void*, auto* counts, auto*,
                                   MPI_Datatype eachType, int root, MPI_Comm comm) {
    return unequalBlocks(data == MPI_IN_PLACE, count, type, counts, eachType, root, comm);
};

/// Each rank counts the block that it gets, so that the sum over ranks is what the root sends.
inline constexpr auto scatter = [](const void*, auto each, MPI_Datatype eachType, void* into, auto count,
                                   MPI_Datatype type, int root, MPI_Comm comm) {
    if (isInRootsGroup(root))
        return oneBlock(comm, 0);
    return oneBlock(comm, into == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
};

inline constexpr auto scatterv = [](const void*, auto* counts, auto*, MPI_Datatype eachType, void* into, auto count,
                                    MPI_Datatype type, int root, MPI_Comm comm) {
    return unequalBlocks(into == MPI_IN_PLACE, count, type, counts, eachType, root, comm);
};

/// `bytesFor` gives the bytes of the blocks from `first` up to `end`.
inline Transfer toEachRank(MPI_Comm comm, const auto& bytesFor)
{
    return collective(comm, [&](const Group& group) {
        const Count all = bytesFor(0, group.size);
        return Contribution{all, meanOfOthers(group, all, group.isInter ? 0 : bytesFor(group.rank, group.rank + 1))};
    });
}

inline Transfer toEachNeighbour(MPI_Comm comm, const auto& bytesFor)
{
    const Group* group = groupOf(comm);
    Transfer transfer{.sent = 0};
    for (int place = 0; group != nullptr && place < group->destinations; ++place) {
        if (place >= 64 || (group->absentNeighbours >> place & 1) == 0) {
            transfer.sent += bytesFor(place, place + 1);
            ++transfer.ranks;
        }
    }
    transfer.size = transfer.sent / std::max(transfer.ranks, 1);
    return transfer.ranks > 0 ? transfer : Transfer();
}

template <bool ToNeighbours>
Transfer toEach(MPI_Comm comm, const auto& bytesFor)
{
    return ToNeighbours ? toEachNeighbour(comm, bytesFor) : toEachRank(comm, bytesFor);
}

template <bool ToNeighbours>
inline constexpr auto alltoall =
    [](const void* data, auto count, MPI_Datatype type, void*, auto each, MPI_Datatype eachType, MPI_Comm comm) {
        return toEach<ToNeighbours>(comm, [&](int first, int end) {
            return (end - first) * (data == MPI_IN_PLACE ? bytesOf(each, eachType) : bytesOf(count, type));
        });
    };

template <bool ToNeighbours>
inline constexpr auto alltoallv = [](const void* data, auto* counts, auto*, MPI_Datatype type, void*, auto* eachCounts,
                                     auto*, MPI_Datatype eachType, MPI_Comm comm) {
    return toEach<ToNeighbours>(comm, [&](int first, int end) {
        return data == MPI_IN_PLACE ? bytesOf(sumOf(eachCounts + first, end - first), eachType)
                                    : bytesOf(sumOf(counts + first, end - first), type);
    });
};

template <bool ToNeighbours>
inline constexpr auto alltoallw = [](const void* data, auto* counts, auto*, const MPI_Datatype* types, void*,
                                     auto* eachCounts, auto*, const MPI_Datatype* eachTypes, MPI_Comm comm) {
    return toEach<ToNeighbours>(comm, [&](int first, int end) {
        Count bytes = 0;
        for (int block = first; block < end; ++block)
            bytes += data == MPI_IN_PLACE ? bytesOf(eachCounts[block], eachTypes[block])
                                          : bytesOf(counts[block], types[block]);
        return bytes;
    });
};

inline constexpr auto sameToNeighbours = [](const void*, auto count, MPI_Datatype type, auto... rest) {
    return toEachNeighbour(std::get<sizeof...(rest) - 1>(std::tuple(rest...)),
                           [&](int, int) { return bytesOf(count, type); });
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
