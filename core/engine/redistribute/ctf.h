// 'mpilens-engine bench_redistribution': CTF's flags in, and its screen lines and .dat file out.
#pragma once

#include "core/engine/world.h"

namespace mpilens
{

std::string ctfHelp();
void runCtf(const World& world, std::span<const std::string> words);

} // namespace mpilens
