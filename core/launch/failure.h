// Says why a launch failed, and what to do, from what the launcher printed.
#pragma once

#include <span>
#include <string>

namespace mpilens
{

/// `status` is the launcher's exit status, or negative if a signal ended it.
std::string explainFailure(std::span<const std::string> log, int status);

/// From what ssh printed on standard error.
std::string explainLoginFailure(const std::string& destination, const std::string& said);

/// " It said:" and the last lines of a program's output, indented; empty if it said nothing.
std::string lastWords(const std::string& said);

} // namespace mpilens
