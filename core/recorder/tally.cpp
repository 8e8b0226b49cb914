#include "core/recorder/tally.h"

#include <algorithm>
#include <cstdlib>

namespace mpilens::recorder
{
namespace
{

/// Further rows lose their site, and after those also their size range. That leaves one for each call's name.
constexpr int rowsWithSite = 8192;
constexpr int rowsWithRange = 12288;
constexpr int mostRows = rowsWithRange + 1024;
constexpr int rowPlaceBits = 15;

/// The pages that are never touched take no memory.
template <typename Item>
bool allocateZeroed(Item*& items, std::size_t count)
{
    items = static_cast<Item*>(std::calloc(count, sizeof(Item)));
    return items != nullptr;
}

} // namespace

Course::Slice& Course::at(Ticks time)
{
    for (; (time >> widthBits) >= std::ssize(slices); ++widthBits) {
        for (std::size_t index = 0; index < slices.size() / 2; ++index)
            slices[index] = {slices[2 * index].inMpi + slices[2 * index + 1].inMpi,
                             slices[2 * index].sentBytes + slices[2 * index + 1].sentBytes};
        std::fill(slices.begin() + slices.size() / 2, slices.end(), Slice());
    }
    return slices[time >> widthBits];
}

void Course::addMpiTime(Ticks from, Ticks to)
{
    while (to > from) {
        Slice& slice = at(to - 1);
        const Ticks begin = std::max(from, (to - 1) >> widthBits << widthBits);
        slice.inMpi += to - begin;
        to = begin;
    }
}

bool Counts::allocate(int ranks)
{
    return allocateZeroed(rows, mostRows) && allocateZeroed(peers, ranks);
}

bool Tally::allocate(int ranks)
{
    return Counts::allocate(ranks) && allocateZeroed(m_rowPlaces, 1U << rowPlaceBits) &&
           allocateZeroed(m_peerPlaces, ranks);
}

Row& Tally::row(const char* call, const void* site, Count range, Count ranks)
{
    const auto mixed = reinterpret_cast<std::uint64_t>(site) ^ (reinterpret_cast<std::uint64_t>(call) << 13) ^
                       (static_cast<std::uint64_t>(range) << 24) ^ (static_cast<std::uint64_t>(ranks) << 44);
    std::size_t place = (mixed * 0x9e37'79b9'7f4a'7c15) >> (64 - rowPlaceBits);
    for (; m_rowPlaces[place] != 0; place = (place + 1) % (1U << rowPlaceBits))
        if (Row& found = rows[m_rowPlaces[place] - 1];
            found.origin.site == site && found.range == range && found.origin.call == call && found.ranks == ranks)
            return found;
    const bool losesRange = rowCount >= rowsWithRange && (range != noSize || ranks != 0);
    if (losesRange || (rowCount >= rowsWithSite && site != nullptr)) {
        overflowed = true;
        return row(call, nullptr, site == nullptr ? noSize : range, site == nullptr ? 0 : ranks);
    }
    rows[rowCount] = {{call, site}, range, ranks};
    std::atomic_thread_fence(std::memory_order_release);
    m_rowPlaces[place] = static_cast<std::uint16_t>(++rowCount);
    return rows[rowCount - 1];
}

Peer& Tally::peer(int rank)
{
    if (m_peerPlaces[rank] == 0) {
        peers[peerCount].rank = rank;
        std::atomic_thread_fence(std::memory_order_release);
        m_peerPlaces[rank] = ++peerCount;
    }
    return peers[m_peerPlaces[rank] - 1];
}

/// Rows and peers are only ever added, and are whole before they are counted, so a copy of them is always safe to read.
Ticks Tally::copyTo(Counts& copy)
{
    constexpr int mostAttempts = 4;
    Row* const ownRows = copy.rows;
    Peer* const ownPeers = copy.peers;
    for (int attempt = 1;; ++attempt) {
        const unsigned before = m_changes.load(std::memory_order_acquire);
        copy = static_cast<const Counts&>(*this);
        std::atomic_thread_fence(std::memory_order_acquire);
        copy.rows = std::copy_n(rows, copy.rowCount, ownRows) - copy.rowCount;
        copy.peers = std::copy_n(peers, copy.peerCount, ownPeers) - copy.peerCount;
        const Ticks elapsed = tickClock.now();
        std::atomic_thread_fence(std::memory_order_acquire);
        if ((before % 2 == 0 && before == m_changes.load(std::memory_order_relaxed)) || attempt == mostAttempts)
            return elapsed;
        sched_yield();
    }
}

} // namespace mpilens::recorder
