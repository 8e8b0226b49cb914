// The plan that all kernels share: which of a rank's elements go to, or come from, which other rank.
//
// Along each index, a rank's elements fall into residue classes that each have one coordinate in the other layout.
// A bucket is one class for each index, and so has one peer. Both ends list it in rising global order, first index
// fastest, so that neither indices nor counts need to be sent.
#pragma once

#include "core/plan/tensorplan.h"

namespace mpilens
{

/// Offsets in storage, in doubles, of one class's elements along one index.
using Offsets = std::vector<Bytes>;

struct Bucket {
    int peer = 0;
    int count = 0;
    Bytes start = 0;                     ///< Its place in the message buffer.
    std::vector<const Offsets*> offsets; ///< By index.
};

/// One rank in one of the two layouts.
class Side
{
public:
    /// With `packsOwn`, the bucket that stays on this rank gets a place in the message buffer too.
    Side(const CyclicLayout& own, const CyclicLayout& other, Bytes edge, int rank, bool packsOwn);
    Side(const Side&) = delete;
    Side& operator=(const Side&) = delete;

    /// Numbered with the first index's class fastest. Empty on a rank that holds nothing.
    const std::vector<Bucket>& buckets() const { return m_buckets; }
    /// A group is the buckets that differ only in the first index's class; they share their columns.
    std::size_t groupCount() const { return m_buckets.size() / groupSize(); }
    std::size_t groupSize() const { return m_classes.empty() ? 1 : m_classes.front().size(); }
    std::span<const Bucket> group(std::size_t index) const
    {
        return std::span(m_buckets).subspan(index * groupSize(), groupSize());
    }
    /// The bucket that stays on this rank; null if there is none.
    const Bucket* own() const { return m_own; }
    /// By index, then by class.
    const std::vector<std::vector<Offsets>>& classes() const { return m_classes; }

    Bytes storageElements() const { return m_storageElements; }
    Bytes bufferElements() const { return m_bufferElements; }
    /// Along the first index, offsets this many elements apart rise evenly.
    Bytes period() const { return m_period; }

private:
    std::vector<std::vector<Offsets>> m_classes;
    std::vector<Bucket> m_buckets;
    const Bucket* m_own = nullptr;
    Bytes m_storageElements = 0;
    Bytes m_bufferElements = 0;
    Bytes m_period = 1;
};

} // namespace mpilens
