// Reads and validates a Kronos schedule.
#pragma once

#include "core/schedule/schedule.h"

namespace mpilens::schedule
{

/// Throws InputError with a line for each error, up to a limit, each naming its JSON path.
Schedule readSchedule(std::string_view text, const std::string& source);
Schedule openSchedule(const std::string& path);

} // namespace mpilens::schedule
