// What the schedule commands print and save.
#pragma once

#include "core/view/schedule/tables.h"

namespace mpilens::schedule
{

/// The options that say what is printed and saved. `depth` and `figure` are the defaults of those options.
std::vector<Option> reportOptions(const std::string& depth, const std::string& figure);

/// For the options as typed, without defaults. Throws InputError.
void refuseUnusedFigureOptions(const Settings& typed);

/// Throws InputError for options that `report` would refuse, so that this is known before a long replay.
void checkReportOptions(const Settings& settings);

/// Prints the tree and its tables, as text or JSON, and writes --csv and --plot.
void report(const TimedSchedule& timed, const Selection& selection, const Settings& settings, bool withBreakdown);

} // namespace mpilens::schedule
