// Where a launch ran, as its ranks saw it from inside.
#pragma once

#include "core/base/units.h"

#include <map>
#include <vector>

namespace mpilens
{

struct Host {
    std::string name;
    int cpus = 0;  ///< Hardware threads online.
    int cores = 0; ///< Physical cores among them.
};

struct Placement {
    int host = 0;           ///< Index into Environment::hosts.
    std::vector<int> cpus;  ///< The rank's CPU mask.
    std::vector<int> cores; ///< The cores that the mask touches, each named by its lowest CPU.
};

struct Cache {
    int level = 0;
    Bytes bytes = 0;
};

/// Whatever is not per host or per rank describes rank 0.
struct Environment {
    std::string started; ///< ISO 8601, UTC.
    std::string engine;  ///< The engine's version.
    std::string mpi;     ///< The first line of MPI_Get_library_version.
    std::string processor;
    std::string kernel;
    std::vector<Host> hosts;
    std::vector<Placement> ranks;
    std::vector<Cache> caches;           ///< Data and unified caches, by rising level.
    std::vector<std::string> transports; ///< Open MPI components still loaded after start-up: "btl/vader", "pml/ucx".
    std::vector<std::string> fabrics;    ///< RDMA devices with an active port.
    std::map<std::string, std::string> variables; ///< MPI-related environment variables, and no others.
    double clockResolutionSeconds = 0;
    double clockOverheadSeconds = 0;

    /// "Open MPI v4.1.4", without the particulars that follow.
    std::string mpiName() const { return mpi.substr(0, mpi.find(',')); }
};

struct EnvironmentFact {
    /// A fact of OneLaunch is different in every launch, so it says nothing in a comparison.
    enum Scope { Job, OneLaunch, OneHost, OneRank };

    std::string label;
    std::string value;
    Scope scope = Job;
};

/// Everything known, in the order to show it.
std::vector<EnvironmentFact> describe(const Environment& environment);

} // namespace mpilens
