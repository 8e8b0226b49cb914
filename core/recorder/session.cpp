#include "core/recorder/session.h"

#include "core/recorder/call.h"
#include "core/recorder/rankfile.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <utility>

namespace mpilens::recorder
{
namespace
{

constinit RankFile rankFile;
Counts snapshot;
pid_t recordedProcess = 0;
sem_t endWanted;
sem_t endWritten;
std::atomic<Ending> wantedEnding = Ending::None;

/// Returns whether the semaphore was posted in time.
bool waitFor(sem_t& semaphore, Nanoseconds longest)
{
    const Nanoseconds later = timeOn(CLOCK_REALTIME) + longest;
    const timespec until{later / second, later % second};
    while (sem_timedwait(&semaphore, &until) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

/// A tenth of the time so far, from 0.1 s to 1 s. Many ranks write less often, to spare the file system, and so does a
/// rank whose writing would otherwise take more than 0.2% of its core.
Nanoseconds pauseAfter(Nanoseconds elapsed, Nanoseconds writing)
{
    const Nanoseconds usual = std::clamp(elapsed / 10, second / 10, second);
    return std::min(std::max({usual, worldGroup().size * second / 100, 500 * writing}), 60 * second);
}

void* keepFileUpToDate(void* /*argument*/)
{
    const Nanoseconds start = timeOn(CLOCK_MONOTONIC);
    for (Ending written = Ending::None; written == Ending::None || written == Ending::Exit;) {
        const Ending ending = wantedEnding;
        const Nanoseconds before = timeOn(CLOCK_THREAD_CPUTIME_ID);
        const Ticks elapsed = tally.copyTo(snapshot);
        rankFile.write(snapshot, ending == Ending::Finalize ? tally.end : elapsed, ending);
        const Nanoseconds writing = timeOn(CLOCK_THREAD_CPUTIME_ID) - before;
        if (std::exchange(written, ending) != ending)
            sem_post(&endWritten);
        if (ending == Ending::None || ending == Ending::Exit)
            waitFor(endWanted, pauseAfter(timeOn(CLOCK_MONOTONIC) - start, writing));
    }
    return nullptr;
}

/// The thread takes no signal, so the program's handlers run where they would without it.
bool startWriter()
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread{};
    const bool started = sem_init(&endWanted, 0, 0) == 0 && sem_init(&endWritten, 0, 0) == 0 &&
                         pthread_create(&thread, nullptr, keepFileUpToDate, nullptr) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return started && pthread_detach(thread) == 0;
}

[[gnu::destructor]] void endAtExit()
{
    endSession(Ending::Exit);
}

} // namespace

void beginSession()
{
    if (recordedProcess != 0)
        return;
    recordedProcess = getpid();
    if (!mpi.find()) {
        std::fprintf(stderr,
                     "mpilens: this program is not recorded, since the recorder was built for %s, and the program "
                     "uses another MPI library.\n",
                     builtFor);
        return;
    }
    // A spawned process has a world of its own, whose ranks would be taken for the program's.
    MPI_Comm parent = mpi.nullComm;
    mpi.commGetParent(&parent);
    if (parent != mpi.nullComm)
        return;
    prepareGroups();
    const int ranks = worldGroup().size;
    rankFile.prepare(worldGroup().rank, ranks);
    int threadLevel = MPI_THREAD_MULTIPLE;
    mpi.queryThread(&threadLevel);
    tally.isShared = threadLevel == MPI_THREAD_MULTIPLE;
    // If another thread makes all later calls, this one may compute meanwhile.
    countThread();
    tickClock.start();
    isRecording = tally.allocate(ranks) && snapshot.allocate(ranks) && startWriter();
    if (!isRecording)
        std::fprintf(stderr, "mpilens: rank %d is not recorded, since it lacks the memory or cannot start a thread.\n",
                     worldGroup().rank);
}

void endSession(Ending ending)
{
    // A forked child has no writer.
    if (getpid() != recordedProcess || !isRecording)
        return;
    // At exit, another library's destructor may still go on to MPI_Finalize.
    isRecording = ending == Ending::Exit;
    tally.end = tickClock.now();
    wantedEnding = ending;
    sem_post(&endWanted);
    waitFor(endWritten, (ending == Ending::Finalize ? 120 : 5) * second);
}

} // namespace mpilens::recorder
