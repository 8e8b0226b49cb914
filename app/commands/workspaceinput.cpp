#include "app/commands/workspaceinput.h"

#include "app/commands/gui.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/inputs.h"
#include "core/formats/loadtext.h"
#include "core/formats/outputcheck.h"
#include "core/result/records.h"

#include <filesystem>
#include <fstream>

namespace mpilens
{
namespace
{

/// Only a JSON object that is no record of a run can be one, so other files are not read twice.
bool holdsWorkspace(const std::string& path)
{
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        return false;
    std::string start(recordPrefix.size(), ' ');
    (std::ifstream(path) >> std::ws).read(start.data(), std::ssize(start));
    const bool mayBeOne = (start.front() == '{' && start != recordPrefix) || extensionOf(path) == ".mpiws";
    return mayBeOne && fileKindOf(loadText(path)) == FileKind::Workspace;
}

/// The operand that named the run's file, or else the innermost folder that holds it.
std::size_t operandOf(const Run& run, std::span<const std::string> operands)
{
    const auto closeness = [&](const std::string& operand) {
        const bool holds = run.source.starts_with(operand.ends_with('/') ? operand : operand + '/');
        return run.source == operand || holds ? operand.size() : 0;
    };
    return std::ranges::max_element(operands, {}, closeness) - operands.begin();
}

} // namespace

Option labelOption()
{
    return {.name = "label",
            .help = "The name of a file's or a folder's curves. Give it once for each, in their order. Files with one "
                    "name count as one machine.",
            .arity = Arity::Repeated};
}

std::optional<Snapshot> openWorkspaceOperand(const Arguments& typed, const std::string& output)
{
    if (std::ranges::none_of(typed.operands, holdsWorkspace))
        return std::nullopt;
    if (typed.operands.size() > 1)
        throw InputError("a workspace already says which files to read. Give it alone.");
    for (const Option& option : withInputOptions({}))
        if (typed.userOptions.has(option.name))
            throw InputError("--{} is for result files. A workspace already says what to read, so leave it out.",
                             option.name);
    Snapshot snapshot = openSnapshot(typed.operands.front(), gui::isBuilt() ? gui::sourceText : loadText);
    // The problems of runs come first, and that of a schedule does not concern curves.
    if (const std::size_t missing = snapshot.unopened.runs.size(); missing > 0)
        throw InputError("{}", joined(std::span(snapshot.problems).first(missing), "\n"));
    std::ranges::for_each(snapshot.changedFiles, printWarning);
    const Workspace& workspace = snapshot.explore;
    if (workspace.shownKeys().empty() && workspace.currentDataSet() == nullptr)
        throw InputError("{}: the workspace has no ticked curve. Tick one on the Explore page, and save it again.",
                         typed.operands.front());
    if (output != "-")
        requireOutputIsNoInput(
            output, transformed(workspace.entries, [](const Entry& entry) { return entry.analysed->run.source; }));
    return snapshot;
}

Workspace workspaceOf(std::vector<Run> runs)
{
    Workspace workspace;
    for (Run& run : runs)
        workspace.add(analyseRun(std::move(run)));
    workspace.showAll();
    return workspace;
}

void applyLabels(Workspace& workspace, const Arguments& typed, bool isWorkspaceFile)
{
    const auto labels = typed.userOptions.list("label");
    if (labels.empty())
        return;
    if (std::ranges::any_of(labels, [](const std::string& label) { return trimmed(label).empty(); }))
        throw InputError("--label is empty. Give each file a name.");
    std::vector<Entry*> entries;
    for (Entry& entry : workspace.entries)
        if (!isWorkspaceFile || std::ranges::any_of(entry.series, &SeriesState::shown))
            entries.push_back(&entry);
    const std::size_t wanted = isWorkspaceFile ? entries.size() : typed.operands.size();
    if (labels.size() != wanted)
        throw InputError("--label is given {}, and {}. Give it once for each.", counted(labels.size(), "time", "times"),
                         isWorkspaceFile ? "the workspace shows " + counted(wanted, "run", "runs")
                                         : counted(wanted, "file or folder is", "files or folders are") + " named");
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Entry& entry = *entries[index];
        entry.rename(labels[isWorkspaceFile ? index : operandOf(entry.analysed->run, typed.operands)]);
        // A series' own name stands alone in a legend, and would hide the label.
        for (SeriesState& state : entry.series)
            if (!state.name.empty())
                state.name = entry.title + ": " + state.name;
    }
}

} // namespace mpilens
