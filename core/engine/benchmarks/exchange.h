// head, stream, bistream and halo: a rank starts several sends and receives, then completes them all.
#pragma once

#include "core/engine/benchmarks/onesided.h"

#include <functional>

namespace mpilens
{

class Exchange : public Messaging
{
public:
    explicit Exchange(const Setup& setup);

    void prepare() override;
    void shortenWindow(int messages) override;
    void select(Bytes bytes) override;
    void wipe() override;
    BatchTime time(int warmUps, int repetitions) override;
    bool intact() override;

protected:
    /// Runs between the start of the transfers and their completion, or after them in the blocking mode.
    std::function<void()> m_meanwhile;

private:
    struct Transfer {
        Bytes offset = 0; ///< From the start of the operation's part of the buffer.
        int peer = 0;
        int tag = 0;
    };

    MessagePlaces placesFor(Bytes messageSpan) const;
    /// Of the selected size.
    Bytes operationSpan() const { return m_places.offsetOf(m_places.count - 1) + layout().span(); }
    /// In a stream, each rank uses only one of its buffers.
    BufferSpans spansOf(Bytes span) const { return {m_sends.empty() ? 0 : span, m_receives.empty() ? 0 : span}; }
    void listTransfers();
    int tagOf(std::size_t shift) const { return m_windowed ? PayloadTag : FirstShiftTag + static_cast<int>(shift); }

    template <typename Operation>
    BatchTime repeat(int warmUps, int repetitions, Operation operation);
    void postReceives(Bytes offset, MPI_Request* requests);
    template <auto Send>
    void postSends(Bytes offset, MPI_Request* requests);
    void touchSends(Bytes offset) const;
    void complete(std::span<MPI_Request> requests);
    void exchangeBlocking(Bytes first);
    template <auto Send>
    BatchTime timeWithRequests(int warmUps, int repetitions);
    BatchTime timeReady(int warmUps, int repetitions);
    BatchTime timePersistent(int warmUps, int repetitions);

    std::vector<Shift> m_shifts;
    MessagePlaces m_places;
    std::vector<Transfer> m_receives;
    std::vector<Transfer> m_sends;
    bool m_windowed;
    bool m_acknowledged;
    bool m_waitsForAny;
    std::vector<MPI_Request> m_requests; ///< The receives, then the sends.
    std::optional<OneSided> m_oneSided;
    OneSided::Epoch m_epoch;
};

} // namespace mpilens
