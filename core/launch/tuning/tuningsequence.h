// Leads a tuning through its stages: the search, sweeps for what one launch cannot switch, and checks until one
// confirms all that is left. It starts nothing itself. Each stage follows from the runs before it, so a tuning that was
// interrupted goes on from the runs in its folder.
#pragma once

#include "core/launch/tuning/tunerequest.h"

namespace mpilens::tuning
{

struct TuningStep {
    Tuning tuning;
    std::optional<Work> work; ///< What is to be measured next; nothing when the tuning is done.
};

class TuningSequence
{
public:
    /// Throws InputError, also if the folder holds anything but a tuning that is not finished.
    explicit TuningSequence(Settings options);

    /// Prepares the files that the work needs. Throws InputError or RunError.
    TuningStep next();
    /// Takes what a step's work measured. Throws as WorkResult::requireComplete does.
    void take(WorkResult result);
    /// The tuning with the part of a step's work that has been measured so far. It touches no file.
    Tuning preview(WorkResult partial) const;

private:
    class Stages;

    TuneRequest m_request;
    std::map<std::string, std::shared_ptr<const Run>> m_runs; ///< By path.
    bool m_continues = false;                                 ///< Some of them were in the folder already.
};

} // namespace mpilens::tuning
