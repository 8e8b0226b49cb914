#include "core/launch/survey.h"

#include "core/base/error.h"
#include "core/formats/outputcheck.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/sitefacts.h"

#include <QDateTime>
#include <QDir>

#include <algorithm>
#include <filesystem>

namespace mpilens
{
namespace
{

/// With a third of a second to start each of 29 launches, this makes a minute.
constexpr double surveySeconds = 45;
constexpr int surveyLaunches = 4;
constexpr int mostLocalRanks = 64;

std::shared_ptr<const Survey> makeSurveyFolder(const std::string& reportPath)
{
    const std::string folder = std::filesystem::absolute(reportPath).replace_extension().string() + "-runs";
    std::error_code error;
    std::filesystem::create_directory(folder, error);
    if (error)
        throw InputError("cannot make {}: {}. Put the report in a folder that you may write to.", folder,
                         error.message());
    if (!std::filesystem::is_empty(folder, error))
        throw InputError("{} holds an earlier survey. Give the report another name, or remove that folder.", folder);
    const auto removeIfEmpty = [](const Survey* survey) {
        QDir().rmdir(QString::fromStdString(survey->folder));
        delete survey;
    };
    return {new Survey{reportPath, folder}, removeIfEmpty};
}

} // namespace

std::vector<Option> surveyOptions()
{
    std::vector<Option> options = {
        {.name = "budget",
         .type = OptionType::Seconds,
         .help = fmt::format("Time spent measuring, over all benchmarks and launches. Default: {}.", surveySeconds),
         .minimum = 1,
         .maximum = 1e5}};
    for (Option option : launchOptions()) {
        if (option.name == "ranks")
            option.help =
                fmt::format("The number of ranks for the collectives and the pairs. Default: one on each node, or "
                            "one for each core of this machine, up to {}.",
                            mostLocalRanks);
        if (option.name == "launches")
            option.help =
                fmt::format("The number of launches of each benchmark. Default: {}, the fewest that give a verdict "
                            "between two surveys.",
                            surveyLaunches);
        option.defaultValue.clear();
        if (!option.name.starts_with("program") && option.name != "placement" && !option.name.starts_with("sweep-"))
            options.push_back(option);
    }
    return options;
}

std::string surveyName()
{
    return QDateTime::currentDateTime().toString("'survey'-yyyyMMdd-HHmmss").toStdString();
}

Work surveyWork(const Settings& userOptions, const std::string& reportPath)
{
    const Settings settings = checked(surveyOptions(), restrictedTo(surveyOptions(), userOptions));
    requireOutputIsNoInput(reportPath, launchInputs(settings));
    const auto survey = makeSurveyFolder(reportPath);
    Settings place = restrictedTo(launchOptions(), settings);
    const int launches = place.has("launches") ? place.integer("launches") : surveyLaunches;
    const double seconds = settings.has("budget") ? settings.seconds("budget") : surveySeconds;
    const PlacedPlan placed = mpilens::place({defaultBenchmark().name, place});
    const bool here = placed.direct() && !placed.plan.userOptions.has("nodes") && !place.has("ranks-per-node");
    if (here && !place.has("ranks") && localCores() > 2)
        place.set("ranks", std::to_string(std::min(localCores(), mostLocalRanks)));

    std::vector<Job> jobs;
    for (const Benchmark& benchmark : benchmarks()) {
        const SurveyShare& part = benchmark.survey;
        if (part.budgetShare == 0)
            continue;
        const bool repeated = !benchmark.mapsPairs;
        Job& job = jobs.emplace_back(
            Job{{benchmark.name, place}, fmt::format("{}/{}.mpilens", survey->folder, benchmark.name)});
        Settings& options = job.plan.userOptions;
        const bool betweenTwo = benchmark.family == Family::PointToPoint;
        if (betweenTwo && here)
            options.values.erase("ranks");
        else if (options.list("ranks").size() > 1 && (betweenTwo || !repeated))
            options.set("ranks", options.list("ranks").back());
        options.values.erase("launches");
        if (repeated && launches > 1)
            options.set("launches", std::to_string(launches));
        options.set("budget",
                    fmt::format("{:.3g}", std::max(seconds * part.budgetShare / (repeated ? launches : 1), 0.05)));
        if (!part.sizes.empty())
            options.set("sizes", part.sizes);
        // Two surveys are compared at the sizes that both measured, so only the ping-pong is worth refining.
        if (jobs.size() > 1 && launchesOf(mpilens::place(job.plan).plan).front().refines)
            options.set("refine", "off");
    }
    return {.jobs = jobs, .survey = survey};
}

} // namespace mpilens
