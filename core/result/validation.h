// The range of values that a Run may hold. Every reader applies it, so that no analysis meets one that overflows.
#pragma once

#include "core/result/run.h"

namespace mpilens
{

constexpr Bytes maxPointBytes = Bytes{1} << 53;
constexpr double maxSeconds = 1e9;
/// Of a bandwidth, or of a further column.
constexpr double maxValue = 1e50;
/// In one file. A point takes a hundred times the memory of the shortest row that gives it.
constexpr long maxPoints = 3'000'000;

/// Throws InputError past maxPoints.
void requireFewPoints(long count, const std::string& source);

/// Whether all the point's values are possible. A time or bandwidth below 10^-15 becomes 0.
bool validate(Point& point);

bool isValid(const Step& step);
bool isValid(const Arrivals& arrivals, int ranks);
/// Throws std::out_of_range, as CheckedJson does for a damaged record.
void requireValid(bool condition);
/// Its rank count and transfers.
bool isValid(const Series& series);

} // namespace mpilens
