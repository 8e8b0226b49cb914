// All that the window shows, to and from a workspace file.
#pragma once

#include "core/view/explore/workspace.h"
#include "core/view/schedule/viewstate.h"
#include "core/view/workspace/workspacefile.h"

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
    std::vector<std::string> problems;     ///< Of opening it; each names its file.
    std::vector<std::string> changedFiles; ///< Sentences on series that files have lost, or gained without a tick.
};

/// Finished runs that lie in `runsFolder` are copied to a folder beside the workspace, so that the two can be moved
/// together. Returns a sentence on each thing that it will not open again. Throws InputError or RunError.
std::vector<std::string> saveSnapshot(const Snapshot& snapshot, const std::string& path,
                                      const std::string& runsFolder = {});

/// Built-in examples have paths in the program's resources.
inline bool isBuiltIn(const std::string& path)
{
    return path.starts_with(":/");
}

/// Returns the text of a file or of a built-in example. Throws InputError.
using SourceLoader = std::string (*)(const std::string& path);

Zoom zoomOf(const SavedWindow& window);

/// Throws InputError if the workspace itself cannot be read.
Snapshot openSnapshot(const std::string& path, SourceLoader loadSource);

} // namespace mpilens
