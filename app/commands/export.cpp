// mpilens export: results as CSV, JSON, or OSU's or mpptest's layout.
#include "core/formats/export.h"
#include "app/commands/command.h"
#include "app/commands/figureoptions.h"
#include "app/commands/workspaceinput.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/view/explore/namedruns.h"
#include "core/view/figure/figuretable.h"

#include <unistd.h>

#include <cstring>
#include <utility>

namespace mpilens
{
namespace
{

constexpr const char* columnsFormat = "columns";

std::string columnsText(Workspace workspace, const Settings& typed)
{
    applyViewOptions(workspace.view, typed);
    applyLookOptions(workspace.view.figure, typed);
    workspace.view.figure.notes = true;
    const Presentation presentation = present(workspace);
    requireRankSizes(presentation);
    std::string text = columnsCsv(presentation.figure);
    if (!presentation.figure.note.empty())
        printWarning(presentation.figure.note);
    return text;
}

std::string textToExport(const Arguments& arguments)
{
    const Settings& typed = arguments.userOptions;
    const bool inColumns = typed.text("format") == columnsFormat;
    for (const char* option : {"ranks-at", "units"})
        if (typed.has(option) && !inColumns)
            throw InputError("--{} needs --format columns. The other formats hold every size, in seconds and bytes.",
                             option);
    auto snapshot = openWorkspaceOperand(arguments, typed.text("output"));
    auto runs = snapshot ? std::vector<Run>() : openInputs(arguments.operands, typed);
    if (snapshot || inColumns || typed.has("label")) {
        Workspace workspace = snapshot ? std::move(snapshot->explore) : workspaceOf(std::exchange(runs, {}));
        applyLabels(workspace, arguments, snapshot.has_value());
        if (inColumns)
            return columnsText(std::move(workspace), typed);
        runs = snapshot ? namedRuns(workspace) : transformed(workspace.entries, namedRun);
    }
    const auto format = typed.has("format") ? enumNamed<ExportFormat>(exportFormatNames, typed.text("format"))
                                            : exportFormatFor(typed.text("output"));
    std::string text = exportText(runs, format);
    if (const std::string loss = exportLoss(runs, format); !loss.empty())
        printWarning(loss);
    return text;
}

int exportFiles(const Arguments& arguments)
{
    const std::string output = arguments.userOptions.text("output");
    if (output != "-")
        requireOutputIsNoInput(output, arguments.operands);
    std::string text = textToExport(arguments);
    if (!output.empty() && output != "-") {
        writeFile(output, text);
        return Done;
    }
    if (::isatty(STDOUT_FILENO))
        text = printable(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        throw RunError("cannot write to standard output: {}.", std::strerror(errno));
    return Done;
}

} // namespace

Command exportCommand()
{
    auto formats = exportFormatNames;
    formats.emplace_back(columnsFormat);
    return makeCommand(
        "export", "Write results, or a workspace's ticked curves, as CSV, JSON, or in OSU's or mpptest's layout",
        "FILE...",
        withInputOptions(
            {{.name = "format",
              .type = OptionType::Choice,
              .help = "csv has a row for each point, samples a row for each sample, and columns a column for each "
                      "curve. By default the output's extension decides (.json, .osu, .gpl), or else it is csv.",
              .choices = formats},
             {.name = "output",
              .help = "Write to this file, not to standard output.",
              .letter = 'o',
              .placeholder = "FILE"},
             labelOption(),
             unitsOption(),
             ranksAtOption()}),
        exportFiles);
}

} // namespace mpilens
