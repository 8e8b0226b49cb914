// The benchmarks that pace themselves: each has a loop of its own, and rank 0 writes the records.
#pragma once

#include "core/engine/clock.h"
#include "core/engine/sampling/rounds.h"
#include "core/engine/world.h"

namespace mpilens
{

class SelfPaced
{
public:
    /// `launch` is what the start record will say.
    SelfPaced(const World& world, const Clock& clock, const Benchmark& benchmark, Launch launch, RecordSink sink);

    const World& world() const { return m_world; }
    const Clock& clock() const { return m_clock; }
    const Environment& environment() const { return m_launch.environment; }
    const Settings& settings() const { return m_launch.options; }

    /// Collective: carries out the benchmark, from its start record to its end record.
    void run();

    /// Call it once the plan can no longer be refused. The budget counts from here.
    void start();
    /// Returns the series' id.
    int declare(const Series& series);
    /// Declares a curve of the benchmark on all ranks.
    int declare(const std::string& suffix, std::map<std::string, std::string> settings);
    /// On rank 0; does nothing elsewhere.
    void write(const std::string& lines) const;

    /// Collective: the time that `operation` takes the slowest rank, started together.
    double time(const std::function<void()>& operation) const;
    /// Collective: since start(), on the rank that has been going longest. It also counts as progress.
    double elapsedSeconds() const;
    /// Collective: whether a step of this cost would end within the budget.
    bool hasTimeFor(double seconds) const;
    /// Writes the end record. For any ending but Complete, throws the message as a RunError.
    void end(Ending ending, const std::string& message = {}) const;

private:
    const World& m_world;
    const Clock& m_clock;
    const Benchmark& m_benchmark;
    Launch m_launch;
    RecordSink m_sink;
    double m_start = 0;
    int m_series = 0;
};

void runStartUp(SelfPaced& run);
void runRedistribution(SelfPaced& run);
void runLatticeIo(SelfPaced& run);
void runPairs(SelfPaced& run);

namespace schedule
{
void runCalibration(SelfPaced& run);
void runReplay(SelfPaced& run);
} // namespace schedule

} // namespace mpilens
