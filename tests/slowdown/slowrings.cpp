// Preloaded, it makes Open MPI's ring allreduce 1 ms slower. On two ranks the library chooses that ring by default
// from 4 KiB to just under 8 KiB, so a tuning has a known answer on any machine.
#include <dlfcn.h>
#include <mpi.h>

// NOLINTNEXTLINE(readability-identifier-naming): Open MPI's name.
extern "C" int ompi_coll_base_allreduce_intra_ring(const void* send, void* receive, int count, MPI_Datatype type,
                                                   MPI_Op operation, MPI_Comm comm, void* module)
{
    static const auto ring =
        reinterpret_cast<decltype(&ompi_coll_base_allreduce_intra_ring)>(dlsym(RTLD_NEXT, __func__));
    for (const double end = PMPI_Wtime() + 1e-3; PMPI_Wtime() < end;) {
    }
    return ring(send, receive, count, type, operation, comm, module);
}
