// The catalogue's entries for what the engine does for schedules. They launch like benchmarks, but are not sampled
// over sizes, and so are not listed among them.
#pragma once

#include "core/plan/catalogue.h"

namespace mpilens
{

/// "calibrate" or "replay"; null for any other name.
const Benchmark* scheduleTaskNamed(std::string_view name);

} // namespace mpilens
