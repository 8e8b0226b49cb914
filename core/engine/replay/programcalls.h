// The MPI calls that a calibration times for recorded programs, beyond those that a schedule's kernels make.
#pragma once

#include "core/engine/world.h"
#include "core/schedule/work/work.h"

#include <map>
#include <span>

namespace mpilens::schedule
{

struct ProgramCall {
    /// `turn` counts the calls of a batch.
    void (*make)(const World& world, char* send, char* receive, int bytes, int turn) = nullptr;
    int sizeStep = 0; ///< The factor from one measured size to the next; 0 if it has no size.
    bool blockForEachRank = false;
};

/// By the name that a profile gives the cost.
const std::map<std::string, ProgramCall>& programCalls();

/// Collective: this rank's time for that many calls. Each half of `buffer` must hold all ranks' blocks.
double timeProgramCall(const ProgramCall& call, const World& world, std::span<char> buffer, Count calls, Bytes bytes);

} // namespace mpilens::schedule
