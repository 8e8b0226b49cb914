// Every benchmark and option. Flags, the run form, validation and the reference page all derive from this.
#pragma once

#include "core/plan/option.h"
#include "core/result/run.h"

namespace mpilens
{

enum class Family { PointToPoint, Local, Collective, Application };

struct Benchmark {
    std::string name;
    Family family = Family::PointToPoint;
    std::string summary;
    std::string time;      ///< What exactly one sample is.
    std::string bandwidth; ///< The formula; empty where there is no bandwidth.
    SeriesTraits traits;
    std::string sizes;           ///< The default for --sizes; empty if it has no size.
    std::vector<Option> options; ///< Its own: those that change what is measured.
    int leastRanks = 2;

    int usualRanks() const { return family == Family::Local ? 1 : 2; }
};

const std::vector<Benchmark>& benchmarks();

/// Those of Family::Application.
std::vector<Benchmark> applicationBenchmarks();

/// Null unless benchmarks() has one of exactly this name.
const Benchmark* findBenchmark(std::string_view name);

/// In any letter case, and the schedule tasks too. Throws InputError listing the names.
const Benchmark& benchmarkNamed(std::string_view name);

/// Which sizes are measured, and how often.
std::vector<Option> samplingOptions(const Benchmark& benchmark);

/// All that mpilens-engine takes: the benchmark's own options and the sampling options.
std::vector<Option> engineOptions(const Benchmark& benchmark);

/// How and where the engine is started.
const std::vector<Option>& launchOptions();

} // namespace mpilens
