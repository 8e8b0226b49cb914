// Preloaded into the engine, this simulates the MPI fault that the variable TROUBLE names: "thread" for a progress
// thread that spins, or "crash" for a crash on a message of 64 KiB.
#include <mpi.h>
#include <sched.h>

#include <cstdlib>
#include <string_view>
#include <thread>

namespace
{

bool troubleIs(std::string_view name)
{
    return std::getenv("TROUBLE") == name;
}

[[gnu::constructor]] void startProgressThread()
{
    if (!troubleIs("thread"))
        return;
    std::thread([] {
        while (sched_getcpu() >= 0) {
        }
    }).detach();
}

} // namespace

extern "C" int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    if (count >= 65536 && troubleIs("crash"))
        std::abort();
    return PMPI_Send(data, count, type, to, tag, comm);
}
