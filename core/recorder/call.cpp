#include "core/recorder/call.h"

#include <utility>

namespace mpilens::recorder
{
namespace
{

constinit RequestTable requests;
Count pendingReceives = 0;
bool hasPendingSend = false;
bool sentSinceReceive = false;

thread_local bool hasCalled = false;
thread_local bool isInside = false;

void add(Flow& flow, Count bytes)
{
    ++flow.messages;
    flow.bytes += bytes;
}

Count bytesIn(const MPI_Status& status)
{
    int count = 0;
    mpi.getCount(&status, mpi.byte, &count);
    MPI_Count large = count;
    if (count == MPI_UNDEFINED)
        mpi.getElements(&status, mpi.byte, &large);
    return std::max<Count>(large, 0);
}

bool awaitsMessage(const Transfer& transfer)
{
    return transfer.awaited == Transfer::Source::Message;
}

} // namespace

void countThread()
{
    tally.threads += std::exchange(hasCalled, true) ? 0 : 1;
}

void Call::begin()
{
    tally.lock();
    countThread();
    // An error handler has left this thread's last call without returning.
    tally.threadsInside -= std::exchange(isInside, true) ? 1 : 0;
    m_newestRequest = requests.lastSerial();
    m_begin = std::max<Ticks>(tickClock.now(), 0);
    m_beganStretch = tally.threadsInside++ == 0;
    if (m_beganStretch) {
        tally.busySince = m_begin;
        tally.current = m_origin;
    }
    tally.unlock();
}

void Call::returned()
{
    tally.lock();
    m_end = std::max(tickClock.now(), m_begin);
}

void Call::finish()
{
    const Ticks time = m_end - m_begin;
    Row& row = tally.row(m_origin.call, m_origin.site, rangeOf(m_size), m_ranks);
    row.shortest = row.calls++ == 0 ? time : std::min(row.shortest, time);
    row.time += time;
    if (m_peer != noPeer)
        tally.peer(m_peer).time += time;
    if (m_beganStretch)
        tally.current = {};
    isInside = false;
    if (--tally.threadsInside == 0) {
        tally.inMpi += m_end - tally.busySince;
        tally.course.addMpiTime(tally.busySince, m_end);
    }
    tally.unlock();
}

void Call::concerns(Count size, int peer, int ranks)
{
    if (size > m_size)
        std::tie(m_size, m_peer, m_ranks) = std::tuple(size, peer, ranks);
}

/// Counts all that the arguments state. A send is counted here, since its request may never be waited for.
void Call::issue(const Origin& origin, const Transfer& transfer)
{
    if (transfer.sent == noSize && transfer.received == noSize)
        return;
    concerns(transfer.size, transfer.peer, transfer.ranks);
    Row& row = tally.row(origin.call, origin.site, rangeOf(transfer.size), transfer.ranks);
    Peer ignored;
    Peer& peer = transfer.peer == noPeer ? ignored : tally.peer(transfer.peer);
    if (transfer.sent != noSize) {
        add(row.sent, transfer.sent);
        row.blockBytes += transfer.ranks > 0 ? transfer.size : 0;
        add(peer.sent, transfer.sent);
        tally.course.at(m_end).sentBytes += transfer.sent;
    }
    if (transfer.received != noSize) {
        add(row.received, transfer.received);
        if (!transfer.isMessage)
            add(peer.received, transfer.received);
    }
    if (transfer.isMessage) {
        row.duplex += pendingReceives > 0 || awaitsMessage(transfer) || transfer.received != noSize ? 1 : 0;
        sentSinceReceive = true;
    }
}

void Call::receive(const Origin& origin, const Transfer& transfer, const MPI_Status& status, bool isDuplex)
{
    if (awaitsMessage(transfer) && status.MPI_SOURCE == MPI_PROC_NULL)
        return;
    const Count bytes = bytesIn(status);
    const int sender = transfer::peerIn(transfer.senders, status.MPI_SOURCE);
    concerns(bytes, sender, 0);
    Row& row = tally.row(origin.call, origin.site, rangeOf(bytes), 0);
    add(row.received, bytes);
    if (sender != noPeer)
        add(tally.peer(sender).received, bytes);
    if (awaitsMessage(transfer)) {
        row.duplex += isDuplex ? 1 : 0;
        tally.turns += std::exchange(sentSinceReceive, false) ? 1 : 0;
    }
}

void Call::completed(const Transfer& transfer, const MPI_Status* status)
{
    issue(m_origin, transfer);
    if (transfer.awaited != Transfer::Source::None && status != nullptr)
        receive(m_origin, transfer, *status, hasPendingSend);
}

void Call::activate(Request& request)
{
    request.isActive = true;
    request.isDuplex = hasPendingSend;
    pendingReceives += awaitsMessage(request.transfer) ? 1 : 0;
    hasPendingSend |= request.transfer.isMessage;
}

void Call::deactivate(const Request& request)
{
    pendingReceives -= awaitsMessage(request.transfer) ? 1 : 0;
    hasPendingSend &= !request.transfer.isMessage;
}

Request* Call::keep(const Transfer& transfer, MPI_Request handle, bool isPersistent)
{
    Request* request = requests.add(handle);
    if (request == nullptr) {
        ++tally.untrackedRequests;
        return nullptr;
    }
    request->origin = m_origin;
    request->transfer = transfer;
    request->isPersistent = isPersistent;
    request->isActive = false;
    if (transfer.senders != nullptr)
        transfer.senders->hold();
    return request;
}

void Call::forget(Request& request)
{
    if (request.transfer.senders != nullptr)
        request.transfer.senders->release();
    requests.remove(&request);
}

void Call::posted(const Transfer& transfer, MPI_Request handle)
{
    issue(m_origin, transfer);
    if (transfer.size == noSize && transfer.awaited == Transfer::Source::None)
        return;
    if (Request* request = keep(transfer, handle, false))
        activate(*request);
}

void Call::madePersistent(const Transfer& transfer, MPI_Request handle)
{
    keep(transfer, handle, true);
}

void Call::started(MPI_Request handle, MPI_Request newHandle)
{
    Request* request = requests.find(handle, m_newestRequest);
    if (request == nullptr || !request->isPersistent)
        return;
    if (request->isActive)
        deactivate(*request);
    // A collective keeps the name of the call that made it, which alone says what it does.
    if (request->transfer.ranks == 0)
        request->origin = m_origin;
    issue(request->origin, request->transfer);
    activate(*request);
    if (newHandle != handle) {
        const Request old = *request;
        if (Request* moved = keep(old.transfer, newHandle, true))
            std::tie(moved->origin, moved->isActive) = std::pair(old.origin, true);
        forget(*requests.find(handle, m_newestRequest));
    }
}

void Call::waitedFor(MPI_Request handle, const MPI_Status& status)
{
    Request* request = requests.find(handle, m_newestRequest);
    if (request == nullptr || !std::exchange(request->isActive, false))
        return;
    const Transfer& transfer = request->transfer;
    deactivate(*request);
    concerns(transfer.size, transfer.peer, transfer.ranks);
    int cancelled = 0;
    if (hasCancelled && awaitsMessage(transfer))
        mpi.testCancelled(&status, &cancelled);
    if (transfer.awaited != Transfer::Source::None && cancelled == 0)
        receive(request->origin, transfer, status, request->isDuplex);
    if (!request->isPersistent)
        forget(*request);
}

void Call::freed(MPI_Request handle)
{
    Request* request = requests.find(handle, m_newestRequest);
    if (request == nullptr)
        return;
    if (request->isActive)
        deactivate(*request);
    forget(*request);
}

void Call::probed(MPI_Comm comm, const MPI_Status& status, bool matched)
{
    if (status.MPI_SOURCE == MPI_PROC_NULL)
        return;
    const Count bytes = bytesIn(status);
    const int sender = transfer::peerIn(groupOf(comm), status.MPI_SOURCE);
    concerns(bytes, sender, 0);
    if (matched && sender != noPeer)
        add(tally.peer(sender).received, bytes);
}

} // namespace mpilens::recorder
