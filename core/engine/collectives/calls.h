// Collective operations: the library's in each of their forms, and the textbook algorithms.
#pragma once

#include "core/engine/collectives/blocks.h"

namespace mpilens
{

struct CollectiveCall {
    const Communicator& group;
    const Blocks& blocks;
    MPI_Comm comm = blocks.comm(); ///< For the library's calls. It has the ranks of `group`.
    char* send = nullptr;
    char* receive = nullptr;
    char* scratch = nullptr;      ///< As long as `send` and `receive` together. Only textbook algorithms have it.
    int count = 0;                ///< Elements in one rank's block.
    MPI_Datatype type = MPI_BYTE; ///< MPI_BYTE, or the type summed.
    Bytes elementBytes = 1;
    int root = 0;
    MPI_Request* request = nullptr; ///< If it is given, the call is the non-blocking or the persistent one.
    void* persistentInit = nullptr; ///< The library's function that makes a persistent request, if that is wanted.

    char* broadcastData() const { return group.rank == root ? send : receive; }
};

using CollectiveFunction = void (*)(const CollectiveCall&);

struct LibraryCollective {
    std::string call; ///< "MPI_Bcast".
    CollectiveFunction function;
};

/// By the name of the blocking benchmark.
const LibraryCollective& libraryCollective(const std::string& benchmark);
CollectiveFunction textbookAlgorithm(const std::string& algorithm);

} // namespace mpilens
