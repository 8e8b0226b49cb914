// Reads the benchmark that a lesson runs. Lessons are passed around, so only what is known to be harmless is accepted.
#pragma once

#include "core/plan/plan.h"

namespace mpilens::lessons
{

/// Reads text such as "pingpong --sizes 0:1MiB", which is never passed to a shell. Throws InputError.
Plan readExperiment(std::string_view text);

} // namespace mpilens::lessons
