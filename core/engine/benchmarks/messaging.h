// What all point-to-point experiments share: their communicator, their mode, and the message being sent.
#pragma once

#include "core/engine/benchmarks/experiment.h"
#include "core/engine/benchmarks/layout.h"
#include "core/engine/benchmarks/mpi4.h"

#include <functional>

namespace mpilens
{

enum class Mode { Blocking, Nonblocking, Ssend, Ready, Persistent, Partitioned, Put, Get };

enum Tag { PayloadTag, NoticeTag, UnmatchedTag, FirstShiftTag };

class Messaging : public Experiment
{
public:
    ~Messaging() override;

    void prepare() override;
    void select(Bytes bytes) override;
    bool hasEagerLimit() const override;
    BatchTime lateReceiver(int handshakes) override;

protected:
    /// The communicator is a pair whose rank 0 times, one of bisect's pairs, or the whole world.
    explicit Messaging(const Setup& setup);

    /// A barrier over all ranks that take part, so that bisect's pairs start together.
    void startTogether() const { MPI_Barrier(m_everyone.comm); }
    /// Lets bisect's pairs act one after another. Open MPI names a window's shared memory after a number that all
    /// communicators of one split have in common, so windows made at the same moment collide.
    void inTurns(const std::function<void()>& action) const;
    /// What to name as the source when receiving from `peer`.
    int source(int peer) const { return m_anySource && peer != MPI_PROC_NULL ? MPI_ANY_SOURCE : peer; }
    void sendNotice(int peer) const { MPI_Send(nullptr, 0, MPI_BYTE, peer, NoticeTag, m_group.comm); }
    void awaitNotice(int peer) const
    {
        MPI_Recv(nullptr, 0, MPI_BYTE, peer, NoticeTag, m_group.comm, MPI_STATUS_IGNORE);
    }
    /// A batch that began at `start` and held this many operations.
    BatchTime timingOf(double start, double operations) const;

    const Layout& layout() const { return *m_layout; }
    Mode mode() const { return m_mode; }
    bool isOneSided() const { return m_mode == Mode::Put || m_mode == Mode::Get; }

    /// Make the requests of the persistent and the partitioned mode, for the selected size.
    void initSend(Bytes offset, int to, int tag, MPI_Request* request) const;
    void initReceive(Bytes offset, int from, int tag, MPI_Request* request) const;
    /// For such a send, once it has been started.
    void markReady(MPI_Request send) const
    {
        if (m_partitioned)
            m_partitioned->markReady(send);
    }

private:
    Mode m_mode;
    bool m_anySource;
    bool m_timesOnAllRanks;
    Communicator m_everyone;
    std::optional<Layout> m_layout;
    std::optional<PartitionedCalls> m_partitioned;
    MPI_Request m_unmatched = MPI_REQUEST_NULL;
};

} // namespace mpilens
