#include "app/commands/report.h"

#include "app/commands/inputs.h"
#include "app/commands/textbookoptions.h"
#include "core/formats/companions.h"
#include "core/formats/open.h"
#include "core/formats/outputcheck.h"
#include "core/result/error.h"
#include "core/result/text.h"
#include "core/schedule/read/reader.h"
#include "ui/report/publish.h"
#include "ui/window/application.h"
#include "ui/workspace/snapshot.h"

#include <filesystem>
#include <map>

namespace mpilens
{
namespace
{

using FilesByKind = std::map<Companion, std::vector<std::string>>;

FilesByKind sortedByKind(std::span<const std::string> paths)
{
    FilesByKind files;
    for (const auto& path : paths) {
        std::error_code absent;
        files[std::filesystem::is_regular_file(path, absent) ? companionKindOf(loadText(path)) : Companion::None]
            .push_back(path);
    }
    return files;
}

schedule::Inquiry inquiryAbout(FilesByKind& files)
{
    const auto& schedules = files[Companion::Schedule];
    const auto& profiles = files[Companion::Profile];
    const auto& results = files[Companion::KronosResults];
    if (schedules.size() > 1 || profiles.size() > schedule::maxMachines)
        throw InputError("a report takes one schedule, and profiles of at most two machines. Make one for each.");
    if (schedules.empty() && !(profiles.empty() && results.empty()))
        throw InputError("a profile and Kronos's results are reported with their schedule. Name that too.");
    schedule::Inquiry inquiry;
    if (schedules.empty())
        return inquiry;
    inquiry.opened = inquiry.shown =
        std::make_shared<const schedule::Schedule>(schedule::openSchedule(schedules.front()));
    for (std::size_t machine = 0; machine < profiles.size(); ++machine)
        inquiry.machines[machine] =
            std::make_shared<const schedule::Profile>(schedule::openProfile({&profiles[machine], 1}));
    if (!results.empty())
        inquiry.measured = std::make_shared<const schedule::Measured>(openKronosResults(*inquiry.opened, results));
    return inquiry;
}

Subject subjectOfWorkspace(const Arguments& arguments)
{
    Settings others = arguments.given;
    for (const char* name : {"output", "title", "mask"})
        others.values.erase(name);
    if (arguments.operands.size() > 1 || !others.values.empty())
        throw InputError("a workspace says itself what to read and compare. Give it alone, with at most --title and "
                         "--mask.");
    const Snapshot snapshot = openSnapshot(arguments.operands.front());
    if (!snapshot.problems.empty())
        throw InputError("{}", joined(snapshot.problems, "\n"));
    return {arguments.given.text("title"), snapshot.explore, snapshot.schedule, arguments.given.has("mask")};
}

int runReport(const Arguments& arguments)
{
    const Settings& given = arguments.given;
    if (!given.has("output"))
        throw InputError("no output was named. Add -o report.html or -o report.pdf.");
    mediumFor(given.text("output"));
    for (const auto& inputs : {arguments.operands, given.list("base"), given.list("pingpong")})
        requireOutputIsNoInput(given.text("output"), inputs);
    FilesByKind files = sortedByKind(arguments.operands);
    if (files.contains(Companion::Workspace)) {
        saveReport(subjectOfWorkspace(arguments), given.text("output"));
        return Done;
    }
    const bool withRuns = files.contains(Companion::None) || files.empty();
    if (!withRuns && (given.has("base") || given.has("series")))
        throw InputError("--base and --series are for result files, and none was named. Leave them out.");
    std::vector<Run> runs;
    if (const auto& paths = files[Companion::None]; withRuns)
        runs = given.has("base") ? openSide(paths, given, "new") : openInputs(paths, given);
    Subject subject = subjectOf(std::move(runs), given);
    applyTextbookOptions(subject.workspace, given);
    if (subject.workspace.pingpong)
        subject.workspace.show(*subject.workspace.pingpong, true);
    subject.schedule = inquiryAbout(files);
    saveReport(subject, given.text("output"));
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
         .help = "One file or folder of earlier results, to compare the others with. Repeat it for each further file.",
         .arity = Arity::Repeated,
         .placeholder = "FILE"}};
}

Subject subjectOf(std::vector<Run> runs, const Settings& settings)
{
    Subject subject{.title = settings.text("title"), .masks = settings.has("mask")};
    Workspace& workspace = subject.workspace;
    const bool compares = settings.has("base");
    for (Run& run : compares ? openSide(settings.list("base"), settings, "base") : std::vector<Run>())
        workspace.find(workspace.add(load(std::move(run))))->group = "base";
    for (Run& run : runs)
        workspace.find(workspace.add(load(std::move(run))))->group = compares ? "new" : "";
    workspace.showAll();
    if (compares && !workspace.shownKeys().empty())
        workspace.baseline = workspace.shownKeys().front();
    return subject;
}

std::string saveReport(const Subject& subject, const std::string& path)
{
    requireOutputIsNoInput(path, subject.files());
    const Application application(Application::OffScreen);
    const Draft draft = writeReport(subject, path);
    fmt::print(stderr, "Wrote {}\n", printable(path));
    return (draft.figures.size() > 1 ? alignedTable(draft.figures, 2) : "") +
           (draft.verdicts.size() > 1 ? '\n' + alignedTable(draft.verdicts, 4) : "");
}

Command reportCommand()
{
    auto options = presentationOptions();
    options.insert(
        options.begin(),
        {.name = "output", .help = "The file to write: .html or .pdf.", .letter = 'o', .placeholder = "FILE"});
    options.insert(options.end(), {textbookOption(), pingPongOption()});
    return makeCommand("report", "Write one HTML or PDF file about runs, a schedule or a workspace", "FILE...",
                       withInputOptions(options), runReport);
}

} // namespace mpilens
