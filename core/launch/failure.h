// Says why a launch failed, and what to do, from what the launcher printed.
#pragma once

#include <span>
#include <string>

namespace mpilens
{

/// `status` is the launcher's exit status, or negative if a signal ended it.
std::string explainFailure(std::span<const std::string> log, int status);

} // namespace mpilens
