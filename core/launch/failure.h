// Says why a launch failed, and what to do, from what the launcher printed.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace mpilens
{

/// `status` is the launcher's exit status, or negative if a signal ended it.
std::string explainFailure(std::span<const std::string> log, int status);

/// The nodes that these lines of ssh, Slurm or a launcher show to be dead or out of reach.
std::vector<std::string> deadNodesIn(std::span<const std::string> log);
/// Says that these nodes do not answer, and what to do.
std::string deadNodesText(std::span<const std::string> nodes);

/// Saves what a launcher printed among the user's data, and returns a line that says where. It is empty if there was
/// nothing to save, or that failed.
std::string keepLauncherLog(const std::string& command, std::span<const std::string> log);

/// Explains what ssh printed on standard error.
std::string explainLoginFailure(const std::string& destination, const std::string& output);

/// " Its output was:" and the last lines of a program's output, indented. It is empty if there was no output.
std::string quotedOutput(const std::string& output);

} // namespace mpilens
