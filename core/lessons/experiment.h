// What a lesson may ask to have measured. Lessons travel by e-mail, so whatever is not known to be harmless is refused.
#pragma once

#include "core/plan/plan.h"

namespace mpilens::lessons
{

/// From "pingpong --sizes 0:1MiB". No shell sees the text. Throws InputError.
Plan readExperiment(std::string_view text);

} // namespace mpilens::lessons
