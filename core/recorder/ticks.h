// The recorder's clock. It is read twice in each call, and the system's would take most of the recorder's time.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>

namespace mpilens::recorder
{

using Nanoseconds = std::int64_t;
using Ticks = std::int64_t;

constexpr Nanoseconds second = 1'000'000'000;

inline Nanoseconds timeOn(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * second + time.tv_nsec;
}

/// It counts from start(). It reads x86's time stamp counter where Linux itself trusts that, and nanoseconds elsewhere.
class TickClock
{
public:
    void start()
    {
#ifdef __x86_64__
        if (std::FILE* file = std::fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re")) {
            char name[16] = {};
            m_readsCounter = std::fgets(name, sizeof name, file) != nullptr && std::strcmp(name, "tsc\n") == 0;
            std::fclose(file);
        }
#endif
        m_startTime = timeOn(CLOCK_MONOTONIC);
        m_startTicks = read();
    }

    Ticks now() const { return read() - m_startTicks; }

    /// Over all the time since start(). The least of a few readings is that in which nothing interrupted.
    double nanosecondsPerTick() const
    {
        double least = 1;
        for (int reading = 0; reading < 3 && m_readsCounter; ++reading) {
            const auto ticks = static_cast<double>(now() + 1);
            const double ratio = static_cast<double>(timeOn(CLOCK_MONOTONIC) - m_startTime) / ticks;
            least = reading == 0 || ratio < least ? ratio : least;
        }
        return least;
    }

private:
    Ticks read() const
    {
#ifdef __x86_64__
        if (m_readsCounter)
            return static_cast<Ticks>(__builtin_ia32_rdtsc());
#endif
        return timeOn(CLOCK_MONOTONIC);
    }

    bool m_readsCounter = false;
    Nanoseconds m_startTime = 0;
    Ticks m_startTicks = 0;
};

constinit inline TickClock tickClock;

} // namespace mpilens::recorder
