// What is kept of a submitted batch job until its results are in, so that a later mpilens can reattach to it.
#pragma once

#include "core/launch/job.h"
#include "core/launch/slurm/batch.h"

#include <QLockFile>

namespace mpilens
{

struct AlreadyFollowed : RunError {
    using RunError::RunError;
};

struct SubmittedJob {
    BatchJob batch;
    std::string submitted;             ///< ISO 8601, UTC.
    Site site;                         ///< Where it was submitted.
    Work work;                         ///< As the user asked for it, with its files.
    std::string seed;                  ///< It decides the order of the launches.
    std::vector<Plan> placed;          ///< For each job, the plan as it was placed then.
    std::vector<std::string> commands; ///< The shell command of each launch, without secrets.
    std::vector<SiteMpi> libraries;    ///< For each job, the site's MPI library.

    std::string file() const;
    /// For example, "Slurm job 12 on cluster".
    std::string title() const;
    /// Only the holder of this lock follows the job. Throws AlreadyFollowed.
    std::unique_ptr<QLockFile> lock() const;
};

/// The saved jobs, oldest first. Files that cannot be read are left alone, and explained in `problems`.
std::vector<SubmittedJob> savedSubmittedJobs(std::vector<std::string>& problems);
void saveSubmittedJob(const SubmittedJob& submitted);

} // namespace mpilens
