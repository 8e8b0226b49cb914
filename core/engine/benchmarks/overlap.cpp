// overlap: a head-to-head exchange with a computation between its start and its completion.
#include "core/engine/benchmarks/computation.h"
#include "core/engine/benchmarks/exchange.h"

namespace mpilens
{
namespace
{

class Overlap : public Exchange
{
public:
    explicit Overlap(const Setup& setup)
        : Exchange(withLargestMessage(setup)), m_sizeIsWork(m_settings.text("axis") == "work"),
          m_communicates(m_settings.text("message") != "none")
    {
    }

    void select(Bytes bytes) override
    {
        m_bytes = bytes;
        Exchange::select(m_sizeIsWork ? fixedMessage(m_settings) : bytes);
    }

    BatchTime time(int warmUps, int repetitions) override
    {
        m_meanwhile = nullptr;
        const double communication = m_communicates ? Exchange::time(warmUps, repetitions).seconds : 0;
        const Bytes terms = m_sizeIsWork ? m_bytes / Bytes{sizeof(double)} : termsTaking(communication);
        m_meanwhile = [this, terms] { m_work.run(terms); };

        const double start = Clock::now();
        for (int i = 0; i < repetitions; ++i)
            m_meanwhile();
        const BatchTime alone = timingOf(start, repetitions);
        BatchTime both = m_communicates ? Exchange::time(warmUps, repetitions) : alone;
        if (m_group.rank == 0)
            both.columns = {communication, alone.seconds, overlapShare(communication, alone.seconds, both.seconds)};
        return both;
    }

    bool intact() override { return !m_communicates || Exchange::intact(); }
    bool hasEagerLimit() const override { return !m_sizeIsWork && Exchange::hasEagerLimit(); }

private:
    static Bytes fixedMessage(const Settings& settings) { return parseBytes(settings.text("message")).value_or(0); }

    static Setup withLargestMessage(Setup setup)
    {
        if (setup.variant.settings.has("message"))
            setup.largestSize = fixedMessage(setup.variant.settings);
        return setup;
    }

    /// Both ranks get the first rank's answer.
    Bytes termsTaking(double seconds)
    {
        Bytes terms = m_work.termsTaking(seconds, m_clock);
        MPI_Bcast(&terms, 1, MPI_INT64_T, 0, m_group.comm);
        return terms;
    }

    bool m_sizeIsWork;
    bool m_communicates;
    Bytes m_bytes = 0;
    Computation m_work;
};

} // namespace

std::unique_ptr<Experiment> makeOverlap(const Setup& setup)
{
    return std::make_unique<Overlap>(setup);
}

} // namespace mpilens
