#include "core/engine/mpibackend.h"

#include "core/base/error.h"
#include "core/engine/machine.h"
#include "core/result/records.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{
namespace
{

bool startsByClock(const Variant& variant)
{
    return variant.settings.text("start") == "clock";
}

/// Collective. Combines each value over the ranks that have one.
std::vector<double> reduced(const World& world, const std::vector<double>& values,
                            std::span<const Reduction> reductions)
{
    std::vector<double> terms; // For each mean, this rank's value and whether it counts.
    for (std::size_t i = 0; i < values.size(); ++i)
        if (reductions[i] == Reduction::Mean)
            terms.insert(terms.end(), {values[i] == notMine ? 0 : values[i], values[i] == notMine ? 0.0 : 1.0});
    auto results = world.maxima(values);
    if (!terms.empty())
        terms = world.sums(terms);
    for (std::size_t i = 0, term = 0; i < values.size(); ++i) {
        if (reductions[i] == Reduction::Mean) {
            results[i] = terms[term] / std::max(terms[term + 1], 1.0);
            term += 2;
        }
    }
    return results;
}

} // namespace

MpiBackend::MpiBackend(const World& world, const Clock& clock, const SamplingPlan& plan, Bytes lastCacheBytes,
                       const std::optional<Membership>& membership)
    : m_world(world), m_clock(clock), m_workload(plan.workload), m_membership(membership)
{
    if (std::ranges::any_of(m_workload.variants, startsByClock))
        m_commonClock.emplace(world);
    SharedMemoryByRank windowMemory;
    for (const Variant& variant : m_workload.variants) {
        m_experiments.push_back(
            plan.makeExperiment({world, clock, plan.benchmark, variant, sizesAskedOf(m_workload, variant).back(),
                                 lastCacheBytes, m_commonClock ? &*m_commonClock : nullptr, &windowMemory}));
        noteProgress();
    }
    Bytes footprint = 0;
    for (const auto& experiment : m_experiments)
        if (experiment->takesPart())
            footprint += std::min(experiment->footprint(), Bytes{1} << 52); // The sum must not overflow.
    requireMemory(world, footprint, membership ? membership->members : 1);
    for (const auto& experiment : m_experiments) {
        if (experiment->takesPart())
            experiment->prepare();
        noteProgress();
    }
    world.barrier();
    if (membership && !m_sleep.emplace(world, *membership).works())
        throw InputError("the ranks of a node cannot wake each other through a local socket.");
    if (membership && staysBusyAsleep(world))
        throw InputError("a rank has a thread that never sleeps, as for asynchronous progress, which would slow the "
                         "other launches.");
}

double MpiBackend::meetingSeconds() const
{
    // Large jobs take longer to start, and differ more in that.
    return 15 + 0.02 * m_world.size();
}

DeadlinePause MpiBackend::pauseFor(int next) const
{
    return {m_membership->members, next < 0 ? meetingSeconds() : 0};
}

void MpiBackend::meet()
{
    if (!m_token.emplace(*m_membership).isOpen())
        throw PartnerLost("another launch is this member of the group already.");
    sleepDuring(-1, [&] { m_token->meet(meetingSeconds()); });
}

double MpiBackend::endTurn(double value)
{
    if (const int next = m_token->endTurn(value); next != m_membership->member)
        sleepDuring(next, [&] { m_token->passTo(next); });
    return m_token->agreed();
}

void MpiBackend::sleepDuring(int next, const std::function<void()>& wait)
{
    const double start = Clock::now();
    std::vector<BatchRequest> order = {{BatchRequest::Sleep, next, m_token->turn()}};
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

void MpiBackend::follow()
{
    std::vector<BatchRequest> requests;
    for (m_world.broadcast(requests); !requests.empty(); m_world.broadcast(requests)) {
        if (requests.front().kind == BatchRequest::Report) {
            gatherClosingRecords();
            continue;
        }
        if (requests.front().kind != BatchRequest::Sleep) {
            carryOut(requests);
            continue;
        }
        m_world.barrier();
        const DeadlinePause pause = pauseFor(requests.front().series);
        m_sleep->sleep(requests.front().series, requests.front().bytes);
    }
}

std::string MpiBackend::closingRecords()
{
    if (!m_commonClock)
        return {};
    std::vector<BatchRequest> order = {{BatchRequest::Report}};
    m_world.broadcast(order);
    return gatherClosingRecords();
}

std::string MpiBackend::gatherClosingRecords()
{
    std::string lines;
    for (int series = 0; series < std::ssize(m_experiments); ++series)
        if (m_experiments[series]->takesPart())
            for (const auto& [bytes, arrivals] : m_experiments[series]->gatherArrivals())
                lines += record::arrivals(series, bytes, arrivals);
    return joined(m_world.gather(lines), "");
}

void MpiBackend::dismiss(bool complete)
{
    if (m_token && complete)
        m_token->release();
    std::vector<BatchRequest> none;
    m_world.broadcast(none);
}

std::vector<BatchTime> MpiBackend::request(std::span<const BatchRequest> requests)
{
    std::vector<BatchRequest> orders(requests.begin(), requests.end());
    m_world.broadcast(orders);
    std::vector<BatchTime> timings;
    for (const Outcome& outcome : carryOut(orders)) {
        const BatchRequest& request = requests[timings.size()];
        if (outcome.corruptRank >= 0)
            throw CorruptData(fmt::format("data corrupt: rank {} received wrong bytes in {} at {}. This is a fault in "
                                          "the MPI library, the network or the memory; try another transport, and "
                                          "tell the administrator.",
                                          outcome.corruptRank, m_workload.variants[request.series].series.name,
                                          formatBytes(request.bytes)));
        timings.push_back(outcome.timing);
    }
    return timings;
}

double MpiBackend::shortestBatchSeconds() const
{
    return 100 * m_clock.resolutionSeconds;
}

std::vector<MpiBackend::Outcome> MpiBackend::carryOut(const std::vector<BatchRequest>& requests)
{
    // For each request: its four times, the rank with corrupt data, and its columns.
    constexpr std::size_t firstColumn = 5;
    const auto columnsOf = [&](const BatchRequest& request) {
        return std::span(m_workload.variants[request.series].series.columns);
    };
    double expectedSeconds = 0;
    for (const BatchRequest& request : requests)
        expectedSeconds += request.expectedSeconds;
    noteProgress(expectedSeconds);
    std::vector<double> values;
    std::vector<Reduction> reductions;
    for (const BatchRequest& request : requests) {
        const auto [timing, corruptRank] = carryOut(request);
        values.insert(values.end(),
                      {timing.seconds, timing.batchSeconds, timing.visitSeconds, timing.setUpSeconds, corruptRank});
        values.insert(values.end(), timing.columns.begin(), timing.columns.end());
        reductions.insert(reductions.end(), firstColumn, Reduction::Maximum);
        std::ranges::transform(columnsOf(request), std::back_inserter(reductions), &SeriesColumn::reduction);
        values.resize(reductions.size(), notMine);
    }
    values = reduced(m_world, values, reductions);
    std::vector<Outcome> outcomes;
    std::span<const double> rest = values;
    for (const BatchRequest& request : requests) {
        const auto columns = rest.subspan(firstColumn, columnsOf(request).size());
        outcomes.push_back({{rest[0], rest[1], {columns.begin(), columns.end()}, rest[2], rest[3]}, rest[4]});
        rest = rest.subspan(firstColumn + columns.size());
    }
    return outcomes;
}

MpiBackend::Outcome MpiBackend::carryOut(const BatchRequest& request)
{
    Experiment& experiment = *m_experiments[request.series];
    const bool isFirst = request.kind == BatchRequest::First;
    const double setUpStart = Clock::now();
    if (experiment.takesPart()) {
        experiment.shortenWindow(request.window);
        experiment.select(request.bytes);
    }
    const double setUpSeconds = isFirst ? Clock::now() - setUpStart : 0;
    if (startsByClock(m_workload.variants[request.series]))
        m_commonClock->renewIfStale();
    // Ranks that sit this request out must not run ahead into the next.
    m_world.barrier();
    if (!experiment.takesPart())
        return {};
    if (request.kind == BatchRequest::LateReceiver)
        return {experiment.lateReceiver(request.repetitions)};

    const double start = Clock::now();
    bool intact = true;
    if (m_visited.insert({request.series, request.bytes}).second) {
        experiment.wipe();
        if (!isFirst) {
            experiment.time(0, 1);
            intact = experiment.intact();
        }
    }
    BatchTime timing = experiment.time(request.warmUps, request.repetitions);
    // The further timings of a first visit would overwrite a wrong byte.
    if (isFirst)
        intact = experiment.intact();
    if (request.kind != BatchRequest::Probe)
        experiment.timeColumns(request.repetitions, timing);
    intact = experiment.intact() && intact;
    timing.visitSeconds = Clock::now() - start;
    timing.setUpSeconds = setUpSeconds;
    return {timing, intact ? notMine : m_world.rank()};
}

} // namespace mpilens
