// One rank's part of the lattice field. A site's values follow from its place in the whole lattice alone, so the
// shared file does not depend on how the lattice is divided.
#pragma once

#include "core/plan/ioplan.h"

namespace mpilens
{

struct Lattice {
    int edge = 0;                ///< L.
    std::array<int, 4> grid{};   ///< Ranks along x, y, z and t.
    std::array<int, 4> origin{}; ///< This rank's first site.

    Lattice(int localEdge, const std::array<int, 4>& ranks, int rank);

    std::array<int, 4> dimensions() const;
    Bytes localSites() const { return fieldBytes(edge) / siteBytes; }
    Bytes totalBytes() const { return fieldBytes(edge) * grid[0] * grid[1] * grid[2] * grid[3]; }
    /// The number in the whole lattice, x fastest, of one of this rank's sites.
    std::uint64_t globalSite(Bytes localSite) const;
};

enum class ByteOrder { Host, BigEndian };

/// Returns the sum of the squares, in units of 2^-24. Whole numbers add up to the same in any order.
std::uint64_t fillField(char* field, const Lattice& lattice, ByteOrder order);

/// This rank's part of SciDAC's two sums, from the field as it is stored in the file. Parts combine by xor.
std::array<std::uint32_t, 2> scidacSums(const char* field, const Lattice& lattice);

} // namespace mpilens
