// What a site has: which launcher, which MPI library, which engine, how many cores, and whether there is Slurm.
#pragma once

#include "core/base/error.h"
#include "core/launch/hosts/site.h"
#include "core/launch/hosts/sitempi.h"
#include "core/plan/option.h"

namespace mpilens
{

/// Launchers that take different flags.
enum class LauncherKind { OpenMpi4, OpenMpi5, Mpich, IntelMpi, Srun };

/// The error for a site where installEngine() would help.
struct EngineMissing : RunError {
    EngineMissing(std::string what, const std::string& advice) : RunError("{} {}", what, advice), cause(std::move(what))
    {
    }

    std::string cause; ///< Without the advice, which is for a terminal.
};

struct SlurmFacts {
    std::vector<std::string> pmiTypes; ///< What "srun --mpi=list" prints.
    bool hasPmiVariable = false;       ///< SLURM_MPI_TYPE is set.
    std::string pmiDefault;            ///< MpiDefault.
    std::string pmi2Library;           ///< Slurm's, if I_MPI_PMI_LIBRARY does not name one.
    int nodeCpus = 0;                  ///< The most that a node of the partition has; 0 if that is not known.
    bool withholdsVariables = false;   ///< SLURM_EXPORT_ENV keeps some from job steps.
};

struct SiteFacts {
    LauncherKind launcherKind = LauncherKind::OpenMpi4;
    std::string launcher;
    std::string version; ///< The launcher's name and version.
    SiteMpi mpi;
    std::string mpiTools;     ///< The folder of the library's own programs, such as mpicxx and ompi_info.
    std::string program;      ///< The engine, or the site's own benchmark; empty if it was not found.
    Environment engine;       ///< The MPI library that the engine loads, as far as is known before it runs.
    std::string wrongEngine;  ///< Why an engine that is there cannot be used, if one is.
    std::string engineFolder; ///< Where installEngine() puts the engine for this launcher and library.
    std::vector<std::string> setupVariables; ///< Those for MPI that the set-up lines have changed.
    std::string mcaParameters;               ///< What ompi_info lists, if the options set any.
    std::string pml;                         ///< OMPI_MCA_pml, where the launcher runs.
    bool hasVariableList = false;            ///< The site sets mca_base_env_list, beside which mpirun refuses -x.
    bool root = false;
    int cores = 0;
    int sockets = 0;
    bool inAllocation = false;
    int allocatedNodes = 0; ///< Of the present allocation, or of the job to be submitted; 0 if that is not known.
    bool submits = false;   ///< Launches go through sbatch.
    SlurmFacts slurm;
};

/// The cores that this process may use.
int localCores();

/// Inspects this machine without starting a process, and so takes any launcher for Open MPI 4. Throws RunError if the
/// launcher is missing, or a program that the options name.
SiteFacts findProgramsHere(const Settings& launcher);

/// Blocks, and needs connectTo() first. Throws RunError if the launcher is missing, or Slurm when it is asked for.
SiteFacts inspectSite(const Site& site, const Settings& launcher);

/// Whether inspectSite() is certain to give the same for both.
bool inspectsAlike(const Settings& one, const Settings& other);

/// Throws EngineMissing or RunError if no program was found.
void requireProgram(const SiteFacts& facts, const Site& site, const Settings& launcher);

} // namespace mpilens
