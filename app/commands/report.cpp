#include "app/commands/report.h"

#include "app/commands/gui.h"
#include "app/commands/textbookoptions.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/inputs.h"
#include "core/formats/open.h"
#include "core/formats/outputcheck.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/open.h"
#include "core/view/workspace/snapshot.h"

#include <filesystem>
#include <map>

namespace mpilens
{
namespace
{

using FilesByKind = std::map<FileKind, std::vector<std::string>>;

FilesByKind sortedByKind(std::span<const std::string> paths)
{
    FilesByKind files;
    for (const auto& path : paths) {
        std::error_code absent;
        const FileKind ofFolder = recording::isRecordingFolder(path) ? FileKind::Recording : FileKind::None;
        files[std::filesystem::is_regular_file(path, absent) ? fileKindOf(loadText(path)) : ofFolder].push_back(path);
    }
    for (const FileKind kind : {FileKind::Lesson, FileKind::Submission})
        if (files.contains(kind))
            requireResultFile(loadText(files[kind].front()), files[kind].front());
    return files;
}

schedule::ScheduleViewState viewStateFor(FilesByKind& files)
{
    const auto& schedules = files[FileKind::Schedule];
    const auto& profiles = files[FileKind::Profile];
    const auto& results = files[FileKind::KronosResults];
    const auto& recordings = files[FileKind::Recording];
    if (recordings.size() > recording::maxRecordings || (!recordings.empty() && !schedules.empty()))
        throw InputError("a report takes one schedule, or up to two recordings. Make a separate report for each.");
    if (schedules.size() > 1 || profiles.size() > schedule::maxMachines)
        throw InputError(
            "a report takes one schedule, and profiles of at most two machines. Make a separate report for each.");
    if (schedules.empty() && (!results.empty() || (!profiles.empty() && recordings.empty())))
        throw InputError(
            "a profile and Kronos's results are reported with their schedule. Name the schedule file too.");
    schedule::ScheduleViewState viewState;
    if (!schedules.empty())
        viewState.setSchedule(schedule::openSchedule(schedules.front()));
    for (const std::string& path : recordings)
        viewState.program.recordings.push_back(
            std::make_shared<const recording::Recording>(recording::openRecording(path)));
    for (std::size_t machine = 0; machine < profiles.size(); ++machine)
        viewState.machines[machine] =
            std::make_shared<const schedule::Profile>(schedule::openProfile({&profiles[machine], 1}));
    if (!results.empty())
        viewState.measured = std::make_shared<const schedule::Measured>(openKronosResults(*viewState.opened, results));
    return viewState;
}

ReportRequest requestForWorkspace(const Arguments& arguments)
{
    Settings others = arguments.userOptions;
    for (const char* name : {"output", "title", "mask"})
        others.values.erase(name);
    if (arguments.operands.size() > 1 || !others.values.empty())
        throw InputError("a workspace already says what to read and compare. Give it alone, with at most --title and "
                         "--mask.");
    const Snapshot snapshot = openSnapshot(arguments.operands.front(), gui::sourceText);
    if (!snapshot.problems.empty())
        throw InputError("{}", joined(snapshot.problems, "\n"));
    return {arguments.userOptions.text("title"), snapshot.explore, snapshot.schedule,
            arguments.userOptions.has("mask")};
}

ReportRequest requestForSides(OpenedSides sides, const Settings& settings)
{
    ReportRequest request{.title = settings.text("title"), .masks = settings.has("mask")};
    Workspace& workspace = request.workspace;
    const bool compares = settings.has("base");
    for (Run& run : sides.base)
        workspace.find(workspace.add(analyseRun(std::move(run))))->group = "base";
    for (Run& run : sides.changed)
        workspace.find(workspace.add(analyseRun(std::move(run))))->group = compares ? "new" : "";
    workspace.showAll();
    if (compares && !workspace.shownKeys().empty())
        workspace.baseline = workspace.shownKeys().front();
    return request;
}

int runReport(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    if (!userOptions.has("output"))
        throw InputError("no output was named. Add -o report.html or -o report.pdf.");
    mediumFor(userOptions.text("output"));
    for (const auto& inputs : {arguments.operands, userOptions.list("base"), userOptions.list("pingpong")})
        requireOutputIsNoInput(userOptions.text("output"), inputs);
    FilesByKind files = sortedByKind(arguments.operands);
    if (files.contains(FileKind::Workspace)) {
        saveReport(requestForWorkspace(arguments), userOptions.text("output"));
        return Done;
    }
    const bool withRuns = files.contains(FileKind::None) || files.empty();
    if (!withRuns && (userOptions.has("base") || userOptions.has("series")))
        throw InputError("--base and --series are for result files, and none was named. Leave them out.");
    OpenedSides sides;
    if (const auto& paths = files[FileKind::None]; userOptions.has("base") && !paths.empty())
        sides = openSides(userOptions.list("base"), paths, userOptions);
    else if (withRuns)
        sides.changed = openInputs(paths, userOptions);
    ReportRequest request = requestForSides(std::move(sides), userOptions);
    applyTextbookOptions(request.workspace, userOptions);
    if (request.workspace.pingpong)
        request.workspace.show(*request.workspace.pingpong, true);
    request.schedule = viewStateFor(files);
    saveReport(request, userOptions.text("output"));
    return Done;
}

} // namespace

std::vector<Option> presentationOptions()
{
    return {
        {.name = "title", .help = "The report's heading."},
        {.name = "mask",
         .type = OptionType::Flag,
         .help = "Replace names with aliases, and leave out logs, notes and other free text."},
        {.name = "base",
         .help =
             "One file or folder of earlier results, to compare the others with. Repeat the option to give several.",
         .arity = Arity::Repeated,
         .placeholder = "FILE"}};
}

ReportRequest requestOf(std::vector<Run> runs, const Settings& settings)
{
    return requestForSides({openSides(settings.list("base"), {}, settings).base, std::move(runs)}, settings);
}

std::string saveReport(const ReportRequest& request, const std::string& path)
{
    requireOutputIsNoInput(path, request.files());
    const ReportDocument report = gui::saveReport(path, request);
    fmt::print(stderr, "Wrote {}\n", printable(path));
    return (report.measurements.size() > 1 ? alignedTable(report.measurements, 2) : "") +
           (report.verdicts.size() > 1 ? '\n' + alignedTable(report.verdicts, 4) : "");
}

Command reportCommand()
{
    auto options = presentationOptions();
    options.insert(
        options.begin(),
        {.name = "output", .help = "The file to write: .html or .pdf.", .letter = 'o', .placeholder = "FILE"});
    options.insert(options.end(), {textbookOption(), pingPongOption()});
    return makeCommand("report", "Write one HTML or PDF file about runs, a schedule, recordings or a workspace",
                       "FILE...", withInputOptions(options), runReport);
}

} // namespace mpilens
