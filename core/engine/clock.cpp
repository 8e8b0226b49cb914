#include "core/engine/clock.h"

namespace mpilens
{

Clock Clock::measure()
{
    constexpr int trials = 20;
    constexpr int readings = 200;
    Clock clock{.overheadSeconds = 1, .resolutionSeconds = 1};
    for (int trial = 0; trial < trials; ++trial) {
        const double start = now();
        double last = start;
        for (int reading = 0; reading < readings; ++reading)
            last = now();
        clock.overheadSeconds = std::min(clock.overheadSeconds, (last - start) / readings);

        const double before = now();
        last = before;
        while (last == before)
            last = now();
        clock.resolutionSeconds = std::min(clock.resolutionSeconds, last - before);
    }
    return clock;
}

double Clock::spin(double seconds) const
{
    const double start = now();
    double waited = 0;
    while (waited < seconds)
        waited = now() - start;
    return waited + overheadSeconds;
}

} // namespace mpilens
