// Holds what a launch's ranks report against what was asked for, so that no curve gets a label that is untrue.
#pragma once

#include "core/launch/hosts/sitempi.h"
#include "core/launch/job.h"

#include <set>

namespace mpilens
{

struct LaunchCheck {
    std::optional<Failure> failure;
    std::string warning;
};

/// `compared` has the NAME=VALUE of --mca and --env in which the launches of the work differ. Nothing is found in a
/// launch whose start record was damaged.
LaunchCheck checkLaunch(const PlannedLaunch& planned, const Launch& started, const SiteMpi& mpi,
                        const std::set<std::string>& compared);

std::string separateJobsError(const PlannedLaunch& planned);

} // namespace mpilens
