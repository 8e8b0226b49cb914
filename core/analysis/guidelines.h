// Rules of thumb that an MPI library should keep: no collective is slower than others that do at least as much.
#pragma once

#include "core/analysis/diagnose.h"

namespace mpilens
{

/// The value of --algorithm that times MPI_Reduce and then MPI_Bcast in place of MPI_Allreduce.
constexpr std::string_view reduceThenBroadcastName = "reduce-bcast";

struct CurveOfRun {
    const Run* run = nullptr;
    const Curve* curve = nullptr;
};

/// Those that the run's own curves show. diagnose() includes them.
std::vector<Finding> brokenGuidelines(const Run& run, std::span<const Curve> curves);

/// Those that the curves of `run` among `all` show only beside another run's, of the same library, ranks and nodes.
std::vector<Finding> brokenGuidelinesAcrossRuns(const Run& run, std::span<const CurveOfRun> all);

} // namespace mpilens
