#include "core/analysis/straylaunch.h"

#include "core/analysis/timings.h"

#include <tuple>

namespace mpilens
{

std::optional<StrayLaunch> slowestLaunchOf(const SeriesComparison& compared, std::span<const Run> runs)
{
    std::map<std::tuple<const Run*, const Series*, int>, std::map<Bytes, double>> launches;
    std::map<Bytes, std::vector<double>> bySize;
    for (const Run& run : runs) {
        for (const Series& series : run.series) {
            if (!compared.members.contains(&series))
                continue;
            const Curve curve = summariseAlone(series);
            for (const Timing& timing : communicatingTimings(curve)) {
                const auto& medians = timing.point->launchMedians;
                for (const auto& [launch, seconds] :
                     medians.size() > 1 ? medians : std::map{std::pair(0, timing.seconds)})
                    launches[{&run, &series, launch}][timing.bytes] =
                        bySize[timing.bytes].emplace_back(seconds / series.traits.trips());
            }
        }
    }
    for (auto& size : bySize)
        size.second = {median(size.second)};
    std::optional<StrayLaunch> slowest;
    for (const auto& [place, times] : launches) {
        const auto ratios =
            transformed(times, [&](const auto& size) { return size.second / bySize.at(size.first)[0]; });
        const std::size_t third = (ratios.size() + 2) / 3;
        for (const std::size_t first : {std::size_t{0}, (ratios.size() - third) / 2, ratios.size() - third}) {
            const auto part = std::span(ratios).subspan(first, third);
            if (const double ratio = median({part.begin(), part.end()}); !slowest || ratio > slowest->ratio)
                slowest = {std::get<0>(place), std::get<1>(place), ratio};
        }
    }
    return launches.size() >= 3 ? slowest : std::nullopt;
}

} // namespace mpilens
