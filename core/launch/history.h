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

/// Whether this user made the run, so that its command can be trusted.
bool isPastRun(const std::string& path);

} // namespace mpilens
