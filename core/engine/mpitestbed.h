// The real machine. Rank 0's sampler says what to visit; the other ranks follow its orders.
#pragma once

#include "core/engine/benchmarks/experiment.h"

#include <set>

namespace mpilens
{

class MpiTestbed : public Testbed
{
public:
    /// Collective. Throws InputError on all ranks, before allocating, if the buffers cannot fit in memory.
    MpiTestbed(const World& world, const Clock& clock, const Benchmark& benchmark, const Workload& workload,
               Bytes lastCacheBytes);

    /// On ranks other than 0: carries out visits until rank 0 dismisses them.
    void follow();
    void dismiss();

    std::vector<BatchTime> visit(std::span<const Visit> visits) override;
    double now() override { return Clock::now(); }
    double shortestBatchSeconds() const override;
    std::vector<std::string> columnNames(int series) const override { return m_experiments[series]->columnNames(); }
    bool hasEagerLimit(int series) const override { return m_experiments[series]->hasEagerLimit(); }

private:
    struct Outcome {
        BatchTime timing;
        double corruptRank = notMine;
    };

    /// Collective; every rank gets the combined outcomes.
    std::vector<Outcome> carryOut(const std::vector<Visit>& visits);
    Outcome carryOut(const Visit& visit);

    const World& m_world;
    const Clock& m_clock;
    const Workload& m_workload;
    std::vector<std::unique_ptr<Experiment>> m_experiments;
    std::set<std::pair<int, Bytes>> m_visited;
};

} // namespace mpilens
