// Times a collective on every rank, and checks what each rank got against what it must have got.
#include "core/engine/benchmarks/algorithms.h"
#include "core/engine/benchmarks/experiment.h"
#include "core/engine/benchmarks/payload.h"
#include "core/plan/partners.h"

#include <cstring>
#include <numeric>

namespace mpilens
{
namespace
{

/// Element i of rank r is i mod this, plus r + 1: small whole numbers, whose sums are exact in any order.
constexpr Bytes addendPeriod = 1021;

template <typename Element>
void fillAddends(char* buffer, Bytes length, int rank)
{
    auto* elements = reinterpret_cast<Element*>(buffer);
    for (Bytes i = 0; i < length / Bytes{sizeof(Element)}; ++i)
        elements[i] = static_cast<Element>(i % addendPeriod + rank + 1);
}

/// Whether `received` holds the sum over the first `ranks` ranks of their elements at `offset`.
template <typename Element>
bool holdsSum(const char* received, Bytes bytes, Bytes offset, Bytes ranks)
{
    const auto* elements = reinterpret_cast<const Element*>(received);
    const Bytes rankTerms = ranks * (ranks + 1) / 2;
    Bytes phase = offset / Bytes{sizeof(Element)} % addendPeriod;
    for (Bytes i = 0; i < bytes / Bytes{sizeof(Element)}; ++i, phase = phase + 1 == addendPeriod ? 0 : phase + 1)
        if (elements[i] != static_cast<Element>(ranks * phase + rankTerms))
            return false;
    return true;
}

class Collective : public Experiment
{
public:
    explicit Collective(const Setup& setup)
        : Experiment(setup), m_flow(setup.benchmark.flow), m_type(m_settings.text("type")),
          m_function(collectiveFunction(setup.benchmark.name, m_settings.text("algorithm"))),
          m_isolated(m_settings.text("timing") == "isolated"), m_rotates(m_settings.text("root") == "rotate"),
          m_root(m_settings.has("root") && !m_rotates ? m_settings.integer("root") : 0)
    {
        const auto [first, last] = subsetOf(m_settings, setup.world.size());
        const int rank = setup.world.rank();
        m_group = setup.world.split(rank >= first && rank <= last ? 0 : -1, rank);
        m_blocks = m_flow.hasBlockPerRank() ? m_group.size : 1;
        m_buffers = Buffers(m_settings, setup.largestSize * m_blocks, setup.lastCacheBytes);
        // The textbook broadcasts work in place.
        if (m_flow.receivers != CollectiveFlow::AllButRoot && m_settings.has("algorithm") &&
            m_settings.text("algorithm") != "library")
            m_scratchBytes = 2 * setup.largestSize * m_blocks;
    }

    Bytes footprint() const override { return m_buffers.footprint() + m_scratchBytes; }

    void prepare() override
    {
        Experiment::prepare();
        m_scratch = Memory(m_scratchBytes);
        if (!m_type.empty())
            (m_type == "int" ? fillAddends<int> : fillAddends<double>)(m_buffers.send(), m_buffers.length(),
                                                                       m_group.rank);
    }

    void select(Bytes bytes) override { m_bytes = bytes; }
    void wipe() override { std::memset(m_buffers.receive(m_buffers.upcoming(span())), 0, span()); }

    BatchTime time(int warmUps, int repetitions) override
    {
        static const std::map<std::string, std::pair<MPI_Datatype, Bytes>> elements = {
            {"", {MPI_BYTE, 1}}, {"int", {MPI_INT, sizeof(int)}}, {"double", {MPI_DOUBLE, sizeof(double)}}};
        const auto [type, elementBytes] = elements.at(m_type);
        CollectiveCall call{m_group, nullptr,      nullptr, m_scratch.data(), static_cast<int>(m_bytes / elementBytes),
                            type,    elementBytes, m_root};
        std::vector<double> durations(m_isolated ? repetitions : 1);
        for (int i = 0; i < warmUps; ++i)
            callNext(call);

        const double batchStart = Clock::now();
        for (double& duration : durations) {
            MPI_Barrier(m_group.comm);
            const double start = Clock::now();
            for (int i = m_isolated ? 1 : repetitions; i > 0; --i)
                callNext(call);
            duration = m_clock.since(start);
        }
        return combine(durations, repetitions, m_clock.since(batchStart));
    }

    bool intact() override
    {
        const bool isRoot = m_group.rank == m_root;
        if (m_flow.receivers == CollectiveFlow::None ||
            m_flow.receivers == (isRoot ? CollectiveFlow::AllButRoot : CollectiveFlow::Root))
            return true;
        const Bytes sentFrom = m_lastOffset + (m_flow.sendsBlockPerRank ? m_group.rank * m_bytes : 0);
        if (!m_type.empty())
            return (m_type == "int" ? holdsSum<int>
                                    : holdsSum<double>)(m_buffers.receive(m_lastOffset), m_bytes, sentFrom,
                                                        m_flow.sumsUpToOwnRank ? m_group.rank + 1 : m_group.size);
        for (int block = 0; block < (m_flow.receivesBlockPerRank ? m_group.size : 1); ++block)
            if (!isPayload({m_buffers.receive(m_lastOffset + block * m_bytes), static_cast<std::size_t>(m_bytes)},
                           m_flow.receivesBlockPerRank ? block : m_root, sentFrom))
                return false;
        return true;
    }

private:
    Bytes span() const { return m_bytes * m_blocks; }

    void callNext(CollectiveCall& call)
    {
        if (m_rotates)
            m_root = m_root + 1 == m_group.size ? 0 : m_root + 1;
        call.root = m_root;
        m_lastOffset = m_buffers.next(span());
        m_buffers.beforeSend(m_lastOffset, m_flow.sendsBlockPerRank ? span() : m_bytes);
        call.send = m_buffers.send(m_lastOffset);
        call.receive = m_buffers.receive(m_lastOffset);
        m_function(call);
    }

    /// The slowest rank may be another one in each call, so the maximum is taken call by call.
    BatchTime combine(std::vector<double>& durations, int calls, double batchSeconds) const
    {
        const double ownSeconds = std::accumulate(durations.begin(), durations.end(), 0.0) / calls;
        MPI_Allreduce(MPI_IN_PLACE, durations.data(), static_cast<int>(durations.size()), MPI_DOUBLE, MPI_MAX,
                      m_group.comm);
        return {std::accumulate(durations.begin(), durations.end(), 0.0) / calls, batchSeconds, {ownSeconds}};
    }

    CollectiveFlow m_flow;
    std::string m_type; ///< Empty where bytes are moved and not summed.
    CollectiveFunction m_function;
    bool m_isolated;
    bool m_rotates;
    int m_root;
    Bytes m_blocks = 1;
    Bytes m_scratchBytes = 0;
    Memory m_scratch;
    Bytes m_bytes = 0;
};

} // namespace

std::unique_ptr<Experiment> makeCollective(const Setup& setup)
{
    return std::make_unique<Collective>(setup);
}

} // namespace mpilens
