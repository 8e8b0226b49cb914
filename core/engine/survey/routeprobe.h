// Finds out what really carries messages, whatever the MPI library: it sends some, and reads the kernel's byte counts
// of the receiver's TCP connections.
#pragma once

#include "core/engine/world.h"
#include "core/result/environment.h"

namespace mpilens
{

/// Collective. `peer` sends to rank 0, which alone gets the answer.
Route probeRoute(const World& world, int peer, bool sameNode);

} // namespace mpilens
