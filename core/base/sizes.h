// The three ways of asking for message sizes: A:B, A:B:STEP and A,B,C.
#pragma once

#include "core/base/units.h"

#include <vector>

namespace mpilens
{

constexpr std::size_t maxSizeCount = 10'000;
constexpr Bytes maxMessageBytes = 1024 * gibibyte;

struct Sizes {
    std::vector<Bytes> values; ///< In increasing order, without repeats, and never empty.
    bool doubling = false;     ///< Asked for as A:B, so the engine may add sizes in between.
};

/// A:B leaves out sizes that are not multiples of `sizeMultiple`, and the other forms refuse them. Throws InputError.
Sizes parseSizes(std::string_view text, Bytes sizeMultiple = 1);

} // namespace mpilens
