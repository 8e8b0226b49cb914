// Tests whether a reduction's algorithm combines the ranks' operands in rank order, as MPI demands for an operation
// that does not commute.
#pragma once

#include "core/engine/collectives/calls.h"

namespace mpilens::tuning
{

/// Collective over `comm`. It tries several roots and counts, in place and not, and returns this rank's answer.
bool keepsOperandOrder(const Benchmark& reduction, MPI_Comm comm);

} // namespace mpilens::tuning
