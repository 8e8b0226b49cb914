// The command for a launch, in the flags of the launcher at hand. Mapping and binding are always stated.
#pragma once

#include "core/launch/hosts/sitefacts.h"
#include "core/plan/membership.h"
#include "core/plan/plan.h"

namespace mpilens
{

/// Between the starts of launches that take turns. Two of Open MPI's launchers that start together race to make their
/// common temporary folder.
constexpr int staggerMilliseconds = 30;
/// Without this, Slurm keeps a job step waiting while another holds the CPUs. mpirun starts its daemons as a step too.
constexpr const char* overlapSetting = "SLURM_OVERLAP=1";

/// A launch that --oversubscribe would allow.
struct TooFewCores : InputError {
    using InputError::InputError;
};

/// The program and its arguments. Throws InputError for a launch that does not fit the site or its launcher.
std::vector<std::string> launchCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                       const std::optional<Membership>& membership = std::nullopt);

/// The same for this machine. Throws RunError too, if the launcher or the engine is missing.
std::vector<std::string> mpirunCommand(const PlannedLaunch& launch);

} // namespace mpilens
