#include "core/view/workspace/snapshot.h"

#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/formats/writefile.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/open.h"
#include "core/schedule/replay/replay.h"
#include "core/view/workspace/kepttimes.h"

#include <filesystem>

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;

SavedRun savedRunOf(const Workspace& workspace, const Entry& entry, const std::string& path)
{
    const Run& run = entry.analysed->run;
    SavedRun saved{FileLink::to(run.source, path),
                   entry.title,
                   entry.note,
                   entry.group,
                   workspace.current && workspace.current->entry == entry.id,
                   entry.follows,
                   entry.reading};
    saved.renamed = entry.renamed;
    for (std::size_t index = 0; index < entry.series.size(); ++index) {
        const SeriesState& state = entry.series[index];
        const SeriesKey key{entry.id, index};
        saved.series.push_back({run.series[index].name, state.shown, key == workspace.current,
                                key == workspace.baseline, state.name, state.style, state.fit,
                                key == workspace.pingpong});
    }
    return saved;
}

void copyBeside(FileLink& link, const std::string& path, const std::string& runsFolder)
{
    const fs::path run = link.absolute;
    std::error_code failed;
    if (run.parent_path() != runsFolder || !fs::is_regular_file(run, failed))
        return;
    const fs::path folder = fs::absolute(path).replace_extension() += "-files";
    fs::create_directory(folder, failed);
    writeFile(folder / run.filename(), loadText(run));
    link.relative = FileLink::to(folder / run.filename(), path).relative;
}

/// Returns the series that the file has gained, and that are to be shown.
std::vector<SeriesKey> addSavedRun(Snapshot& snapshot, const SavedRun& saved,
                                   std::shared_ptr<const AnalysedRun> analysed)
{
    Workspace& workspace = snapshot.explore;
    Entry& entry = workspace.entries.emplace_back(Entry{.id = workspace.nextId++,
                                                        .analysed = std::move(analysed),
                                                        .title = saved.title,
                                                        .note = saved.note,
                                                        .group = saved.group,
                                                        .follows = saved.follows,
                                                        .reading = saved.reading,
                                                        .renamed = saved.renamed});
    const Run& run = entry.analysed->run;
    if (entry.title.empty())
        entry.title = fs::path(run.source).filename();
    if (saved.current || !workspace.current)
        workspace.current = {entry.id, 0};
    // By name, since a file may have gained or lost series.
    std::map<std::string_view, const SavedSeries*> byName;
    for (const SavedSeries& series : saved.series)
        byName[series.of] = &series;
    // A run that was shown whole stays whole.
    const bool showsNew = !saved.series.empty() && std::ranges::all_of(saved.series, &SavedSeries::shown);
    std::vector<SeriesKey> gained;
    for (const Series& series : run.series) {
        if (!byName.contains(series.name))
            gained.push_back({entry.id, entry.series.size()});
        const SavedSeries state = byName.contains(series.name) ? *byName[series.name] : SavedSeries();
        const SeriesKey key{entry.id, entry.series.size()};
        entry.series.push_back({state.shown, state.style, state.name, state.fit});
        workspace.current = state.current ? key : workspace.current;
        workspace.baseline = state.baseline ? key : workspace.baseline;
        workspace.pingpong = state.textbookSource ? key : workspace.pingpong;
        byName.erase(series.name);
    }
    for (const auto& [name, state] : byName)
        if (state->shown)
            snapshot.changedFiles.push_back(
                fmt::format("{}: the workspace shows '{}', which the file no longer holds.", run.source, name));
    if (showsNew)
        return gained;
    if (!gained.empty() && std::ranges::any_of(saved.series, &SavedSeries::shown))
        snapshot.changedFiles.push_back(fmt::format("{}: the file has gained {}, which the workspace does not show.",
                                                    run.source, counted(gained.size(), "series", "series")));
    return {};
}

SavedSchedule savedScheduleOf(const schedule::ScheduleViewState& viewState, const std::string& path)
{
    SavedSchedule saved{.file = FileLink::to(viewState.opened ? viewState.opened->source : "", path),
                        .fingerprint = viewState.opened ? fingerprintOf(*viewState.opened) : "",
                        .whatIf = viewState.whatIf,
                        .scale = viewState.scaling.empty() ? Settings() : viewState.scale,
                        .filter = viewState.filter,
                        .tree = viewState.tree,
                        .node = viewState.node,
                        .view = viewState.view == schedule::View::Costliest ? schedule::View::Types : viewState.view,
                        .level = viewState.level,
                        .weight = viewState.weight,
                        .listsCostliest = viewState.view == schedule::View::Costliest,
                        .recordingView = viewState.program.view};
    for (const auto& recorded : viewState.program.recordings)
        saved.recordings.push_back(FileLink::to(recorded->source, path));
    if (viewState.program.recordedOn)
        saved.recordedOn = profileText(*viewState.program.recordedOn);
    for (const auto& machine : viewState.machines)
        if (machine)
            saved.machines.push_back(profileText(*machine));
    if (viewState.measured)
        keepTimes(saved, *viewState.measured);
    return saved;
}

/// Only files are opened: a workspace that named a pipe or standard input would wait for ever.
bool canBeOpened(const std::string& source)
{
    std::error_code absent;
    return isBuiltIn(source) || fs::is_regular_file(source, absent);
}

/// The files that the window has read, and that cannot be read again.
std::vector<std::string> goneFiles(const Snapshot& snapshot)
{
    std::vector<std::string> files;
    for (const Entry& entry : snapshot.explore.entries)
        if (!entry.live)
            files.push_back(entry.analysed->run.source);
    if (snapshot.schedule.opened)
        files.push_back(snapshot.schedule.opened->source);
    for (const auto& recorded : snapshot.schedule.program.recordings)
        if (!recording::isRecordingFolder(recorded->source))
            files.push_back(recorded->source);
    std::erase_if(files, [](const std::string& file) { return file == "-" || canBeOpened(file); });
    return files;
}

void requireFile(const std::string& source)
{
    if (!canBeOpened(source))
        throw InputError(
            "{}: the workspace lists this file, and it is gone. Restore the file, and open the workspace again.",
            source);
}

recording::RecordingViewState programStateOf(const SavedSchedule& saved, const std::string& path,
                                             SourceLoader loadSource)
{
    recording::RecordingViewState program{.view = saved.recordingView};
    for (const FileLink& link :
         std::span(saved.recordings).first(std::min(saved.recordings.size(), recording::maxRecordings))) {
        const std::string source = link.resolved(path);
        const bool isFolder = recording::isRecordingFolder(source);
        if (!isFolder)
            requireFile(source);
        program.recordings.push_back(std::make_shared<const recording::Recording>(
            isFolder ? recording::openRecording(source) : recording::readRecording(loadSource(source), source)));
    }
    if (saved.recordedOn)
        program.recordedOn = std::make_shared<const schedule::Profile>(schedule::readProfile(*saved.recordedOn, path));
    return program;
}

schedule::ScheduleViewState viewStateOf(const SavedSchedule& saved, const std::string& path, SourceLoader loadSource,
                                        std::vector<std::string>& problems)
{
    schedule::ScheduleViewState viewState{.whatIf = saved.whatIf,
                                          .filter = saved.filter,
                                          .tree = saved.tree,
                                          .view = saved.listsCostliest ? schedule::View::Costliest : saved.view,
                                          .level = saved.level,
                                          .weight = saved.weight};
    for (std::size_t machine = 0; machine < std::min(saved.machines.size(), schedule::maxMachines); ++machine)
        viewState.machines[machine] =
            std::make_shared<const schedule::Profile>(schedule::readProfile(saved.machines[machine], path));
    const std::string source = saved.file.resolved(path);
    if (source.empty()) {
        viewState.program = programStateOf(saved, path, loadSource);
        return viewState;
    }
    viewState.setSchedule(schedule::readSchedule(loadSource(source), source));
    if (fingerprintOf(*viewState.opened) != saved.fingerprint) {
        if (!saved.measured.empty())
            problems.push_back(source + ": the schedule has changed since its times were measured, so they are left "
                                        "out. Replay it again.");
        return viewState;
    }
    viewState.node = saved.node;
    viewState.scale = withDefaults(schedule::scaleOptions(), checked(schedule::scaleOptions(), saved.scale));
    viewState.scaling = schedule::scalingText(viewState.scale);
    if (!viewState.scaling.empty())
        viewState.shown = std::make_shared<const schedule::Schedule>(scaled(*viewState.opened, viewState.scale));
    if (!saved.measured.empty())
        viewState.measured = std::make_shared<const schedule::Measured>(keptTimes(saved, *viewState.shown, path));
    return viewState;
}

} // namespace

std::vector<std::string> saveSnapshot(const Snapshot& snapshot, const std::string& path, const std::string& runsFolder)
{
    const Workspace& explore = snapshot.explore;
    SavedWorkspace saved{.view = explore.view, .highlighted = explore.highlighted, .window = snapshot.window};
    std::vector<std::string> leftOut;
    for (const Entry& entry : explore.entries) {
        if (entry.analysed->run.source == "-") {
            leftOut.push_back(fmt::format("'{}' came from standard input, so the workspace cannot open it again. Save "
                                          "it with Export Data, and open that.",
                                          entry.title));
            continue;
        }
        SavedRun& run = saved.runs.emplace_back(savedRunOf(explore, entry, path));
        if (!runsFolder.empty() && !entry.live)
            copyBeside(run.file, path, runsFolder);
    }
    for (const SavedRun& run : snapshot.unopened.runs)
        saved.runs.emplace_back(run).file.rebase(snapshot.unopened.listedIn, path);
    saved.schedule = snapshot.unopened.schedule;
    if (saved.schedule) {
        saved.schedule->file.rebase(snapshot.unopened.listedIn, path);
        for (FileLink& link : saved.schedule->recordings)
            link.rebase(snapshot.unopened.listedIn, path);
    }
    if (snapshot.schedule.opened && snapshot.schedule.opened->source == "-")
        leftOut.emplace_back("the schedule came from standard input, so the workspace cannot open it again.");
    else if (!snapshot.schedule.isEmpty() || (snapshot.schedule.machines.front() && !saved.schedule))
        saved.schedule = savedScheduleOf(snapshot.schedule, path);
    writeFile(path, workspaceText(std::move(saved)));
    for (const std::string& file : goneFiles(snapshot))
        leftOut.push_back(fmt::format("{} is gone, and the workspace only points to it. Restore the file, or save its "
                                      "numbers with Export Data before you quit.",
                                      file));
    return leftOut;
}

Zoom zoomOf(const SavedWindow& window)
{
    Zoom zoom;
    for (const auto& [panel, range] : window.zoom)
        if (panel)
            zoom.y[*panel] = range;
        else
            zoom.x = range;
    return zoom;
}

Snapshot openSnapshot(const std::string& path, SourceLoader loadSource)
{
    const SavedWorkspace saved = readWorkspaceFile(loadText(path), path);
    Snapshot snapshot{
        .explore = {.view = saved.view, .highlighted = saved.highlighted}, .window = saved.window, .unopened = {path}};
    std::vector<SeriesKey> gained;
    for (const SavedRun& run : saved.runs) {
        const std::string source = run.file.resolved(path);
        try {
            requireFile(source);
            std::ranges::copy(addSavedRun(snapshot, run, analyseRun(readRun(loadSource(source), source, run.reading))),
                              std::back_inserter(gained));
        } catch (const InputError& error) {
            snapshot.problems.emplace_back(error.what());
            snapshot.unopened.runs.push_back(run);
        }
    }
    snapshot.explore.show(gained);
    try {
        if (saved.schedule && !saved.schedule->file.resolved(path).empty())
            requireFile(saved.schedule->file.resolved(path));
        if (saved.schedule)
            snapshot.schedule = viewStateOf(*saved.schedule, path, loadSource, snapshot.problems);
    } catch (const InputError& error) {
        snapshot.problems.emplace_back(error.what());
        snapshot.unopened.schedule = saved.schedule;
    }
    return snapshot;
}

} // namespace mpilens
