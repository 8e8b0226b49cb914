#include "core/engine/benchmarks/experiment.h"

#include "core/engine/benchmarks/payload.h"

namespace mpilens
{

void Experiment::prepare()
{
    m_buffers.allocate();
    fillPayload({m_buffers.send(), static_cast<std::size_t>(m_buffers.length())}, m_group.rank);
}

std::unique_ptr<Experiment> makeExperiment(const Setup& setup)
{
    static const std::map<std::string, std::unique_ptr<Experiment> (*)(const Setup&)> makers = {
#define MPILENS_EXPERIMENT(name, make) {name, make},
#include "core/engine/benchmarks/experiments.def"
#undef MPILENS_EXPERIMENT
    };
    if (setup.benchmark.family == Family::Collective)
        return makeCollective(setup);
    return makers.at(trafficOf(setup.benchmark, setup.variant.settings).name)(setup);
}

} // namespace mpilens
