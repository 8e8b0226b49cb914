// A non-blocking collective: alone, and then with a computation between its start and its completion.
#include "core/engine/benchmarks/computation.h"
#include "core/engine/collectives/collective.h"

namespace mpilens
{
namespace
{

class NonBlockingCollective : public Collective
{
public:
    explicit NonBlockingCollective(const Setup& setup) : Collective(setup), m_polls(m_settings.integer("polls")) {}

    void timeColumns(int repetitions, BatchTime& timing) override
    {
        Collective::timeColumns(repetitions, timing);
        if (timing.isVoid())
            return;
        // The parts are the same in all three timings, so that only the calls of MPI differ.
        const Bytes terms = m_work.termsTaking(timing.seconds, m_clock);
        // With parts of fewer terms, the loop over them would outlast the collective.
        constexpr Bytes leastPartTerms = 16;
        const Bytes polls = std::clamp<Bytes>(terms / leastPartTerms, 1, m_polls);
        const auto compute = [&](auto betweenParts) {
            for (Bytes part = 0; part <= polls; ++part) {
                if (part > 0)
                    betweenParts();
                m_work.run(terms / (polls + 1) + (part < terms % (polls + 1) ? 1 : 0));
            }
        };
        const auto around = [&](auto betweenParts) {
            return timeCalls(repetitions,
                             [&] {
                                 callNext();
                                 compute(betweenParts);
                                 MPI_Wait(&m_request, MPI_STATUS_IGNORE);
                             })
                .seconds;
        };
        int done = 0;
        const double alone = timeCalls(repetitions, [&] { compute([] {}); }).seconds;
        const double overall = around([] {});
        const double polled = around([&] { MPI_Test(&m_request, &done, MPI_STATUS_IGNORE); });
        timing.columns.insert(timing.columns.begin() + 1, {alone, overall, overlapShare(timing.seconds, alone, overall),
                                                           polled, overlapShare(timing.seconds, alone, polled)});
        if (std::min({alone, overall, polled}) == notMine)
            timing.seconds = notMine;
    }

private:
    Bytes m_polls;
    Computation m_work;
};

} // namespace

std::unique_ptr<Experiment> makeNonBlockingCollective(const Setup& setup)
{
    return std::make_unique<NonBlockingCollective>(setup);
}

} // namespace mpilens
