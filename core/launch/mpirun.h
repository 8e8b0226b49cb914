// Builds the command for a launch, with the flags of the launcher in use. It always states mapping and binding.
#pragma once

#include "core/launch/ranklayout.h"
#include "core/plan/membership.h"

namespace mpilens
{

/// The delay between the starts of launches that take turns. Two mpiruns that start together race to make their common
/// temporary folder.
constexpr int staggerMilliseconds = 30;
/// Without this, Slurm keeps a job step waiting while another holds the CPUs. mpirun starts its daemons as a step too.
constexpr const char* overlapSetting = "SLURM_OVERLAP=1";
/// A job that was submitted with SBATCH_EXPORT=NONE passes nothing on to its steps without this.
constexpr const char* exportSetting = "SLURM_EXPORT_ENV=ALL";

/// The program and its arguments. Throws InputError for a launch that does not fit the site or its launcher.
std::vector<std::string> launchCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                       const std::optional<Membership>& membership = std::nullopt);
/// The same, with every rank running `program` in the place of the engine.
std::vector<std::string> programCommand(const PlannedLaunch& launch, const SiteFacts& facts,
                                        const std::vector<std::string>& program);

} // namespace mpilens
