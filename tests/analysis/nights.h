// Histories of nights with known changes.
#pragma once

#include "core/base/dates.h"
#include "tests/support/program.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <random>

namespace mpilens::test
{

/// By how much a night's time at a size is multiplied.
using NightFactor = std::function<double(int night, long bytes)>;

inline double steadyNight(int /*night*/, long /*bytes*/)
{
    return 1;
}

/// From night 20 on, 15% slower from 4 KiB up. Night 7 is bad at all sizes.
inline double upgradedNight(int night, long bytes)
{
    return (night >= 20 && bytes >= 4096 ? 1.15 : 1) * (night == 7 ? 1.5 : 1);
}

/// Night 0 is 20 October 2026, and so night 20 is 9 November.
inline std::string dayOfNight(int night)
{
    return isoDay(*parseDate("2026-10-20T12:00:00") + static_cast<std::time_t>(night * secondsPerDay));
}

/// OSU's output for 1 B to 1 MiB, of 2 µs and 10 GB/s, with 1% of noise at each size.
inline std::string osuNight(int night, const NightFactor& factor, int seed = 0)
{
    std::mt19937 random(1000 * seed + night);
    std::string text = "# OSU MPI Latency Test v7.4\n# Size       Latency (us)\n";
    for (long bytes = 1; bytes <= 1 << 20; bytes *= 2)
        text += fmt::format("{} {:.3f}\n", bytes,
                            (2 + static_cast<double>(bytes) / 1e4) * factor(night, bytes) *
                                std::normal_distribution(1.0, 0.01)(random));
    return text;
}

/// Writes 30 files, with any folders that their names need.
inline void writeNights(const Sandbox& sandbox, const std::function<std::string(int)>& nameOf,
                        const std::function<std::string(int)>& textOf, int nights = 30)
{
    for (int night = 0; night < nights; ++night) {
        std::filesystem::create_directories(std::filesystem::path(sandbox.path(nameOf(night))).parent_path());
        sandbox.write(nameOf(night), textOf(night));
    }
}

/// nights/2026-10-20/osu.txt and so on, whose MPI library changes on the first slow night.
inline void writeUpgradedNights(const Sandbox& sandbox)
{
    writeNights(
        sandbox, [](int night) { return fmt::format("nights/{}/osu.txt", dayOfNight(night)); },
        [](int night) {
            return fmt::format("mpirun (Open MPI) {}\n{}", night < 20 ? "4.1.4" : "5.0.3",
                               osuNight(night, upgradedNight));
        });
}

} // namespace mpilens::test
