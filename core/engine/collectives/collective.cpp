#include "core/engine/collectives/collective.h"

#include "core/engine/benchmarks/mpi4.h"
#include "core/plan/partners.h"

#include <cstring>
#include <numeric>

namespace mpilens
{

Communicator Collective::subsetGroup(const Setup& setup)
{
    const auto [first, last] = subsetOf(setup.variant.settings, setup.world.size());
    const int rank = setup.world.rank();
    return setup.world.split(rank >= first && rank <= last ? 0 : -1, rank);
}

Collective::Collective(const Setup& setup)
    : Experiment(setup, subsetGroup(setup)), m_blocks(setup.benchmark.flow, m_settings, m_group),
      m_call{m_group, m_blocks}, m_commonClock(setup.commonClock),
      m_isolated(m_settings.text("timing") != "back-to-back"),
      m_startsAfterIbarrier(m_settings.text("start") == "ibarrier"), m_hasRoot(m_settings.has("root")),
      m_rotates(m_settings.text("root") == "rotate")
{
    const CollectiveFlow& flow = setup.benchmark.flow;
    const std::string blockingName = setup.benchmark.name.substr(flow.nonBlocking ? 1 : 0);
    const LibraryCollective& library = libraryCollective(blockingName);
    const bool isTextbook = m_settings.has("algorithm") && m_settings.text("algorithm") != "library";
    m_function = isTextbook ? textbookAlgorithm(m_settings.text("algorithm")) : library.function;
    if (m_settings.text("mode") == "persistent")
        m_call.persistentInit = mpi4Function(library.call + "_init", "--mode persistent");
    if (flow.nonBlocking || m_call.persistentInit != nullptr)
        m_call.request = &m_request;
    if (m_hasRoot && !m_rotates)
        m_call.root = m_settings.integer("root");
    if (m_settings.has("type")) {
        const bool isInt = m_settings.text("type") == "int";
        m_call.type = isInt ? MPI_INT : MPI_DOUBLE;
        m_call.elementBytes = isInt ? sizeof(int) : sizeof(double);
    }
    if (!takesPart())
        return;
    // Rounding can give a rank a longer skewed block at a smaller size, but only by a byte.
    m_blocks.select(setup.largestSize + (m_settings.text("counts") == "skewed" ? m_group.size + 1 : 0));
    m_buffers = Buffers(m_settings, m_blocks.widestSpan(), setup.lastCacheBytes);
    m_buffers.limitTo(ownSpans());
    // The textbook broadcasts work in place.
    if (isTextbook && flow.receivers != CollectiveFlow::AllButRoot)
        m_scratchBytes = 2 * m_blocks.widestSpan();
}

void Collective::prepare()
{
    Experiment::prepare();
    m_scratch = Memory::untouched(m_scratchBytes);
    m_call.scratch = m_scratch.data();
    if (m_settings.text("start") == "clock")
        m_clockStart.emplace(m_settings, m_group, m_clock, *m_commonClock);
}

void Collective::synchronise() const
{
    if (!m_startsAfterIbarrier) {
        MPI_Barrier(m_group.comm);
        return;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(m_group.comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void Collective::fillSendBuffer(char* data, Bytes from, Bytes to) const
{
    if (m_settings.has("type"))
        m_blocks.fillAddends(data, from, to);
    else
        Experiment::fillSendBuffer(data, from, to);
}

void Collective::select(Bytes bytes)
{
    m_bytes = bytes;
    m_call.count = static_cast<int>(bytes / m_call.elementBytes);
    m_blocks.select(bytes);
    m_span = m_blocks.widestSpan();
    m_sendSpan = ownSpans().send;
    m_buffers.provide(ownSpans());
    m_scratch.touchUpTo(2 * m_span);
}

void Collective::wipe()
{
    std::memset(m_buffers.receive(m_buffers.upcoming(m_span)), 0, ownSpans().receive);
}

int Collective::rootOfNextCall() const
{
    // A persistent request keeps its root for a whole batch.
    if (m_rotates && m_call.persistentInit == nullptr)
        return (m_call.root + 1) % m_group.size;
    return m_hasRoot ? m_call.root : -1;
}

void Collective::callNext()
{
    if (m_rotates)
        m_call.root = m_call.root + 1 == m_group.size ? 0 : m_call.root + 1;
    m_lastOffset = m_buffers.next(m_span);
    m_buffers.beforeSend(m_lastOffset, m_sendSpan);
    m_call.send = m_buffers.send(m_lastOffset);
    m_call.receive = m_buffers.receive(m_lastOffset);
    m_function(m_call);
}

CallTimes Collective::timePersistent(int warmUps, int repetitions)
{
    callNext();
    const auto operation = [this] {
        m_buffers.beforeSend(0, m_sendSpan);
        MPI_Start(&m_request);
        MPI_Wait(&m_request, MPI_STATUS_IGNORE);
    };
    const CallTimes times = timeCalls(repetitions, operation, warmUps);
    MPI_Request_free(&m_request);
    return times;
}

BatchTime Collective::time(int warmUps, int repetitions)
{
    const auto operation = [this] {
        callNext();
        if (m_call.request != nullptr)
            MPI_Wait(&m_request, MPI_STATUS_IGNORE);
    };
    CallTimes times;
    if (m_call.persistentInit != nullptr) {
        times = timePersistent(warmUps, repetitions);
    } else if (m_rotates || m_buffers.cold() || m_buffers.touches() || m_call.request != nullptr) {
        times = timeCalls(repetitions, operation, warmUps);
    } else {
        // Nothing changes from one call to the next.
        m_call.send = m_buffers.send();
        m_call.receive = m_buffers.receive();
        times = timeCalls(repetitions, [function = m_function, &call = m_call] { function(call); }, warmUps);
    }
    BatchTime timing{times.seconds, times.batchSeconds, {times.ownSeconds}};
    if (m_clockStart)
        timing.columns.insert(timing.columns.end(), {times.fromFirstArrival, times.clockError});
    return timing;
}

void Collective::timeColumns(int /*repetitions*/, BatchTime& /*timing*/)
{
    if (m_clockStart)
        m_clockStart->keepLastBatch(m_bytes);
}

/// The slowest rank may be another one in each call, so the maximum is taken call by call.
CallTimes Collective::combine(std::vector<double>& durations, int calls, double batchSeconds) const
{
    const double ownSeconds = std::accumulate(durations.begin(), durations.end(), 0.0) / calls;
    MPI_Allreduce(MPI_IN_PLACE, durations.data(), static_cast<int>(durations.size()), MPI_DOUBLE, MPI_MAX,
                  m_group.comm);
    return {std::accumulate(durations.begin(), durations.end(), 0.0) / calls, ownSeconds, batchSeconds};
}

bool Collective::intact()
{
    return m_blocks.holdResult(m_buffers.receive(m_lastOffset), m_lastOffset, m_call.root);
}

std::map<Bytes, Arrivals> Collective::gatherArrivals()
{
    return m_clockStart ? m_clockStart->gatherArrivals() : std::map<Bytes, Arrivals>();
}

std::unique_ptr<Experiment> makeCollective(const Setup& setup)
{
    return std::make_unique<Collective>(setup);
}

} // namespace mpilens
