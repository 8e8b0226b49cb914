#include "core/engine/mpitestbed.h"

#include "core/engine/machine.h"
#include "core/result/error.h"

#include <fmt/format.h>

namespace mpilens
{

MpiTestbed::MpiTestbed(const World& world, const Clock& clock, const Benchmark& benchmark, const Workload& workload,
                       Bytes lastCacheBytes, const std::optional<Membership>& membership)
    : m_world(world), m_clock(clock), m_workload(workload), m_membership(membership)
{
    Bytes footprint = 0;
    for (const Variant& variant : workload.variants) {
        m_experiments.push_back(
            makeExperiment({world, clock, benchmark, variant, workload.sizes.values.back(), lastCacheBytes}));
        if (m_experiments.back()->takesPart())
            footprint += std::min(m_experiments.back()->footprint(), Bytes{1} << 52); // The sum must not overflow.
    }
    requireMemory(world, footprint, membership ? membership->members : 1);
    for (const auto& experiment : m_experiments)
        if (experiment->takesPart())
            experiment->prepare();
    if (membership && !m_sleep.emplace(world, *membership).works())
        throw InputError("the ranks of a node cannot wake each other through a local socket.");
    if (membership && staysBusyAsleep(world))
        throw InputError("a rank has a thread that never sleeps, as for asynchronous progress, which would slow the "
                         "other launches.");
}

double MpiTestbed::meetingSeconds() const
{
    // Large jobs take longer to start, and differ more in that.
    return 15 + 0.02 * m_world.size();
}

DeadlinePause MpiTestbed::pauseFor(int next) const
{
    return {m_membership->members, next < 0 ? meetingSeconds() : 0};
}

void MpiTestbed::meet()
{
    if (!m_baton.emplace(*m_membership).isOpen())
        throw PartnerLost("another launch is this member of the group already.");
    sleepDuring(-1, [&] { m_baton->meet(meetingSeconds()); });
}

double MpiTestbed::endTurn(double value)
{
    if (const int next = m_baton->endTurn(value); next != m_membership->member)
        sleepDuring(next, [&] { m_baton->passTo(next); });
    return m_baton->agreed();
}

void MpiTestbed::sleepDuring(int next, const std::function<void()>& wait)
{
    const double start = Clock::now();
    std::vector<Visit> order = {{Visit::Sleep, next, m_baton->turn()}};
    m_world.broadcast(order);
    m_world.barrier();
    try {
        const DeadlinePause pause = pauseFor(next);
        wait();
    } catch (const PartnerLost&) {
        m_sleep->wakeAll();
        throw;
    }
    m_sleep->wakeAll();
    m_asleepSeconds += Clock::now() - start;
}

void MpiTestbed::follow()
{
    for (std::vector<Visit> visits; m_world.broadcast(visits), !visits.empty();) {
        if (visits.front().kind != Visit::Sleep) {
            carryOut(visits);
            continue;
        }
        m_world.barrier();
        const DeadlinePause pause = pauseFor(visits.front().series);
        m_sleep->sleep(visits.front().series, visits.front().bytes);
    }
}

void MpiTestbed::dismiss(bool complete)
{
    if (m_baton && complete)
        m_baton->release();
    std::vector<Visit> none;
    m_world.broadcast(none);
}

std::vector<BatchTime> MpiTestbed::visit(std::span<const Visit> visits)
{
    std::vector<Visit> orders(visits.begin(), visits.end());
    m_world.broadcast(orders);
    std::vector<BatchTime> timings;
    for (const Outcome& outcome : carryOut(orders)) {
        const Visit& visit = visits[timings.size()];
        if (outcome.corruptRank >= 0)
            throw CorruptData(fmt::format("data corrupt: rank {} received wrong bytes in {} at {}. This is a fault in "
                                          "the MPI library, the network or the memory; try another transport, and "
                                          "tell the administrator.",
                                          outcome.corruptRank, m_workload.variants[visit.series].series.name,
                                          formatBytes(visit.bytes)));
        timings.push_back(outcome.timing);
    }
    return timings;
}

double MpiTestbed::shortestBatchSeconds() const
{
    return 100 * m_clock.resolutionSeconds;
}

std::vector<MpiTestbed::Outcome> MpiTestbed::carryOut(const std::vector<Visit>& visits)
{
    std::vector<double> figures;
    figures.reserve(6 * visits.size());
    for (const Visit& visit : visits) {
        const auto [timing, corruptRank] = carryOut(visit);
        figures.insert(figures.end(), {timing.seconds, timing.batchSeconds, timing.columns[0], timing.columns[1],
                                       timing.columns[2], corruptRank});
    }
    figures = m_world.maxima(figures);
    std::vector<Outcome> outcomes;
    for (auto at = figures.begin(); at != figures.end(); at += 6)
        outcomes.push_back({{at[0], at[1], {at[2], at[3], at[4]}}, at[5]});
    return outcomes;
}

MpiTestbed::Outcome MpiTestbed::carryOut(const Visit& visit)
{
    // Ranks that sit this visit out must not run ahead into the next.
    m_world.barrier();
    Experiment& experiment = *m_experiments[visit.series];
    if (!experiment.takesPart())
        return {};
    experiment.select(visit.bytes);
    if (visit.kind == Visit::LateReceiver)
        return {experiment.lateReceiver(visit.repetitions)};

    bool intact = true;
    if (m_visited.insert({visit.series, visit.bytes}).second) {
        experiment.wipe();
        experiment.time(0, 1);
        intact = experiment.intact();
    }
    BatchTime timing = experiment.time(visit.warmUps, visit.repetitions);
    if (visit.kind == Visit::Sample)
        experiment.timeColumns(visit.repetitions, timing);
    return {timing, intact && experiment.intact() ? notMine : m_world.rank()};
}

} // namespace mpilens
