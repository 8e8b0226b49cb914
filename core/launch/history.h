// The runs that this user has made, wherever they were saved.
#pragma once

#include "core/launch/datapath.h"

#include <string>
#include <vector>

namespace mpilens
{

/// Adds a run that is saved outside runsFolder() to the history. A history that cannot be written is ignored.
void rememberRun(const std::string& path);

/// The files of past runs that still exist, newest first.
std::vector<std::string> pastRunFiles();

struct PastRun {
    std::string path;
    std::vector<std::string> cells; ///< One for each of pastRunHeadings. Empty if the file no longer holds a run.
    std::string searched;           ///< The cells, the path and the environment, in lower case.

    /// Whether every word occurs, in any order and any case.
    bool matches(std::string_view words) const;
};

inline const std::vector<std::string> pastRunHeadings = {"started", "run", "on", "MPI", "state", "latency", "peak"};
/// This many columns hold text, and the rest hold numbers.
constexpr int pastRunTextColumns = 5;

/// Whether this user made the run, so that its command can be trusted.
bool isPastRun(const std::string& path);
/// Reads and fits the run, which takes a few milliseconds.
PastRun pastRunAt(const std::string& path);

} // namespace mpilens
