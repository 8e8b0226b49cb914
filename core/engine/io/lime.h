// The bytes of a LIME file round its payload, with the records that Grid writes for a SciDAC field.
#pragma once

#include "core/engine/io/field.h"

namespace mpilens
{

/// Three XML records, and the header of the payload's record.
std::string limeHead(const Lattice& lattice);
/// The records with the norm and the checksums.
std::string limeTail(double sumOfSquares, const std::array<std::uint32_t, 2>& sums);

} // namespace mpilens
