// What the Schedule page is asked to show, as a plain value, and the answer that is worked out from it.
#pragma once

#include "core/schedule/breakdown/views.h"
#include "core/view/figure/figure.h"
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
    View view = View::Types;
    Level level = Level::Kernel;
    Weight weight = Weight::Data;

    /// Whether node numbers mean the same in both.
    bool hasNodesOf(const ScheduleViewState& other) const { return opened == other.opened && filter == other.filter; }
};

struct Answer {
    ScheduleViewState viewState;
    std::shared_ptr<const Tree> tree; ///< Null without a schedule.
    std::shared_ptr<const Selection> selection;
    std::string summary;  ///< Of the selection.
    std::string headline; ///< The whole schedule's predicted time.
    std::string caution;  ///< The first reason to doubt it.
    Figure figure;
    TextTable table;
    std::vector<std::string> notes;
};

/// Takes from `earlier` whatever still holds. Slow for a large schedule, so not for the UI thread.
Answer answer(const ScheduleViewState& viewState, const Answer& earlier);

/// The table of the current view, complete and in full precision.
TextTable exportedTable(const Answer& answer);

} // namespace mpilens::schedule
