// Sorts the series of many runs into histories of one and the same measurement.
#pragma once

#include "core/analysis/trend/reading.h"

namespace mpilens
{

/// Runs that follow the first of a night by less than this belong to that night.
constexpr std::time_t nightSeconds = std::time_t{8} * 3600;

using ReadingList = std::vector<const TrendReading*>;

struct LikeReadings {
    std::string name;     ///< The series' name, and whatever sets it apart from the others of that name.
    ReadingList readings; ///< By date, and then by file name, in which numbers count by value.
};

/// What differs between series that were measured side by side, such as two libraries each night, sets them apart. What
/// merely changed one night, such as the library's version, does not, since that is what a trend is to show.
std::vector<LikeReadings> sortLikeWithLike(std::span<const TrendReading> readings);

/// Whether they are dated so closely together that each run must stand for a night.
bool isOneNight(const ReadingList& readings);
/// Whether their dates may be those of a copying, in whatever order that took.
bool wereCopiedTogether(const ReadingList& readings);
std::vector<ReadingList> byNight(const ReadingList& readings);
/// The mean logarithm of one's times over the other's, at the sizes of both.
double logRatioOf(const TrendReading& one, const TrendReading& other);

} // namespace mpilens
