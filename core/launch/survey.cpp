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

/// Of a benchmark that is no part of a survey.
constexpr double usualBudgetShare = 0.1;

double budgetShareOf(const Benchmark& benchmark)
{
    return benchmark.survey.budgetShare > 0 ? benchmark.survey.budgetShare : usualBudgetShare;
}

} // namespace

std::string runsFolderBeside(const std::string& reportPath)
{
    return std::filesystem::absolute(reportPath).replace_extension().string() + "-runs";
}

std::shared_ptr<const Survey> makeSurveyFolder(const std::string& folder, const std::string& reportPath)
{
    std::error_code error;
    std::filesystem::create_directory(folder, error);
    if (error)
        throw InputError("cannot create {}: {}. Put the report in a folder that you can write to.", folder,
                         error.message());
    if (!std::filesystem::is_empty(folder, error))
        throw InputError("{} holds an earlier survey. Give {} another name, or remove that folder.", folder,
                         folder == runsFolderBeside(reportPath.empty() ? "-" : reportPath) ? "the report" : "--runs");
    const auto removeIfEmpty = [](const Survey* survey) {
        for (const char* inside : {"/base", "/new", ""})
            QDir().rmdir(QString::fromStdString(survey->folder + inside));
        delete survey;
    };
    return {new Survey{reportPath, folder}, removeIfEmpty};
}

std::vector<Option> placeOptions()
{
    auto options = launchOptions();
    std::erase_if(options, [](const Option& option) {
        return option.name.starts_with("program") || option.name == "placement" || option.name.starts_with("sweep-");
    });
    return options;
}

std::vector<Option> surveyOptions()
{
    std::vector<Option> options = {
        {.name = "budget",
         .type = OptionType::Seconds,
         .help = fmt::format("Time spent measuring, over all benchmarks and launches. Default: {}.", surveySeconds),
         .minimum = 1,
         .maximum = 1e5}};
    for (Option option : placeOptions()) {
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
        options.push_back(option);
    }
    return options;
}

std::string surveyName()
{
    return QDateTime::currentDateTime().toString("'survey'-yyyyMMdd-HHmmss").toStdString();
}

std::vector<const Benchmark*> surveyedBenchmarks()
{
    auto surveyed = transformed(benchmarks(), [](const Benchmark& benchmark) { return &benchmark; });
    std::erase_if(surveyed, [](const Benchmark* benchmark) { return benchmark->survey.budgetShare == 0; });
    return surveyed;
}

std::vector<Plan> surveyPlans(const Settings& userOptions, std::span<const Benchmark* const> chosen,
                              const std::vector<Settings>& sides)
{
    const Settings settings = checked(surveyOptions(), restrictedTo(surveyOptions(), userOptions));
    Settings place = restrictedTo(launchOptions(), settings);
    const int launches = place.has("launches") ? place.integer("launches") : surveyLaunches;
    double shares = 0;
    for (const Benchmark* benchmark : chosen)
        shares += budgetShareOf(*benchmark);
    const double secondsPerShare = settings.has("budget") ? settings.seconds("budget") / shares : surveySeconds;
    const bool here = std::ranges::all_of(sides, [&](const Settings& side) {
        const Settings options = overlaid(place, side);
        const PlacedPlan placed = mpilens::place({defaultBenchmark().name, options});
        return placed.direct() && !placed.plan.userOptions.has("nodes") && !options.has("ranks-per-node");
    });
    if (here && !place.has("ranks") && localCores() > 2)
        place.set("ranks", std::to_string(std::min(localCores(), mostLocalRanks)));

    return transformed(chosen, [&](const Benchmark* benchmark) {
        const bool repeated = !benchmark->mapsPairs;
        Plan plan{benchmark->name, place};
        Settings& options = plan.userOptions;
        const bool fewRanks = benchmark->family == Family::PointToPoint || benchmark->family == Family::Local;
        if (fewRanks && here)
            options.values.erase("ranks");
        else if (options.list("ranks").size() > 1 && (fewRanks || !repeated))
            options.set("ranks", options.list("ranks").back());
        options.values.erase("launches");
        if (repeated && launches > 1)
            options.set("launches", std::to_string(launches));
        // A benchmark that paces itself would be cut off.
        if (benchmark->family != Family::Application || benchmark->mapsPairs)
            options.set("budget", fmt::format("{:.3g}", std::max(secondsPerShare * budgetShareOf(*benchmark) /
                                                                     (repeated ? launches : 1),
                                                                 0.05)));
        if (!benchmark->survey.sizes.empty())
            options.set("sizes", benchmark->survey.sizes);
        return plan;
    });
}

void turnOffRefinement(Plan& plan)
{
    if (!plan.userOptions.has("refine") && !plan.userOptions.has("program") &&
        launchesOf(place(plan).plan).front().refines)
        plan.userOptions.set("refine", "off");
}

Work surveyWork(const Settings& userOptions, const std::string& reportPath)
{
    auto plans = surveyPlans(userOptions, surveyedBenchmarks());
    requireOutputIsNoInput(reportPath, launchInputs(restrictedTo(surveyOptions(), userOptions)));
    Work work{.survey = makeSurveyFolder(runsFolderBeside(reportPath), reportPath)};
    for (Plan& plan : plans) {
        // Two surveys are compared at the sizes that both measured, so only the ping-pong is worth refining.
        if (!work.jobs.empty())
            turnOffRefinement(plan);
        work.jobs.push_back(
            {plan, fmt::format("{}/{}.mpilens", work.survey->folder, plan.benchmark), "survey " + plan.benchmark});
    }
    return work;
}

} // namespace mpilens
