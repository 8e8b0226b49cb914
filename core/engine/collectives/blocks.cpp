#include "core/engine/collectives/blocks.h"

#include "core/engine/benchmarks/payload.h"

namespace mpilens
{
namespace
{

/// Element i of rank r is i mod this, plus r + 1: small whole numbers, whose sums are exact in any order.
constexpr Bytes addendPeriod = 1021;

template <typename Element>
void writeAddends(char* buffer, Bytes from, Bytes to, int rank)
{
    auto* elements = reinterpret_cast<Element*>(buffer);
    for (Bytes i = from / Bytes{sizeof(Element)}; i < to / Bytes{sizeof(Element)}; ++i)
        elements[i] = static_cast<Element>(i % addendPeriod + rank + 1);
}

/// Whether `received` holds the sum over the first `ranks` ranks of their elements at `offset`.
template <typename Element>
bool holdsSum(const char* received, Bytes bytes, Bytes offset, Bytes ranks)
{
    const auto* elements = reinterpret_cast<const Element*>(received);
    const Bytes rankTerms = ranks * (ranks + 1) / 2;
    Bytes phase = offset / Bytes{sizeof(Element)} % addendPeriod;
    for (Bytes i = 0; i < bytes / Bytes{sizeof(Element)}; ++i, phase = phase + 1 == addendPeriod ? 0 : phase + 1)
        if (elements[i] != static_cast<Element>(ranks * phase + rankTerms))
            return false;
    return true;
}

} // namespace

Blocks::Blocks(const CollectiveFlow& flow, const Settings& settings, const Communicator& group)
    : m_flow(flow), m_group(group), m_type(settings.text("type")), m_hasTables(settings.has("counts")),
      m_skewed(settings.text("counts") == "skewed"), m_hasRoot(settings.has("root"))
{
    if (!settings.has("dimensions") || !group.member())
        return;
    std::vector<int> lengths(settings.integer("dimensions"));
    MPI_Dims_create(group.size, static_cast<int>(lengths.size()), lengths.data());
    // Along an axis of length 1, a rank would only copy to itself.
    std::erase(lengths, 1);
    const auto axes = static_cast<int>(lengths.size());
    const std::vector<int> periodic(axes, 1);
    MPI_Cart_create(group.comm, axes, lengths.data(), periodic.data(), 0, m_grid.out());
    for (int axis = 0; axis < axes; ++axis) {
        int below = 0;
        int above = 0;
        MPI_Cart_shift(m_grid, axis, 1, &below, &above);
        m_neighbours.insert(m_neighbours.end(), {below, above});
    }
}

/// Skewed blocks grow in proportion to rank + 1, and add up to as much as even ones.
Bytes Blocks::startOf(Bytes rank) const
{
    return m_skewed ? m_bytes * rank * (rank + 1) / (m_group.size + 1) : m_bytes * rank;
}

std::pair<Bytes, Bytes> Blocks::placeOfBlockFrom(int rank) const
{
    const Bytes own = lengthOf(m_group.rank);
    if (!m_flow.receivesBlockPerRank)
        return {0, own};
    return m_flow.sendsBlockPerRank ? std::pair(rank * own, own) : std::pair(startOf(rank), lengthOf(rank));
}

void Blocks::select(Bytes bytes)
{
    m_bytes = bytes;
    m_sent = {};
    m_received = {};
    for (int rank = 0; m_hasTables && rank < m_group.size; ++rank) {
        m_sent.counts.push_back(static_cast<int>(lengthOf(rank)));
        m_sent.offsets.push_back(static_cast<int>(startOf(rank)));
        const auto [start, length] = placeOfBlockFrom(rank);
        m_received.counts.push_back(static_cast<int>(length));
        m_received.offsets.push_back(static_cast<int>(start));
    }
}

Bytes Blocks::widestSpan() const
{
    if (!m_neighbours.empty())
        return m_bytes * std::ssize(m_neighbours);
    if (m_flow.sendsBlockPerRank && m_flow.receivesBlockPerRank)
        return (lengthOf(m_group.size - 1) + (m_skewed ? 1 : 0)) * m_group.size;
    return m_flow.hasBlockPerRank() ? m_bytes * m_group.size : m_bytes;
}

BufferSpans Blocks::spans(bool asRoot) const
{
    if (!m_neighbours.empty())
        return {widestSpan(), widestSpan()};
    const Bytes own = lengthOf(m_group.rank);
    const auto [lastStart, lastLength] = placeOfBlockFrom(m_group.size - 1);
    const bool handlesAll = asRoot || !m_hasRoot;
    return {m_flow.sendsBlockPerRank && handlesAll ? m_bytes * m_group.size : own,
            handlesAll ? lastStart + lastLength : own};
}

void Blocks::fillAddends(char* data, Bytes from, Bytes to) const
{
    (m_type == "int" ? writeAddends<int> : writeAddends<double>)(data, from, to, m_group.rank);
}

bool Blocks::holdResult(const char* received, Bytes offset, int root) const
{
    if (m_flow.receivers == CollectiveFlow::None ||
        m_flow.receivers == (m_group.rank == root ? CollectiveFlow::AllButRoot : CollectiveFlow::Root))
        return true;
    if (!m_neighbours.empty())
        return holdNeighboursBlocks(received, offset);
    const Bytes sentFrom = offset + (m_flow.sendsBlockPerRank ? startOf(m_group.rank) : 0);
    if (!m_type.empty()) {
        const int ownTerms = m_flow.sum == CollectiveFlow::UpToOwnRank ? 1 : 0;
        const int ranks = m_flow.sum == CollectiveFlow::OfAllRanks ? m_group.size : m_group.rank + ownTerms;
        // MPI_Exscan leaves the first rank's result undefined.
        return ranks == 0 || (m_type == "int" ? holdsSum<int> : holdsSum<double>)(received, m_bytes, sentFrom, ranks);
    }
    for (int block = 0; block < (m_flow.receivesBlockPerRank ? m_group.size : 1); ++block) {
        const auto [start, length] = placeOfBlockFrom(block);
        if (!isPayload({received + start, received + start + length}, m_flow.receivesBlockPerRank ? block : root,
                       sentFrom))
            return false;
    }
    return true;
}

bool Blocks::holdNeighboursBlocks(const char* received, Bytes offset) const
{
    const auto holds = [&](Bytes block, Bytes sentAs) {
        return isPayload({received + block * m_bytes, static_cast<std::size_t>(m_bytes)}, m_neighbours[block],
                         offset + sentAs * m_bytes);
    };
    for (Bytes below = 0; below < std::ssize(m_neighbours); below += 2) {
        const Bytes above = below + 1;
        // Where both neighbours are one rank, libraries differ in the order of its two blocks; MPI 4 first fixed it.
        const bool swapped = m_neighbours[below] == m_neighbours[above] && holds(below, below) && holds(above, above);
        if (!swapped && (!holds(below, above) || !holds(above, below)))
            return false;
    }
    return true;
}

} // namespace mpilens
