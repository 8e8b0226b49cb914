// overlap: a head-to-head exchange with a computation between its start and its completion.
#include "core/engine/benchmarks/exchange.h"

#include <numeric>

namespace mpilens
{
namespace
{

/// A dot product that goes round and round two short vectors, so that it competes for the core and not for memory.
class Computation
{
public:
    Computation() { m_values.fill(0.5); }

    void run(Bytes terms)
    {
        for (; terms > 0; terms -= half) {
            const double* left = m_values.data();
            m_sum = std::inner_product(left, left + std::min(terms, half), left + half, double{m_sum});
        }
    }

private:
    static constexpr Bytes half = 512;
    std::array<double, 2 * half> m_values{};
    volatile double m_sum = 0;
};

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
        if (m_group.rank == 0) {
            const double shorter = std::min(communication, alone.seconds);
            const double saved = communication + alone.seconds - both.seconds;
            both.columns = {communication, alone.seconds, shorter > 0 ? std::clamp(saved / shorter, 0.0, 1.0) : 0};
        }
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
        constexpr Bytes trialTerms = 8192;
        const double start = Clock::now();
        m_work.run(trialTerms);
        if (const double trial = m_clock.since(start); trial > 0)
            m_termSeconds = std::min(m_termSeconds, trial / trialTerms);
        auto terms = static_cast<Bytes>(std::max(seconds, 0.0) / m_termSeconds);
        MPI_Bcast(&terms, 1, MPI_INT64_T, 0, m_group.comm);
        return terms;
    }

    bool m_sizeIsWork;
    bool m_communicates;
    Bytes m_bytes = 0;
    double m_termSeconds = 1;
    Computation m_work;
};

} // namespace

std::unique_ptr<Experiment> makeOverlap(const Setup& setup)
{
    return std::make_unique<Overlap>(setup);
}

} // namespace mpilens
