// loggp: the parametrised round trips of Hoefler, Lichei and Rehm, which need only one clock.
//
// R(n, d) is the time for n sends with a pause d between them, and one reply.
#include "core/engine/benchmarks/pingpong.h"

namespace mpilens
{
namespace
{

class LogGp : public PingPong
{
public:
    explicit LogGp(const Setup& setup) : PingPong(setup), m_burst(m_settings.integer("burst")) {}

    void timeColumns(int repetitions, BatchTime& timing) override
    {
        double roundTrip = 2 * timing.seconds;
        MPI_Bcast(&roundTrip, 1, MPI_DOUBLE, 0, m_group.comm);
        const int bursts = std::max(repetitions / m_burst, 1);
        const double single = burstSeconds(bursts, 1, 0);
        const double gap = (burstSeconds(bursts, m_burst, 0) - single) / (m_burst - 1);
        // A pause of a round trip is longer than the gap, so only the sender's own work is left to delay it.
        const double sendOverhead = (burstSeconds(bursts, m_burst, roundTrip) - single) / (m_burst - 1);
        const double receiveOverhead = receiveSeconds(bursts, 2 * roundTrip);
        timing.columns = m_group.rank == 0 ? std::vector{gap, sendOverhead, notMine}
                                           : std::vector{notMine, notMine, receiveOverhead};
    }

private:
    void send() const
    {
        MPI_Send(m_buffers.send(), layout().count(), layout().type(), 1 - m_group.rank, PayloadTag, m_group.comm);
    }

    void receive() const
    {
        MPI_Recv(m_buffers.receive(), layout().count(), layout().type(), 1 - m_group.rank, PayloadTag, m_group.comm,
                 MPI_STATUS_IGNORE);
    }

    /// R(messages, pause) less the pauses, on the first rank.
    double burstSeconds(int bursts, int messages, double pause) const
    {
        double start = 0;
        double paused = 0;
        for (int burst = -1; burst < bursts; ++burst) {
            if (burst == 0) {
                start = Clock::now();
                paused = 0;
            }
            if (m_group.rank != 0) {
                for (int message = 0; message < messages; ++message)
                    receive();
                send();
                continue;
            }
            for (int message = 0; message < messages; ++message) {
                if (message > 0 && pause > 0)
                    paused += m_clock.spin(pause);
                send();
            }
            receive();
        }
        return (m_clock.since(start) - paused) / bursts;
    }

    /// How long the second rank takes to receive a message that has had time to arrive.
    double receiveSeconds(int messages, double pause) const
    {
        double total = 0;
        for (int message = 0; message < messages; ++message) {
            if (m_group.rank == 0) {
                awaitNotice(1);
                send();
                continue;
            }
            sendNotice(0);
            m_clock.spin(pause);
            const double start = Clock::now();
            receive();
            total += m_clock.since(start);
        }
        return total / messages;
    }

    int m_burst;
};

} // namespace

std::unique_ptr<Experiment> makeLogGp(const Setup& setup)
{
    return std::make_unique<LogGp>(setup);
}

} // namespace mpilens
