// Finds the engine's ranks among the descendants of a process that a test started.
#pragma once

#include <functional>
#include <vector>

namespace mpilens::test
{

std::vector<int> ranksUnder(long long ancestor);
/// A zombie process counts as ended.
bool anyAlive(const std::vector<int>& pids);
/// Keeps Qt's events running while it waits.
bool waitUntil(const std::function<bool()>& condition, double seconds = 60);

} // namespace mpilens::test
