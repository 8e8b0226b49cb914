// mpilens diagnose: a run's findings.
#include "app/commands/analysisjson.h"
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/view/text/terminaltext.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

int runDiagnose(const Arguments& arguments)
{
    const auto runs = openInputs(arguments.operands, arguments.userOptions);
    std::vector<FileFindings> files;
    std::vector<std::string> texts;
    for (const Run& run : runs) {
        files.push_back({run.source, diagnose(run)});
        texts.push_back((runs.size() > 1 ? printable(run.source) + '\n' : "") +
                        findingsText(files.back().findings, run.series.size() > 1, arguments.userOptions.has("all")));
    }
    fmt::print("{}", arguments.userOptions.has("json") ? findingsJson(files) : joined(texts, "\n"));
    return Done;
}

} // namespace

Command diagnoseCommand()
{
    return makeCommand(
        "diagnose", "Explain what a run measured, and what looks wrong", "FILE",
        withInputOptions({{.name = "all",
                           .type = OptionType::Flag,
                           .help = "List every series that has a finding, and not only the first few of each kind."},
                          {.name = "json", .type = OptionType::Flag, .help = "Print JSON."}}),
        runDiagnose);
}

} // namespace mpilens
