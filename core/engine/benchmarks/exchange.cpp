#include "core/engine/benchmarks/exchange.h"

#include <algorithm>

namespace mpilens
{
namespace
{

/// OSU's window at its largest size, and more than any cache holds. Beyond it, one-sided messages wrap round.
constexpr Bytes largestWindowBytes = 256 * mebibyte;

std::vector<Shift> shiftsOf(bool oneDirection, const Settings& settings, const Communicator& group)
{
    if (settings.has("partners"))
        return haloShifts(settings, group.rank, group.size);
    if (settings.text("neighbours") == "shift") {
        const int distance = settings.integer("distance");
        return {{(group.rank + distance) % group.size, (group.rank + group.size - distance) % group.size}};
    }
    const int peer = 1 - group.rank;
    Shift shift{peer, peer};
    if (oneDirection)
        shift = group.rank == 0 ? Shift{.to = peer} : Shift{.from = peer};
    return std::vector<Shift>(settings.has("window") ? settings.integer("window") : 1,
                              shift); // NOLINT(*-braced-init-list)
}

} // namespace

Exchange::Exchange(const Setup& setup)
    : Messaging(setup), m_windowed(m_settings.has("window")),
      m_acknowledged(trafficOf(setup.benchmark, m_settings).traits.pattern == Pattern::Stream),
      m_waitsForAny(m_settings.text("wait") == "any")
{
    const Bytes largest = Layout::spanOf(m_settings, setup.largestSize);
    if (!takesPart())
        return;
    m_shifts = shiftsOf(m_acknowledged, m_settings, m_group);
    for (Shift& shift : m_shifts)
        for (int* peer : {&shift.to, &shift.from})
            *peer = *peer == noRank ? MPI_PROC_NULL : *peer;
    listTransfers();
    Bytes span = wholeLines(largest) * std::ssize(m_shifts);
    const bool reusesWindow = m_windowed && m_settings.text("buffers") != "cold";
    if (reusesWindow)
        span = isOneSided() ? std::min(span, std::max(largestWindowBytes, largest)) : largest;
    else if (m_windowed && m_settings.text("pool") != "auto")
        span = std::min(span, m_settings.bytes("pool"));
    m_buffers = Buffers(m_settings, span, setup.lastCacheBytes);
    m_buffers.limitTo(spansOf(span));
    if (reusesWindow && m_settings.text("creation") == "create" && setup.windowMemory != nullptr)
        m_buffers.share((*setup.windowMemory)[m_group.rank]);
}

void Exchange::prepare()
{
    Messaging::prepare();
    if (isOneSided())
        inTurns([&] { m_epoch = m_oneSided.emplace(m_group, m_buffers, mode(), m_settings).epoch(m_shifts); });
}

/// As in OSU, the two-sided messages of a window share one place, and one-sided messages each have their own.
MessagePlaces Exchange::placesFor(Bytes messageSpan) const
{
    const Bytes step = wholeLines(messageSpan);
    if (!m_windowed)
        return {step, m_shifts.size()};
    if (step == 0 || (!isOneSided() && !m_buffers.cold()))
        return {};
    const Bytes room = m_buffers.cold() ? m_buffers.lengths().send : largestWindowBytes;
    return {step, std::clamp<std::size_t>(room / step, 1, m_shifts.size())};
}

void Exchange::listTransfers()
{
    m_receives.clear();
    m_sends.clear();
    for (std::size_t i = 0; i < m_shifts.size(); ++i) {
        if (m_shifts[i].from != MPI_PROC_NULL)
            m_receives.push_back({m_places.offsetOf(i), source(m_shifts[i].from), tagOf(i)});
        if (m_shifts[i].to != MPI_PROC_NULL)
            m_sends.push_back({m_places.offsetOf(i), m_shifts[i].to, tagOf(i)});
    }
    m_requests.assign(m_receives.size() + m_sends.size(), MPI_REQUEST_NULL);
}

void Exchange::shortenWindow(int messages)
{
    if (!m_windowed)
        return;
    m_shifts.resize(messages > 0 ? messages : m_settings.integer("window"), Shift(m_shifts.front()));
    m_epoch.shifts = m_shifts;
}

void Exchange::select(Bytes bytes)
{
    Messaging::select(bytes);
    m_places = placesFor(layout().span());
    listTransfers();
    m_buffers.provide(spansOf(operationSpan()));
}

void Exchange::wipe()
{
    std::fill_n(m_buffers.receive(m_buffers.upcoming(operationSpan())), spansOf(operationSpan()).receive, char{});
}

bool Exchange::intact()
{
    for (std::size_t place = 0; place < m_places.count; ++place) {
        const int from = m_shifts[place].from;
        const Bytes offset = m_lastOffset + m_places.offsetOf(place);
        if (from != MPI_PROC_NULL && !layout().holdsPayload(m_buffers.receive(offset), from, offset))
            return false;
    }
    return true;
}

template <typename Operation>
BatchTime Exchange::repeat(int warmUps, int repetitions, Operation operation)
{
    const Bytes span = operationSpan();
    double start = 0;
    startTogether();
    for (int i = -warmUps; i < repetitions; ++i) {
        if (i == 0)
            start = Clock::now();
        m_lastOffset = m_buffers.next(span);
        operation(m_lastOffset, i + 1 == repetitions);
        if (m_acknowledged && m_group.rank == 0)
            awaitNotice(1);
        else if (m_acknowledged)
            sendNotice(0);
    }
    return timingOf(start, static_cast<double>(repetitions) * static_cast<double>(m_windowed ? m_shifts.size() : 1));
}

// The compiler must read members again after each call of MPI, which costs small messages 3% of their rate.
void Exchange::postReceives(Bytes offset, MPI_Request* requests)
{
    const int count = layout().count();
    MPI_Datatype type = layout().type();
    MPI_Comm comm = m_group.comm;
    char* const data = m_buffers.receive(offset);
    for (const Transfer& transfer : m_receives)
        MPI_Irecv(data + transfer.offset, count, type, transfer.peer, transfer.tag, comm, requests++);
}

template <auto Send>
void Exchange::postSends(Bytes offset, MPI_Request* requests)
{
    const int count = layout().count();
    MPI_Datatype type = layout().type();
    MPI_Comm comm = m_group.comm;
    const char* const data = m_buffers.send(offset);
    // A buffer that a send owns must not be written, so all are touched first.
    touchSends(offset);
    for (const Transfer& transfer : m_sends)
        Send(data + transfer.offset, count, type, transfer.peer, transfer.tag, comm, requests++);
}

void Exchange::touchSends(Bytes offset) const
{
    if (!m_buffers.touches())
        return;
    for (const Transfer& transfer : std::span(m_sends).first(std::min(m_sends.size(), m_places.count)))
        m_buffers.beforeSend(offset + transfer.offset, layout().span());
}

void Exchange::complete(std::span<MPI_Request> requests)
{
    if (m_meanwhile)
        m_meanwhile();
    const auto count = static_cast<int>(requests.size());
    if (!m_waitsForAny) {
        MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
        return;
    }
    for (int done = 0, index = 0; done < count; ++done)
        MPI_Waitany(count, requests.data(), &index, MPI_STATUS_IGNORE);
}

void Exchange::exchangeBlocking(Bytes first)
{
    const int count = layout().count();
    MPI_Datatype type = layout().type();
    for (std::size_t i = 0; i < m_shifts.size(); ++i) {
        const Bytes offset = first + m_places.offsetOf(i);
        const auto [to, from] = m_shifts[i];
        if (to == MPI_PROC_NULL) {
            MPI_Recv(m_buffers.receive(offset), count, type, source(from), tagOf(i), m_group.comm, MPI_STATUS_IGNORE);
            continue;
        }
        m_buffers.beforeSend(offset, layout().span());
        if (from == MPI_PROC_NULL)
            MPI_Send(m_buffers.send(offset), count, type, to, tagOf(i), m_group.comm);
        else
            MPI_Sendrecv(m_buffers.send(offset), count, type, to, tagOf(i), m_buffers.receive(offset), count, type,
                         source(from), tagOf(i), m_group.comm, MPI_STATUS_IGNORE);
    }
    if (m_meanwhile)
        m_meanwhile();
}

template <auto Send>
BatchTime Exchange::timeWithRequests(int warmUps, int repetitions)
{
    MPI_Request* const sendRequests = m_requests.data() + m_receives.size();
    return repeat(warmUps, repetitions, [&](Bytes offset, bool /*last*/) {
        postReceives(offset, m_requests.data());
        postSends<Send>(offset, sendRequests);
        complete(m_requests);
    });
}

/// Receives are posted one operation ahead. A partner that has a rank's messages of this operation, or its
/// acknowledgement, thus knows that its receives for the next are posted.
BatchTime Exchange::timeReady(int warmUps, int repetitions)
{
    const Bytes span = operationSpan();
    std::vector<MPI_Request> ahead(m_requests.size(), MPI_REQUEST_NULL);
    postReceives(m_buffers.upcoming(span), m_requests.data());
    return repeat(warmUps, repetitions, [&](Bytes offset, bool last) {
        if (!last)
            postReceives(m_buffers.upcoming(span), ahead.data());
        postSends<MPI_Irsend>(offset, m_requests.data() + m_receives.size());
        complete(m_requests);
        m_requests.swap(ahead);
    });
}

BatchTime Exchange::timePersistent(int warmUps, int repetitions)
{
    MPI_Request* next = m_requests.data();
    for (const Transfer& transfer : m_receives)
        initReceive(transfer.offset, transfer.peer, transfer.tag, next++);
    for (const Transfer& transfer : m_sends)
        initSend(transfer.offset, transfer.peer, transfer.tag, next++);
    const auto sendRequests = std::span(m_requests).subspan(m_receives.size());
    const BatchTime timing = repeat(warmUps, repetitions, [&](Bytes /*offset*/, bool /*last*/) {
        touchSends(0);
        if (!m_requests.empty())
            MPI_Startall(static_cast<int>(m_requests.size()), m_requests.data());
        for (MPI_Request request : sendRequests)
            markReady(request);
        complete(m_requests);
    });
    for (MPI_Request& request : m_requests)
        MPI_Request_free(&request);
    return timing;
}

BatchTime Exchange::time(int warmUps, int repetitions)
{
    switch (mode()) {
    case Mode::Blocking:
        return repeat(warmUps, repetitions, [&](Bytes offset, bool /*last*/) { exchangeBlocking(offset); });
    case Mode::Nonblocking:
        return timeWithRequests<MPI_Isend>(warmUps, repetitions);
    case Mode::Ssend:
        return timeWithRequests<MPI_Issend>(warmUps, repetitions);
    case Mode::Ready:
        return timeReady(warmUps, repetitions);
    case Mode::Persistent:
    case Mode::Partitioned:
        return timePersistent(warmUps, repetitions);
    default:
        m_oneSided->open();
        const BatchTime timing = repeat(warmUps, repetitions, [&](Bytes offset, bool /*last*/) {
            touchSends(offset);
            m_oneSided->run(m_epoch, layout(), offset, m_places);
        });
        m_oneSided->close();
        return timing;
    }
}

std::unique_ptr<Experiment> makeExchange(const Setup& setup)
{
    return std::make_unique<Exchange>(setup);
}

} // namespace mpilens
