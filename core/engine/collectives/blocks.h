// Where each rank's block of a collective lies in this rank's buffers, and what must be in it afterwards.
#pragma once

#include "core/engine/benchmarks/buffers.h"
#include "core/engine/handles.h"
#include "core/engine/world.h"

namespace mpilens
{

class Blocks
{
public:
    /// By rank, as the calls with varying counts take them.
    struct Table {
        std::vector<int> counts;
        std::vector<int> offsets;
    };

    /// Collective over the group, if this rank is a member.
    Blocks(const CollectiveFlow& flow, const Settings& settings, const Communicator& group);

    /// Sets the size: that of one block, or with skewed counts their mean.
    void select(Bytes bytes);

    /// The group's communicator, or that of its grid.
    MPI_Comm comm() const { return m_neighbours.empty() ? m_group.comm : m_grid; }
    /// The most of a buffer that any rank uses.
    Bytes widestSpan() const;
    /// What this rank uses, as the root or as another rank.
    BufferSpans spans(bool asRoot) const;

    int ownCount() const { return static_cast<int>(lengthOf(m_group.rank)); }
    const Table& sent() const { return m_sent; }
    const Table& received() const { return m_received; }

    /// Writes the bytes from `from` up to `to` of a send buffer whose elements are summed.
    void fillAddends(char* data, Bytes from, Bytes to) const;
    /// Whether `received` holds the right result of a call whose ranks sent from `offset` in their buffers.
    bool holdResult(const char* received, Bytes offset, int root) const;

private:
    Bytes startOf(Bytes rank) const;
    Bytes lengthOf(int rank) const { return startOf(rank + 1) - startOf(rank); }
    /// The start and the length of what this rank receives from that one.
    std::pair<Bytes, Bytes> placeOfBlockFrom(int rank) const;
    bool holdNeighboursBlocks(const char* received, Bytes offset) const;

    CollectiveFlow m_flow;
    const Communicator& m_group;
    std::string m_type; ///< Empty where bytes are moved and not summed.
    bool m_hasTables;
    bool m_skewed;
    bool m_hasRoot;
    CommunicatorHandle m_grid;
    std::vector<int> m_neighbours; ///< On the grid: below and above, along each axis.
    Bytes m_bytes = 0;
    Table m_sent;
    Table m_received;
};

} // namespace mpilens
