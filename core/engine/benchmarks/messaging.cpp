#include "core/engine/benchmarks/messaging.h"

#include "core/engine/watchdog.h"
#include "core/plan/partners.h"

namespace mpilens
{
namespace
{

Mode modeOf(const Settings& settings)
{
    static const std::map<std::string, Mode> modes = {{"blocking", Mode::Blocking},
                                                      {"nonblocking", Mode::Nonblocking},
                                                      {"ssend", Mode::Ssend},
                                                      {"ready", Mode::Ready},
                                                      {"persistent", Mode::Persistent},
                                                      {"partitioned", Mode::Partitioned},
                                                      {"put", Mode::Put},
                                                      {"get", Mode::Get}};
    return settings.has("mode") ? modes.at(settings.text("mode")) : Mode::Blocking;
}

Communicator communicatorOf(const Setup& setup)
{
    const Settings& settings = setup.variant.settings;
    const World& world = setup.world;
    if (!settings.has("distance") || settings.text("neighbours") == "shift")
        return world.split(0, world.rank());
    const auto pairs = settings.has("pairs") ? bisectionPairs(settings, world.size())
                                             : std::vector{talkingPair(settings, world.size())};
    for (const auto& [first, second] : pairs)
        if (world.rank() == first || world.rank() == second)
            return world.split(first, world.rank() == first ? 0 : 1);
    return world.split(-1, 0);
}

} // namespace

Messaging::Messaging(const Setup& setup)
    : Experiment(setup), m_mode(modeOf(m_settings)), m_anySource(m_settings.text("source") == "any"),
      m_timesOnAllRanks(setup.variant.series.traits.span == Span::PerExchange &&
                        setup.variant.series.traits.clock == RankClock::SlowestRank)
{
    if (m_mode == Mode::Partitioned)
        m_partitioned.emplace(m_settings.integer("partitions"));
    m_group = communicatorOf(setup);
    m_everyone = setup.world.split(takesPart() ? 0 : -1, setup.world.rank());
}

Messaging::~Messaging()
{
    if (m_unmatched != MPI_REQUEST_NULL) {
        MPI_Cancel(&m_unmatched);
        MPI_Wait(&m_unmatched, MPI_STATUS_IGNORE);
    }
}

void Messaging::prepare()
{
    Experiment::prepare();
    if (m_settings.text("pending") == "receive")
        MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, UnmatchedTag, m_group.comm, &m_unmatched);
    // Transports set up their quickest path only for a peer that they have heard from often: 16 times in Open MPI.
    for (int i = 0; i < 64; ++i)
        for (const int step : {1, m_group.size - 1})
            MPI_Sendrecv(nullptr, 0, MPI_BYTE, (m_group.rank + step) % m_group.size, NoticeTag, nullptr, 0, MPI_BYTE,
                         (m_group.rank + m_group.size - step) % m_group.size, NoticeTag, m_group.comm,
                         MPI_STATUS_IGNORE);
}

void Messaging::inTurns(const std::function<void()>& action) const
{
    if (m_group.size == m_everyone.size) {
        action();
        return;
    }
    int turn = m_everyone.rank;
    MPI_Bcast(&turn, 1, MPI_INT, 0, m_group.comm);
    for (int now = 0; now < m_everyone.size; ++now) {
        if (now == turn)
            action();
        startTogether();
        noteProgress();
    }
}

void Messaging::select(Bytes bytes)
{
    m_layout.emplace(m_settings, bytes);
}

void Messaging::initSend(Bytes offset, int to, int tag, MPI_Request* request) const
{
    if (m_partitioned)
        m_partitioned->initSend(m_buffers.send(offset), layout().span(), to, tag, m_group.comm, request);
    else
        MPI_Send_init(m_buffers.send(offset), layout().count(), layout().type(), to, tag, m_group.comm, request);
}

void Messaging::initReceive(Bytes offset, int from, int tag, MPI_Request* request) const
{
    if (m_partitioned)
        m_partitioned->initReceive(m_buffers.receive(offset), layout().span(), from, tag, m_group.comm, request);
    else
        MPI_Recv_init(m_buffers.receive(offset), layout().count(), layout().type(), source(from), tag, m_group.comm,
                      request);
}

BatchTime Messaging::timingOf(double start, double operations) const
{
    const double seconds = m_clock.since(start);
    return m_group.rank == 0 || m_timesOnAllRanks ? BatchTime{seconds / operations, seconds} : BatchTime{};
}

bool Messaging::hasEagerLimit() const
{
    return m_mode != Mode::Ssend && m_mode != Mode::Partitioned && !isOneSided();
}

// The receiver is late only in posting its receive. It keeps calling MPI, because some transports cannot complete
// even an eager send until the other side has taken it off the wire.
BatchTime Messaging::lateReceiver(int handshakes)
{
    if (m_group.rank == 0) {
        MPI_Request send = MPI_REQUEST_NULL;
        MPI_Isend(m_buffers.send(), layout().count(), layout().type(), 1, PayloadTag, m_group.comm, &send);
        int done = 0;
        for (int i = 0; i < handshakes; ++i) {
            sendNotice(1);
            awaitNotice(1);
            MPI_Test(&send, &done, MPI_STATUS_IGNORE);
        }
        sendNotice(1);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        return {done != 0 ? 0.0 : 1.0};
    }
    if (m_group.rank == 1) {
        for (int i = 0; i < handshakes; ++i) {
            awaitNotice(0);
            sendNotice(0);
        }
        awaitNotice(0);
        MPI_Recv(m_buffers.receive(), layout().count(), layout().type(), 0, PayloadTag, m_group.comm,
                 MPI_STATUS_IGNORE);
    }
    return {};
}

} // namespace mpilens
