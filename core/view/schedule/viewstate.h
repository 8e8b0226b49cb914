// What the Schedule page should show, as a plain value, and the view that is computed from it.
#pragma once

#include "core/schedule/breakdown/views.h"
#include "core/schedule/replay/replay.h"
#include "core/view/figure/figure.h"
#include "core/view/recording/analysis.h"
#include "core/view/schedule/tables.h"

namespace mpilens::schedule
{

struct ScheduleViewState {
    std::shared_ptr<const Schedule> opened;
    std::shared_ptr<const Schedule> shown; ///< The opened one, or the scaled copy that was replayed.
    std::string scaling;                   ///< How the two differ; empty if they do not.
    Settings scale;                        ///< The same, as scaleOptions().
    std::array<std::shared_ptr<const Profile>, maxMachines> machines;
    WhatIf whatIf; ///< Changes the second machine, or else a copy of the first.
    std::shared_ptr<const Measured> measured;
    std::string filter;
    TreeOptions tree;
    int node = 0; ///< The selection, which drives every view.
    View view = View::Costliest;
    Level level = Level::Kernel;
    Weight weight = Weight::Predicted;
    recording::RecordingViewState program; ///< The page shows its recordings if there is no schedule.

    /// Opens and shows it, in the place of whatever was shown.
    void setSchedule(std::shared_ptr<const Schedule> schedule);
    void setSchedule(Schedule schedule) { setSchedule(std::make_shared<const Schedule>(std::move(schedule))); }
    void setRecordings(std::vector<std::shared_ptr<const recording::Recording>> recordings);
    bool isEmpty() const { return !opened && program.recordings.empty(); }
    /// Whether node numbers mean the same in both.
    bool hasNodesOf(const ScheduleViewState& other) const { return opened == other.opened && filter == other.filter; }
};

struct ScheduleView {
    ScheduleViewState viewState;
    std::shared_ptr<const Tree> tree;                    ///< Null without a schedule.
    std::shared_ptr<const recording::Analysis> analysis; ///< Null without a recording.
    std::shared_ptr<const Selection> selection;
    std::string summary;  ///< Of the selection.
    std::string headline; ///< The whole schedule's predicted time, in sentences.
    std::string caution;  ///< The first caution about that prediction.
    Figure figure;
    TextTable table;
    std::size_t leftColumns = 1; ///< The columns of the table that hold text.
    std::vector<std::string> notes;
};

/// Reuses whatever is still valid in `earlier`. Slow for a large schedule, so not for the UI thread.
ScheduleView answer(const ScheduleViewState& viewState, const ScheduleView& earlier);

/// The table of the current view, complete and in full precision.
TextTable exportedTable(const ScheduleView& answer);

struct PreparedReplay {
    std::shared_ptr<const Schedule> opened;
    std::shared_ptr<const Schedule> scaled;
    std::string scaling; ///< Empty if it is not scaled.
    Settings scale;
    Replay replay;
};

/// `userOptions` holds scaleOptions() and replayOptions(). It is slow for a large schedule, and throws InputError.
PreparedReplay prepareReplay(const ScheduleView& answer, const Settings& userOptions);

} // namespace mpilens::schedule
