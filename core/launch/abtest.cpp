#include "core/launch/abtest.h"

#include "core/analysis/pooling.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/survey.h"
#include "core/plan/arguments.h"

namespace mpilens
{
namespace
{

/// The number of pairs for a side without --launches when the other has it, and the minimum under the default budget.
constexpr int usualPairs = 8;
/// With more rounds, most of the error comes from differences between launches, so another pair is worth more.
constexpr int roundsOfOnePair = 20;

Plan abSide(Plan plan, const Settings& own)
{
    plan.userOptions = overlaid(plan.userOptions, own);
    turnOffRefinement(plan);
    return plan;
}

void shortenLaunches(Plan& plan)
{
    const auto isGiven = [&](const char* name) { return plan.userOptions.has(name); };
    if (benchmarkNamed(plan.benchmark).family != Family::Application &&
        std::ranges::none_of(std::array{"program", "rounds", "until", "precision", "patience", "max-rounds"}, isGiven))
        plan.userOptions.set("rounds", std::to_string(roundsOfOnePair));
}

/// Makes the checks that need no measurement, so that a useless run costs no time and replaces no file.
void requireComparable(const Plan& base, const Plan& changed)
{
    if (benchmarkNamed(base.benchmark).mapsPairs)
        throw InputError("'{0}' measures a map of links and no curve, so there is nothing to compare. Use 'mpilens run "
                         "{0}' for each configuration, or 'mpilens ab {1}'.",
                         base.benchmark, defaultBenchmark().name);
    if (base.userOptions.has("program") || changed.userOptions.has("program"))
        return;
    const auto workloadsOf = [](const Plan& plan) {
        std::map<int, Workload> byRanks;
        for (const PlannedLaunch& launch : launchesOf(place(plan).plan))
            if (!byRanks.contains(launch.ranks))
                byRanks[launch.ranks] = workloadOf(benchmarkNamed(launch.benchmark), launch.engine, launch.ranks);
        return byRanks;
    };
    const auto newWorkloads = workloadsOf(changed);
    std::string obstacle;
    for (const auto& [baseRanks, one] : workloadsOf(base)) {
        for (const auto& [newRanks, other] : newWorkloads) {
            const auto& sizes = one.sizes.values;
            obstacle = whyUnlike(seriesOf(benchmarkNamed(base.benchmark), baseRanks),
                                 seriesOf(benchmarkNamed(base.benchmark), newRanks));
            if (obstacle.empty() && !sizes.empty() &&
                std::ranges::find_first_of(sizes, other.sizes.values) == sizes.end())
                obstacle = "they have no size in common";
            if (obstacle.empty())
                return;
        }
    }
    throw InputError("the two configurations cannot be compared: {}. Change --base or --new.", obstacle);
}

} // namespace

Settings optionsOfSide(const std::string& flags, const Benchmark& benchmark, std::string_view side)
{
    const auto words = shellWords(flags);
    try {
        return parseArguments({"mpilens ab " + benchmark.name, "", planOptions(benchmark)}, words).userOptions;
    } catch (const InputError& error) {
        throw InputError("in the {} side's options, '{}': {}", side, flags, error.what());
    }
}

Work abWork(const AbRequest& request)
{
    const auto jobOf = [&](const char* side, const std::string& flags) {
        const Settings own = optionsOfSide(flags, benchmarkNamed(request.common.benchmark), side);
        const std::string shown =
            withoutSecrets(own) == own
                ? flags
                : shellCommand(toArguments(planOptions(benchmarkNamed(request.common.benchmark)), withoutSecrets(own)));
        return Job{abSide(request.common, own),
                   request.stem.empty() ? "" : fmt::format("{}-{}.mpilens", request.stem, side),
                   std::string(trimmed(fmt::format("{} {} {}", side, request.common.benchmark, shown)))};
    };
    Work work{{jobOf("base", request.baseFlags), jobOf("new", request.newFlags)}, AbDesign{request.compare}};
    requireComparable(work.jobs.front().plan, work.jobs.back().plan);
    if (std::ranges::any_of(work.jobs, [](const Job& job) { return job.plan.userOptions.has("launches"); })) {
        if (request.budgetSeconds)
            throw InputError("--launches fixes the number of pairs, so --total-budget has no effect. Leave one out.");
        for (Job& job : work.jobs)
            job.plan.userOptions.values.try_emplace("launches", std::vector{std::to_string(usualPairs)});
        return work;
    }
    // If --budget gives one launch more than the default total, the total grows to match.
    const Settings& common = request.common.userOptions;
    const double launchBudget = parseSeconds(common.text("budget")).value_or(0);
    work.ab->budgetSeconds = request.budgetSeconds.value_or(std::max(abBudgetSeconds, launchBudget));
    work.ab->leastPairs = request.budgetSeconds ? 1 : usualPairs;
    for (Job& job : work.jobs)
        shortenLaunches(job.plan);
    return work;
}

} // namespace mpilens
