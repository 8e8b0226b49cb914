// mpilens survey: a standard set of benchmarks, and their report.
#include "core/launch/survey.h"
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "app/commands/measuring.h"
#include "app/commands/report.h"
#include "core/formats/outputcheck.h"

namespace mpilens
{
namespace
{

int runSurvey(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    const std::string path = userOptions.has("output") ? userOptions.text("output") : surveyName() + ".html";
    mediumFor(path);
    requireOutputIsNoInput(path, userOptions.list("base"));
    requestOf({}, userOptions); // Reports any error in --base before measuring.
    const WorkResult measurement = measure(surveyWork(userOptions, path));
    if (const auto runs = measurement.runsWithResults(); !runs.empty())
        fmt::print("{}", saveReport(requestOf(runs, userOptions), path));
    measurement.requireComplete();
    return Done;
}

} // namespace

Command surveyCommand()
{
    std::vector<Option> options = {
        {.name = "output",
         .help = "The report, .html or .pdf; the runs go in a folder beside it. Default: survey-DATE-TIME.html.",
         .letter = 'o',
         .placeholder = "FILE"}};
    std::ranges::copy(presentationOptions(), std::back_inserter(options));
    std::ranges::copy(surveyOptions(), std::back_inserter(options));
    return makeCommand("survey", "Measure a machine with a standard set of benchmarks, and write the report", "",
                       options, runSurvey);
}

} // namespace mpilens
