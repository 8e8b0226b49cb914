// What one rank has counted, in tables of a fixed size. All threads share it, under its lock.
#pragma once

#include "core/recorder/ticks.h"

#include <sched.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

namespace mpilens::recorder
{

using Count = std::int64_t;

constexpr Count noSize = -1;

/// The largest size of the range that holds `bytes`. There are four ranges to a doubling.
constexpr Count rangeOf(Count bytes)
{
    if (bytes <= 8)
        return bytes;
    const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes - 1))) - 3;
    return (((bytes - 1) >> shift) + 1) << shift;
}

struct Origin {
    const char* call = nullptr; ///< Each name has one address.
    const void* site = nullptr; ///< The return address.
};

struct Flow {
    Count messages = 0;
    Count bytes = 0;
};

struct Row {
    Origin origin;
    Count range = noSize;
    Count ranks = 0; ///< Of a collective's communicator, or its neighbours; otherwise 0.
    Count calls = 0;
    Ticks time = 0;
    Ticks shortest = 0;
    Flow sent;
    Flow received;
    Count blockBytes = 0; ///< Of collectives, the sum of their sizes.
    Count duplex = 0;     ///< Its messages that began while one in the other direction was under way.
};

struct Peer {
    int rank = 0;
    Flow sent;
    Flow received;
    Ticks time = 0;
};

/// The run in equal slices of time. When it outgrows them, each two become one.
struct Course {
    struct Slice {
        Ticks inMpi = 0;
        Count sentBytes = 0;
    };

    int widthBits = 20; ///< A slice lasts 2 to this power of ticks.
    std::array<Slice, 128> slices{};

    /// Times are from MPI_Init.
    Slice& at(Ticks time);
    void addMpiTime(Ticks from, Ticks to);
};

/// The part that is written to the file.
struct Counts {
    Row* rows = nullptr;
    int rowCount = 0;
    Peer* peers = nullptr;
    int peerCount = 0;
    Course course;
    Ticks inMpi = 0;     ///< The time in which at least one thread was in a call.
    Ticks busySince = 0; ///< When the present stretch of that began.
    int threadsInside = 0;
    int threads = 0; ///< That have made a call.
    Origin current;  ///< The call that began that stretch, until it ends.
    Count turns = 0; ///< How often a receive was completed with a send since the last one.
    Count untrackedRequests = 0;
    bool overflowed = false; ///< Some rows lack their site.

    /// Returns false if memory has run out.
    bool allocate(int ranks);
};

class Tally : public Counts
{
public:
    bool allocate(int ranks);

    /// An atomic exchange takes a fifth of the recorder's time. So it is made only where threads may call MPI at once.
    /// The thread that copies the tally never takes the lock, and so can never hold up the program.
    void lock()
    {
        while (isShared && m_locked.exchange(true, std::memory_order_acquire))
            sched_yield();
        m_changes.store(m_changes.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        std::atomic_thread_fence(std::memory_order_release);
    }
    void unlock()
    {
        m_changes.store(m_changes.load(std::memory_order_relaxed) + 1, std::memory_order_release);
        m_locked.store(false, std::memory_order_release);
    }

    Row& row(const char* call, const void* site, Count range, Count ranks);
    Peer& peer(int rank);
    /// `copy` must have been allocated. It tries a few times for a moment without a change. Failing that, the latest
    /// calls may be only partly in the copy. Returns the time of the copy.
    Ticks copyTo(Counts& copy);

    bool isShared = false; ///< The program has MPI_THREAD_MULTIPLE.
    Ticks end = 0;         ///< When the recording ended.

private:
    std::atomic<bool> m_locked = false;
    std::atomic<unsigned> m_changes = 0;  ///< Odd while it is locked.
    std::uint16_t* m_rowPlaces = nullptr; ///< A hash table of indices plus one.
    int* m_peerPlaces = nullptr;          ///< By rank, the index plus one.
};

constinit inline Tally tally;

} // namespace mpilens::recorder
