// zlib's CRC-32, for the engine too, which is built where there is neither zlib nor Boost.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace mpilens
{

/// To continue a checksum, pass the one so far as `before`.
inline std::uint32_t crc32Of(std::span<const char> data, std::uint32_t before = 0)
{
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
            remainders[byte] = byte;
            for (int bit = 0; bit < 8; ++bit)
                remainders[byte] = remainders[byte] >> 1 ^ (remainders[byte] % 2 == 1 ? 0xedb88320 : 0);
        }
        return remainders;
    }();
    std::uint32_t crc = ~before;
    for (const char byte : data)
        crc = table[(crc ^ static_cast<unsigned char>(byte)) & 0xff] ^ crc >> 8;
    return ~crc;
}

} // namespace mpilens
