// The mpirun command for a launch.
#pragma once

#include "core/result/error.h"
#include "core/result/plan.h"

namespace mpilens
{

/// A launch that --oversubscribe would allow.
struct TooFewCores : InputError {
    using InputError::InputError;
};

/// The cores that this process may use.
int localCores();

/// Whether the launch puts more ranks on this machine than it has cores.
bool overfillsThisMachine(const PlannedLaunch& launch);

/// The program and its arguments. Throws RunError if mpirun or the engine is missing, and InputError for a launch
/// that does not fit.
std::vector<std::string> mpirunCommand(const PlannedLaunch& launch);

} // namespace mpilens
