// Ticks for an axis of dates, at round times of the local calendar.
#pragma once

#include "core/analysis/statistics.h"

#include <string>

namespace mpilens
{

/// At most about `most` times within the range, in seconds since 1970, with their labels: "02:00", "9 Nov", "2026".
std::vector<std::pair<double, std::string>> dateTicks(Interval range, int most);

} // namespace mpilens
