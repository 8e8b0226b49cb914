// A machine whose true curve is known, for the sampler.
#pragma once

#include "core/base/text.h"
#include "core/engine/sampling/sampler.h"
#include "core/plan/arguments.h"
#include "core/plan/catalogue.h"

namespace mpilens
{

inline double straight(Bytes bytes)
{
    return 1e-6 + static_cast<double>(bytes) / 1e10;
}

struct SimulatedMachine : Backend {
    std::function<double(Bytes)> curve = straight;
    std::function<bool(const BatchRequest&)> isVoid = [](const BatchRequest&) { return false; };
    int window = 1; ///< The messages in an operation.
    double noise = 0.01;
    double flipEverySeconds = 0; ///< Between a fast state and one twice as slow.
    std::optional<Bytes> eagerLimit;
    double shortestBatch = 2e-6;
    double clock = 0;
    std::mt19937 random{1};
    std::vector<BatchRequest> requests;
    std::map<std::string, double> columns;

    std::vector<BatchTime> request(std::span<const BatchRequest> asked) override
    {
        std::vector<BatchTime> timings;
        for (const BatchRequest& one : asked) {
            requests.push_back(one);
            const double state = flipEverySeconds > 0 && static_cast<long>(clock / flipEverySeconds) % 2 == 1 ? 2 : 1;
            const double seconds = curve(one.bytes) * state * std::exp(noise * std::normal_distribution()(random));
            const double operation = seconds * (one.window > 0 ? one.window : window);
            clock += one.kind == BatchRequest::LateReceiver ? seconds + one.repetitions * curve(0)
                                                            : operation * (one.repetitions + one.warmUps);
            timings.push_back(one.kind == BatchRequest::LateReceiver ? BatchTime{one.bytes > eagerLimit ? 1.0 : 0.0}
                                                                     : BatchTime{seconds, operation * one.repetitions});
            timings.back().visitSeconds = operation * (one.repetitions + one.warmUps);
            if (isVoid(one))
                timings.back().seconds = notMine;
            for (const auto& column : columns)
                timings.back().columns.push_back(column.second);
        }
        return timings;
    }
    double now() override { return clock; }
    double shortestBatchSeconds() const override { return shortestBatch; }

    bool hasEagerLimit(int /*series*/) const override { return eagerLimit.has_value(); }

    Run measure(const std::string& flags, const std::string& name = "pingpong")
    {
        Benchmark benchmark = benchmarkNamed(name);
        for (const auto& column : columns)
            benchmark.columns.push_back(columnNamed(column.first));
        const Settings userOptions = parseArguments({"", "", engineOptions(benchmark)}, split(flags, ' ')).userOptions;
        std::string records = record::start({});
        sample(*this, workloadOf(benchmark, userOptions, 2), [&](const std::string& lines) { records += lines; });
        return readRecords(records, "simulated", applyCatalogue);
    }
};

inline std::set<std::string> stopsOf(const Run& run)
{
    std::set<std::string> reasons;
    for (const Point& point : run.series.front().points)
        reasons.insert(point.notes.at("stop"));
    return reasons;
}

} // namespace mpilens
