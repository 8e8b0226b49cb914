#include "core/engine/benchmarks/pingpong.h"

#include <algorithm>

namespace mpilens
{

PingPong::PingPong(const Setup& setup) : Messaging(setup)
{
    m_buffers = Buffers(m_settings, Layout::spanOf(m_settings, setup.largestSize), setup.lastCacheBytes);
}

void PingPong::prepare()
{
    Messaging::prepare();
    m_next = (m_group.rank + 1) % m_group.size;
    m_previous = (m_group.rank + m_group.size - 1) % m_group.size;
    if (!isOneSided())
        return;
    inTurns([&] { m_oneSided.emplace(m_group, m_buffers, mode(), m_settings); });
    for (int sender = 0; sender < m_group.size; ++sender) {
        const Shift hop{sender == m_group.rank ? m_next : MPI_PROC_NULL,
                        sender == m_previous ? m_previous : MPI_PROC_NULL};
        // A fence involves every rank, even in a hop that passes it by.
        if (m_oneSided->usesFences() || hop.to != MPI_PROC_NULL || hop.from != MPI_PROC_NULL)
            m_hops.push_back(m_oneSided->epoch({hop}));
    }
}

void PingPong::select(Bytes bytes)
{
    Messaging::select(bytes);
    m_buffers.provide({layout().span(), layout().span()});
}

void PingPong::wipe()
{
    if (!m_buffers.shared() || m_group.rank != 0)
        std::fill_n(m_buffers.receive(m_buffers.upcoming(layout().span())), layout().span(), char{});
}

bool PingPong::intact()
{
    return layout().holdsPayload(m_buffers.receive(m_lastOffset), m_buffers.shared() ? 0 : m_previous, m_lastOffset);
}

template <typename Trip>
BatchTime PingPong::circulate(int warmUps, int repetitions, Trip trip)
{
    const Bytes span = layout().span();
    startTogether();
    for (int i = 0; i < warmUps; ++i)
        trip(m_buffers.next(span), false);
    const double start = Clock::now();
    for (int left = repetitions; left > 0; --left) {
        m_lastOffset = m_buffers.next(span);
        trip(m_lastOffset, left == 1);
    }
    return timingOf(start, static_cast<double>(repetitions) * m_group.size);
}

template <auto Send>
BatchTime PingPong::timeBlocking(int warmUps, int repetitions)
{
    const int count = layout().count();
    MPI_Datatype type = layout().type();
    const int from = source(m_previous);
    const bool first = m_group.rank == 0;
    return circulate(warmUps, repetitions, [&](Bytes offset, bool /*last*/) {
        if (!first)
            MPI_Recv(m_buffers.receive(offset), count, type, from, PayloadTag, m_group.comm, MPI_STATUS_IGNORE);
        m_buffers.beforeSend(offset, layout().span());
        Send(m_buffers.send(offset), count, type, m_next, PayloadTag, m_group.comm);
        if (first)
            MPI_Recv(m_buffers.receive(offset), count, type, from, PayloadTag, m_group.comm, MPI_STATUS_IGNORE);
    });
}

/// Every rank posts its next receive before it sends, so a message always finds one, as the ready mode demands.
template <typename Post, typename Send>
BatchTime PingPong::timePreposted(int warmUps, int repetitions, MPI_Request& receiving, Post post, Send send)
{
    const Bytes span = layout().span();
    const bool first = m_group.rank == 0;
    if (!first)
        post(m_buffers.upcoming(span));
    return circulate(warmUps, repetitions, [&](Bytes offset, bool last) {
        if (!first)
            MPI_Wait(&receiving, MPI_STATUS_IGNORE);
        if (first || !last)
            post(first ? offset : m_buffers.upcoming(span));
        m_buffers.beforeSend(offset, span);
        send(offset);
        if (first)
            MPI_Wait(&receiving, MPI_STATUS_IGNORE);
    });
}

BatchTime PingPong::timeWithRequests(int warmUps, int repetitions)
{
    const int count = layout().count();
    MPI_Datatype type = layout().type();
    MPI_Request receiving = MPI_REQUEST_NULL;
    MPI_Request sending = MPI_REQUEST_NULL;
    const auto post = [&](Bytes offset) {
        MPI_Irecv(m_buffers.receive(offset), count, type, source(m_previous), PayloadTag, m_group.comm, &receiving);
    };
    if (mode() == Mode::Ready)
        return timePreposted(warmUps, repetitions, receiving, post, [&](Bytes offset) {
            MPI_Rsend(m_buffers.send(offset), count, type, m_next, PayloadTag, m_group.comm);
        });
    if (mode() == Mode::Nonblocking)
        return timePreposted(warmUps, repetitions, receiving, post, [&](Bytes offset) {
            MPI_Isend(m_buffers.send(offset), count, type, m_next, PayloadTag, m_group.comm, &sending);
            MPI_Wait(&sending, MPI_STATUS_IGNORE);
        });

    initReceive(0, m_previous, PayloadTag, &receiving);
    initSend(0, m_next, PayloadTag, &sending);
    const BatchTime timing = timePreposted(
        warmUps, repetitions, receiving, [&](Bytes /*offset*/) { MPI_Start(&receiving); },
        [&](Bytes /*offset*/) {
            MPI_Start(&sending);
            markReady(sending);
            MPI_Wait(&sending, MPI_STATUS_IGNORE);
        });
    MPI_Request_free(&receiving);
    MPI_Request_free(&sending);
    return timing;
}

BatchTime PingPong::timeOneSided(int warmUps, int repetitions)
{
    m_oneSided->open();
    const BatchTime timing = circulate(warmUps, repetitions, [&](Bytes offset, bool /*last*/) {
        for (const auto& hop : m_hops) {
            if (hop.shifts.front().to != MPI_PROC_NULL)
                m_buffers.beforeSend(offset, layout().span());
            m_oneSided->run(hop, layout(), offset, {});
        }
    });
    m_oneSided->close();
    return timing;
}

BatchTime PingPong::time(int warmUps, int repetitions)
{
    if (mode() == Mode::Blocking)
        return timeBlocking<MPI_Send>(warmUps, repetitions);
    if (mode() == Mode::Ssend)
        return timeBlocking<MPI_Ssend>(warmUps, repetitions);
    return m_oneSided ? timeOneSided(warmUps, repetitions) : timeWithRequests(warmUps, repetitions);
}

std::unique_ptr<Experiment> makePingPong(const Setup& setup)
{
    return std::make_unique<PingPong>(setup);
}

} // namespace mpilens
