// Says why a launch failed, and what to do, from what the launcher printed.
#pragma once

#include <span>
#include <string>

namespace mpilens
{

/// `status` is the launcher's exit status, or negative if a signal ended it.
std::string explainFailure(std::span<const std::string> log, int status);

/// Explains what ssh printed on standard error.
std::string explainLoginFailure(const std::string& destination, const std::string& output);

/// " Its output was:" and the last lines of a program's output, indented. It is empty if there was no output.
std::string quotedOutput(const std::string& output);

} // namespace mpilens
