// What a site has: which launcher, which engine, how many cores, and whether there is Slurm.
#pragma once

#include "core/base/error.h"
#include "core/launch/hosts/site.h"
#include "core/plan/option.h"

namespace mpilens
{

/// Launchers that take different flags.
enum class LauncherKind { OpenMpi4, OpenMpi5, Mpich, Srun };

/// The error for a site where installEngine() would help.
struct EngineMissing : RunError {
    using RunError::RunError;
};

struct SiteFacts {
    LauncherKind launcherKind = LauncherKind::OpenMpi4;
    std::string launcher;
    std::string version;      ///< The launcher's name and version.
    std::string program;      ///< The engine, or the site's own benchmark; empty if it was not found.
    std::string engineFolder; ///< Where installEngine() puts the engine for this launcher.
    bool root = false;
    int cores = 0;
    int sockets = 0;
    bool inAllocation = false;
    bool submits = false; ///< Launches go through sbatch.
    bool pmix = false;    ///< srun has the PMIx plugin.
};

/// The cores that this process may use.
int localCores();

/// Inspects this machine without starting a process, and so takes any launcher for Open MPI 4. Throws RunError if the
/// launcher or the program is missing.
SiteFacts findProgramsHere(const Settings& launcher);
/// The same, but it starts the launcher to ask for its version, and waits for the answer.
SiteFacts inspectHere(const Settings& launcher);

/// Blocks, and needs connectTo() first. Throws RunError if the launcher is missing, or Slurm when it is asked for.
SiteFacts inspectSite(const Site& site, const Settings& launcher);

/// Throws EngineMissing or RunError if no program was found.
void requireProgram(const SiteFacts& facts, const Site& site, const Settings& launcher);

/// connectTo(), inspectSite() and requireProgram() in turn.
SiteFacts connectAndInspect(const Site& site, const Settings& launcher);

} // namespace mpilens
