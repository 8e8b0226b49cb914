// The runs that this user has made, wherever they were saved.
#pragma once

#include "core/launch/datapath.h"

#include <string>
#include <vector>

namespace mpilens
{

/// Notes a run that is saved outside runsFolder(). A history that cannot be written is no reason to stop a run.
void rememberRun(const std::string& path);

/// Those that still exist, newest first.
std::vector<std::string> pastRunFiles();

struct PastRun {
    std::string path;
    std::vector<std::string> cells; ///< Under pastRunHeadings(); empty if the file no longer holds a run.
    std::string searched;           ///< The cells, the path and the environment, in lower case.

    /// Whether every word occurs, in any order and any case.
    bool matches(std::string_view words) const;
};

const std::vector<std::string>& pastRunHeadings();
/// The others hold figures.
constexpr int pastRunTextColumns = 5;

/// Whether this user made it, so that its command can be trusted.
bool isPastRun(const std::string& path);
/// Reads and fits the run, which takes a few milliseconds.
PastRun pastRunAt(const std::string& path);

} // namespace mpilens
