// Where a launch ran, as its ranks saw it from inside.
#pragma once

#include "core/base/units.h"

#include <array>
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
    /// For each of bindingLevels that the system describes, the lowest CPU of the one domain that holds the whole mask,
    /// or -1 if the mask spans several.
    std::map<std::string, int> domains;
};

/// What a rank can be bound to, from the narrowest to the widest.
constexpr std::array<std::string_view, 6> bindingLevels = {"hwthread", "core", "l2cache", "l3cache", "numa", "socket"};

/// What carried test messages from rank 0 to one other rank, as the kernel's counters show it.
struct Route {
    enum Transport {
        Untried, ///< There was no such rank, or the file is from before routes were recorded.
        Unknown,
        SharedMemory,
        Tcp,
        PartlyTcp, ///< Only the small messages went over TCP, or only the large ones.
        Rdma,
        NotTcp, ///< Shared memory or an adapter; nothing tells which.
    };

    Transport transport = Untried;
    std::string interface; ///< Of a TCP connection: "eth0".

    bool usesTcp() const { return transport == Tcp || transport == PartlyTcp; }
    /// "TCP over eth0"; empty if it is Untried.
    std::string text() const;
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
    std::string library; ///< The path of the MPI library that was loaded.
    std::string layer;   ///< Open MPI's selected PML, "pml/ob1", or MPICH's device, "ch4:ucx".
    std::string processor;
    std::string kernel;
    std::vector<Host> hosts;
    std::vector<Placement> ranks;
    std::vector<Cache> caches;           ///< Data and unified caches, by rising level.
    std::vector<std::string> transports; ///< Open MPI components still loaded after start-up: "btl/vader", "pml/ucx".
    std::vector<std::string> fabrics;    ///< RDMA devices with an active port.
    Route withinNode;
    Route betweenNodes;
    /// The MPI-related environment variables and those of --env, as far as all ranks have the same value.
    std::map<std::string, std::string> variables;
    std::vector<std::string> unequalVariables; ///< The names of the others.
    int allocatedNodes = 0;                    ///< Of the batch job that it ran in; 0 for none.
    double clockResolutionSeconds = 0;
    double clockOverheadSeconds = 0;

    /// "Open MPI v4.1.4", without the particulars that follow.
    std::string mpiName() const;
    /// "shared memory", "TCP over eth0" or "an unknown transport": the farthest route. Empty if none was tried.
    std::string transportText() const;
    /// "MPICH 4.0.2 through shared memory", as far as that is known.
    std::string mpiAndTransport() const;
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
