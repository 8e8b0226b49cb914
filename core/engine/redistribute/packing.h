// Copies between a rank's storage and its message buffers.
#pragma once

#include "core/engine/redistribute/buckets.h"

namespace mpilens
{

/// Everything that one rank's part of a redistribution touches.
struct Move {
    const Side& from;
    const Side& to;
    const double* source;
    double* target;
    double* outgoing;
    double* incoming;
};

/// One walk over the rank's elements, appending to whichever bucket each belongs to. Needs sides that pack their own.
void packNaively(const Move& move);
void unpackNaively(const Move& move);

/// Column by column, for buckets that share their columns. The rank's own bucket is never packed: unpacking takes it
/// straight from the source.
void pack(const Move& move, std::span<const Bucket> buckets);
void unpack(const Move& move, std::span<const Bucket> buckets);

} // namespace mpilens
