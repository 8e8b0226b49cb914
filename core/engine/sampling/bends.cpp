#include "core/engine/sampling/bends.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{

double departureAt(const Curve& curve, std::size_t index)
{
    if (index == 0 || index + 1 >= curve.points.size())
        return 0;
    const Summary& before = curve.points[index - 1];
    const Summary& point = curve.points[index];
    const Summary& after = curve.points[index + 1];
    if (std::ranges::any_of(curve.series.steps,
                            [&](const Step& step) { return step.below >= before.bytes && step.above <= after.bytes; }))
        return 0;
    const double share =
        static_cast<double>(point.bytes - before.bytes) / static_cast<double>(after.bytes - before.bytes);
    const double line = std::lerp(*before.time, *after.time, share);
    return line > 0 ? *point.time / line - 1 : 0;
}

bool isSpike(const Curve& curve, std::size_t index)
{
    return departureAt(curve, index) > 0.1 &&
           curve.points[index].time > std::max(curve.points[index - 1].time, curve.points[index + 1].time);
}

std::vector<Bytes> sizesAtBends(const Curve& curve, const BendLimits& limits)
{
    std::vector<std::pair<double, std::size_t>> bends;
    for (std::size_t index = 0; index < curve.points.size(); ++index) {
        const Summary& point = curve.points[index];
        const double departure = std::abs(departureAt(curve, index));
        const double noise = point.noiseWidth.value_or(0) / 2;
        if (departure > limits.tolerance + noise / 2)
            bends.emplace_back(departure, index);
    }
    std::ranges::sort(bends, std::greater());

    std::vector<Bytes> sizes;
    for (const auto& [departure, index] : bends) {
        for (const std::size_t first : {index - 1, index}) {
            const Bytes low = curve.points[first].bytes;
            const Bytes middle =
                std::midpoint(low, curve.points[first + 1].bytes) / limits.sizeMultiple * limits.sizeMultiple;
            if (middle - low >= limits.spacing.value_or(std::max<Bytes>(low / 5, 4)) &&
                std::ranges::count(sizes, middle) == 0)
                sizes.push_back(middle);
        }
    }
    return sizes;
}

} // namespace mpilens
