// The bytes that messages carry. They depend on the sender and on their place in its buffer, so a receiver can work
// out what it must have got without being told.
#pragma once

#include "core/base/units.h"

#include <span>

namespace mpilens
{

/// Fills the part of a send buffer that begins at `offset`. That and its length are multiples of 8.
void fillPayload(std::span<char> buffer, int rank, Bytes offset = 0);

/// Whether `received` equals what `rank` has at `offset` in its send buffer.
bool isPayload(std::span<const char> received, int rank, Bytes offset);

} // namespace mpilens
