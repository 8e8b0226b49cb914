// A workspace as it is stored: which files are open, and all that the user did with them.
// docs/file-format.md describes it.
#pragma once

#include "core/formats/options.h"
#include "core/plan/plan.h"
#include "core/schedule/breakdown/composition.h"
#include "core/schedule/breakdown/tree.h"
#include "core/schedule/breakdown/views.h"
#include "core/view/recording/analysis.h"
#include "core/view/workspace/viewoptions.h"

namespace mpilens
{

constexpr int workspaceVersion = 1;
constexpr Bytes maxWorkspaceBytes = 64 * mebibyte;
constexpr std::size_t maxWorkspaceRuns = 10'000;

struct FileLink {
    std::string relative; ///< From the workspace's folder.
    std::string absolute; ///< Where it was when the workspace was saved.

    /// A path that is not absolute, such as a built-in example's, is kept as it is.
    static FileLink to(const std::string& path, const std::string& workspacePath);
    /// The relative path if it leads to a file, so that a folder can move; else the absolute one.
    std::string resolved(const std::string& workspacePath) const;
    /// Makes the relative path lead to the same place from another workspace.
    void rebase(const std::string& fromWorkspace, const std::string& toWorkspace);
};

struct SavedSeries {
    std::string of; ///< Its name in the run's file.
    bool shown = false;
    bool current = false;
    bool baseline = false;
    std::string name;
    SeriesStyle style = {-1};
    FitOptions fit;
    bool textbookSource = false; ///< The user chose it as the ping-pong for textbook costs.
};

struct SavedRun {
    FileLink file;
    std::string title;
    std::string note;
    std::string group;
    bool current = false;
    bool follows = false;
    ReadOptions reading{.needsEvidence = false}; ///< Files from before that key have tables that were opened without.
    std::vector<SavedSeries> series;
    bool renamed = false;
};

struct SavedTimes {
    std::size_t job = 0;
    std::size_t begin = 0;
    std::vector<double> longest; ///< Of each kernel, as in KernelTime.
    std::vector<double> finish;
};

struct SavedSchedule {
    FileLink file;
    std::string fingerprint;           ///< Times and node numbers hold only for the schedule that has this one.
    std::vector<std::string> machines; ///< Each as the text of a profile.
    schedule::WhatIf whatIf;
    Settings scale; ///< What the replay was scaled by.
    std::vector<SavedTimes> measured;
    std::vector<std::string> measuredWarnings;
    std::string filter;
    schedule::TreeOptions tree;
    int node = 0;
    schedule::View view = schedule::View::Types;
    schedule::Level level = schedule::Level::Kernel;
    schedule::Weight weight = schedule::Weight::Data;
    bool listsCostliest = false; ///< It overrides `view`, which keeps to the values that earlier releases read.
    std::vector<FileLink> recordings;
    std::optional<std::string> recordedOn; ///< The text of a profile.
    recording::View recordingView = recording::View::Calls;
};

struct SavedRange {
    std::optional<int> panel; ///< None for the x axis.
    Interval range;
};

/// What only the window uses.
struct SavedWindow {
    std::string page;
    std::string tab;
    std::string filter;
    std::vector<SavedRange> zoom;
    Plan form;
    int pairFigure = 0; ///< As PairMetric.
    int pairOrder = 0;  ///< As EndOrder.
};

struct SavedWorkspace {
    std::vector<SavedRun> runs;
    ViewOptions view;
    std::vector<Bytes> highlighted;
    std::optional<SavedSchedule> schedule;
    SavedWindow window;
};

/// Throws InputError past a limit, since the file would not open again.
std::string workspaceText(SavedWorkspace workspace);
/// Unknown keys are skipped, and missing ones keep their defaults. Throws InputError naming the JSON path.
SavedWorkspace readWorkspaceFile(std::string_view text, const std::string& source);

} // namespace mpilens
