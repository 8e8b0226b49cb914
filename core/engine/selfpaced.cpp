#include "core/engine/selfpaced.h"

#include "core/base/error.h"
#include "core/engine/watchdog.h"

namespace mpilens
{

SelfPaced::SelfPaced(const World& world, const Clock& clock, const Benchmark& benchmark, Launch launch, RecordSink sink)
    : m_world(world), m_clock(clock), m_benchmark(benchmark), m_launch(std::move(launch)), m_sink(std::move(sink))
{
}

void SelfPaced::run()
{
    static const std::map<std::string, void (*)(SelfPaced&)> loops = {{"init", runStartUp},
                                                                      {"pairs", runPairs},
                                                                      {"redistribute", runRedistribution},
                                                                      {"io", runLatticeIo},
                                                                      {"calibrate", schedule::runCalibration},
                                                                      {"replay", schedule::runReplay}};
    loops.at(m_benchmark.name)(*this);
}

void SelfPaced::start()
{
    write(record::start(m_launch));
    noteProgress();
    m_start = Clock::now();
}

int SelfPaced::declare(const Series& series)
{
    write(record::series(m_series, series));
    return m_series++;
}

int SelfPaced::declare(const std::string& suffix, std::map<std::string, std::string> settings)
{
    Series series = seriesOf(m_benchmark, m_world.size(), std::move(settings));
    series.name += " " + suffix;
    return declare(series);
}

void SelfPaced::write(const std::string& lines) const
{
    if (m_world.rank() == 0)
        m_sink(lines);
}

double SelfPaced::time(const std::function<void()>& operation) const
{
    m_world.barrier();
    const double start = Clock::now();
    operation();
    const double seconds = m_clock.since(start);
    noteProgress(seconds);
    return m_world.maxima({seconds}).front();
}

double SelfPaced::elapsedSeconds() const
{
    noteProgress();
    return m_world.maxima({Clock::now() - m_start}).front();
}

bool SelfPaced::hasTimeFor(double seconds) const
{
    return elapsedSeconds() + seconds < settings().seconds("budget");
}

void SelfPaced::end(Ending ending, const std::string& message) const
{
    write(record::end(ending, message));
    if (ending != Ending::Complete)
        throw RunError("{}", message);
}

} // namespace mpilens
