// The arguments that make a site's own OSU or IMB binary measure one of our benchmarks.
#pragma once

#include "core/plan/plan.h"

namespace mpilens
{

/// For a launch with --program. Throws InputError if that program measures something else, or cannot do as asked.
std::vector<std::string> siteProgramArguments(const PlannedLaunch& launch);

} // namespace mpilens
