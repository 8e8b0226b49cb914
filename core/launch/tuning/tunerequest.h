// The options of 'mpilens tune', and the launches that each stage of it takes.
#pragma once

#include "core/analysis/tuning/tuning.h"
#include "core/launch/job.h"

namespace mpilens::tuning
{

std::vector<Option> commandOptions();

/// Puts the command's operands among its options, and makes the folder's path absolute. Throws InputError.
Settings optionsWithOperands(Settings options, std::span<const std::string> operands);

class TuneRequest
{
public:
    /// `options` come from optionsWithOperands(). Checks all that can be checked without a launch. Throws InputError.
    explicit TuneRequest(Settings options);

    const Settings& options() const { return m_options; }
    /// With its subjects, of which nothing is known yet.
    const Tuning& start() const { return m_start; }

    /// Lists the library's candidates, and times them if one launch can.
    Job search(const Subject& subject) const;
    /// For Control::byLaunch: groups of launches that take turns, each with one of the default.
    std::vector<Job> sweeps(const Subject& subject) const;
    /// One side of a check of `benchmark` at these sizes. `variables` are NAME=VALUE. Its file goes in `folder`.
    Job checkSide(const Subject& subject, const Benchmark& benchmark, std::span<const Bytes> sizes,
                  const std::vector<std::string>& variables, const std::string& folder) const;

private:
    void addSubjects(const std::string& benchmark, std::span<const int> rankCounts);
    Plan planFor(const Subject& subject, const Benchmark& benchmark, std::span<const Bytes> sizes) const;
    std::string runPath(const std::string& stem, const Subject& subject, const std::string& suffix = {}) const;

    Settings m_options;
    Settings m_place; ///< The launch options that all launches share.
    Tuning m_start;
};

/// The sizes at which the candidates for the eager limit may differ from each other.
std::vector<Bytes> sizesAroundEagerLimits(const Control& control);

} // namespace mpilens::tuning
