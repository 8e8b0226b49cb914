// Preloaded into the engine, this simulates a faulty MPI library: it corrupts one byte of the first large message.
#include <mpi.h>

#include <cstring>

namespace
{

constexpr std::size_t spoiledCopyBytes = 12344;

/// The control plane, on the world communicator, is left alone.
void spoil(const void* buffer, int count, MPI_Datatype type, MPI_Comm comm = MPI_COMM_NULL)
{
    static bool done = false;
    int size = 0;
    PMPI_Type_size(type, &size);
    if (done || comm == MPI_COMM_WORLD || buffer == MPI_IN_PLACE || count * size < 400)
        return;
    done = true;
    static_cast<char*>(const_cast<void*>(buffer))[6] += 0x10;
}

/// One in the middle of a batch, and never again.
bool losesThisUpdate()
{
    static int updates = 0;
    return ++updates == 10;
}

} // namespace

#define SPOIL(name, parameters, arguments)                                                                             \
    int name parameters                                                                                                \
    {                                                                                                                  \
        spoil(data, n, type, comm);                                                                                    \
        return P##name arguments;                                                                                      \
    }
#define SPOIL_SEND(name)                                                                                               \
    SPOIL(name, (const void* data, int n, MPI_Datatype type, int to, int tag, MPI_Comm comm),                          \
          (data, n, type, to, tag, comm))
#define SPOIL_REQUEST(name)                                                                                            \
    SPOIL(name, (const void* data, int n, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request* request),    \
          (data, n, type, to, tag, comm, request))
#define SPOIL_SUM(name)                                                                                                \
    SPOIL(name, (const void* data, void* out, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm),                     \
          (data, out, n, type, op, comm))
#define SPOIL_ALL(name)                                                                                                \
    SPOIL(name, (const void* data, int n, MPI_Datatype type, void* out, int m, MPI_Datatype outType, MPI_Comm comm),   \
          (data, n, type, out, m, outType, comm))
#define SPOIL_ROOTED(name)                                                                                             \
    SPOIL(                                                                                                             \
        name,                                                                                                          \
        (const void* data, int n, MPI_Datatype type, void* out, int m, MPI_Datatype outType, int root, MPI_Comm comm), \
        (data, n, type, out, m, outType, root, comm))

extern "C" {

SPOIL_SEND(MPI_Send)
SPOIL_SEND(MPI_Ssend)
SPOIL_SEND(MPI_Rsend)
SPOIL_REQUEST(MPI_Isend)
SPOIL_REQUEST(MPI_Issend)
SPOIL_REQUEST(MPI_Irsend)
SPOIL_REQUEST(MPI_Send_init)
SPOIL_SUM(MPI_Allreduce)
SPOIL_SUM(MPI_Scan)
SPOIL_SUM(MPI_Exscan)
SPOIL_SUM(MPI_Reduce_scatter_block)
SPOIL_ALL(MPI_Allgather)
SPOIL_ALL(MPI_Alltoall)
SPOIL_ALL(MPI_Neighbor_alltoall)
SPOIL_ROOTED(MPI_Gather)
SPOIL_ROOTED(MPI_Scatter)
SPOIL(MPI_Bcast, (void* data, int n, MPI_Datatype type, int root, MPI_Comm comm), (data, n, type, root, comm))
SPOIL(MPI_Reduce, (const void* data, void* out, int n, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
      (data, out, n, type, op, root, comm))
SPOIL(MPI_Sendrecv,
      (const void* data, int n, MPI_Datatype type, int to, int tag, void* out, int m, MPI_Datatype outType, int from,
       int fromTag, MPI_Comm comm, MPI_Status* status),
      (data, n, type, to, tag, out, m, outType, from, fromTag, comm, status))

SPOIL(MPI_Ibcast, (void* data, int n, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request* request),
      (data, n, type, root, comm, request))
SPOIL(MPI_Iallreduce,
      (const void* data, void* out, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm, MPI_Request* request),
      (data, out, n, type, op, comm, request))
SPOIL(MPI_Gatherv,
      (const void* data, int n, MPI_Datatype type, void* out, const int* counts, const int* places,
       MPI_Datatype outType, int root, MPI_Comm comm),
      (data, n, type, out, counts, places, outType, root, comm))
SPOIL(MPI_Allgatherv,
      (const void* data, int n, MPI_Datatype type, void* out, const int* counts, const int* places,
       MPI_Datatype outType, MPI_Comm comm),
      (data, n, type, out, counts, places, outType, comm))
SPOIL(MPI_Scatterv,
      (const void* data, const int* counts, const int* places, MPI_Datatype inType, void* out, int n, MPI_Datatype type,
       int root, MPI_Comm comm),
      (data, counts, places, inType, out, n, type, root, comm))

int MPI_Alltoallv(const void* data, const int* counts, const int* places, MPI_Datatype type, void* out,
                  const int* outCounts, const int* outPlaces, MPI_Datatype outType, MPI_Comm comm)
{
    spoil(data, counts[0], type, comm);
    return PMPI_Alltoallv(data, counts, places, type, out, outCounts, outPlaces, outType, comm);
}

int MPI_Accumulate(const void* data, int n, MPI_Datatype type, int to, MPI_Aint at, int m, MPI_Datatype toType,
                   MPI_Op op, MPI_Win window)
{
    spoil(data, n, type);
    return PMPI_Accumulate(data, n, type, to, at, m, toType, op, window);
}

int MPI_Fetch_and_op(const void* data, void* out, MPI_Datatype type, int to, MPI_Aint at, MPI_Op op, MPI_Win window)
{
    return losesThisUpdate() ? MPI_SUCCESS : PMPI_Fetch_and_op(data, out, type, to, at, op, window);
}

int MPI_Compare_and_swap(const void* data, const void* expected, void* out, MPI_Datatype type, int to, MPI_Aint at,
                         MPI_Win window)
{
    return losesThisUpdate() ? MPI_SUCCESS : PMPI_Compare_and_swap(data, expected, out, type, to, at, window);
}

int MPI_Put(const void* data, int n, MPI_Datatype type, int to, MPI_Aint at, int m, MPI_Datatype toType, MPI_Win window)
{
    spoil(data, n, type);
    return PMPI_Put(data, n, type, to, at, m, toType, window);
}

/// The last byte never arrives.
int MPI_Get(void* data, int n, MPI_Datatype type, int from, MPI_Aint at, int m, MPI_Datatype fromType, MPI_Win window)
{
    return PMPI_Get(data, n - 1, type, from, at, m - 1, fromType, window);
}

void* memcpy(void* to, const void* from, std::size_t bytes) noexcept
{
    std::memmove(to, from, bytes);
    if (bytes == spoiledCopyBytes)
        static_cast<char*>(to)[6] ^= 0x10;
    return to;
}
}
