// Moves messages by MPI_Put or MPI_Get, completed by fences, by post/start/complete/wait, or by locks and notices.
#pragma once

#include "core/engine/benchmarks/messaging.h"
#include "core/plan/partners.h"

namespace mpilens
{

/// Where the messages of one operation lie in the buffers: one after another, and from the start again after `count`.
struct MessagePlaces {
    Bytes stepBytes = 0;
    std::size_t count = 1;

    Bytes offsetOf(std::size_t message) const { return stepBytes * static_cast<Bytes>(message % count); }
};

class OneSided
{
public:
    /// The transfers of one epoch. Shift i uses place i of both buffers; an absent partner is MPI_PROC_NULL.
    struct Epoch {
        std::vector<Shift> shifts;
        std::vector<int> targets; ///< Ranks whose window this one reaches into, without repeats.
        std::vector<int> origins; ///< Ranks that reach into this one's.
        Group targetGroup;
        Group originGroup;
    };

    /// Collective. The window is the receive buffer for puts, and the send buffer for gets. A window that MPI
    /// allocates takes that buffer's place.
    OneSided(const Communicator& group, Buffers& buffers, Mode mode, const Settings& settings);

    Epoch epoch(std::vector<Shift> shifts) const;
    bool usesFences() const { return m_sync == Sync::Fence; }

    /// Call once before a series of epochs.
    void open() const;
    /// On return, what this rank was to receive has arrived.
    void run(const Epoch& epoch, const Layout& layout, Bytes offset, MessagePlaces places) const;
    /// Call once after a series of epochs, before reading the buffers.
    void close() const;

private:
    enum class Sync { Fence, Pscw, Lock };

    void transfer(const Epoch& epoch, const Layout& layout, Bytes offset, MessagePlaces places) const;
    void notify(const std::vector<int>& to, const std::vector<int>& from) const;

    const Communicator& m_group;
    const Buffers& m_buffers;
    bool m_puts;
    Sync m_sync = Sync::Fence;
    RmaWindow m_window;
};

} // namespace mpilens
