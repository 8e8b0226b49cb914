// Reads the files of many nights into a trend, one at a time.
#pragma once

#include "core/analysis/trend/trend.h"
#include "core/formats/inputs.h"

namespace mpilens
{

constexpr double usualLeastChange = 0.05;

/// `settings` are the input options. A file that cannot be read, or whose run failed, is left out with a note.
/// `progress` gets the number of runs so far. Throws InputError if nothing is left.
Trend openTrend(std::span<const std::string> paths, const Settings& settings, double leastEffect, const Warn& warn,
                const std::function<void(std::size_t)>& progress = {});

} // namespace mpilens
