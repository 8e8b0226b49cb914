// pingpong, ring and bisect: one message goes from the communicator's rank 0 through every other rank and back.
#pragma once

#include "core/engine/benchmarks/onesided.h"

namespace mpilens
{

class PingPong : public Messaging
{
public:
    explicit PingPong(const Setup& setup);

    void prepare() override;
    void select(Bytes bytes) override;
    void wipe() override;
    BatchTime time(int warmUps, int repetitions) override;
    bool intact() override;

private:
    template <typename Trip>
    BatchTime circulate(int warmUps, int repetitions, Trip trip);
    template <auto Send>
    BatchTime timeBlocking(int warmUps, int repetitions);
    template <typename Post, typename Send>
    BatchTime timePreposted(int warmUps, int repetitions, MPI_Request& receiving, Post post, Send send);
    BatchTime timeWithRequests(int warmUps, int repetitions);
    BatchTime timeOneSided(int warmUps, int repetitions);

    int m_next = 0;
    int m_previous = 0;
    std::optional<OneSided> m_oneSided;
    std::vector<OneSided::Epoch> m_hops;
};

} // namespace mpilens
