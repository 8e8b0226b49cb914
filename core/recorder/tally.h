// What one rank has counted, in tables of a fixed size. All threads share it, under its lock.
#pragma once

#include <sched.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <ctime>

namespace mpilens::recorder
{

using Count = std::int64_t;
using Nanoseconds = std::int64_t;

constexpr Count noSize = -1;

inline Nanoseconds now()
{
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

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

    bool operator==(const Origin&) const = default;
};

struct Flow {
    Count messages = 0;
    Count bytes = 0;
};

struct Row {
    struct Key {
        Origin origin;
        Count range = noSize;
        Count ranks = 0; ///< Of a collective's communicator, or its neighbours; otherwise 0.

        bool operator==(const Key&) const = default;
    };

    Key key;
    Count calls = 0;
    Nanoseconds time = 0;
    Nanoseconds shortest = 0;
    Flow sent;
    Flow received;
    Count duplex = 0; ///< Its messages that began while one in the other direction was under way.
};

struct Peer {
    int rank = 0;
    Flow sent;
    Flow received;
    Nanoseconds time = 0;
};

/// The run in equal slices of time. When it outgrows them, each two become one.
struct Course {
    struct Slice {
        Nanoseconds inMpi = 0;
        Count sentBytes = 0;
    };

    int widthBits = 20; ///< A slice lasts 2 to this power of nanoseconds.
    std::array<Slice, 128> slices{};

    /// Times are from MPI_Init.
    Slice& at(Nanoseconds time);
    void addMpiTime(Nanoseconds from, Nanoseconds to);
};

/// The part that is written to the file.
struct Counts {
    Row* rows = nullptr;
    int rowCount = 0;
    Peer* peers = nullptr;
    int peerCount = 0;
    Course course;
    Nanoseconds inMpi = 0;     ///< The time in which at least one thread was in a call.
    Nanoseconds busySince = 0; ///< When the present stretch of that began.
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

    void lock()
    {
        while (m_locked.exchange(true, std::memory_order_acquire))
            sched_yield();
    }
    void unlock() { m_locked.store(false, std::memory_order_release); }

    Row& row(Row::Key key);
    Peer& peer(int rank);
    /// Takes the lock. `copy` must have been allocated. Returns the time from MPI_Init.
    Nanoseconds copyTo(Counts& copy);

    Nanoseconds start = 0; ///< When MPI_Init returned.
    Nanoseconds end = 0;   ///< From then until the recording ended.

private:
    std::atomic<bool> m_locked = false;
    std::uint16_t* m_rowPlaces = nullptr; ///< A hash table of indices plus one.
    int* m_peerPlaces = nullptr;          ///< By rank, the index plus one.
};

constinit inline Tally tally;

} // namespace mpilens::recorder
