#include "core/launch/launchqueue.h"

#include "core/base/error.h"
#include "core/plan/membership.h"

#include <random>

namespace mpilens
{
namespace
{

/// No pair takes less time, so the budget ends before the queue does.
constexpr double shortestPairSeconds = 0.2;
constexpr int mostPairs = 1000;
constexpr int mostSequentialLaunches = 5000;

/// A job's launches, a list for each of its --launches.
using Passes = std::vector<std::vector<QueuedLaunch>>;

Passes passesOf(std::size_t job, Plan asked, const Plan& placed)
{
    const auto launches = launchesOf(placed);
    Passes passes(withDefaults(launchOptions(), placed.userOptions).integer("launches"));
    // The command repeats only one side of an A/B run, so --paired would be refused.
    if (launches.size() == passes.size())
        asked.userOptions.values.erase("paired");
    const std::string command = recordedCommandOf(asked);
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const PlannedLaunch& launch = launches[i];
        passes[i / (launches.size() / passes.size())].push_back(
            {job,
             launch,
             {command, "", withoutSecrets(launch.launcher), static_cast<int>(launches.size()), launch.label, launch.mca,
              launch.env}});
    }
    return passes;
}

/// Queues enough passes to fill the budget. Each is marked as the last, so that the files are complete after any pass.
void repeatUntilBudget(std::vector<Passes>& jobs, const AbDesign& design)
{
    double sweep = 0;
    for (std::size_t base = 0; base < jobs.size(); base += 2)
        sweep += static_cast<double>(std::max(jobs[base].front().size(), jobs[base + 1].front().size()));
    const double wanted = std::min({design.budgetSeconds / shortestPairSeconds / sweep, mostSequentialLaunches / sweep,
                                    static_cast<double>(mostPairs)});
    for (Passes& passes : jobs) {
        passes.resize(std::max(static_cast<int>(std::ceil(wanted)), design.leastPairs), std::vector(passes.front()));
        for (std::size_t pass = 0; pass < passes.size(); ++pass)
            for (QueuedLaunch& queued : passes[pass])
                queued.context.plannedLaunches = static_cast<int>((pass + 1) * passes[pass].size());
    }
}

/// Where both sides sweep over the same values in another order, launches of one value become partners.
void alignSweeps(const std::vector<QueuedLaunch>& base, std::vector<QueuedLaunch>& changed)
{
    for (std::size_t i = 0; i < std::min(base.size(), changed.size()); ++i) {
        const auto partner = std::ranges::find(changed, base[i].launch.label,
                                               [](const QueuedLaunch& queued) { return queued.launch.label; });
        if (partner != changed.end())
            std::swap(changed[i], *partner);
    }
}

/// Adds the pairs of one benchmark in one pass.
void addPairs(std::vector<LaunchGroup>& groups, std::span<Passes> sides, std::size_t pass)
{
    const std::size_t first = groups.size();
    for (Passes& passes : sides) {
        for (std::size_t i = 0; pass < passes.size() && i < passes[pass].size(); ++i) {
            groups.resize(std::max(groups.size(), first + i + 1));
            groups[first + i].launches.push_back(std::move(passes[pass][i]));
        }
    }
}

std::vector<LaunchGroup> pairUp(std::vector<Passes> jobs, const AbDesign& design, const std::string& seed)
{
    std::vector<LaunchGroup> groups;
    for (const Passes& passes : std::span(jobs).subspan(2 * design.benchmarks))
        for (const auto& pass : passes)
            for (const QueuedLaunch& queued : pass)
                groups.push_back({.launches = {queued}});
    jobs.resize(2 * design.benchmarks);
    for (std::size_t base = 0; base < jobs.size(); base += 2)
        for (auto& pass : jobs[base + 1])
            alignSweeps(jobs[base].front(), pass);
    if (design.isSequential())
        repeatUntilBudget(jobs, design);
    std::seed_seq words(seed.begin(), seed.end());
    std::mt19937 coin(words);
    const std::size_t passCount = std::ranges::max_element(jobs, {}, &Passes::size)->size();
    for (std::size_t pass = 0; pass < passCount; ++pass) {
        const std::size_t first = groups.size();
        for (std::size_t base = 0; base < jobs.size(); base += 2)
            addPairs(groups, std::span(jobs).subspan(base, 2), pass);
        for (LaunchGroup& group : std::span(groups).subspan(first))
            if (coin() % 2 == 1)
                std::ranges::reverse(group.launches);
        groups.back().completesPass = design.isSequential() ? static_cast<int>(pass) + 1 : 0;
    }
    return groups;
}

/// Splits each pass into the fewest groups that hold it, of nearly equal size.
std::vector<LaunchGroup> groupSweeps(const Passes& passes, std::size_t largest)
{
    std::vector<LaunchGroup> groups;
    for (const auto& pass : passes) {
        const std::size_t first = groups.size();
        const std::size_t count = (pass.size() + largest - 1) / largest;
        groups.resize(first + count);
        for (std::size_t i = 0; i < pass.size(); ++i)
            groups[first + i * count / pass.size()].launches.push_back(pass[i]);
    }
    return groups;
}

std::vector<LaunchGroup> alternateJobs(const std::vector<Passes>& jobs, std::size_t largestGroup)
{
    std::vector<std::vector<LaunchGroup>> byJob;
    std::size_t most = 0;
    for (const Passes& passes : jobs)
        most = std::max(most, byJob.emplace_back(groupSweeps(passes, largestGroup)).size());
    std::vector<LaunchGroup> groups;
    for (std::size_t turn = 0; turn < most; ++turn)
        for (std::size_t position = 0; position < jobs.size(); ++position)
            if (auto& groupsOfJob = byJob[turn % 2 == 0 ? position : jobs.size() - 1 - position];
                turn < groupsOfJob.size())
                groups.push_back(std::move(groupsOfJob[turn]));
    return groups;
}

/// Why these launches cannot take turns, as far as is known before trying; empty if they can.
std::string whyNoTurns(const LaunchGroup& group, std::span<const PlacedPlan> placed)
{
    const auto firstHostOf = [&](const QueuedLaunch& queued) {
        const Nodes nodes = nodesOf(queued.launch.launcher);
        return nodes.named.empty() ? placed[queued.job].site.destination : nodes.named.front().name;
    };
    const QueuedLaunch& first = group.launches.front();
    if (benchmarkNamed(first.launch.benchmark).family == Family::Application)
        return first.launch.benchmark + " does not measure in short batches, between which it could pause.";
    for (const QueuedLaunch& queued : group.launches) {
        if (queued.launch.launcher.has("program"))
            return "a program other than the engine cannot take turns.";
        if (firstHostOf(queued) != firstHostOf(first))
            return "their first ranks are on different hosts.";
    }
    return {};
}

} // namespace

std::string alternationNotice(const std::string& reason)
{
    return "whole launches ran one after the other, which is noisier than taking turns, because " + reason;
}

LaunchQueue queueLaunches(const Work& work, std::span<const PlacedPlan> placed, const std::string& seed)
{
    std::vector<Passes> jobs;
    jobs.reserve(placed.size());
    for (std::size_t job = 0; job < placed.size(); ++job)
        jobs.push_back(passesOf(job, work.jobs[job].plan, placed[job].plan));
    const auto chosen = [&](std::string_view choice) {
        return std::ranges::any_of(placed,
                                   [&](const auto& one) { return one.plan.userOptions.text("paired") == choice; });
    };
    const bool off = chosen("off") || seed.empty();
    LaunchQueue queue{.groups = work.ab ? pairUp(jobs, *work.ab, seed) : alternateJobs(jobs, off ? 1 : maxMembers),
                      .mustTakeTurns = chosen("on")};
    if (!off && !work.ab && whyNoTurns(queue.groups.front(), placed).empty() &&
        std::ranges::any_of(jobs, [](const Passes& one) { return one.front().size() > maxMembers; }))
        queue.notice = fmt::format("at most {} launches take turns at a time, so this sweep ran in several groups. "
                                   "Curves of different groups also differ by the machine's drift.",
                                   maxMembers);

    for (std::size_t index = 0; index < queue.groups.size(); ++index) {
        LaunchGroup& group = queue.groups[index];
        queue.launchCount += group.launches.size();
        if (group.launches.size() < 2)
            continue;
        group.name = fmt::format("{}-{}", seed, index);
        const std::string obstacle = whyNoTurns(group, placed);
        group.takesTurns = !off && obstacle.empty();
        if (queue.mustTakeTurns && !group.takesTurns)
            throw InputError("--paired on: the launches cannot take turns, because {} Use --paired auto.",
                             off ? "one side says --paired off." : obstacle);
        // A schedule's calibration has several launches, but they are not compared. A start-up has no turns to miss.
        if (const Benchmark* benchmark = findBenchmark(group.launches.front().launch.benchmark);
            !off && !obstacle.empty() && benchmark != nullptr && !benchmark->oneSamplePerLaunch)
            queue.notice = alternationNotice(obstacle);
        for (QueuedLaunch& queued : group.launches)
            if (work.ab)
                queued.context.pairing = {group.name, false, work.ab->isSequential()};
    }
    if (queue.mustTakeTurns && std::ranges::none_of(queue.groups, &LaunchGroup::takesTurns))
        throw InputError("--paired on has an effect only in a sweep over launch options, or in 'mpilens ab'. Leave it "
                         "out.");
    return queue;
}

} // namespace mpilens
