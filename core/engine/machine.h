// What the ranks can find out about where they run, from MPI, /proc and /sys.
#pragma once

#include "core/engine/clock.h"
#include "core/engine/world.h"
#include "core/result/environment.h"

namespace mpilens
{

std::string hostName();

/// Collective. Hosts and ranks are filled in on rank 0 only.
Environment surveyEnvironment(const World& world, const Clock& clock);

/// Collective. Throws InputError on all ranks if those of any host need more memory than it has free.
void requireMemory(const World& world, Bytes neededByThisRank, int launches = 1,
                   std::string_view advice = "Use smaller --sizes, fewer ranks on a host, or fewer curves in one run.");

/// Throws RunError if a launcher started several tasks, and this one found itself alone.
void refuseSingleton(const World& world);

} // namespace mpilens
