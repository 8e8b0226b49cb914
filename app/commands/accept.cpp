#include "app/commands/accept.h"

#include "app/commands/analysisjson.h"
#include "app/commands/command.h"
#include "app/commands/measuring.h"
#include "app/commands/report.h"
#include "core/formats/limitsfile.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/launch/acceptancetest.h"
#include "core/view/accept/acceptancetext.h"

#include <algorithm>

namespace mpilens
{
namespace
{

int answer(AcceptanceCase judged, const Settings& options)
{
    const auto acceptance = std::make_shared<const Acceptance>(judgeAcceptance(judged));
    fmt::print("{}", options.has("json") ? acceptanceJson(*acceptance) : acceptanceText(*acceptance));
    std::fflush(stdout);
    if (options.has("junit"))
        writeFile(options.text("junit"), junitText(*acceptance));
    if (options.has("output"))
        saveReport(acceptanceReportRequest(acceptance, std::move(judged.runs), options.text("title")),
                   options.text("output"));
    return acceptance->result == CheckResult::Pass ? Done : Failed;
}

int runAccept(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    if (options.has("output")) {
        requireGui("a report");
        mediumFor(options.text("output"));
    } else if (options.has("title")) {
        throw InputError("--title is for a report. Add -o report.html, or leave it out.");
    }
    const AcceptRequest request = acceptRequestFrom(options, arguments.operands);
    AcceptanceCase judged = openAcceptanceCase(request, arguments.operands, printWarning);
    if (!arguments.operands.empty())
        return answer(std::move(judged), options);

    const Work work = acceptanceWork(request, judged);
    if (!work.ab && judged.reference.empty() && judged.limits.limits.empty() && work.jobs.size() > 1)
        printWarning("without --reference, --limits or --base, the test can find a crash or a slow node, but its "
                     "result cannot be PASS.");
    const WorkResult result = measure(work, options.has("detach"));
    if (result.detached)
        return result.stopped ? Failed : Done;
    addMeasured(judged, work, result);
    return answer(std::move(judged), options);
}

/// In "accept new/* --reference old/*", all the files after the flag are the reference. Throws InputError for
/// "accept --reference old/* new/*", where nothing says where the reference ends.
bool namesFilesBeforeReference(std::span<const std::string> words)
{
    const auto flag =
        std::ranges::find_if(words, [](const std::string& word) { return nameOfSetting(word) == "--reference"; });
    if (flag == words.end())
        return false;
    if (!parseArguments({"mpilens accept", {}, acceptCommandOptions(), "FILE"}, std::span(words.begin(), flag))
             .operands.empty())
        return true;
    if (*flag == "--reference" && words.end() - flag > 3 && withoutDigits(flag[1]) == withoutDigits(flag[2]))
        throw InputError("'{}' could be part of the reference, or a file to judge. Name the files to judge first: "
                         "mpilens accept NEW... --reference OLD...",
                         flag[2]);
    return false;
}

int writeLimits(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    const double tolerance = shareFrom("--tolerance", options.text("tolerance"));
    requireOutputIsNoInput(options.text("output"), arguments.operands);
    if (arguments.operands.empty())
        throw InputError("no file was named. Give the results of good runs, such as those of 'mpilens survey'.");
    const std::string text =
        limitsTextFrom(openSides({}, arguments.operands, options).changed, tolerance, printWarning);
    if (options.has("output"))
        writeFile(options.text("output"), text);
    else
        fmt::print("{}", text);
    return Done;
}

} // namespace

int concludeAcceptance(const Work& work, const WorkResult& result, bool asJson)
{
    Settings options = work.acceptance->options;
    if (asJson)
        options.set("json", "true");
    AcceptanceCase judged = openAcceptanceCase(*work.acceptance, {}, printWarning);
    addMeasured(judged, work, result);
    return answer(std::move(judged), options);
}

Command acceptCommand()
{
    const std::string summary = "Measure a machine or read its results, and answer PASS, FAIL or UNDECIDED";
    return {"accept", summary, [summary](std::span<const std::string> words) {
                auto options = acceptCommandOptions();
                if (namesFilesBeforeReference(words))
                    std::ranges::find(options, "reference", &Option::name)->arity = Arity::Many;
                return makeCommand("accept", summary, "[FILE...]", options, runAccept).run(words);
            }};
}

Command limitsCommand()
{
    return makeCommand("limits", "Write a file of limits for 'mpilens accept' from good runs", "FILE",
                       withInputOptions({{.name = "output",
                                          .help = "Write to this file, not to standard output.",
                                          .letter = 'o',
                                          .placeholder = "FILE"},
                                         {.name = "tolerance",
                                          .defaultValue = "10%",
                                          .help = "The minimum margin between a limit and the measured value. It is "
                                                  "wider where the launches vary more.",
                                          .placeholder = "PERCENT%"}}),
                       writeLimits);
}

} // namespace mpilens
