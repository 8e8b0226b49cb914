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

std::size_t placeOf(const Row::Key& key)
{
    const auto mixed =
        reinterpret_cast<std::uint64_t>(key.origin.site) ^ (reinterpret_cast<std::uint64_t>(key.origin.call) << 13) ^
        (static_cast<std::uint64_t>(key.range) * 0x1'0000'01b3) ^ (static_cast<std::uint64_t>(key.ranks) << 40);
    return (mixed * 0x9e37'79b9'7f4a'7c15) >> (64 - rowPlaceBits);
}

} // namespace

Course::Slice& Course::at(Nanoseconds time)
{
    for (; (time >> widthBits) >= std::ssize(slices); ++widthBits) {
        for (std::size_t index = 0; index < slices.size() / 2; ++index)
            slices[index] = {slices[2 * index].inMpi + slices[2 * index + 1].inMpi,
                             slices[2 * index].sentBytes + slices[2 * index + 1].sentBytes};
        std::fill(slices.begin() + slices.size() / 2, slices.end(), Slice());
    }
    return slices[time >> widthBits];
}

void Course::addMpiTime(Nanoseconds from, Nanoseconds to)
{
    while (to > from) {
        Slice& slice = at(to - 1);
        const Nanoseconds begin = std::max(from, (to - 1) >> widthBits << widthBits);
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

Row& Tally::row(Row::Key key)
{
    std::size_t place = placeOf(key);
    for (; m_rowPlaces[place] != 0; place = (place + 1) % (1U << rowPlaceBits))
        if (Row& found = rows[m_rowPlaces[place] - 1]; found.key == key)
            return found;
    Row::Key coarser = rowCount < rowsWithRange ? key : Row::Key{key.origin};
    if (rowCount >= rowsWithSite)
        coarser.origin.site = nullptr;
    if (coarser != key) {
        overflowed = true;
        return row(coarser);
    }
    m_rowPlaces[place] = static_cast<std::uint16_t>(++rowCount);
    return rows[rowCount - 1] = {key};
}

Peer& Tally::peer(int rank)
{
    if (m_peerPlaces[rank] == 0) {
        peers[peerCount].rank = rank;
        m_peerPlaces[rank] = ++peerCount;
    }
    return peers[m_peerPlaces[rank] - 1];
}

Nanoseconds Tally::copyTo(Counts& copy)
{
    Row* const ownRows = copy.rows;
    Peer* const ownPeers = copy.peers;
    lock();
    copy = static_cast<const Counts&>(*this);
    std::copy_n(rows, rowCount, ownRows);
    std::copy_n(peers, peerCount, ownPeers);
    const Nanoseconds elapsed = now() - start;
    unlock();
    copy.rows = ownRows;
    copy.peers = ownPeers;
    return elapsed;
}

} // namespace mpilens::recorder
