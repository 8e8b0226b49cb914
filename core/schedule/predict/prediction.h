// What a schedule would cost on a machine: each kernel, each job, and the timeline of the whole.
#pragma once

#include "core/schedule/predict/profile.h"
#include "core/schedule/schedule.h"

namespace mpilens::schedule
{

constexpr std::array<std::string_view, 4> activityNames = {"compute", "point-to-point", "collective", "I/O"};

/// Seconds, in the order of activityNames.
using Split = std::array<double, 4>;

struct JobTime {
    double start = 0;
    double end = 0;
    std::optional<std::size_t> waitsFor; ///< The job whose end sets its start, if one does.
    bool critical = false;
};

struct Prediction {
    Profile profile;
    std::vector<KernelTime> kernels;       ///< One for each of Schedule::kernels.
    std::vector<double> collectiveSeconds; ///< For each kernel, what its broadcasts add to the job.
    std::vector<JobTime> jobs;
    std::vector<std::size_t> criticalPath; ///< From first to last.
    double seconds = 0;                    ///< Until the last job ends.
    std::optional<double> timedSeconds;    ///< From the first start to the last end of the `timed` jobs.
    bool lowerBound = false;               ///< Some work or some wait is unknown, and counts as nothing.
    std::vector<std::string> cautions;     ///< What is unknown or extrapolated.
    std::vector<std::string> assumptions;
};

Prediction predict(const Schedule& schedule, const Profile& profile);

/// NaN for a single kernel that the profile has no cost for.
double secondsOf(const Schedule& schedule, const Prediction& prediction, const Slice& slice);

/// Adds up over jobs, though they may run at the same time.
Split splitOf(const Schedule& schedule, const Prediction& prediction, std::span<const Slice> selection);

Selection criticalJobs(const Schedule& schedule, const Prediction& prediction);

} // namespace mpilens::schedule
