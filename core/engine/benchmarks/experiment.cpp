#include "core/engine/benchmarks/experiment.h"

#include "core/engine/benchmarks/payload.h"

namespace mpilens
{

void Experiment::prepare()
{
    m_buffers.allocate([this](char* data, Bytes from, Bytes to) { fillSendBuffer(data, from, to); });
}

void Experiment::fillSendBuffer(char* data, Bytes from, Bytes to) const
{
    fillPayload({data + from, data + to}, m_group.rank, from);
}

std::unique_ptr<Experiment> makeExperiment(const Setup& setup)
{
    static const std::map<std::string, ExperimentMaker> makers = {
#define MPILENS_EXPERIMENT(name, make) {name, make},
#include "core/engine/benchmarks/experiments.def"
#undef MPILENS_EXPERIMENT
    };
    if (setup.benchmark.family == Family::Collective)
        return setup.benchmark.flow.nonBlocking ? makeNonBlockingCollective(setup) : makeCollective(setup);
    const ExperimentMaker make = makers.at(trafficOf(setup.benchmark, setup.variant.settings).name);
    return mostThreads(setup.variant.settings) > 1 ? makeThreaded(setup, make) : make(setup);
}

} // namespace mpilens
