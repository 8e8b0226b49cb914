#include "core/engine/redistribute/tensor.h"

#include <sys/mman.h>

#include <memory>
#include <system_error>

namespace mpilens
{
namespace
{

constexpr std::size_t hugePageBytes = 2 * mebibyte;

/// Counts with the first digit fastest; false after the last number.
bool countUp(std::span<Bytes> digits, std::span<const Bytes> limits)
{
    for (std::size_t index = 0; index < digits.size(); ++index) {
        if (++digits[index] < limits[index])
            return true;
        digits[index] = 0;
    }
    return false;
}

/// Calls `visit` with the value of each place in storage, in order.
template <typename Visit>
void forEachValue(const CyclicLayout& layout, Bytes edge, int rank, Visit visit)
{
    if (rank >= layout.ranks())
        return;
    // The digits are the place within a block along each index, and then the block along each.
    const std::size_t order = layout.indices.size();
    std::vector<Bytes> limits(2 * order);
    for (std::size_t index = 0; index < order; ++index) {
        limits[index] = layout.blockEdge(index, edge);
        limits[order + index] = layout.indices[index].blocks;
    }
    std::vector<Bytes> digits(2 * order);
    const auto globalAlong = [&](std::size_t index) {
        const CyclicDistribution& distribution = layout.indices[index];
        return (digits[index] * distribution.blocks + digits[order + index]) * distribution.processes +
               distribution.coordinateOf(rank);
    };
    const Bytes phase = Bytes{layout.indices[0].blocks} * layout.indices[0].processes;
    do {
        double column = 0;
        bool inside = true;
        for (std::size_t index = order - 1; index > 0; --index) {
            inside = inside && globalAlong(index) < edge;
            column = (column + static_cast<double>(globalAlong(index))) * static_cast<double>(edge);
        }
        for (Bytes place = 0, global = globalAlong(0); place < limits[0]; ++place, global += phase)
            visit(inside && global < edge ? column + static_cast<double>(global + 1) : 0);
    } while (countUp(std::span(digits).subspan(1), std::span(limits).subspan(1)));
}

} // namespace

Doubles::Doubles(Bytes count)
    : m_mappedBytes(count * sizeof(double) + 2 * hugePageBytes),
      m_mapped(mmap(nullptr, m_mappedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))
{
    if (m_mapped == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "a tensor could not be allocated");
    void* start = m_mapped;
    std::size_t room = m_mappedBytes;
    m_data = static_cast<double*>(std::align(hugePageBytes, count * sizeof(double), start, room));
    if (count * sizeof(double) >= hugePageBytes / 2)
        madvise(m_data, room, MADV_HUGEPAGE);
}

Doubles::~Doubles()
{
    munmap(m_mapped, m_mappedBytes);
}

void fillTensor(double* storage, const CyclicLayout& layout, Bytes edge, int rank)
{
    forEachValue(layout, edge, rank, [&](double value) { *storage++ = value; });
}

bool holdsTensor(const double* storage, const CyclicLayout& layout, Bytes edge, int rank)
{
    bool same = true;
    forEachValue(layout, edge, rank, [&](double value) { same &= *storage++ == value; });
    return same;
}

} // namespace mpilens
