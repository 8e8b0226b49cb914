// Collective operations: the library's, and the textbook algorithms written with sends and receives.
#pragma once

#include "core/engine/world.h"

namespace mpilens
{

struct CollectiveCall {
    const Communicator& group;
    char* send;
    char* receive;
    char* scratch;     ///< As long as `send` and `receive` together. Only textbook algorithms have it.
    int count;         ///< Elements in one rank's block.
    MPI_Datatype type; ///< MPI_BYTE, or the type summed.
    Bytes elementBytes;
    int root;
};

using CollectiveFunction = void (*)(const CollectiveCall&);

/// `algorithm` is empty or "library" for MPI's own.
CollectiveFunction collectiveFunction(const std::string& benchmark, const std::string& algorithm);

} // namespace mpilens
