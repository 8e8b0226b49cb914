#include "core/launch/acceptancetest.h"

#include "core/analysis/pathkinds.h"
#include "core/analysis/pooling.h"
#include "core/base/error.h"
#include "core/formats/limitsfile.h"
#include "core/formats/loadtext.h"
#include "core/formats/outputcheck.h"
#include "core/launch/abtest.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/survey.h"
#include "core/plan/repeat.h"
#include "core/plan/variants.h"
#include "core/result/selection.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

namespace mpilens
{
namespace
{

/// Of a paired test. With the launches that are under way at its end, the test takes under a minute and a half.
constexpr double pairedAcceptanceSeconds = 80;
/// A sequential test of fewer pairs can hardly decide, so the default budget gives way to them.
constexpr int leastAcceptancePairs = 6;

/// Those that say what results are held against, and where the answer goes.
std::vector<Option> acceptanceOptions()
{
    return {
        {.name = "reference",
         .help = "A file or folder of reference results to compare with. Repeat the option to give several.",
         .arity = Arity::Repeated,
         .placeholder = "FILE"},
        {.name = "limits",
         .help = "A file of limits, with lines such as 'pingpong at 8 B: at most 2 us'. 'mpilens limits' writes one.",
         .placeholder = "FILE"},
        {.name = "tolerance",
         .help = "How much slower than the reference or the base a benchmark may be. Default: that of the file of "
                 "limits, or else 10%.",
         .placeholder = "PERCENT%"},
        {.name = "benchmarks",
         .type = OptionType::Choice,
         .help = "Measure and judge only these. Default: those of the reference, or else those of a survey, and "
                 "any that a limit names.",
         .choices = transformed(benchmarks(), &Benchmark::name),
         .arity = Arity::Sweep,
         .placeholder = "NAME"},
        {.name = "output",
         .help = "Write a report, as .html or .pdf. Measured runs go in a folder beside it.",
         .letter = 'o',
         .placeholder = "FILE"},
        {.name = "title", .help = "The report's heading."},
        {.name = "junit", .help = "Write the checks as JUnit XML, for a CI system.", .placeholder = "FILE"},
        {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and bytes."}};
}

/// Those that apply only when the results are measured: the two configurations, the budget, and where to run.
std::vector<Option> acceptanceMeasuringOptions()
{
    std::vector<Option> options = {
        {.name = "base",
         .help = "Measure this configuration too, in launches that take turns, and compare the new one with it. Give "
                 "its options as one argument: --base='--host old-mpi'.",
         .placeholder = "OPTIONS"},
        {.name = "new", .help = "Options for the new configuration only.", .placeholder = "OPTIONS"},
        {.name = "sizes",
         .type = OptionType::Sizes,
         .help = "The sizes of all benchmarks. Default: those of a survey."},
        {.name = "runs",
         .help = "A new folder for the measured runs. Default: beside the report, or else the user's data directory.",
         .placeholder = "FOLDER"},
        {.name = "detach",
         .type = OptionType::Flag,
         .help = "Submit to Slurm and return, without waiting. 'mpilens attach' gives the result and its exit status "
                 "later."}};
    for (Option option : surveyOptions()) {
        if (option.name == "budget")
            option.help =
                fmt::format("Time for measuring all benchmarks. Default: that of a survey. With --base or --new it is "
                            "{} s, and at least the time for {} pairs; the test ends as soon as it is decided.",
                            pairedAcceptanceSeconds, leastAcceptancePairs);
        if (option.name == "launches")
            option.help = "The number of launches of each benchmark. Default: 4, or with --base or --new as many pairs "
                          "as a verdict needs.";
        options.push_back(option);
    }
    return options;
}

bool isPaired(const Settings& options)
{
    return options.has("base") || options.has("new");
}

void requireConsistent(const Settings& options, std::span<const std::string> files)
{
    for (const char* name : {"reference", "limits", "output", "junit", "runs"})
        if (std::ranges::count(options.list(name), "") > 0)
            throw InputError("--{} is empty. Give it a name, or leave it out.", name);
    if (options.has("series") && files.empty() && !options.has("reference"))
        throw InputError("--series chooses among the series of files. To choose what is measured, use --benchmarks.");
    for (const char* side : {"base", "new"})
        if (std::error_code ignored; std::filesystem::exists(options.text(side), ignored))
            throw InputError("--{} takes launch options, and '{}' is a file. To judge files, use: mpilens accept NEW "
                             "--reference BASE",
                             side, options.text(side));
    for (const Option& option : acceptanceMeasuringOptions())
        if (!files.empty() && options.has(option.name))
            throw InputError("--{} is for measuring, and files to judge were named. Leave out one or the other.",
                             option.name);
    if (isPaired(options) && options.has("reference"))
        throw InputError("--reference and --base both say what to compare with. Leave one out.");
    if (options.has("sizes") && options.has("reference"))
        throw InputError("the reference decides which sizes are measured, so leave out --sizes.");
    if (isPaired(options) && options.has("budget") && options.has("launches"))
        throw InputError("--launches fixes the number of pairs, so --budget has no effect. Leave one out.");

    std::vector<std::string> inputs = launchInputs(options);
    inputs.insert(inputs.end(), files.begin(), files.end());
    std::ranges::copy(options.list("reference"), std::back_inserter(inputs));
    std::ranges::copy(options.list("limits"), std::back_inserter(inputs));
    for (const char* name : {"output", "junit"}) {
        if (!options.has(name))
            continue;
        requireOutputIsNoInput(options.text(name), inputs);
        const auto folder = std::filesystem::absolute(options.text(name)).parent_path();
        if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
            throw InputError("--{}: there is no folder {}. Create it first.", name, folder.string());
    }
    if (options.has("output") && options.has("junit") &&
        std::filesystem::weakly_canonical(std::filesystem::absolute(options.text("output"))) ==
            std::filesystem::weakly_canonical(std::filesystem::absolute(options.text("junit"))))
        throw InputError("-o and --junit name the same file. Name two files.");
}

/// Logs are told apart by their paths if the reference has the same kinds, or if a limit names one.
void markKindsThatCount(AcceptanceCase& opened)
{
    const PathKinds judged(opened.runs);
    const PathKinds reference(opened.reference);
    const auto names = judged.names();
    const auto isNamed = [&](const Limit& limit) { return names.contains(limit.subject); };
    if (names != reference.names() && std::ranges::none_of(opened.limits.limits, isNamed))
        return;
    judged.mark();
    reference.mark();
}

/// A run that has lost its results stays, since it may have held a chosen benchmark.
void keepBenchmarks(std::vector<Run>& runs, std::span<const std::string> chosen)
{
    const auto isChosen = [&](std::string_view name) { return std::ranges::count(chosen, name) > 0; };
    std::vector<Run> kept;
    for (Run& run : runs) {
        const bool isLost = !run.hasResults() && (run.launches.empty() || isChosen(run.launches.front().benchmark));
        const auto names = transformed(run.series, &Series::benchmark);
        run = selected(std::move(run), [&](std::size_t index) { return isChosen(names[index]); });
        if (!isChosen(PairMap::benchmark))
            run.dataSets.clear();
        if (isLost || run.hasResults())
            kept.push_back(std::move(run));
    }
    runs = std::move(kept);
}

std::vector<const Benchmark*> benchmarksFor(const AcceptanceCase& criteria)
{
    std::set<std::string> names(criteria.required.begin(), criteria.required.end());
    if (names.empty()) {
        for (const Benchmark* benchmark : surveyedBenchmarks())
            if (criteria.reference.empty() || benchmark->mapsPairs)
                names.insert(benchmark->name);
        for (const Limit& limit : criteria.limits.limits)
            names.insert(limit.subject);
        // A file must not make mpilens write to the disk, so the benchmarks that pace themselves are run only by name.
        for (const Run& run : criteria.reference)
            for (const Series& series : run.series)
                if (const Benchmark* known = findBenchmark(series.benchmark);
                    known != nullptr && known->family != Family::Application)
                    names.insert(series.benchmark);
    }
    std::vector<const Benchmark*> chosen;
    for (const Benchmark& benchmark : benchmarks())
        if (names.contains(benchmark.name))
            chosen.push_back(&benchmark);
    return chosen;
}

/// Gives the plan the sizes of the reference, and the options that say what it measured.
void followReference(Plan& plan, std::span<const Run> reference)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    ComparedSide side = sideOf(reference);
    for (ComparedRun& one : side)
        std::erase_if(one.series, [&](const Series* series) {
            return series->benchmark != plan.benchmark || series->points.empty();
        });
    std::erase_if(side, [](const ComparedRun& one) { return one.series.empty(); });
    if (side.empty() || benchmark.family == Family::Application)
        return;
    if (const Run& last = *side.back().run; !last.launches.empty() && last.launches.front().benchmark == plan.benchmark)
        plan.userOptions =
            overlaid(plan.userOptions, restrictedTo(benchmark.options, planRepeating(last, 0).userOptions));
    std::set<Bytes> sizes;
    Comparison unused;
    for (PooledSeries& pooled : poolSide(side, {}, "base", unused))
        sizes.merge(pooled.askedSizes);
    if (!benchmark.sizes.empty())
        plan.userOptions.set("sizes", fmt::format("{}", fmt::join(sizes, ",")));
}

/// The launch options that the base and the new configuration add. Without those two, there is one side that adds none.
std::vector<Settings> launchOptionsOfSides(const Settings& options, std::span<const Benchmark* const> chosen)
{
    const auto firstCurve = std::ranges::find(chosen, false, &Benchmark::mapsPairs);
    if (!isPaired(options) || firstCurve == chosen.end())
        return {Settings()};
    return transformed(std::array{"base", "new"}, [&](const char* side) {
        return restrictedTo(launchOptions(), optionsOfSide(options.text(side), **firstCurve, side));
    });
}

void addSizesOfLimits(Plan& plan, std::span<const Limit> limits, const Settings& side)
{
    const Benchmark& benchmark = benchmarkNamed(plan.benchmark);
    if (benchmark.sizes.empty())
        return;
    const PlannedLaunch launch = launchesOf(place({plan.benchmark, overlaid(plan.userOptions, side)}).plan).front();
    const auto planned = workloadOf(benchmark, launch.engine, launch.ranks).sizes.values;
    std::set sizes(planned.begin(), planned.end());
    for (const Limit& limit : limits)
        if (limit.subject == plan.benchmark && limit.sizes)
            sizes.insert({limit.sizes->first > 0 ? limit.sizes->first : limit.sizes->second, limit.sizes->second});
    if (sizes.size() > planned.size())
        plan.userOptions.set("sizes", fmt::format("{}", fmt::join(sizes, ",")));
}

/// A base and a new job for each benchmark, and then the new side's map of pairs.
void pairPlans(Work& work, std::vector<Plan> plans, const Settings& options, const Settings& newSide,
               const Tolerances& tolerances)
{
    const auto maps = std::ranges::stable_partition(
        plans, [](const Plan& plan) { return !benchmarkNamed(plan.benchmark).mapsPairs; });
    const std::span curves(plans.begin(), maps.begin());
    if (curves.empty())
        throw InputError("a map of pairs is not measured in turns. Add a benchmark with curves to --benchmarks, or use "
                         "--reference.");
    const bool fixed = options.has("launches");
    const double seconds = options.has("budget") ? options.seconds("budget") : pairedAcceptanceSeconds;
    work.ab = {tolerances.compareOptions(), fixed ? 0 : seconds, options.has("budget") ? 1 : leastAcceptancePairs,
               curves.size(), tolerances};
    for (Plan& plan : curves) {
        plan.userOptions.values.erase("launches");
        if (fixed)
            plan.userOptions.set("launches", options.text("launches"));
        if (plan.userOptions.has("budget"))
            plan.userOptions.set("budget", fmt::format("{:.3g}", std::max(seconds / leastAcceptancePairs /
                                                                              static_cast<double>(curves.size()),
                                                                          1.0)));
        std::ranges::move(abWork({plan, options.text("base"), options.text("new")}).jobs,
                          std::back_inserter(work.jobs));
    }
    for (const Plan& plan : maps)
        work.jobs.push_back(
            {.plan = {plan.benchmark, overlaid(plan.userOptions, newSide)}, .title = "new " + plan.benchmark});
}

void chooseFiles(Work& work, const Settings& options)
{
    if (!options.has("runs") && !options.has("output"))
        return;
    work.survey = makeSurveyFolder(options.has("runs") ? std::filesystem::absolute(options.text("runs")).string()
                                                       : runsFolderBeside(options.text("output")),
                                   options.text("output"));
    for (std::size_t job = 0; job < work.jobs.size(); ++job) {
        std::filesystem::path folder = work.survey->folder;
        if (work.ab)
            folder /= work.ab->isBase(job) ? "base" : "new";
        std::filesystem::create_directory(folder);
        work.jobs[job].path = folder / (work.jobs[job].plan.benchmark + ".mpilens");
    }
}

/// Without what says how to launch, which may hold secrets, and with paths that hold in any folder.
AcceptRequest requestToStore(AcceptRequest request)
{
    request.options = restrictedTo(withInputOptions(acceptanceOptions()), request.options);
    for (const char* name : {"reference", "output", "junit"})
        if (request.options.has(name))
            for (std::string& path : request.options.values[name])
                path = std::filesystem::absolute(path);
    return request;
}

} // namespace

std::vector<Option> acceptCommandOptions()
{
    auto options = acceptanceOptions();
    std::ranges::copy(acceptanceMeasuringOptions(), std::back_inserter(options));
    return withInputOptions(options);
}

AcceptRequest acceptRequestFrom(const Settings& options, std::span<const std::string> files)
{
    requireConsistent(options, files);
    return {options, options.has("limits") ? loadText(options.text("limits")) : ""};
}

AcceptanceCase openAcceptanceCase(const AcceptRequest& request, std::span<const std::string> files, const Warn& warn)
{
    const Settings& options = request.options;
    AcceptanceCase opened{.required = options.list("benchmarks")};
    if (options.has("limits"))
        opened.limits = readLimits(request.limitsText, options.text("limits"));
    if (options.has("tolerance"))
        opened.limits.tolerances.usual = shareFrom("--tolerance", options.text("tolerance"));
    OpenedSides sides = openSides(options.list("reference"), files, options, LostRuns::Kept, warn);
    opened.reference = std::move(sides.base);
    opened.runs = std::move(sides.changed);
    markKindsThatCount(opened);
    if (!opened.required.empty()) {
        keepBenchmarks(opened.reference, opened.required);
        keepBenchmarks(opened.runs, opened.required);
        const auto leftOut = std::erase_if(opened.limits.limits, [&](const Limit& limit) {
            return findBenchmark(limit.subject) != nullptr && std::ranges::count(opened.required, limit.subject) == 0;
        });
        if (leftOut > 0)
            opened.notes.push_back(fmt::format("--benchmarks leaves out {} of {}.", counted(leftOut, "limit", "limits"),
                                               opened.limits.source));
    }
    if (options.has("reference") && std::ranges::none_of(opened.reference, &Run::hasResults))
        throw InputError("the reference holds no results{}. Give the files of a good run.",
                         opened.required.empty() ? "" : " of the chosen benchmarks");
    return opened;
}

Work acceptanceWork(const AcceptRequest& request, const AcceptanceCase& criteria)
{
    const Settings& options = request.options;
    const auto chosen = benchmarksFor(criteria);
    const auto sides = launchOptionsOfSides(options, chosen);
    auto plans = surveyPlans(options, chosen, sides);
    for (Plan& plan : plans) {
        if (options.has("sizes") && !benchmarkNamed(plan.benchmark).sizes.empty())
            plan.userOptions.set("sizes", options.text("sizes"));
        followReference(plan, criteria.reference);
        addSizesOfLimits(plan, criteria.limits.limits, sides.back());
    }

    Work work{.acceptance = requestToStore(request)};
    if (isPaired(options))
        pairPlans(work, plans, options, sides.back(), criteria.limits.tolerances);
    else
        work.jobs = transformed(plans, [](Plan plan) {
            turnOffRefinement(plan);
            return Job{.plan = plan, .title = "accept " + plan.benchmark};
        });
    if (options.has("detach") && !place(work.jobs.front().plan).plan.userOptions.has("slurm"))
        throw InputError("--detach is for a batch job. Add --slurm, or leave it out.");
    chooseFiles(work, options);
    return work;
}

void addMeasured(AcceptanceCase& judged, const Work& work, WorkResult result)
{
    if (result.failure && result.failure->isBadInput)
        result.requireComplete();
    judged.interruption = problemOf([&] { result.requireComplete(); });
    judged.paired = work.ab.has_value();
    for (std::size_t job = 0; job < result.runs.size(); ++job) {
        if (std::ranges::count(judged.required, work.jobs[job].plan.benchmark) == 0)
            judged.required.push_back(work.jobs[job].plan.benchmark);
        if (!result.runs[job].launches.empty())
            (work.ab && work.ab->isBase(job) ? judged.reference : judged.runs).push_back(std::move(result.runs[job]));
    }
}

} // namespace mpilens
