// mpilens diagnose: a run's findings.
#include "app/commands/analysisjson.h"
#include "app/commands/command.h"
#include "core/analysis/findinggroups.h"
#include "core/analysis/guidelines.h"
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
    const auto curves = transformed(runs, summarise);
    std::vector<CurveOfRun> all;
    for (std::size_t index = 0; index < runs.size(); ++index)
        for (const Curve& curve : curves[index])
            all.push_back({&runs[index], &curve});
    std::vector<FileFindings> files;
    std::vector<std::string> texts;
    for (const Run& run : runs) {
        auto findings = diagnose(run, curves[files.size()]);
        std::ranges::move(brokenGuidelinesAcrossRuns(run, all), std::back_inserter(findings));
        sortByImportance(findings);
        files.push_back({run.source, std::move(findings)});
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
