// The time that a preloaded profiler adds to a call, on two ranks. Batches through the profiler and batches straight
// into the library take turns within one process.
#include <mpi.h>

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

namespace
{

struct Calls {
    decltype(&MPI_Iprobe) iprobe = MPI_Iprobe;
    decltype(&MPI_Send) send = MPI_Send;
    decltype(&MPI_Recv) recv = MPI_Recv;
    decltype(&MPI_Isend) isend = MPI_Isend;
    decltype(&MPI_Irecv) irecv = MPI_Irecv;
    decltype(&MPI_Waitall) waitall = MPI_Waitall;
    decltype(&MPI_Allreduce) allreduce = MPI_Allreduce;
};

/// No profiler replaces MPI_Get_version, so it leads to the library itself.
Calls libraryCalls()
{
    Dl_info library{};
    dladdr(dlsym(RTLD_DEFAULT, "MPI_Get_version"), &library);
    void* handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    const auto find = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(handle, name));
    };
    Calls calls;
    find(calls.iprobe, "PMPI_Iprobe");
    find(calls.send, "PMPI_Send");
    find(calls.recv, "PMPI_Recv");
    find(calls.isend, "PMPI_Isend");
    find(calls.irecv, "PMPI_Irecv");
    find(calls.waitall, "PMPI_Waitall");
    find(calls.allreduce, "PMPI_Allreduce");
    return calls;
}

void measure(const char* name, int callsPerStep, const auto& step)
{
    constexpr int steps = 2000;
    constexpr int turns = 201;
    const std::array<Calls, 2> sides = {libraryCalls(), Calls()};
    std::vector<double> added;
    for (int turn = 0; turn < turns; ++turn) {
        std::array<double, 2> seconds{};
        for (const int side : {turn % 2, 1 - turn % 2}) {
            MPI_Barrier(MPI_COMM_WORLD);
            seconds[side] = -MPI_Wtime();
            for (int done = 0; done < steps; ++done)
                step(sides[side]);
            seconds[side] += MPI_Wtime();
        }
        added.push_back(1e9 * (seconds[1] - seconds[0]) / steps / callsPerStep);
    }
    std::ranges::sort(added);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        std::printf("%-36s %5.0f ns a call (quartiles %.0f to %.0f)\n", name, added[turns / 2], added[turns / 4],
                    added[3 * turns / 4]);
}

} // namespace

/// With any argument, it asks for MPI_THREAD_MULTIPLE.
int main(int argc, char** argv)
{
    int provided = 0;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm copy{};
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    double out = 0;
    double in = 0;
    measure("MPI_Iprobe, finding nothing", 1, [&](const Calls& mpi) {
        int found = 0;
        mpi.iprobe(MPI_ANY_SOURCE, 9, copy, &found, MPI_STATUS_IGNORE);
    });
    measure("MPI_Send and MPI_Recv, ping-pong", 2, [&](const Calls& mpi) {
        for (const int sender : {0, 1})
            if (rank == sender)
                mpi.send(&out, 1, MPI_DOUBLE, 1 - rank, 0, copy);
            else
                mpi.recv(&in, 1, MPI_DOUBLE, 1 - rank, 0, copy, MPI_STATUS_IGNORE);
    });
    // To its own rank, nothing hides the profiler's time.
    for (const int peer : {rank, 1 - rank})
        measure(peer == rank ? "Irecv, Isend, Waitall, to itself" : "Irecv, Isend, Waitall, exchanging", 3,
                [&](const Calls& mpi) {
                    std::array<MPI_Request, 2> pair{};
                    mpi.irecv(&in, 1, MPI_DOUBLE, peer, 0, copy, pair.data());
                    mpi.isend(&out, 1, MPI_DOUBLE, peer, 0, copy, &pair[1]);
                    mpi.waitall(2, pair.data(), MPI_STATUSES_IGNORE);
                });
    measure("MPI_Allreduce", 1, [&](const Calls& mpi) { mpi.allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, copy); });
    MPI_Finalize();
}
