// What a report is about.
#pragma once

#include "core/analysis/tuning/tuning.h"
#include "core/view/accept/acceptance.h"
#include "core/view/explore/workspace.h"
#include "core/view/schedule/viewstate.h"

namespace mpilens
{

struct ReportRequest {
    std::string title;   ///< Empty for the usual one.
    Workspace workspace; ///< Its shown series, and its maps of pairs.
    schedule::ScheduleViewState schedule;
    bool masks = false;                           ///< Names are replaced, and free text is left out.
    std::shared_ptr<const Acceptance> acceptance; ///< If set, it comes first. It cannot be masked.
    std::shared_ptr<const tuning::Tuning> tuning; ///< If set, the report is about that alone.

    /// The files of its runs, ticked or not, of its schedule and of its recordings.
    std::vector<std::string> files() const
    {
        auto paths = transformed(workspace.entries, [](const Entry& entry) { return entry.analysed->run.source; });
        if (schedule.opened)
            paths.push_back(schedule.opened->source);
        for (const auto& recording : schedule.program.recordings)
            paths.push_back(recording->source);
        return paths;
    }
};

/// The answer, followed by the runs that were judged.
ReportRequest acceptanceReportRequest(std::shared_ptr<const Acceptance> acceptance, std::vector<Run> runs,
                                      const std::string& title);

} // namespace mpilens
