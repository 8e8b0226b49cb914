#include "core/analysis/kernels.h"

#include <algorithm>

namespace mpilens
{

std::vector<Bytes> kernelSizes(std::span<const Curve> curves)
{
    std::set<Bytes> sizes;
    for (const Curve& curve : curves)
        for (const Summary& point : curve.points)
            if (curve.series.benchmark == "redistribute" && point.time)
                sizes.insert(point.bytes);
    return {sizes.begin(), sizes.end()};
}

std::vector<KernelResult> kernelsAt(std::span<const Curve> curves, Bytes bytes)
{
    std::vector<KernelResult> results;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const Curve& curve = curves[index];
        const auto point = std::ranges::find(curve.points, bytes, &Summary::bytes);
        if (curve.series.benchmark == "redistribute" && point != curve.points.end() && point->time)
            results.push_back({index, curve.series.name.substr(curve.series.name.find(' ') + 1), *point});
    }
    return results;
}

TextTable kernelTable(std::span<const Curve> curves)
{
    const auto sizes = kernelSizes(curves);
    if (sizes.empty())
        return {};
    const auto cell = [](std::optional<double> seconds) { return seconds ? formatSeconds(*seconds) : "-"; };
    TextTable table = {{"kernel, at " + formatBytes(sizes.back()) + " a rank", "minimum", "median", "maximum",
                        "per process", "first call"}};
    for (const auto& [curve, name, point] : kernelsAt(curves, sizes.back()))
        table.push_back({name, cell(point.minimum), cell(point.time), cell(point.maximum),
                         point.bandwidth ? formatBandwidth(*point.bandwidth) : "-",
                         point.columns.contains("cold_s") ? cell(point.columns.at("cold_s")) : "-"});
    return table;
}

} // namespace mpilens
