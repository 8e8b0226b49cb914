#include "core/schedule/predict/prediction.h"

#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/schedule/predict/clocks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mpilens::schedule
{
namespace
{

void layOutTimeline(const Schedule& schedule, Prediction& prediction)
{
    auto& jobs = prediction.jobs;
    jobs.resize(schedule.jobs.size());
    std::vector<std::optional<JobTime>> opened(schedule.gates.size());
    std::optional<std::size_t> last;
    std::optional<Interval> timed;
    for (const std::size_t index : schedule.order) {
        const Job& job = schedule.jobs[index];
        const Body& body = schedule.bodies[job.body];
        const auto waitFor = [&](JobTime& time, std::size_t other) {
            if (jobs[other].end >= time.start)
                time = {.start = jobs[other].end, .waitsFor = other};
        };
        if (!opened[job.gate]) {
            opened[job.gate] = {.start = schedule.gates[job.gate].earliest};
            for (const std::size_t other : schedule.gates[job.gate].after)
                waitFor(*opened[job.gate], other);
        }
        JobTime time = body.startDelay > opened[job.gate]->start ? JobTime{body.startDelay} : *opened[job.gate];
        if (job.follows)
            waitFor(time, index - 1);
        time.end = time.start + (body.end > body.begin ? prediction.kernels[body.end - 1].finish : 0);
        jobs[index] = time;
        if (!last || time.end > jobs[*last].end)
            last = index;
        if (body.timed)
            timed = timed ? Interval{std::min(timed->low, time.start), std::max(timed->high, time.end)}
                          : Interval{time.start, time.end};
    }
    prediction.seconds = last ? jobs[*last].end : 0;
    if (timed)
        prediction.timedSeconds = timed->high - timed->low;
    for (; last; last = jobs[*last].waitsFor) {
        jobs[*last].critical = true;
        prediction.criticalPath.push_back(*last);
    }
    std::ranges::reverse(prediction.criticalPath);
}

void addCautions(const Schedule& schedule, const Simulation& simulation, Prediction& prediction)
{
    std::size_t external = 0;
    std::size_t notified = 0;
    std::size_t wider = 0;
    int widest = 0;
    const int measuredRanks = prediction.profile.ranks;
    for (const Job& job : schedule.jobs) {
        const Body& body = schedule.bodies[job.body];
        external += body.external ? 1 : 0;
        notified += schedule.gates[job.gate].unpredictable ? 1 : 0;
        wider += measuredRanks > 0 && body.ranks > measuredRanks ? 1 : 0;
        widest = std::max(widest, body.ranks);
    }
    auto& cautions = prediction.cautions;
    if (!simulation.missingCosts().empty())
        cautions.push_back(fmt::format("Not predicted: {}. The profile has no cost for them, so they count as zero. "
                                       "Measure a profile, or enter the costs.",
                                       fmt::join(simulation.missingCosts(), ", ")));
    if (external > 0)
        cautions.push_back(fmt::format("Not predicted: {}, whose work is unknown and counts as zero.",
                                       counted(external, "external job", "external jobs")));
    if (notified > 0)
        cautions.push_back(fmt::format("Not predicted: the wait of {} for a signal from a running external job.",
                                       counted(notified, "job", "jobs")));
    prediction.lowerBound = !cautions.empty();
    if (const std::string caution = fewRoundsCaution(prediction.profile); !caution.empty())
        cautions.push_back(caution);
    if (wider > 0)
        cautions.push_back(fmt::format("Extrapolated: {} of up to {} ranks, where {} measured. A broadcast is taken to "
                                       "grow with log2 of the ranks, and every pair to be as fast as the measured one.",
                                       counted(wider, "job", "jobs"), widest,
                                       counted(measuredRanks, "rank was", "ranks were")));
    if (!simulation.extrapolatedCosts().empty())
        cautions.push_back(fmt::format("Extrapolated: {} larger than any measured, at the rate of the largest.",
                                       fmt::join(simulation.extrapolatedCosts(), ", ")));
    if (simulation.inLockstep())
        cautions.emplace_back("Too many ranks and kernels to simulate one by one: every kernel takes as long as its "
                              "busiest rank, which can only overestimate.");
}

std::vector<std::string> assumptionsOf(const Schedule& schedule, const Profile& profile)
{
    const auto has = [&](KernelType type) { return std::ranges::count(schedule.kernels, type, &Kernel::type) > 0; };
    auto lines = profile.sources;
    lines.emplace_back("A job starts as soon as it may, with no queue or start-up, and has a core for each rank. Jobs "
                       "do not slow each other.");
    if (has(KernelType::Cpu))
        lines.emplace_back(
            "A flop is one iteration of Kronos's multiply-add loop, far slower than the processor's peak.");
    if (has(KernelType::Mpi))
        lines.emplace_back("A message blocks both its ranks, and a broadcast blocks all. Other pairs continue.");
    if (has(KernelType::Mpi) && profile.broadcasts.empty())
        lines.emplace_back("No broadcast was measured, so one costs ceil(log2 ranks) messages.");
    if (has(KernelType::Read) || has(KernelType::Write))
        lines.push_back(fmt::format("A job's ranks share one disk's rate. {}",
                                    profile.read.known() ? "Reads come from the page cache unless they invalidate it."
                                                         : "All reads come from the disk."));
    if (has(KernelType::Memory) || has(KernelType::PersistentMemory))
        lines.emplace_back("Filling memory counts as compute, and persistent memory as ordinary memory.");
    return lines;
}

} // namespace

Prediction predict(const Schedule& schedule, const Profile& profile)
{
    Prediction prediction{profile, std::vector<KernelTime>(schedule.kernels.size()),
                          std::vector<double>(schedule.kernels.size())};
    Simulation simulation(schedule, profile);
    std::vector<bool> done(schedule.bodies.size());
    for (const Job& job : schedule.jobs) {
        if (!done[job.body])
            simulation.run(schedule.bodies[job.body], prediction);
        done[job.body] = true;
    }
    layOutTimeline(schedule, prediction);
    addCautions(schedule, simulation, prediction);
    prediction.assumptions = assumptionsOf(schedule, profile);
    return prediction;
}

double secondsOf(const Schedule& schedule, const Prediction& prediction, const Slice& slice)
{
    const std::size_t first = schedule.bodyOf(slice.job).begin;
    return secondsOf(std::span(prediction.kernels).subspan(first), slice.begin - first, slice.end - first);
}

Split splitOf(const Schedule& schedule, const Prediction& prediction, std::span<const Slice> selection)
{
    Split split{};
    auto& [compute, pointToPoint, collective, io] = split;
    for (const Slice& slice : selection) {
        const std::size_t first = schedule.bodyOf(slice.job).begin;
        for (std::size_t index = slice.begin; index < slice.end; ++index) {
            const Kernel& kernel = schedule.kernels[index];
            const double added =
                prediction.kernels[index].finish - (index > first ? prediction.kernels[index - 1].finish : 0);
            if (kernel.type == KernelType::Mpi) {
                collective += prediction.collectiveSeconds[index];
                if (kernel.pairwiseCount > 0)
                    pointToPoint += std::max(added - prediction.collectiveSeconds[index], 0.0);
            } else if (kernel.type >= KernelType::Read && kernel.type <= KernelType::Metadata) {
                io += added;
            } else {
                compute += added;
            }
        }
    }
    return split;
}

Selection criticalJobs(const Schedule& schedule, const Prediction& prediction)
{
    Selection selection = selectJobs(schedule);
    std::erase_if(selection, [&](const Slice& slice) { return !prediction.jobs[slice.job].critical; });
    return selection;
}

} // namespace mpilens::schedule
