// The seven ways of carrying out one redistribution. docs/benchmarks.md says how they differ.
#pragma once

#include "core/engine/handles.h"
#include "core/engine/redistribute/packing.h"
#include "core/engine/redistribute/tensor.h"

#include <array>
#include <optional>

namespace mpilens
{

class Redistribution
{
public:
    /// Collective: makes the plan, the target, the buffers, and whatever else this kernel keeps between calls.
    Redistribution(const std::string& kernel, const TensorPlan& plan, Bytes edge, const double* source, MPI_Comm comm,
                   int rank);

    /// Collective. A barrier must come between calls.
    void run() { (this->*m_kernel)(); }
    const double* target() const { return m_target.data(); }

private:
    void naive();
    void ror();
    void rorIsr();
    void rorIsrAny();
    void rorPut();
    void rorPutAny();
    void alltoallw();

    void openWindow(int ranks);
    void describeTypes(int ranks);
    void postReceives(bool noticesOnly);
    void send(std::span<const Bucket> buckets);
    void put(std::span<const Bucket> buckets);
    void packAndSendByGroup();
    void transferAll();
    void unpackAll();
    void unpackAsTheyArrive();
    void finishSends();

    void (Redistribution::*m_kernel)();
    MPI_Comm m_comm;
    Side m_from;
    Side m_to;
    Doubles m_target;
    Doubles m_outgoing;
    Doubles m_incoming;
    Move m_move;
    std::vector<MPI_Request> m_receives; ///< By bucket.
    std::vector<MPI_Request> m_sends;
    std::optional<RmaWindow> m_window;
    std::vector<Bytes> m_placeAtPeer; ///< By rank: where this rank's bucket starts in that one's buffer.

    struct Types {
        std::vector<int> counts;
        std::vector<MPI_Datatype> types;
        std::vector<Datatype> owned;
    };
    std::array<Types, 2> m_types; ///< For sending, and for receiving.
};

} // namespace mpilens
