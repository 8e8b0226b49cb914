// Checks each thing that a run on a host needs, and can install the engine there. Everything here blocks.
#pragma once

#include "core/launch/hosts/hosts.h"
#include "core/launch/hosts/sitefacts.h"

#include <functional>

namespace mpilens
{

struct CheckStep {
    enum class State { Working, Passed, Failed, Skipped };

    std::string name; ///< "Connection", "MPI", "Engine", "Two ranks", "Slurm".
    State state = State::Working;
    std::string detail; ///< What is being done, what was found, or what went wrong and what to do.
};

enum class Install {
    No,
    IfMissing, ///< Use one that works, or else copy the local one, or else build one there.
    Build,
};

/// Reports the start, progress and end of each step, and stops at the first that fails. Returns whether all passed.
bool checkHost(const SavedHost& host, Install install, const std::function<void(const CheckStep&)>& report);

} // namespace mpilens
