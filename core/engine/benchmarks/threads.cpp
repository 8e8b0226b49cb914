// --threads: each thread of a rank runs an experiment of its own, with its own buffers and communicator.
#include "core/engine/benchmarks/experiment.h"

#include <atomic>
#include <thread>

namespace mpilens
{
namespace
{

class Threaded : public Experiment
{
public:
    Threaded(const Setup& setup, ExperimentMaker make) : Experiment(setup)
    {
        int provided = 0;
        MPI_Query_thread(&provided);
        setup.world.refuseIfAny(provided == MPI_THREAD_MULTIPLE
                                    ? ""
                                    : "--threads needs MPI_THREAD_MULTIPLE, which this MPI library does not provide.");
        for (int thread = 0; thread < m_settings.integer("threads"); ++thread)
            m_parts.push_back(make(setup));
        m_group = m_parts.front()->group();
    }

    Bytes footprint() const override { return std::ssize(m_parts) * m_parts.front()->footprint(); }
    void prepare() override { std::ranges::for_each(m_parts, &Experiment::prepare); }
    void wipe() override { std::ranges::for_each(m_parts, &Experiment::wipe); }
    bool intact() override { return std::ranges::all_of(m_parts, &Experiment::intact); }
    bool hasEagerLimit() const override { return m_parts.front()->hasEagerLimit(); }
    BatchTime lateReceiver(int handshakes) override { return m_parts.front()->lateReceiver(handshakes); }

    void shortenWindow(int messages) override
    {
        for (const auto& part : m_parts)
            part->shortenWindow(messages);
    }

    void select(Bytes bytes) override
    {
        for (const auto& part : m_parts)
            part->select(bytes);
    }

    /// The batch lasts from the first thread's start to the last one's end. By their own clocks, threads that ran one
    /// after another would seem to have run side by side at full speed.
    BatchTime time(int warmUps, int repetitions) override
    {
        std::vector<BatchTime> timings(m_parts.size());
        std::vector<double> ends(m_parts.size());
        std::atomic<std::size_t> warm = 0;
        const auto runPart = [&](std::size_t part) {
            if (warmUps > 0)
                m_parts[part]->time(0, warmUps);
            for (++warm; warm < m_parts.size();)
                std::this_thread::yield();
            timings[part] = m_parts[part]->time(0, repetitions);
            ends[part] = Clock::now();
        };
        std::vector<std::jthread> threads;
        for (std::size_t part = 1; part < m_parts.size(); ++part)
            threads.emplace_back(runPart, part);
        runPart(0);
        threads.clear();

        const BatchTime& first = timings.front();
        if (first.batchSeconds <= 0)
            return first;
        double start = ends.front();
        for (std::size_t part = 0; part < m_parts.size(); ++part)
            start = std::min(start, ends[part] - timings[part].batchSeconds);
        const double seconds = std::ranges::max(ends) - start;
        return {first.seconds * seconds / first.batchSeconds, seconds};
    }

private:
    std::vector<std::unique_ptr<Experiment>> m_parts;
};

} // namespace

std::unique_ptr<Experiment> makeThreaded(const Setup& setup, ExperimentMaker make)
{
    return std::make_unique<Threaded>(setup, make);
}

} // namespace mpilens
