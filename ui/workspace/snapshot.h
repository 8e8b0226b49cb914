// All that the window shows, to and from a workspace file. No widgets; both ways are for a pool thread.
#pragma once

#include "core/workspace/workspacefile.h"
#include "ui/explore/state/workspace.h"
#include "ui/schedule/viewstate.h"

namespace mpilens
{

/// What a workspace listed and could not open. It is saved again with the rest, so that no note or name is lost.
struct Unopened {
    std::string listedIn; ///< The workspace from which the relative paths lead.
    std::vector<SavedRun> runs;
    std::optional<SavedSchedule> schedule;
};

struct Snapshot {
    Workspace explore;
    schedule::ScheduleViewState schedule;
    SavedWindow window;
    Unopened unopened;
    std::vector<std::string> problems; ///< Of opening it; each names its file.
};

/// With `gathers`, finished runs that mpilens named itself are copied to a folder beside the workspace, so that the two
/// can move together. Returns what had to be left out. Throws InputError or RunError.
std::vector<std::string> saveSnapshot(const Snapshot& snapshot, const std::string& path, bool gathers);

/// Throws InputError if the workspace itself cannot be read.
Snapshot openSnapshot(const std::string& path);

} // namespace mpilens
