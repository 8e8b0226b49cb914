// Preloaded into the engine, this simulates the fault that the variable TROUBLE names:
//   thread            a progress thread that spins
//   crash             a crash on a message of 64 KiB
//   overlapping-puts  a crash on two puts to one place between fences
//   slow-init         rank 2 stays in MPI_Init for 1.5 s more
//   time-slices       every allreduce waits 4 ms, as for the scheduler on a busy core
//   clocks            the ranks' clocks are hours apart, and drift by 100 parts per million for each rank
#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <set>
#include <string_view>
#include <thread>

namespace
{

bool troubleIs(std::string_view name)
{
    const char* trouble = std::getenv("TROUBLE");
    return trouble != nullptr && trouble == name;
}

/// 0 in the launcher.
long ownRank()
{
    const char* rank = std::getenv("OMPI_COMM_WORLD_RANK");
    return rank != nullptr ? std::strtol(rank, nullptr, 10) : 0;
}

std::set<MPI_Aint> placesInEpoch;
const long skewedBy = troubleIs("clocks") ? ownRank() : 0;
const auto realClock = reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));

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

extern "C" int MPI_Put(const void* data, int count, MPI_Datatype type, int to, MPI_Aint at, int toCount,
                       MPI_Datatype toType, MPI_Win window)
{
    if (troubleIs("overlapping-puts") && !placesInEpoch.insert(at).second)
        std::abort();
    return PMPI_Put(data, count, type, to, at, toCount, toType, window);
}

extern "C" int MPI_Win_fence(int assertion, MPI_Win window)
{
    placesInEpoch.clear();
    return PMPI_Win_fence(assertion, window);
}

extern "C" int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op operation,
                             MPI_Comm comm)
{
    if (troubleIs("time-slices"))
        usleep(4000);
    return PMPI_Allreduce(send, receive, count, type, operation, comm);
}

extern "C" int MPI_Init(int* count, char*** words)
{
    const int status = PMPI_Init(count, words);
    if (ownRank() == 2 && troubleIs("slow-init"))
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    return status;
}

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): the C library's
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept
{
    // AddressSanitizer's allocator reads the clock, even inside dlsym, so nothing can be looked up here.
    if (realClock == nullptr)
        return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
    const int status = realClock(clock, time);
    if (clock == CLOCK_MONOTONIC && skewedBy != 0) {
        constexpr long second = 1'000'000'000;
        long nanoseconds = time->tv_sec * second + time->tv_nsec;
        nanoseconds += skewedBy * (nanoseconds / 10'000 + 7200 * second);
        *time = {nanoseconds / second, nanoseconds % second};
    }
    return status;
}
