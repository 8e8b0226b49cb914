// What a launch measures in batches, and how.
#pragma once

#include "core/engine/benchmarks/experiment.h"
#include "core/engine/sampling/sampler.h"

namespace mpilens
{

struct SamplingPlan {
    const Benchmark& benchmark;
    Workload workload;
    /// It is called once for each variant, in their order.
    std::function<std::unique_ptr<Experiment>(const Setup&)> makeExperiment = mpilens::makeExperiment;
    /// On rank 0: chooses the batches, and writes their records.
    std::function<void(Backend&, const Workload&, const RecordSink&)> sample = mpilens::sample;
};

} // namespace mpilens
