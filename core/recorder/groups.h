// The ranks behind a communicator or a window, and who they are in MPI_COMM_WORLD.
#pragma once

#include "core/recorder/mpilibrary.h"

#include <atomic>
#include <cstdint>

namespace mpilens::recorder
{

constexpr int noPeer = -1;

/// It is kept as an attribute of its communicator or window, so that MPI says when that is freed.
struct Group {
    std::atomic<int> references; ///< A pending receive holds one, since it may outlive its communicator.
    MPI_Group peers;             ///< Of an intercommunicator, the remote group.
    int size;                    ///< Of `peers`.
    int localSize;
    int rank;
    int destinations;               ///< The neighbours that a neighbourhood collective sends to.
    std::uint64_t absentNeighbours; ///< A bit for each of those that is MPI_PROC_NULL, at the edge of a grid.
    bool isInter;
    int* worldRanks; ///< Each is looked up when it is first needed. It is stored plus 2, so that 0 means not yet.

    /// noPeer for a process outside MPI_COMM_WORLD.
    int worldRankOf(int peer);
    void hold();
    void release();
};

/// Call it once, after MPI_Init.
void prepareGroups();
Group& worldGroup();
/// The handle must be valid. The result is null only if memory has run out.
Group* groupOf(MPI_Comm comm);
Group* groupOfWindow(MPI_Win window);

} // namespace mpilens::recorder
