// Measured kernel times, from a replay or from Kronos's own result files.
#pragma once

#include "core/schedule/schedule.h"

#include <map>
#include <optional>

namespace mpilens::schedule
{

/// The times of consecutive kernels of one job.
struct MeasuredJob {
    std::size_t begin = 0; ///< The first of them, in Schedule::kernels.
    std::vector<KernelTime> times;
};

struct Measured {
    std::map<std::size_t, MeasuredJob> jobs; ///< By index into Schedule::jobs.
    std::vector<std::string> warnings;

    /// Returns nothing unless all of the slice was measured.
    std::optional<double> secondsOf(const Slice& slice) const;
    /// The parts of a selection that were measured.
    Selection within(std::span<const Slice> selection) const;
};

/// Adds one .kresults file. Nothing in it names its job, which is `id` if that is given, else the job-ID in its path,
/// else the only job that it fits. Throws InputError.
void addKronosResults(Measured& measured, const Schedule& schedule, std::string_view text, const std::string& source,
                      std::string id = {});

struct KronosFile {
    std::string path;
    std::string id; ///< Its job's id, or empty if none was given.
};

/// Each path is a file, ID=FILE, or a folder with such files in or below it.
std::vector<KronosFile> kronosFilesOf(std::span<const std::string> paths);
Measured openKronosResults(const Schedule& schedule, std::span<const std::string> paths);

} // namespace mpilens::schedule
