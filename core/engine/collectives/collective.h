// Times a collective on every rank, and checks what each rank got against what it must have got.
#pragma once

#include "core/engine/collectives/calls.h"
#include "core/engine/collectives/clockstart.h"

namespace mpilens
{

class Collective : public Experiment
{
public:
    explicit Collective(const Setup& setup);

    Bytes footprint() const override { return m_buffers.footprint() + m_scratchBytes; }
    void prepare() override;
    void select(Bytes bytes) override;
    void wipe() override;
    BatchTime time(int warmUps, int repetitions) override;
    void timeColumns(int repetitions, BatchTime& timing) override;
    bool intact() override;
    std::map<Bytes, Arrivals> gatherArrivals() override;

    /// From now on the timed calls, and only they, are made on this duplicate of the group's communicator.
    void callOn(MPI_Comm duplicate) { m_call.comm = duplicate; }

protected:
    /// Moves on to the next root and the next buffers, and makes the call. A non-blocking one leaves `m_request`.
    void callNext();

    /// Collective: times calls of `operation`, which are started as the options say.
    template <typename Operation>
    CallTimes timeCalls(int repetitions, Operation operation, int warmUps = 0)
    {
        for (int i = 0; i < warmUps; ++i)
            operation();
        if (m_clockStart)
            return m_clockStart->time(m_bytes, repetitions, operation, [this] { return rootOfNextCall(); });
        std::vector<double> durations(m_isolated ? repetitions : 1);
        const double batchStart = Clock::now();
        for (double& duration : durations) {
            synchronise();
            const double start = Clock::now();
            for (int i = m_isolated ? 1 : repetitions; i > 0; --i)
                operation();
            duration = m_clock.since(start);
        }
        return combine(durations, repetitions, m_clock.since(batchStart));
    }

    MPI_Request m_request = MPI_REQUEST_NULL;

private:
    static Communicator subsetGroup(const Setup& setup);
    void synchronise() const;
    void fillSendBuffer(char* data, Bytes from, Bytes to) const override;
    BufferSpans ownSpans() const { return m_blocks.spans(m_rotates || m_group.rank == m_call.root); }
    /// -1 for a collective without one.
    int rootOfNextCall() const;
    CallTimes timePersistent(int warmUps, int repetitions);
    CallTimes combine(std::vector<double>& durations, int calls, double batchSeconds) const;

    Blocks m_blocks;
    CollectiveCall m_call;
    CollectiveFunction m_function = nullptr;
    const CommonClock* m_commonClock;
    std::optional<ClockStart> m_clockStart;
    bool m_isolated;
    bool m_startsAfterIbarrier;
    bool m_hasRoot;
    bool m_rotates;
    Bytes m_scratchBytes = 0;
    Memory m_scratch;
    Bytes m_bytes = 0;
    Bytes m_span = 0;     ///< Blocks::widestSpan of the selected size.
    Bytes m_sendSpan = 0; ///< What this rank may send of it.
};

} // namespace mpilens
