// MPI_Wtime, and what reading it costs.
#pragma once

#include <mpi.h>

#include <algorithm>

namespace mpilens
{

struct Clock {
    double overheadSeconds = 0;   ///< What a pair of readings adds to the time between them.
    double resolutionSeconds = 0; ///< The smallest difference that two readings were seen to have.

    static Clock measure();

    static double now() { return MPI_Wtime(); }

    /// The time since `start`, less the overhead.
    double since(double start) const { return std::max(now() - start - overheadSeconds, 0.0); }

    /// Waits without calling into MPI's progress engine, and returns for how long it really did.
    double spin(double seconds) const;
};

} // namespace mpilens
