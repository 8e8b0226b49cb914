#include "core/engine/redistribute/kernels.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// Each index wraps the type of the one before: as a vector where its offsets rise evenly, and else as a list.
Datatype typeOf(const Bucket& bucket)
{
    Datatype type;
    MPI_Type_contiguous(1, MPI_DOUBLE, type.out());
    MPI_Aint start = 0;
    for (const Offsets* offsets : bucket.offsets) {
        std::vector<MPI_Aint> places;
        for (const Bytes offset : *offsets)
            places.push_back((offset - offsets->front()) * Bytes{sizeof(double)});
        start += offsets->front() * Bytes{sizeof(double)};
        const MPI_Aint stride = places.size() > 1 ? places[1] : 0;
        const auto count = static_cast<int>(places.size());
        Datatype wrapped;
        if (std::ranges::adjacent_find(places, [&](MPI_Aint a, MPI_Aint b) { return b - a != stride; }) == places.end())
            MPI_Type_create_hvector(count, 1, stride, type, wrapped.out());
        else
            MPI_Type_create_hindexed_block(count, 1, places.data(), type, wrapped.out());
        type = std::move(wrapped);
    }
    Datatype placed;
    MPI_Type_create_hindexed_block(1, 1, &start, type, placed.out());
    MPI_Datatype committed = placed;
    MPI_Type_commit(&committed);
    return placed;
}

} // namespace

Redistribution::Redistribution(const std::string& kernel, const TensorPlan& plan, Bytes edge, const double* source,
                               MPI_Comm comm, int rank)
    : m_comm(comm), m_from(plan.from, plan.to, edge, rank, kernel == "naive"),
      m_to(plan.to, plan.from, edge, rank, false), m_target(m_to.storageElements()),
      m_outgoing(m_from.bufferElements()), m_incoming(m_to.bufferElements()),
      m_move{m_from, m_to, source, m_target.data(), m_outgoing.data(), m_incoming.data()},
      m_receives(m_to.buckets().size(), MPI_REQUEST_NULL)
{
    static const std::map<std::string, void (Redistribution::*)()> kernels = {
        {"naive", &Redistribution::naive},           {"ror", &Redistribution::ror},
        {"ror-isr", &Redistribution::rorIsr},        {"ror-put", &Redistribution::rorPut},
        {"ror-isr-any", &Redistribution::rorIsrAny}, {"ror-put-any", &Redistribution::rorPutAny},
        {"alltoallw", &Redistribution::alltoallw}};
    m_kernel = kernels.at(kernel);
    // A lone rank has nobody to put to, and Open MPI cannot always make it a window.
    if (kernel.starts_with("ror-put") && plan.ranks == 1)
        m_kernel = &Redistribution::ror;
    else if (kernel.starts_with("ror-put"))
        openWindow(plan.ranks);
    else if (kernel == "alltoallw")
        describeTypes(plan.ranks);
}

void Redistribution::openWindow(int ranks)
{
    std::vector<Bytes> starts(ranks);
    for (const Bucket& bucket : m_to.buckets())
        starts[bucket.peer] = bucket.start;
    m_placeAtPeer.resize(ranks);
    MPI_Alltoall(starts.data(), 1, MPI_INT64_T, m_placeAtPeer.data(), 1, MPI_INT64_T, m_comm);
    MPI_Win_create(m_move.incoming, (m_to.bufferElements() + 1) * Bytes{sizeof(double)}, sizeof(double), MPI_INFO_NULL,
                   m_comm, m_window.emplace().out());
}

void Redistribution::describeTypes(int ranks)
{
    for (auto [side, described] : {std::pair{&m_from, &m_types[0]}, {&m_to, &m_types[1]}}) {
        described->counts.resize(ranks);
        described->types.resize(ranks, MPI_DOUBLE);
        for (const Bucket& bucket : side->buckets()) {
            if (bucket.count == 0)
                continue;
            described->counts[bucket.peer] = 1;
            described->types[bucket.peer] = described->owned.emplace_back(typeOf(bucket));
        }
    }
}

void Redistribution::postReceives(bool noticesOnly)
{
    for (const Bucket& bucket : m_to.buckets())
        if (&bucket != m_to.own() && bucket.count > 0)
            MPI_Irecv(noticesOnly ? nullptr : m_move.incoming + bucket.start, noticesOnly ? 0 : bucket.count,
                      MPI_DOUBLE, bucket.peer, 0, m_comm, &m_receives[&bucket - m_to.buckets().data()]);
}

void Redistribution::send(std::span<const Bucket> buckets)
{
    for (const Bucket& bucket : buckets)
        if (&bucket != m_from.own() && bucket.count > 0)
            MPI_Isend(m_move.outgoing + bucket.start, bucket.count, MPI_DOUBLE, bucket.peer, 0, m_comm,
                      &m_sends.emplace_back());
}

void Redistribution::put(std::span<const Bucket> buckets)
{
    for (const Bucket& bucket : buckets)
        if (&bucket != m_from.own() && bucket.count > 0)
            MPI_Put(m_move.outgoing + bucket.start, bucket.count, MPI_DOUBLE, bucket.peer, m_placeAtPeer[bucket.peer],
                    bucket.count, MPI_DOUBLE, *m_window);
}

void Redistribution::finishSends()
{
    MPI_Waitall(static_cast<int>(m_sends.size()), m_sends.data(), MPI_STATUSES_IGNORE);
    m_sends.clear();
}

void Redistribution::transferAll()
{
    postReceives(false);
    send(m_from.buckets());
    MPI_Waitall(static_cast<int>(m_receives.size()), m_receives.data(), MPI_STATUSES_IGNORE);
    finishSends();
}

void Redistribution::packAndSendByGroup()
{
    postReceives(false);
    for (std::size_t group = 0; group < m_from.groupCount(); ++group) {
        pack(m_move, m_from.group(group));
        send(m_from.group(group));
        // Testing is what lets the earlier sends move while the next group is packed.
        int done = 0;
        MPI_Testall(static_cast<int>(m_sends.size()), m_sends.data(), &done, MPI_STATUSES_IGNORE);
    }
}

void Redistribution::unpackAll()
{
    for (std::size_t group = 0; group < m_to.groupCount(); ++group) {
        MPI_Waitall(static_cast<int>(m_to.groupSize()), &m_receives[group * m_to.groupSize()], MPI_STATUSES_IGNORE);
        unpack(m_move, m_to.group(group));
    }
}

void Redistribution::unpackAsTheyArrive()
{
    if (m_to.own() != nullptr)
        unpack(m_move, {m_to.own(), 1});
    for (int index = 0; !m_receives.empty();) {
        MPI_Waitany(static_cast<int>(m_receives.size()), m_receives.data(), &index, MPI_STATUS_IGNORE);
        if (index == MPI_UNDEFINED)
            return;
        if (m_window)
            MPI_Win_sync(*m_window);
        unpack(m_move, {&m_to.buckets()[index], 1});
    }
}

void Redistribution::naive()
{
    packNaively(m_move);
    transferAll();
    unpackNaively(m_move);
}

void Redistribution::ror()
{
    for (std::size_t group = 0; group < m_from.groupCount(); ++group)
        pack(m_move, m_from.group(group));
    transferAll();
    unpackAll();
}

void Redistribution::rorIsr()
{
    packAndSendByGroup();
    unpackAll();
    finishSends();
    MPI_Barrier(m_comm);
}

void Redistribution::rorIsrAny()
{
    packAndSendByGroup();
    unpackAsTheyArrive();
    finishSends();
    MPI_Barrier(m_comm);
}

void Redistribution::rorPut()
{
    MPI_Win_fence(MPI_MODE_NOPRECEDE, *m_window);
    for (std::size_t group = 0; group < m_from.groupCount(); ++group) {
        pack(m_move, m_from.group(group));
        put(m_from.group(group));
    }
    MPI_Win_fence(MPI_MODE_NOSUCCEED, *m_window);
    unpackAll();
}

/// A notified put, portably: put, flush, and then an empty message.
void Redistribution::rorPutAny()
{
    postReceives(true);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, *m_window);
    for (std::size_t group = 0; group < m_from.groupCount(); ++group) {
        pack(m_move, m_from.group(group));
        put(m_from.group(group));
        for (const Bucket& bucket : m_from.group(group)) {
            if (&bucket == m_from.own() || bucket.count == 0)
                continue;
            MPI_Win_flush(bucket.peer, *m_window);
            MPI_Isend(nullptr, 0, MPI_DOUBLE, bucket.peer, 0, m_comm, &m_sends.emplace_back());
        }
    }
    unpackAsTheyArrive();
    finishSends();
    MPI_Win_unlock_all(*m_window);
}

void Redistribution::alltoallw()
{
    const auto& [sent, received] = m_types;
    const std::vector<int> noDisplacements(sent.counts.size());
    MPI_Alltoallw(m_move.source, sent.counts.data(), noDisplacements.data(), sent.types.data(), m_move.target,
                  received.counts.data(), noDisplacements.data(), received.types.data(), m_comm);
}

} // namespace mpilens
