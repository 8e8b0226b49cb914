#include "core/engine/redistribute/buckets.h"

#include <numeric>

namespace mpilens
{

Side::Side(const CyclicLayout& own, const CyclicLayout& other, Bytes edge, int rank, bool packsOwn)
{
    if (rank >= own.ranks())
        return;
    // Storage is block after block, and the first index varies fastest both among blocks and within one.
    Bytes blockStride = 1;
    for (std::size_t index = 0; index < own.indices.size(); ++index)
        blockStride *= own.blockEdge(index, edge);
    Bytes placeStride = 1;
    m_classes.reserve(own.indices.size());
    m_buckets = {{.count = 1}};
    for (std::size_t index = 0; index < own.indices.size(); ++index) {
        const CyclicDistribution& here = own.indices[index];
        const CyclicDistribution& there = other.indices[index];
        const Bytes first = here.coordinateOf(rank);
        auto& classes = m_classes.emplace_back(there.processes / std::gcd(here.processes, there.processes));
        for (Bytes local = 0; first + local * here.processes < edge; ++local)
            classes[local % std::ssize(classes)].push_back(local % here.blocks * blockStride +
                                                           local / here.blocks * placeStride);
        blockStride *= here.blocks;
        placeStride *= own.blockEdge(index, edge);

        std::vector<Bucket> extended;
        for (const Offsets& offsets : classes) {
            const Bytes global = first + (&offsets - classes.data()) * here.processes;
            for (Bucket bucket : m_buckets) {
                bucket.peer += static_cast<int>(global % there.processes) * there.rankStride;
                bucket.count *= static_cast<int>(offsets.size());
                bucket.offsets.push_back(&offsets);
                extended.push_back(std::move(bucket));
            }
        }
        m_buckets = std::move(extended);
    }
    m_storageElements = blockStride;
    m_period =
        own.indices.front().blocks / std::gcd(Bytes{own.indices.front().blocks}, static_cast<Bytes>(groupSize()));
    for (Bucket& bucket : m_buckets) {
        bucket.start = m_bufferElements;
        if (bucket.peer == rank)
            m_own = &bucket;
        if (bucket.peer != rank || packsOwn)
            m_bufferElements += bucket.count;
    }
}

} // namespace mpilens
