// Finds the date, the hosts and the MPI library of another tool's results, in its job log and in its path.
#pragma once

#include "core/formats/lines.h"
#include "core/result/origin.h"

namespace mpilens::formats
{

/// A quick test that rules out most rows of results.
bool mayStateOrigin(const Line& line);
/// What one line of a log states. A date counts only if it is likely to be that of the run, and not of a build.
Origin originIn(const Line& line);

/// As parseDate reads it; empty unless the text is a date with only one reading.
std::string dateInCell(std::string_view text);

struct PathDate {
    std::string date; ///< As parseDate reads it; empty if the path has none.
    std::string rest; ///< The path without that date and its time of day.
};
/// The last date in a path, with the year first or the month as a word: "nights/2026-11-09/osu.txt", "20261109_0200".
PathDate dateInPath(const std::string& path);
/// The date in the path, or else the file's modification time.
Origin originOfFile(const std::string& path);

} // namespace mpilens::formats
