// What the paths of many nights' files say about which of them belong together.
#pragma once

#include "core/analysis/trend/reading.h"

namespace mpilens
{

/// With a star for every number, weekday and month.
std::string patternOfPath(const std::string& path);
/// In each undatedPath, a star replaces weekdays, months, and every number that counts repeats, as in "run2", or that
/// does not come back night after night, as a job's number does not.
void maskPassingNumbers(std::span<TrendReading> readings);
/// "np64" or "16nodes", since many tools do not state on how many ranks they ran. Empty if there is none.
std::string countsInPath(const std::string& path);
/// "shm" from "nights/shm/osu.txt" beside "nights/tcp/osu.txt".
std::string differingPart(const std::string& path, const std::string& other);

} // namespace mpilens
