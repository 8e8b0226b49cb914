#include "core/schedule/predict/clocks.h"

#include "core/base/cancellation.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

/// Work up to these limits takes a fraction of a second.
constexpr double mostClockSteps = 1e8;
constexpr Count mostMessageSteps = 20'000'000;
constexpr Count mostChainSteps = 1'000'000;

double treeDepth(int ranks)
{
    return static_cast<double>(std::bit_width(static_cast<unsigned>(ranks - 1)));
}

} // namespace

Simulation::Simulation(const Schedule& schedule, const Profile& profile) : m_schedule(schedule), m_profile(profile)
{
    double clockSteps = 0;
    std::set<int> widths = {1};
    for (const Body& body : schedule.bodies) {
        clockSteps += static_cast<double>(body.end - body.begin) * body.ranks;
        widths.insert(body.ranks);
    }
    m_lockstep = clockSteps > mostClockSteps;
    const Count senders = std::ranges::count_if(schedule.kernels, &Kernel::pairwiseCount);
    m_mostSimulatedMessages = m_lockstep ? 0 : std::min(mostMessageSteps / std::max<Count>(senders, 1), mostChainSteps);
    m_chainSteps = std::clamp<Count>(mostMessageSteps / std::ssize(widths), 2, mostChainSteps);
}

void Simulation::run(const Body& body, Prediction& prediction)
{
    if (body.begin == body.end)
        return;
    m_ranks = body.ranks;
    m_clocks.assign(m_lockstep ? 1 : m_ranks, 0);
    RoundRobin roundRobin{m_ranks};
    std::vector<double> before;
    for (std::size_t index = body.begin; index < body.end; ++index) {
        throwIfCancelled();
        const Work work = workOf(m_schedule.kernels[index], m_ranks);
        before = m_clocks;
        m_unknown = false;
        if (work.action != Action::Communicate) {
            runLocally(work, roundRobin.assign(work));
        } else {
            if (work.count > 0 && m_ranks > 1)
                synchronise(prediction.collectiveSeconds[index] =
                                static_cast<double>(work.count) * broadcastSeconds(work.bytes));
            if (work.messages > 0)
                send(work.messages, cost(m_profile.message, "messages", static_cast<double>(work.messageBytes)));
        }
        KernelTime& time = prediction.kernels[index];
        for (std::size_t rank = 0; rank < m_clocks.size(); ++rank)
            time = {std::max(time.longest, m_clocks[rank] - before[rank]), std::max(time.finish, m_clocks[rank])};
        if (m_unknown)
            time.longest = NAN;
    }
}

double Simulation::cost(const Cost& cost, const char* name, double bytes)
{
    if (!cost.known()) {
        m_missing.insert(name);
        m_unknown = true;
        return 0;
    }
    if (cost.measured && bytes > static_cast<double>(cost.points.back().first))
        m_extrapolated.insert(name);
    return cost.at(bytes);
}

double Simulation::broadcastSeconds(Bytes bytes)
{
    const auto& measured = m_profile.broadcasts;
    if (measured.empty())
        return treeDepth(m_ranks) * cost(m_profile.message, "messages", static_cast<double>(bytes));
    const auto nearest = std::ranges::min_element(measured, {}, [&](const auto& entry) {
        return std::abs(std::log(static_cast<double>(entry.first) / m_ranks));
    });
    return cost(nearest->second, "broadcasts", static_cast<double>(bytes)) * treeDepth(m_ranks) /
           treeDepth(nearest->first);
}

void Simulation::runLocally(const Work& work, const Assignment& assign)
{
    // A rank's time is always + perCall × its calls + perFile × its files.
    double always = 0;
    double perCall = 0;
    double perFile = 0;
    if (work.action == Action::Compute && work.count > 0) {
        always = static_cast<double>(work.count) * cost(m_profile.iteration, "compute", 0);
    } else if (work.action == Action::FillMemory && work.bytes > 0) {
        always = cost(m_profile.memory, "memory", static_cast<double>(work.bytes));
    } else if (work.action == Action::MakeFolders && work.count > 0) {
        perCall = cost(m_profile.folder, "folders", 0);
    } else if (work.action == Action::Write) {
        const auto bytes = static_cast<double>(work.bytes);
        if (work.bytes > 0 && m_profile.write.known())
            perCall = cost(m_profile.write, "writes", bytes);
        perFile = cost(m_profile.flush, "writes", 0);
        always = std::max(cost(m_profile.flush, "writes", bytes * static_cast<double>(work.count)) - perFile, 0.0);
    } else if (work.reads() && work.count > 0) {
        const Cost& cached = work.action == Action::Read ? m_profile.read : m_profile.mappedRead;
        const bool fromDisk = work.action == Action::ReadUncached || !cached.known();
        const Cost& read = fromDisk ? m_profile.uncachedRead : cached;
        perCall = cost(read, "reads", static_cast<double>(work.readBytes()));
        if (fromDisk && read.known()) {
            // Until the busiest rank is done, the disk must deliver what all ranks read.
            const auto most = static_cast<double>(work.readsFor(assign.calls.most()));
            const double all = most * assign.calls.extra +
                               static_cast<double>(work.readsFor(assign.calls.each)) * (m_ranks - assign.calls.extra);
            perCall += std::max(perCall - read.fixed(), 0.0) * (all / most - 1);
        }
    }
    const auto timeOf = [&](Count calls, Count files) {
        return always + perCall * static_cast<double>(work.reads() ? work.readsFor(calls) : calls) +
               perFile * static_cast<double>(files);
    };
    if (m_lockstep || (assign.calls.extra == 0 && assign.files.extra == 0)) {
        const double seconds = timeOf(assign.calls.most(), assign.files.most());
        for (double& clock : m_clocks)
            clock += seconds;
        return;
    }
    for (int rank = 0; rank < m_ranks; ++rank)
        m_clocks[rank] += timeOf(assign.calls.of(rank), assign.files.of(rank));
}

void Simulation::send(Count messages, double seconds)
{
    if (m_ranks == 2 || messages > m_mostSimulatedMessages) {
        synchronise(chainLength(messages) * seconds);
        return;
    }
    PairSequence pairs(m_ranks);
    for (Count message = 0; message < messages; ++message) {
        const auto [sender, receiver] = pairs.next();
        m_clocks[sender] = std::max(m_clocks[sender], m_clocks[receiver]) + seconds;
        m_clocks[receiver] = m_clocks[sender];
    }
}

/// How many of a kernel's messages must follow one another, when the ranks start together.
double Simulation::chainLength(Count messages)
{
    if (m_ranks <= 3) // Any two pairs share a rank.
        return static_cast<double>(messages);
    std::vector<int>& chain = m_chains[m_ranks];
    if (chain.empty()) {
        chain = {0};
        std::vector<int> depths(m_ranks);
        PairSequence pairs(m_ranks);
        for (Count message = 0; message < m_chainSteps; ++message) {
            const auto [sender, receiver] = pairs.next();
            depths[sender] = std::max(depths[sender], depths[receiver]) + 1;
            depths[receiver] = depths[sender];
            chain.push_back(std::max(chain.back(), depths[sender]));
        }
    }
    if (messages <= m_chainSteps)
        return chain[messages];
    const Count half = m_chainSteps / 2;
    const double rate = static_cast<double>(chain.back() - chain[half]) / static_cast<double>(m_chainSteps - half);
    return chain.back() + std::max(rate, 2.0 / m_ranks) * static_cast<double>(messages - m_chainSteps);
}

void Simulation::synchronise(double seconds)
{
    std::ranges::fill(m_clocks, std::ranges::max(m_clocks) + seconds);
}

} // namespace mpilens::schedule
