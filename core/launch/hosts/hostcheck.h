// Walks through what a run on a host needs, and gets the engine there. Everything here blocks.
#pragma once

#include "core/launch/hosts/hosts.h"
#include "core/launch/hosts/sitefacts.h"

#include <functional>

namespace mpilens
{

struct CheckStep {
    enum State { Working, Passed, Failed };

    std::string name; ///< "Connection", "MPI", "Engine", "Two ranks", "Slurm".
    State state = Working;
    std::string detail; ///< What is being done, what was found, or what went wrong and what to do.
};

enum class Install {
    No,
    IfMissing, ///< Use one that works; else copy ours if that runs there; else build it there.
    Build,
};

/// Reports each step as it begins, goes on and ends, and stops at the first that fails. Returns whether all passed.
bool checkHost(const SavedHost& host, Install install, const std::function<void(const CheckStep&)>& report);

} // namespace mpilens
