#include "core/engine/io/field.h"

#include "core/base/crc32.h"

#include <endian.h>

#include <bit>
#include <cstring>

namespace mpilens
{
namespace
{

constexpr int doublesPerSite = siteBytes / sizeof(double);

/// The finaliser of SplitMix64, so that a file system cannot compress the field.
std::uint64_t scramble(std::uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
    number = (number ^ number >> 27) * 0x94d049bb133111eb;
    return number ^ number >> 31;
}

} // namespace

Lattice::Lattice(int localEdge, const std::array<int, 4>& ranks, int rank) : edge(localEdge), grid(ranks)
{
    for (std::size_t axis = 0; axis < grid.size(); rank /= grid[axis++])
        origin[axis] = rank % grid[axis] * edge;
}

std::array<int, 4> Lattice::dimensions() const
{
    return {grid[0] * edge, grid[1] * edge, grid[2] * edge, grid[3] * edge};
}

std::uint64_t Lattice::globalSite(Bytes localSite) const
{
    Bytes site = 0;
    Bytes stride = 1;
    for (std::size_t axis = 0; axis < grid.size(); ++axis, localSite /= edge) {
        site += (origin[axis] + localSite % edge) * stride;
        stride *= Bytes{grid[axis]} * edge;
    }
    return site;
}

std::uint64_t fillField(char* field, const Lattice& lattice, ByteOrder order)
{
    std::uint64_t squares = 0;
    for (Bytes site = 0; site < lattice.localSites(); ++site) {
        const std::uint64_t first = lattice.globalSite(site) * doublesPerSite;
        double siteSquares = 0;
        for (int i = 0; i < doublesPerSite; ++i, field += sizeof(double)) {
            const double value =
                static_cast<double>(static_cast<std::int64_t>(scramble(first + i) >> 11)) * 0x1p-53 - 0.5;
            siteSquares += value * value;
            const auto bits = std::bit_cast<std::uint64_t>(value);
            const std::uint64_t stored = order == ByteOrder::Host ? bits : htobe64(bits);
            std::memcpy(field, &stored, sizeof stored);
        }
        squares += static_cast<std::uint64_t>(siteSquares * 0x1p24);
    }
    return squares;
}

std::array<std::uint32_t, 2> scidacSums(const char* field, const Lattice& lattice)
{
    std::array<std::uint32_t, 2> sums{};
    for (Bytes site = 0; site < lattice.localSites(); ++site) {
        const std::uint32_t crc = crc32Of({field + site * siteBytes, siteBytes});
        const std::uint64_t global = lattice.globalSite(site);
        sums[0] ^= std::rotl(crc, static_cast<int>(global % 29));
        sums[1] ^= std::rotl(crc, static_cast<int>(global % 31));
    }
    return sums;
}

} // namespace mpilens
