// The command for a launch, in the flags of the launcher at hand. Mapping and binding are always stated.
#pragma once

#include "core/launch/places/sitefacts.h"
#include "core/result/plan.h"

namespace mpilens
{

/// A launch that --oversubscribe would allow.
struct TooFewCores : InputError {
    using InputError::InputError;
};

/// The program and its arguments. Throws InputError for a launch that does not fit the site or its launcher.
std::vector<std::string> launchCommand(const PlannedLaunch& launch, const SiteFacts& facts);

/// The same for this machine. Throws RunError too, if the launcher or the engine is missing.
std::vector<std::string> mpirunCommand(const PlannedLaunch& launch);

} // namespace mpilens
