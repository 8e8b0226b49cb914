#include "core/schedule/read/parsedschedule.h"

#include "core/base/cancellation.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace mpilens::schedule
{
namespace
{

/// The counts are doubles, since nested repeats multiply and could overflow an integer.
struct Extent {
    double jobs = 0;
    double kernels = 0;
};

Extent extentOf(const ParsedJob& parsed, const Schedule& schedule)
{
    Extent one;
    if (parsed.body)
        one = {1, static_cast<double>(schedule.bodies[*parsed.body].end - schedule.bodies[*parsed.body].begin)};
    for (const ParsedJob& child : parsed.children) {
        const Extent part = extentOf(child, schedule);
        one = {one.jobs + part.jobs, one.kernels + part.kernels};
    }
    return {one.jobs * static_cast<double>(parsed.repeat), one.kernels * static_cast<double>(parsed.repeat)};
}

class Expansion
{
public:
    explicit Expansion(Schedule& schedule) : m_schedule(schedule) {}

    void place(const ParsedJob& parsed, const std::string& id, std::size_t gate, std::size_t firstOfComposite)
    {
        throwIfCancelled();
        auto& jobs = m_schedule.jobs;
        if (parsed.body)
            jobs.push_back({id, *parsed.body, gate, jobs.size() > firstOfComposite});
        std::size_t position = 0;
        for (const ParsedJob& child : parsed.children)
            for (std::size_t copy = 0; copy < child.repeat; ++copy)
                place(child, fmt::format("{}.{}", id, position++), gate, firstOfComposite);
        if (const auto wanted = m_lastJobOf.find(id); wanted != m_lastJobOf.end())
            wanted->second = jobs.size() - 1;
    }

    /// Only the ids that something waits for are remembered.
    void registerId(const ParsedJob& parsed)
    {
        for (const Dependency& dependency : parsed.depends)
            m_lastJobOf.emplace(dependency.id, std::nullopt);
        for (const ParsedJob& child : parsed.children)
            registerId(child);
    }

    void resolve(const ParsedJob& parsed, const Path& path, Gate& gate, ErrorList& errors) const
    {
        if (parsed.repeat == 0)
            return;
        gate.earliest = std::max(gate.earliest, parsed.earliest);
        gate.unpredictable |= parsed.unpredictable;
        for (const Dependency& dependency : parsed.depends) {
            if (const auto job = m_lastJobOf.at(dependency.id))
                gate.after.push_back(*job);
            else
                errors.add((path / "depends")[dependency.position],
                           fmt::format("no job has the id '{:.40}'. Ids are positions from 0, counted after repeats",
                                       dependency.id));
        }
        for (std::size_t child = 0; child < parsed.children.size(); ++child)
            resolve(parsed.children[child], (path / "jobs")[child], gate, errors);
    }

private:
    Schedule& m_schedule;
    std::unordered_map<std::string, std::optional<std::size_t>> m_lastJobOf;
};

/// `unmet` is how many jobs each gate still waits for, when no more can start.
void reportCycle(const Schedule& schedule, const std::vector<std::size_t>& unmet, ErrorList& errors)
{
    const auto stuck = [&](std::size_t job) { return unmet[schedule.jobs[job].gate] > 0; };
    std::size_t job = 0;
    while (!stuck(job))
        ++job;
    std::vector<std::size_t> walk;
    std::vector<bool> seen(schedule.gates.size());
    for (; !seen[schedule.jobs[job].gate];
         job = *std::ranges::find_if(schedule.gates[schedule.jobs[job].gate].after, stuck)) {
        seen[schedule.jobs[job].gate] = true;
        walk.push_back(job);
    }
    const std::size_t gate = schedule.jobs[job].gate;
    walk.erase(walk.begin(), std::ranges::find(walk, gate, [&](std::size_t one) { return schedule.jobs[one].gate; }));
    walk.front() = job;
    std::vector<std::string> ids;
    for (std::size_t step = 0; step < std::min<std::size_t>(walk.size(), 8); ++step)
        ids.push_back(schedule.jobs[walk[step]].id);
    if (ids.size() < walk.size())
        ids.emplace_back("…");
    errors.add(fmt::format("$.jobs[{}].depends", gate),
               fmt::format("a cycle, in which each job waits for the next: {} → {}. Remove one of these dependencies",
                           joined(ids, " → "), ids.front()));
}

/// Kahn's algorithm, over gates so that the copies of a job share their edges.
void putInOrder(Schedule& schedule, ErrorList& errors)
{
    std::vector<std::vector<std::size_t>> opens(schedule.jobs.size());
    std::vector<std::size_t> unmet;
    for (const Gate& gate : schedule.gates) {
        for (const std::size_t job : gate.after)
            opens[job].push_back(unmet.size());
        unmet.push_back(gate.after.size());
    }
    const auto open = [&](std::size_t gate) {
        for (const Job& job : std::ranges::equal_range(schedule.jobs, gate, {}, &Job::gate))
            schedule.order.push_back(&job - schedule.jobs.data());
    };
    for (std::size_t gate = 0; gate < unmet.size(); ++gate)
        if (unmet[gate] == 0)
            open(gate);
    for (std::size_t next = 0; next < schedule.order.size(); ++next) // NOLINT(modernize-loop-convert): it grows
        for (const std::size_t gate : opens[schedule.order[next]])
            if (--unmet[gate] == 0)
                open(gate);
    if (schedule.order.size() < schedule.jobs.size())
        reportCycle(schedule, unmet, errors);
}

} // namespace

void expand(std::span<const ParsedJob> parsedJobs, Schedule& schedule)
{
    ErrorList errors;
    Expansion expansion(schedule);
    const Path root;
    const Path jobs = root / "jobs";
    Extent total;
    for (std::size_t index = 0; index < parsedJobs.size(); ++index) {
        const Extent extent = extentOf(parsedJobs[index], schedule);
        total = {total.jobs + extent.jobs, total.kernels + extent.kernels};
        if (total.jobs > maxJobs || total.kernels > maxKernels)
            errors.add(jobs[index], fmt::format("with its repeats, this passes the limit of {} jobs and {} kernels. "
                                                "Lower 'repeat', or split the schedule",
                                                maxJobs, maxKernels));
        errors.throwIfAny(schedule.source);
        expansion.registerId(parsedJobs[index]);
    }

    std::size_t position = 0;
    for (std::size_t gate = 0; gate < parsedJobs.size(); ++gate)
        for (std::size_t copy = 0; copy < parsedJobs[gate].repeat; ++copy)
            expansion.place(parsedJobs[gate], std::to_string(position++), gate, schedule.jobs.size());
    for (std::size_t gate = 0; gate < parsedJobs.size(); ++gate)
        expansion.resolve(parsedJobs[gate], jobs[gate], schedule.gates.emplace_back(), errors);
    putInOrder(schedule, errors);
    errors.throwIfAny(schedule.source);
}

} // namespace mpilens::schedule
