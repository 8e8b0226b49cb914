// Preloaded into the engine, this simulates a slower MPI library. After each round trip of 32 KiB or more, rank 0 waits
// for its duration times the variable SLOWDOWN.
#include <mpi.h>

#include <cstdlib>

namespace
{

constexpr long leastSlowedBytes = 32768;

double sentAt = -1;

bool isSlowed(int count, MPI_Datatype type, MPI_Comm comm)
{
    int size = 0;
    int rank = 0;
    PMPI_Type_size(type, &size);
    if (static_cast<long>(count) * size < leastSlowedBytes)
        return false;
    PMPI_Comm_rank(comm, &rank);
    return rank == 0;
}

} // namespace

extern "C" {

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    sentAt = isSlowed(count, type, comm) ? PMPI_Wtime() : -1;
    return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status* status)
{
    static const double share = std::atof(std::getenv("SLOWDOWN"));
    const int result = PMPI_Recv(data, count, type, from, tag, comm, status);
    if (sentAt >= 0) {
        const double until = sentAt + (1 + share) * (PMPI_Wtime() - sentAt);
        while (PMPI_Wtime() < until) {
        }
        sentAt = -1;
    }
    return result;
}
}
