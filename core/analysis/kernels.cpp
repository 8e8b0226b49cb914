#include "core/analysis/kernels.h"

#include <algorithm>

namespace mpilens
{

std::vector<Bytes> kernelSizes(std::span<const Curve> curves)
{
    std::set<Bytes> sizes;
    for (const Curve& curve : curves)
        for (const Summary& point : curve.points)
            if (curve.series.traits.pattern == Pattern::Redistribution && point.time)
                sizes.insert(point.bytes);
    return {sizes.begin(), sizes.end()};
}

std::vector<KernelResult> kernelsAt(std::span<const Curve> curves, Bytes bytes)
{
    std::vector<KernelResult> results;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const Curve& curve = curves[index];
        const auto point = std::ranges::find(curve.points, bytes, &Summary::bytes);
        if (curve.series.traits.pattern == Pattern::Redistribution && point != curve.points.end() && point->time)
            results.push_back({index, shortName(curve.series), *point});
    }
    return results;
}

} // namespace mpilens
